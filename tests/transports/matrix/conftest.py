import contextlib

import pytest

from tests.harness.matrix import MatrixReferee, Player, Synapse, open_table


@pytest.fixture(scope="package")
def synapse(tmp_path_factory):
    with Synapse(tmp_path_factory.mktemp("synapse")).running() as server:
        yield server


@pytest.fixture
async def cleanup():
    async with contextlib.AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def account(synapse):
    """Register the referee's account."""
    return await synapse.register("referee")


@pytest.fixture
def serve(account, cleanup, tmp_path):
    """Start the referee with these keys in its section, and leave it to connect meanwhile.

    It must never log a traceback.
    """

    async def finish(referee):
        await referee.kill()
        print(referee.log)
        assert "Traceback" not in referee.log

    async def start(**keys):
        referee = MatrixReferee(tmp_path, account, **keys)
        cleanup.push_async_callback(finish, referee)
        await referee.start()
        return referee

    return start


@pytest.fixture
async def referee(serve):
    return await serve()


@pytest.fixture
def player(synapse, account, cleanup):
    async def sign_up(name, **options):
        player = Player(await synapse.register(name), account.id, **options)
        return await cleanup.enter_async_context(player)

    return sign_up


@pytest.fixture
async def alice(player):
    return await player("alice")


@pytest.fixture
async def bob(player):
    return await player("bob")


@pytest.fixture
async def room(referee, alice, bob):
    return await open_table(referee, alice, bob)


@pytest.fixture
async def encrypted_room(referee, alice, bob):
    return await open_table(referee, alice, bob, encrypted=True)
