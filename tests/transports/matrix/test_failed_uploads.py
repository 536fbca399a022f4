"""A homeserver that takes no file of any size."""

import pytest

from tests.harness.matrix import Synapse, open_table


@pytest.fixture(scope="module")
def synapse(tmp_path_factory):
    with Synapse(
        tmp_path_factory.mktemp("synapse"), more="max_upload_size: 1K"
    ).running() as server:
        yield server


async def test_a_failed_upload_loses_only_the_picture(referee, alice, bob):
    room = await open_table(referee, alice, bob)
    await alice.ask(room, "!challenge bob sccg pictures=on", "challenges")
    await bob.ask(room, "!accept", "begins")
    await alice.ask(room, "pick random", "alice fields")
    await bob.ask(room, "pick random", "bob fields")
    await referee.logged("upload refused")
    await alice.ask(room, "!picture", "would not take the picture")
    await alice.ask(room, "!turn", "alice has 1")
    assert not any("items 10" in each.body for each in alice.replies(room))
