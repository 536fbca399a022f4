"""Challenges, reminders and pages, on a real server."""

from tests.harness.irc import NgIrcd, irc_config
from tests.harness.processes import ServedReferee


async def test_someone_who_has_never_spoken_is_challenged_reminded_and_given_a_link(stage):
    server = await stage.start(NgIrcd())
    pages = '[pages]\nfolder = "www"\nurl = "https://example.org/games"\n'
    config = f'data = "data"\nrate_guests = false\n{irc_config(server.url)}{pages}'
    referee = await stage.start(ServedReferee(stage.folder, config))
    await referee.logged("irc joined")
    alice, bob = await stage.players(server, "alice", "bob")
    await alice.ask("!challenge BOB sccg field=1 reserves=0 clock=3d")
    await bob.ask("!accept")
    await alice.ask("pick Sonic")

    await bob.do("PART #cards")
    await bob.join()
    await bob.hear("You are to move: SCCG match 1, with alice", where="bob")

    await bob.ask("pick Amy")
    await alice.ask("Sonic speed-defend 1")
    await bob.ask("Amy speed-defend 1")
    await bob.ask("!resign")
    assert "1 won, 0 drawn, 0 lost, unrated" in (await alice.ask("!record"))[0]
    alice.say("!export")
    name = (await alice.hear("^Match 1: https://example.org/games/")).rpartition("/")[2]
    page = stage.folder / "www" / name
    assert "alice wins" in page.read_text()
    assert page.stat().st_mode & page.parent.stat().st_mode & 0o004
