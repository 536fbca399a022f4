"""Each message is acted on once and each reply sent once, whatever goes down."""

import json
import re
import signal
from contextlib import closing

import pytest
from aiohttp import web

from referee.core.storage.store import Store
from referee.core.values.messages import Address, Outgoing
from tests.harness import command
from tests.harness.matrix import open_table
from tests.harness.processes import hurried
from tests.harness.web import Site

FAILURES = {
    "too large": {"status": 413, "text": "<h1>Request Entity Too Large</h1>"},
    "firewall": {"status": 403, "text": "<h1>Blocked</h1>"},
    "spam": {"status": 403, "text": '{"errcode": "M_FORBIDDEN", "error": "Spam"}'},
    "crash": {"status": 500, "text": '{"errcode": "M_UNKNOWN", "error": "Internal error"}'},
}


@pytest.fixture
async def proxy(synapse):
    async with Site(synapse.url) as site:
        yield site


@pytest.fixture
async def proxied(serve, proxy, tmp_path):
    """Start a referee behind the proxy, with short pauses between its attempts."""
    env = hurried(tmp_path, "referee.transports.matrix.retrying", "PAUSES", (0.01, 0.05))
    return await serve(homeserver=proxy.url, env=env)


def fail(proxy, path, failure, word=""):
    """Make the requests to a path fail if their body has this word."""

    async def page(request):
        if word.encode() in await request.read():
            return web.Response(**FAILURES[failure])
        return await proxy.forward(request)

    proxy.pages[path] = page


def echoes(player, room):
    """Return the numbers that the answers to `referee: echo1` and its like have quoted."""
    return [int(number) for number in re.findall(r"echo(\d+)", "\n".join(player.lines(room)))]


def queue_reply(referee, room, id, document):
    with closing(Store(referee.data)) as store, store.transaction():
        store.add_outgoing(Outgoing(id, Address("matrix.home", room), document))


def clocks_running(referee):
    with closing(Store(referee.data, read_only=True)) as store:
        return store.db.execute("SELECT count(*) FROM rooms WHERE away_since IS NULL").fetchone()[0]


async def test_a_long_backlog_is_answered_once_each_and_in_order(referee, alice):
    # The backlog is more than one sync gives, one page of history holds, or the outbox takes.
    room = await open_table(referee, alice, encrypted=True)
    await referee.kill()
    for number in range(75):
        await alice.say(room, f"referee: echo{number}")
    await referee.connect()
    await referee.crash_and_return()
    await alice.ask(room, "!ping", "pong")
    assert echoes(alice, room) == list(range(75))
    assert len(alice.replies(room)) < 15


async def test_a_flood_typed_while_down_is_still_a_flood(serve, alice):
    referee = await serve(limits={"commands_per_minute": 3})
    room = await open_table(referee, alice)
    await referee.kill()
    for number in range(5):
        await alice.say(room, f"referee: echo{number}")
    await referee.connect()
    await alice.hears(room, "over 3 commands a minute")
    assert echoes(alice, room) == [0, 1, 2]


async def test_rooms_and_direct_rooms_are_caught_up_in_the_order_typed(referee, room, alice, bob):
    chats = {
        who: await open_table(referee, who, is_direct=True, encrypted=True) for who in (alice, bob)
    }
    await referee.kill()
    for who, where, text in [
        (alice, room, "!new smite2 first=creator"),
        (bob, room, "!join"),
        (alice, room, "!start"),
        (bob, chats[bob], "deck random"),
        (alice, room, "deck random"),
        (alice, chats[alice], "end"),
        (bob, room, "end"),
        (alice, room, "end"),
        (bob, chats[bob], "end"),
    ]:
        await who.say(where, text)
    await referee.connect()
    await alice.ask(room, "!sheet", r"alice \(level 3")


