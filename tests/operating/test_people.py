"""Banning, unrating and forgetting people, and letting old matches go."""

import pytest

from referee.core.values.people import Who
from tests.harness.command import SHORT_MATCH, TO_THE_END, referee
from tests.harness.hall import MATRIX
from tests.harness.nights import race_hall, refusal, standing, win

DAY = 86400


@pytest.mark.parametrize(
    ("typed", "key", "fits"),
    [
        ("Mal", "irc.test/account:mal", True),
        ("mal", "irc.other/account:mal", False),
        ("irc.other/mal", "irc.other/account:mal", True),
        ("mal", "irc.test/account:malcolm", False),
        ("*!*@*.example.org", "irc.other/mal!~m@a.Example.org", True),
        ("*@user/mal", "irc.test/x!y@user/mal", True),
        ("[mal]!*@host", "irc.test/[mal]!m@host", True),
        ("[mal]!*@host", "irc.test/m!m@host", False),
        ("@mal:example.org", "matrix.home/@mal:example.org", True),
        ("@*:example.org", "matrix.home/@mal:example.org.uk", False),
    ],
)
def test_how_people_are_named(typed, key, fits):
    assert Who.typed(typed, "irc.test").fits_key(key) == fits


@pytest.mark.parametrize("line", ["!ban bob", "!unban bob", "!unrate bob", "!health", "!reload"])
def test_operators_commands_do_nothing_for_anyone_else(line):
    hall = race_hall()
    win(hall, "bob", "alice")
    assert refusal(hall, "alice", line) == "Only an operator can do that."
    assert hall.say("bob", "!ping") == "pong" and not hall.referee.errands.reloads


@pytest.mark.parametrize("time", ["2h", "for 2 hours", "1h 60m"])
def test_a_ban_ends_at_its_time(tmp_path, time):
    hall = race_hall(tmp_path)
    assert "@mal:a.org for 2h" in hall.say("olga", f"!ban @mal:a.org {time}", operator=True)
    hall.restart()
    hall.wait(7199)
    assert hall.say("mal", "!ping", MATRIX, id="@mal:a.org") == ""
    hall.wait(1)
    assert hall.say("mal", "!ping", MATRIX, id="@mal:a.org") == "pong"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!ban *!*@*", "too wide"),
        ("!ban mal soon", 'not "soon"'),
        ("!unban mal", "no ban"),
        ("!unrate mal", "no rating"),
        ("!unrate", "Name them"),
    ],
)
def test_a_mistake_bans_nobody(line, cause):
    hall = race_hall()
    assert cause in refusal(hall, "olga", line, operator=True)
    assert "Nobody is banned" in hall.say("olga", "!ban", operator=True)


def test_unrating_takes_someone_off_the_top_and_leaves_everyone_else():
    hall = race_hall()
    for winner, loser in ["ab", "ac", "ad", "bc", "bd"]:
        win(hall, winner, loser)
    before = standing(hall, "b")
    hall.say("olga", "!unrate a", operator=True)
    top = hall.say("b", "!top race")
    assert top.startswith(f"Race: b {before.rating} ") and " a " not in top
    assert hall.say("b", "!record a") == "a: Race 3 won, 0 drawn, 0 lost, unrated"


async def test_a_ban_by_mask_outlasts_a_new_nick_and_a_restart(site):
    served = await site.serve()
    olga, mal, alice = await site.people("olga", "mal", "alice")
    await site.begin(mal, alice)
    await alice.ask("!resign")
    assert "start again" in (await olga.ask("!unrate mal!*@127.*"))[0]
    await olga.ask("!ban *!~mal@127.0.0.1")
    await served.kill()
    await site.start_again()
    await mal.rename("angel")
    await mal.do("PRIVMSG #cards :!new sccg")
    assert "no open match" in (await alice.ask("!matches"))[0]
    await olga.ask("!unban *!~mal@127.0.0.1")
    assert "opens" in (await mal.ask("!new sccg"))[0]


async def test_forgetting_leaves_no_byte_of_them_and_the_others_results(site):
    served = await site.serve()
    alice, zelda, carol = await site.people("alice", "zeldafitz", "carol")
    await site.begin(alice, zelda)
    await zelda.ask("!resign")
    await zelda.ask("deck 40 Nu Wa", to="referee")
    await zelda.ask("!deck save Zfavourite", to="referee")
    await zelda.ask("!tournament new sccg format=swiss; !tournament join")
    for client in (alice, carol):
        await client.ask("!tournament join")
    await zelda.ask("!tournament start; !ready; !challenge carol smite2")
    await carol.ask("!accept; !new sccg")
    await zelda.ask("!join")
    await carol.ask("match 3: !kick zeldafitz")
    await zelda.rename("zeldanew")
    await zelda.ask("!turn")
    record = await alice.ask("!record")
    assert "stop that first" in referee("forget", "zeldafitz", "--data", site.data, status=1).stderr
    await served.stop()
    await zelda.quit()
    assert b"Zfavourite" in (site.data / "referee.db").read_bytes()

    assert (
        "Forgot irc.test/zeldafitz!" in referee("forget", "ZeldaFitz", "--data", site.data).stdout
    )
    stored = b"".join(file.read_bytes() for file in site.data.rglob("*") if file.is_file())
    assert b"zelda" not in stored.lower() and b"Zfavourite" not in stored
    await site.start_again()
    assert await alice.ask("!record") == record
    assert "won against someone" in (await alice.ask("!history"))[0]
    assert "someone (out)" in "".join(await alice.ask("!tournament"))
    assert "Traceback" not in served.log


def test_forgetting_never_guesses_between_namesakes(tmp_path):
    hall = race_hall(tmp_path)
    hall.say("sam", "!new sccg", id="account:one")
    hall.say("sam", "!join", id="account:two")
    hall.referee.close()
    assert "Which is it" in referee("forget", "sam", "--data", tmp_path, status=1).stderr
    assert "Nothing is stored" in referee("forget", "zed", "--data", tmp_path, status=1).stderr
    assert "irc.test/account:two" in referee("forget", "two", "--data", tmp_path).stdout


def test_old_matches_go_but_not_their_results_or_their_numbers():
    hall = race_hall(keep_matches=30 * DAY)
    hall.start("race clock=30d", ["carol", "dave"])
    win(hall, "alice", "bob")
    hall.now += 30 * DAY - 1
    assert not hall.referee.prune()
    hall.now += 2
    assert hall.referee.prune() and not hall.referee.prune()
    assert hall.store.match(1).is_open and hall.store.log(2) == []
    hall.drain()
    assert "no longer kept" in hall.say("alice", "!sheet 2")
    assert "match 2: won against bob" in hall.say("alice", "!history")
    assert "!new opens one" in hall.say("alice", "!rematch")
    assert "match 3" in hall.say("alice", "!new race")


async def test_a_serving_referee_prunes(site):
    referee("play", "--data", site.data, stdin=SHORT_MATCH + TO_THE_END)
    served = await site.serve('keep_matches = "5s"')
    await served.logged("pruned")
    assert "still kept" in referee("replay", 1, "--data", site.data, status=1).stderr
