"""Challenges, pages and pictures, on a real server."""

import struct

import aiohttp
import pytest
from nio.crypto import decrypt_attachment

from tests.harness.matrix import open_table


async def download(account, uri):
    url = f"{account.url}/_matrix/client/v1/media/download/{uri.removeprefix('mxc://')}"
    async with aiohttp.request(
        "GET", url, headers={"Authorization": f"Bearer {account.token}"}
    ) as r:
        assert r.ok
        return await r.read()


@pytest.mark.parametrize("encrypted", [False, True])
async def test_a_page_is_uploaded_encrypted_where_the_room_is(referee, alice, bob, encrypted):
    room = await open_table(referee, alice, bob, encrypted=encrypted)
    challenge = await alice.ask(room, "!challenge bob sccg", "challenges")
    assert challenge.content["m.mentions"] == {"user_ids": [bob.id]}
    await bob.ask(room, "!accept", "begins")
    await bob.ask(room, "!resign", "alice wins")
    message = await bob.ask(room, "!export", r"\.html$")
    assert (message.content["msgtype"], message.encrypted) == ("m.file", encrypted)
    file = message.content.get("file", message.content)
    page = await download(bob.account, file["url"])
    if encrypted:
        assert b"alice" not in page
        page = decrypt_attachment(page, file["key"]["k"], file["hashes"]["sha256"], file["iv"])
    assert b"alice wins" in page and len(page) == message.content["info"]["size"]
    await bob.ask(room, "!ping", "pong")


@pytest.mark.parametrize("encrypted", [False, True])
async def test_a_turn_comes_with_its_picture_after_its_words(referee, alice, bob, encrypted):
    room = await open_table(referee, alice, bob, encrypted=encrypted)
    await alice.ask(room, "!challenge bob sccg pictures=on", "challenges")
    await bob.ask(room, "!accept", "begins")
    await alice.ask(room, "pick random", "alice fields")
    await bob.ask(room, "pick random", "bob fields")
    message = await bob.hears(room, r"alice \(items 10\)")
    assert (message.content["msgtype"], message.encrypted) == ("m.image", encrypted)
    file = message.content.get("file", message.content)
    picture = await download(bob.account, file["url"])
    if encrypted:
        assert b"PNG" not in picture[:8]
        picture = decrypt_attachment(
            picture, file["key"]["k"], file["hashes"]["sha256"], file["iv"]
        )
    info = message.content["info"]
    assert picture[1:4] == b"PNG" and struct.unpack(">II", picture[16:24]) == (info["w"], info["h"])