async def test_a_reply_that_arrived_just_before_a_kill_is_not_sent_again(referee, room, alice):
    """The store is put back as a kill between sending and noting it would leave it."""
    for _ in range(2):
        await referee.kill()
        queue_reply(referee, room, "same-id", ["echo1"])
        await alice.say(room, "!ping")
        await referee.connect()
        await alice.hears(room, "pong")
    assert alice.lines(room)[1:] == ["echo1", "pong", "pong"]


async def test_a_reply_too_big_for_one_event_is_split(referee, encrypted_room, alice):
    await referee.kill()
    lines = [f"echo{number} {'é' * 100}" for number in range(300)]
    queue_reply(referee, encrypted_room, "big", lines)
    await referee.connect()
    await alice.hears(encrypted_room, "echo299")
    assert alice.lines(encrypted_room)[1:] == lines


async def test_the_referee_outlasts_its_homeserver(synapse, referee, encrypted_room, alice):
    room = encrypted_room
    await alice.ask(room, "referee: echo1")
    referee.signal(signal.SIGSTOP)
    await alice.say(room, "referee: echo2")
    synapse.kill()
    referee.signal(signal.SIGCONT)
    try:
        await referee.logged("will try again", doing="connecting")
        assert clocks_running(referee) == 0
    finally:
        await synapse.start()
    await alice.ask(room, "!ping", "pong")
    assert echoes(alice, room) == [1, 2]
    assert clocks_running(referee) == 1


@pytest.mark.parametrize("failure", ["too large", "crash"])
async def test_an_upload_that_fails_costs_only_the_page(proxied, proxy, alice, bob, failure):
    fail(proxy, "*/upload", failure, "<html")
    room = await open_table(proxied, alice, bob)
    for line in command.SHORT_MATCH.splitlines()[:-1]:
        name, text = line.split(": ")
        await (alice if name == "alice" else bob).ask(room, text)
    await bob.ask(room, "!resign")
    await bob.ask(room, "!export", "would not take the page")
    await bob.ask(room, "!ping", "pong")


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("is_direct", [False, True], ids=["room", "person"])
async def test_an_event_that_never_passes_holds_up_no_other(
    proxied, proxy, player, failure, is_direct
):
    carol = await player("carol", keys=False)  # so that the proxy can read the events
    room = await open_table(proxied, carol, is_direct=is_direct)
    fail(proxy, "*/send/*", failure, "pong")
    await carol.ask(room, "!ping", "would not take one of my messages")
    await carol.ask(room, "!games", "sccg")
    assert not carol.invitations


@pytest.mark.parametrize("path", ["*/send/*", "*/send/m.room.message/*"])
async def test_an_outage_of_sending_alone_loses_nothing(proxied, proxy, alice, path):
    room = await open_table(proxied, alice)
    fail(proxy, path, "crash")
    await alice.say(room, "referee: echo1")
    await proxied.logged("will try again", count=22)
    proxy.pages.clear()
    await alice.ask(room, "!ping", "pong")
    assert echoes(alice, room) == [1]
    assert not any("would not take" in line for line in alice.lines(room))


async def test_a_sync_without_its_empty_fields_is_read(proxied, proxy, alice):
    """The proxy leaves them out as ruma does, and has nothing to say of a room that was left."""

    def terse(value):
        if not isinstance(value, dict):
            return value
        return {key: part for key in value if (part := terse(value[key])) not in ({}, [])}

    async def sync(request):
        news = json.loads((await proxy.forward(request)).body)
        left = {room: {} for room in news.get("rooms", {}).get("leave", ())}
        news = terse(news)
        return web.json_response(news | {"rooms": news.get("rooms", {}) | {"leave": left}})

    proxy.pages["*/sync"] = sync
    room, other = await open_table(proxied, alice), await open_table(proxied, alice)
    await alice.account.request("POST", f"rooms/{other}/kick", {"user_id": proxied.id})
    await proxied.logged("out of a room", room=other)
    await alice.ask(room, "!ping", "pong")
