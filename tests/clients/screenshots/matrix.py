"""The scenes on Matrix, as alice sees them in Hydrogen. She types on another device."""

from tests.clients.screenshots.scenes import perform, seeded
from tests.harness.matrix import PASSWORD, MatrixReferee, Player, open_table


class Table:
    def __init__(self, browser, alice, bob, room):
        self.browser = browser
        self.alice = alice
        self.bob = bob
        self.room = room
        self.faults = {}

    async def clear(self):
        self.start = len(self.alice.messages)

    async def say(self, speaker, text, private):
        self.speaker = self.alice if speaker == "alice" else self.bob
        self.place = await self.speaker.direct_room() if private else self.room
        await self.speaker.sees(self.speaker.id, self.place)
        await self.speaker.ask(self.place, text)

    async def ping(self):
        pong = await self.speaker.ask(self.place, "!ping", r"(?m)^pong$")
        if self.place == self.room:
            await self.alice.until(lambda: pong in self.alice.messages, "the pong")

    async def shoot(self, name):
        here = (each for each in self.alice.messages[self.start :] if each.room == self.place)
        shown = [each for each in here if each.body not in ("!ping", "pong")]
        events = [each.id for each in shown]
        replies = [each.id for each in shown if each.sender == self.alice.referee_id]
        faults = await self.browser("hydrogen", name, self.place, events, replies)
        if name.endswith("sheet"):
            self.faults[name] = faults


async def photograph(browser, synapse, folder):
    """Returns each sheet's faults of layout."""
    folder.mkdir()
    account, first, second = [await synapse.register(name) for name in ("referee", "alice", "bob")]
    # Before anything is encrypted, so that Hydrogen is sent the keys.
    await browser("login", synapse.url, first.id, PASSWORD)
    async with (
        MatrixReferee(folder, account, env=seeded(folder)) as referee,
        Player(first, referee.id) as alice,
        Player(second, referee.id) as bob,
    ):
        await referee.logged("connected")
        table = Table(browser, alice, bob, await open_table(referee, alice, bob, name="Cards"))
        await perform(table)
    return table.faults
