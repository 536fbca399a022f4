"""A player whose homeserver does not answer for their keys.

Federation is off, so a proxy words the answers as Synapse does when another server is down.
"""

import json
from itertools import product

import pytest
from aiohttp import web

from tests.harness.matrix import open_table
from tests.harness.web import Site

FAILURE = {"hs.test": {"status": 503, "message": "Not ready for retry"}}


@pytest.fixture
async def proxy(synapse):
    async with Site(synapse.url) as site:
        yield site


@pytest.fixture
async def referee(serve, proxy):
    return await serve(homeserver=proxy.url)


def cut_off(proxy, player, step, *, listed=False, terse=False):
    """Make one request for a player's keys fail. With `listed`, they appear with no devices.

    With `terse`, empty fields are left out, as ruma does.
    """

    async def fail(request):
        answer = json.loads((await proxy.forward(request)).body)
        found = answer["device_keys" if step == "query" else "one_time_keys"]
        if found.pop(player.id, None) is not None:
            found |= {player.id: {}} if listed else {}
            answer["failures"] = FAILURE
        return web.json_response({k: v for k, v in answer.items() if v or not terse})

    proxy.pages[f"/_matrix/client/v3/keys/{step}"] = fail


@pytest.mark.parametrize(
    ("step", "form"),
    [("query", {"listed": True}), *product(["query", "claim"], [{}, {"terse": True}])],
    ids=str,
)
async def test_a_private_message_waits_and_is_encrypted(referee, proxy, alice, step, form):
    cut_off(proxy, alice, step, **form)
    chat = await open_table(referee, alice, is_direct=True, preset="trusted_private_chat")
    await alice.say(chat, "ping")
    assert "be reached" in (await referee.logged("will try again", count=2))["cause"]
    proxy.pages.clear()
    assert (await alice.hears(chat, "pong")).encrypted


@pytest.mark.parametrize("step", ["query", "claim"])
async def test_the_others_in_a_room_do_not_wait(referee, proxy, alice, bob, step):
    cut_off(proxy, bob, step)
    room = await open_table(referee, alice, bob, encrypted=True)
    await alice.ask(room, "!ping", "pong")
    await bob.until(lambda: len(bob.replies(room)) == 2, "both replies")
    assert not any(reply.body for reply in bob.replies(room))

    proxy.pages.clear()
    for _ in range(20):  # His keys are fetched beside the replies, not before one.
        if (await bob.ask(room, "!ping")).body == "pong":
            return
    pytest.fail("He was never given the room's key.")


async def test_a_page_in_place_of_keys_does_not_mean_that_there_are_none(referee, proxy, alice):
    async def page(_):
        return web.Response(text="<h1>Back soon</h1>", content_type="text/html")

    await referee.logged("connected")
    proxy.pages["*/keys/query"] = page
    chat = await open_table(referee, alice, is_direct=True, preset="trusted_private_chat")
    await alice.say(chat, "ping")
    await referee.logged("will try again", doing=f"sending to matrix.home/{alice.id}")
    proxy.pages.clear()
    assert (await alice.hears(chat, "pong")).encrypted
