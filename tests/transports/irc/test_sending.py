"""Pace, order and length of what the referee says, at the servers' default limits."""

import time

import pytest

from tests.harness.irc import InspIrcd, NgIrcd
from tests.transports.irc.stage import begin_duel

DEFAULT_PACE = {"line_interval": None}


async def test_the_default_pace_is_within_a_strict_servers_limits(stage, inspircd):
    referee = await stage.serve(inspircd.strict_url, **DEFAULT_PACE)
    alice = await stage.player(inspircd, "alice")
    for _ in range(16):
        alice.say("!ping")
    for _ in range(16):
        await alice.hear("pong")
    assert "irc disconnected" not in referee.log


async def test_replies_that_a_flood_kill_lost_are_sent_again(stage, inspircd):
    # This is the same load unpaced, which shows that the server does enforce its limits.
    referee = await stage.serve(inspircd.strict_url, line_interval=0)
    alice = await stage.player(inspircd, "alice")
    alice.send("\r\n".join(["PRIVMSG #cards :!ping"] * 15 + ["PRIVMSG #cards :!new sccg"]))
    await referee.logged("irc disconnected")
    await referee.kill()
    assert not any("opens" in line for line in alice.heard())

    await stage.serve(inspircd.url)

    await alice.hear("alice opens SCCG match 1")


async def test_lines_beyond_a_burst_go_at_the_default_pace(stage):
    server = await stage.start(NgIrcd(throttled=True))
    alice = await stage.player(server, "alice")
    referee = await stage.serve(server.url, **DEFAULT_PACE)
    began = time.monotonic()
    alice.say("!cards sccg")
    alice.say("!ping")
    await alice.hear("pong")
    lines = len(alice.heard())
    assert lines > 4
    assert time.monotonic() - began >= (lines - 4) * 1.1
    assert "irc disconnected" not in referee.log


async def test_a_listing_holds_up_neither_a_match_nor_another_room(stage, ngircd):
    unpaced = await stage.serve(ngircd.url)
    alice, bob = await stage.players(ngircd, "alice", "bob")
    await begin_duel(alice, bob)
    listing = await alice.ask("!cards sccg")
    await unpaced.stop()
    await stage.serve(ngircd.url, line_interval=0.2, channels=["#cards", "#dice"])
    await alice.join("#dice")
    await alice.ask("")
    start = len(alice.messages)

    lines = ["#cards :!cards sccg"] * 4 + ["#dice :!ping", "#cards :end"]
    alice.send("\r\n".join(f"PRIVMSG {line}" for line in lines))
    await alice.hear(listing[-1][:20])
    await alice.ask("")

    order = alice.heard(start=start)
    prompt = next(line for line in order if "bob has" in line)
    assert order.index(prompt) < order.index(listing[-1])
    assert order.index("pong") < order.index(listing[-1])
    # The first may have been begun before the others were heard.
    assert [line for line in order if line not in (prompt, "pong")] in (listing, listing * 2)


async def test_long_lines_arrive_whole_and_between_characters(stage, ngircd):
    names = [f"{'語' * 12}{first}{second}" for first in "一二三四五" for second in "六七八九"]
    card = '[[minion]]\nname = "{}"\norigin = "house-made"\n'
    card += 'tribe = "Wide"\ncost = 1\natk = 1\nhp = 1\n'
    stage.cards = stage.folder / "wide.toml"
    stage.cards.write_text('game = "smite2"\n' + "".join(map(card.format, names)), "utf-8")
    await stage.serve(ngircd.url)
    alice = await stage.player(ngircd, "alice")

    said = " ".join(await alice.ask("!cards smite2", to="referee"))

    assert all(name in said for name in names)
    for message in alice.messages:
        message.raw.decode("utf-8", errors="strict")


async def test_a_moderated_channel_gets_its_replies_once_the_referee_has_voice(stage, ngircd):
    alice = await stage.player(ngircd, "alice")
    referee = await stage.serve(ngircd.url)
    await alice.do("MODE #cards +m")
    alice.say("!new sccg")
    await referee.logged("irc message refused")

    await alice.do("MODE #cards +v referee")

    await alice.hear("alice opens")
    await alice.ask("")
    assert sum("opens" in line for line in alice.heard()) == 1


async def test_a_message_that_is_refused_six_times_makes_way_for_the_next(stage, ngircd):
    alice = await stage.player(ngircd, "alice")
    referee = await stage.serve(ngircd.url, stage.hurried("sender", "_REFUSAL_PAUSE", 0.01))
    await alice.do("MODE #cards +m")
    alice.say("!new sccg")
    await referee.logged("irc message abandoned")
    tries = [entry["tries"] for entry in referee.events if "tries" in entry]
    assert tries == [1, 2, 3, 4, 5, 6]

    await alice.do("MODE #cards +v referee")

    alice.say("!ping")
    await alice.hear("pong", where="#cards")
    assert not any("opens" in line for line in alice.heard())


@pytest.mark.parametrize("action", ["block", "kill"])
async def test_a_message_that_a_spam_filter_objects_to_holds_up_no_other(stage, action):
    spam_filter = (
        '<module name="regex_glob"><module name="filter"><filteropts engine="glob">'
        f'<keyword pattern="*opens*" reason="Spam" action="{action}" flags="p">'
    )
    server = await stage.start(InspIrcd(more=spam_filter))
    alice = await stage.player(server, "alice")
    hurry = stage.hurried("sender", "_REFUSAL_PAUSE", 0.01)
    referee = await stage.serve(server.url, hurry, bold=False, colour=False, quiet_nicks=False)

    alice.send("\r\n".join(f"PRIVMSG #cards :{line}" for line in ["!ping", "!new sccg", "!games"]))

    await referee.logged("irc message abandoned")
    await alice.hear("Smite 2")
    assert alice.heard().count("pong") <= 2  # Once more, since it was never confirmed.


async def test_nothing_that_a_player_types_comes_back_as_a_command(stage, inspircd):
    await stage.serve(inspircd.url)
    alice = await stage.player(inspircd, "alice")
    # The library turns \x10r and \x10n into CR and LF.
    (echo,) = await alice.ask("referee: a\x10r\x10nQUIT \x1b[2J\x07\x02b")
    assert "QUIT" in echo
    assert echo.isprintable()
