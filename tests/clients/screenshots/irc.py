"""The scenes on IRC, as alice plays them in WeeChat."""

from tests.clients.screenshots.scenes import perform, seeded
from tests.clients.screenshots.weechat import WeeChat, as_html
from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.processes import LOOPBACK, ServedReferee

MARK = "end-of-scene"


class Table:
    def __init__(self, browser, alice, bob):
        self.browser = browser
        self.alice = alice
        self.bob = bob

    async def clear(self):
        await self._caught_up()
        self.alice.type("/buffer #cards", "/allbuf /buffer clear")
        await self.alice.until(lambda screen: MARK not in screen)

    async def say(self, speaker, text, private):
        if speaker == "alice":
            self.alice.type("/query referee" if private else "/buffer #cards", text)
        else:
            await self.bob.do(f"PRIVMSG {'referee' if private else '#cards'} :{text}")

    async def ping(self):
        self.alice.type("/msg #cards !ping")
        await self.bob.hear("^pong$")

    async def shoot(self, name):
        await self.browser("terminal", f"irc-{name}", as_html(await self._caught_up(), MARK))

    async def _caught_up(self):
        """The screen, once WeeChat shows all that the server has passed on."""
        self.bob.send(f"NOTICE alice :{MARK}")
        return await self.alice.until(lambda screen: MARK in screen)


async def photograph(browser, folder):
    folder.mkdir()
    async with NgIrcd() as server, Client(server.port, "bob") as bob:
        await bob.join()
        config = f"{irc_config(server.url)}[limits]\ncommands_per_minute = 0\n"
        async with ServedReferee(folder, config, seeded(folder)):
            await bob.expect("JOIN", nick="referee")
            with WeeChat(folder, f"irc://alice@{LOOPBACK}:{server.port}/#cards") as alice:
                await bob.expect("JOIN", nick="alice")
                await perform(Table(browser, alice, bob))
