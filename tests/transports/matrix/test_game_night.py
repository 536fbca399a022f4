"""Challenges and pages, on a real server."""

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
    await bob.ask(room, "accept", "begins")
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
