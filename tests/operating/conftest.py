"""A referee as its operator runs it: a real process, on a real IRC server."""

from contextlib import AsyncExitStack

import pytest

from tests.harness.command import SHORT_MATCH
from tests.harness.irc import Client, NgIrcd, irc_config, start_again
from tests.harness.processes import ServedReferee, hurried


class Site(AsyncExitStack):
    """olga is the operator."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.data = folder, folder / "data"

    def configure(self, top="", limits="commands_per_minute = 0", **keys):
        network = irc_config(self.server.url, **{"operators": ["olga!*@127.0.0.1"]} | keys)
        text = f'data = "data"\n{top}\n{network}[limits]\n{limits}\n'
        (self.folder / "referee.toml").write_text(text)
        return text

    async def serve(self, top="", env=None, hurry=None, **more):
        env = (env or {}) | (hurried(self.folder, *hurry) if hurry else {})
        self.referee = ServedReferee(self.folder, self.configure(top, **more), env)
        await self.enter_async_context(self.referee)
        await self.referee.logged("irc joined")
        return self.referee

    async def start_again(self):
        await start_again(self.referee)

    async def people(self, *nicks, room="#cards"):
        clients = [Client(self.server.port, nick, room=room) for nick in nicks]
        for client in clients:
            await self.enter_async_context(client)
            await client.join()
        return clients

    async def begin(self, first, second):
        """An SCCG match in which both have moved, and the first is to move."""
        for line in SHORT_MATCH.splitlines()[:-1]:
            name, text = line.split(": ")
            await (first if name == "alice" else second).ask(text)


@pytest.fixture
async def site(tmp_path):
    async with Site(tmp_path) as site:
        site.server = await site.enter_async_context(NgIrcd())
        yield site
