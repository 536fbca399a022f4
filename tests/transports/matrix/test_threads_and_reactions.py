import pytest

from tests.harness.matrix import open_table


def in_thread(root):
    return {"m.relates_to": {"rel_type": "m.thread", "event_id": root}}


def thread_of(message):
    return message.content.get("m.relates_to", {}).get("event_id")


async def react(player, room, message, key):
    """Send a reaction unencrypted, as clients do even in an encrypted room."""
    relation = {"rel_type": "m.annotation", "event_id": message.id, "key": key}
    path = f"rooms/{room}/send/m.reaction/{message.id}{len(key)}{ord(key[0])}"
    await player.account.request("PUT", path, {"m.relates_to": relation})


@pytest.mark.parametrize("encrypted", [False, True])
async def test_replies_that_wait_together_keep_to_their_threads(referee, alice, bob, encrypted):
    room = await open_table(referee, alice, bob, encrypted=encrypted)
    root = await alice.say(room, "who is for a game?")
    await referee.kill()
    await alice.say(room, "!new sccg", **in_thread(root))
    await bob.say(room, "!ping")
    await bob.say(room, "!join", **in_thread(root))
    await referee.connect()
    await alice.until(
        lambda: {"pong", "bob joins"} <= {line[:9] for line in alice.lines(room)}, "the answers"
    )
    assert {m.body[:11]: thread_of(m) for m in alice.replies(room)[1:] if "join" not in m.body} == {
        "pong": None
    }
    assert {thread_of(m) for m in alice.replies(room)[1:] if "join" in m.body} == {root}


async def test_a_match_whose_thread_is_left_in_an_old_room_goes_on(room, alice, bob, referee):
    root = await alice.say(room, "who is for a game?")
    await alice.ask(room, "!new sccg", **in_thread(root))
    upgrade = await alice.account.request("POST", f"rooms/{room}/upgrade", {"new_version": "11"})
    new = upgrade["replacement_room"]
    await alice.invite(referee.id, new)
    await alice.sees(referee.id, new)
    assert thread_of(await alice.ask(new, "!bot", "Robo")) is None


async def test_a_new_display_name_names_its_player_before_they_have_spoken(room, alice, bob):
    await alice.ask(room, "!new sccg", "opens")
    await bob.ask(room, "!join", "joins")
    await bob.account.rename("Zelda")
    await alice.until(lambda: alice.client.rooms[room].user_name(bob.id) == "Zelda", "the name")
    await alice.ask(room, "!kick zelda", "is removed")


async def test_a_thumb_accepts_a_challenge(room, alice, bob):
    challenge = await alice.ask(room, f"!challenge {bob.id} sccg", "challenges")
    await react(bob, room, challenge, "\N{THUMBS UP SIGN}")
    await alice.until(lambda: any("begins" in line for line in alice.lines(room)), "the start")


async def test_a_thumb_joins_a_lobby(room, alice, bob):
    await react(bob, room, await alice.ask(room, "!new sccg", "on this joins"), "👍")
    await alice.hears(room, "bob joins")


async def test_a_thumb_answers_a_vote_or_an_offer_and_nothing_else(
    referee, encrypted_room, alice, bob
):
    room = encrypted_room
    root = await alice.say(room, "who is for a game?")
    await alice.ask(room, "!new sccg", **in_thread(root))
    await bob.ask(room, "!join", **in_thread(root))
    start = await alice.ask(room, "!start", "begins", **in_thread(root))
    vote = await alice.ask(room, "!draw", "offers a draw", **in_thread(root))
    await react(bob, room, start, "👍")
    await react(bob, room, vote, "🎉")
    await react(bob, room, vote, "👎️")
    assert "bob says no" in (await alice.hears(room)).body

    offer = await alice.ask(room, "pick randon", "Say yes", **in_thread(root))
    await alice.ask(room, "!ping", "pong", **in_thread(root))
    await referee.crash_and_return()
    await react(alice, room, offer, "👍🏽")
    await alice.hears(room, "alice fields")
    await alice.ask(room, "!ping", "pong", **in_thread(root))
    assert {thread_of(message) for message in alice.replies(room)[1:]} == {root}


async def test_what_has_been_heard_is_marked_as_read(referee, room, alice):
    said = await alice.say(room, "nice weather")
    since = {}
    for _ in range(20):  # Each sync waits for news.
        news = await alice.account.request("GET", "sync", timeout=1000, **since)
        since = {"since": news["next_batch"]}
        events = news.get("rooms", {}).get("join", {}).get(room, {}).get("ephemeral", {})
        if any(said in event["content"] for event in events.get("events", ())):
            break
    assert referee.id in events["events"][-1]["content"][said]["m.read"]


async def test_the_profile_is_set_from_the_configuration_once(serve, alice, tmp_path):
    (tmp_path / "face.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    referee = await serve(display_name="The Umpire", avatar="face.png")
    room = await open_table(referee, alice)

    def member():
        return alice.client.rooms[room].users[referee.id]

    avatar = await alice.until(lambda: member().avatar_url, "the avatar")
    assert member().display_name == "The Umpire"
    assert (await alice.client.download(avatar)).body == b"\x89PNG\r\n\x1a\n"
    await referee.crash_and_return()
    await alice.ask(room, "The Umpire: ping", "pong")
    assert member().avatar_url == avatar
