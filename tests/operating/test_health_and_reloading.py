"""Watching a referee, and changing it as it runs."""

import signal

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.processes import LOOPBACK, free_port

CANDY = """game = "sccg"
[[item]]
name = "Mint Candy"
target = "ally"
effects = [{ do = "heal", hp = 7 }]
"""


def warnings(referee):
    return [entry["event"] for entry in referee.events if entry["level"] == "warning"]


async def test_health_and_metrics_count_what_has_happened_and_name_nobody(site):
    address = f"{LOOPBACK}:{free_port()}"
    await site.serve(f'metrics = "{address}"')
    alice, bob, olga = await site.people("alice", "bob", "olga")
    await site.begin(alice, bob)
    (line,) = await olga.ask("!health")
    for part in ("irc.test connected", "1 open match", "4 moves, 0 timeouts, 0 forfeits, 0 faults"):
        assert part in line
    async with aiohttp.request("GET", f"http://{address}/metrics") as answer:
        text = await answer.text()
    values = {s.name: s.value for f in text_string_to_metric_families(text) for s in f.samples}
    assert (values["referee_moves_total"], values["referee_connected"]) == (4, 1)
    assert values["referee_timeouts_total"] == values["referee_faults_total"] == 0
    assert values["referee_reply_delay_seconds_count"] >= 7 and "referee_queued_replies" in values
    assert not any(word in text for word in ("alice", "olga", "#cards", LOOPBACK))


async def test_a_backlog_and_a_flood_are_each_warned_of_once(site):
    referee = await site.serve(limits="commands_per_minute = 30", line_interval=5)
    people = await site.people("alice", "bob", "carol")
    for number in range(40):
        for client in people:
            await client.do(f"PRIVMSG #cards :!card nothing{client.nick}{number}")
    await referee.logged("someone is over the limit on commands")
    await referee.stop()
    assert sorted(warnings(referee)) == [
        "an outbox is full, so requests are shed",
        "replies are piling up",
        "someone is over the limit on commands",
    ]


async def test_a_slow_disk_is_warned_of_once(site):
    referee = await site.serve(hurry=("referee.core.storage.database", "_SLOW_SAVE", 0))
    await site.begin(*await site.people("alice", "bob"))
    assert warnings(referee) == ["the disk is slow"]


async def test_sighup_takes_up_cards_limits_operators_rooms_and_channels(site):
    referee = await site.serve(channels=["#cards", "#old"])
    alice, bob, olga = await site.people("alice", "bob", "olga")
    await alice.join("#old")
    await alice.join("#new")
    await referee.logged("irc joined", count=2)
    await site.begin(alice, bob)
    (site.folder / "candy.toml").write_text(CANDY)
    site.configure(
        'cards = ["candy.toml"]\n[rooms."irc.test/#new"]\ngames = ["sccg"]',
        limits="commands_per_minute = 0\nline_length = 50",
        channels=["#cards", "#new"],
        operators=["bob!*@127.0.0.1"],
        nick="umpire",
    )
    referee.signal(signal.SIGHUP)
    assert (await referee.logged("reloaded"))["needs_restart"] == ["irc.test.nick"]
    await alice.expect("PART", nick="referee", target="#old")
    await referee.logged("irc joined", channel="#new")
    assert "no game" in (await alice.ask("!new smite2", to="#new"))[0]
    assert "restores 7 HP" in (await olga.ask("!card mint candy"))[0]
    assert "at most 50" in (await olga.ask("!card " + "x" * 50))[0]
    assert await olga.ask("!health") == ["Only an operator can do that."]
    assert "HP 36/40" in (await alice.ask("Sonic attack Knuckles"))[0]
    bob.say("!reload")
    await bob.hear("^Reloaded: nothing changed. A restart is needed for irc.test.nick.$")


async def test_a_faulty_file_is_reported_and_the_old_settings_stay(site):
    referee = await site.serve()
    (olga,) = await site.people("olga")
    site.configure('prefix = "."\nclock = "soon"')
    olga.say("!reload")
    await olga.hear('Nothing has changed.*clock: .*"soon"')
    referee.config.unlink()
    referee.signal(signal.SIGHUP)
    await referee.logged("not reloaded", count=2)
    assert "opens" in (await olga.ask("!new sccg"))[0]
