"""A busy evening: many matches at once, played by people who move only when they see their turn.

A simulated player looks in the referee's store to learn which messages bring its turn and which
moves are legal, but it acts only on what has arrived at its own client.
"""

import asyncio
import contextlib
import itertools
import re
import time
from random import Random

import msgspec

from referee.core.match.live import LiveMatch
from referee.core.values.documents import plain
from referee.core.values.messages import Address, Outgoing, Subject
from referee.loading.plugins import Plugins
from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.matrix import MatrixReferee, Player, Synapse, open_table
from tests.harness.processes import ServedReferee
from tests.networks.records import Records

POLL = 0.05


class Evening(contextlib.AsyncExitStack):
    def __init__(self, folder, *, thinking=(5, 15)):
        super().__init__()
        self.folder = folder
        self.thinking = thinking
        self.records = Records(folder / "data")
        self.callback(self.records.store.close)
        self.games = Plugins.installed().games()
        self.people = []
        self.committed = []
        """Each reply that the referee has saved, with the last time at which it had not."""
        self.delays = []
        """Seconds from each move to its reply. One that never came counts until the end."""

    async def on_irc(self, game, matches, *, channels=2, **keys):
        """Lobbies on ngIRCd at its default limits."""
        self.server = await self.enter_async_context(NgIrcd(throttled=True))
        names = [f"#room{number}" for number in range(channels)]
        network = irc_config(self.server.url, channels=names, **{"line_interval": None} | keys)
        config = f'data = "data"\n[limits]\nmatches_per_room = 0\n{network}'
        self.referee = await self.enter_async_context(ServedReferee(self.folder, config))
        await self.referee.logged("irc joined", count=channels)
        clients = await asyncio.gather(
            *(
                self.irc_client(f"{side}{n}", names[n % channels])
                for n in range(matches)
                for side in ("amy", "ben")
            )
        )
        for host, guest in zip(clients[::2], clients[1::2], strict=True):
            await self._seat(game, IrcPerson(self, host), IrcPerson(self, guest))
        await until(lambda: not self.records.store.outgoing())

    async def irc_client(self, nick, channel):
        client = await self.enter_async_context(Client(self.server.port, nick, room=channel))
        await client.join()
        return client

    async def on_matrix(self, game, matches):
        """Lobbies in a room each. Synapse gets its default limits once the rooms are made."""
        self.server = synapse = Synapse(self.folder / "synapse")
        self.callback(synapse.kill)
        await synapse.start()
        self.referee = MatrixReferee(self.folder, await synapse.register("referee"))
        await self.enter_async_context(self.referee)
        for number in range(matches):
            accounts = [await synapse.register(f"{side}{number}") for side in ("amy", "ben")]
            pair = [
                await self.enter_async_context(Player(a, self.referee.id, keys=False))
                for a in accounts
            ]
            room = await open_table(self.referee, *pair)
            await self._seat(game, *(MatrixPerson(self, player, room) for player in pair))
        await until(lambda: not self.records.store.outgoing())
        await self.referee.stop()
        synapse.kill()
        config = synapse.folder / "synapse.yaml"
        config.write_text(config.read_text().partition("# The harness cuts")[0])
        await synapse.start()
        await self.referee.connect()

    async def _seat(self, game, host, guest):
        id, store = len(self.people) // 2 + 1, self.records.store
        for seat, (person, line) in enumerate([(host, f"!new {game}"), (guest, f"!join {id}")]):
            person.match, person.seat = id, seat
            await person.say(line)
            await until(lambda seat=seat: (match := store.match(id)) and match.players[seat:])
        self.people += [host, guest]

    async def play(self, seconds, *also):
        """Start every match, and play for this long."""
        tasks = [asyncio.create_task(job) for job in (self._watch_store(), *also)]
        for number, person in enumerate(self.people):
            tasks += map(asyncio.create_task, (person.listen(), person.play(Random(number))))
        done, _ = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_EXCEPTION)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        for task in done:
            task.result()

    @property
    def timeouts(self):
        """Every player answers in time, so each of these is unfair."""
        logs = (self.records.store.log(person.match) for person in self.people[::2])
        return sum(entry.kind in ("timeout", "leave") for log in logs for entry in log)

    async def _watch_store(self):
        looked_at = time.monotonic()
        while True:
            query, now = "SELECT message FROM committed WHERE rowid > ?", time.monotonic()
            for (row,) in self.records.store.db.execute(query, [len(self.committed)]).fetchall():
                self.committed.append((msgspec.msgpack.decode(row, type=Outgoing), looked_at))
            looked_at = now
            await asyncio.sleep(POLL)


class Person:
    def __init__(self, evening, room):
        self.evening = evening
        self.room = room
        self.received = []

    async def play(self, rng):
        evening = self.evening
        if self.seat == 0:
            await asyncio.sleep(rng.uniform(0, evening.thinking[1]))
            await self.say("!start")
        while (live := self._live()).match.is_open:
            if not live.prompt_for(self.seat):
                seen = len(self.received)
                await until(lambda seen=seen: len(self.received) > seen)
                continue
            await asyncio.sleep(2 * POLL)
            await self._see_turn(live.match.players[self.seat].person.address)
            await asyncio.sleep(rng.uniform(*evening.thinking))
            if prompt := (live := self._live()).prompt_for(self.seat):
                scope = live.scope(self.seat)
                await self._move(
                    live, live.grammar.write(live.grammar.draw(prompt.moves, scope, rng), scope)
                )

    async def _see_turn(self, private):
        for to, kind in [(self.room, "prompt"), (private, "hand")]:
            subject = Subject(self.match, kind)
            await until(lambda to=to, subject=subject: self._has_latest(to, subject))

    def _has_latest(self, to, subject):
        mine = (
            pair
            for pair in reversed(self.evening.committed)
            if pair[0].to == to and subject in pair[0].subjects
        )
        return (latest := next(mine, None)) is None or self.has(*latest)

    async def _move(self, live, text):
        committed, start, began = (
            self.evening.committed,
            len(self.evening.committed),
            time.monotonic(),
        )

        def reply():
            for message, since in committed[start:]:
                is_ours = any(
                    subject == Subject(self.match, "prompt") for subject in message.subjects
                )
                if message.to == self.room and (
                    is_ours or f"{live.title} is over" in plain(message.document)[0]
                ):
                    return message, since
            return None

        try:
            await self.say(text)
            answer = await until(reply)
            await until(lambda: self.has(*answer))
        finally:
            self.evening.delays.append(time.monotonic() - began)

    def has(self, message, since):
        lately = itertools.takewhile(lambda each: each[0] >= since, reversed(self.received))
        text = _words(" ".join(reversed([line for _, line in lately])))
        layouts = (plain(message.document, full=full) for full in (False, True))
        return any(all(_words(line) in text for line in lines) for lines in layouts)

    def _live(self):
        match = self.evening.records.store.match(self.match)
        rulebook = self.evening.games[match.game]
        return LiveMatch(match, rulebook, rulebook.cards)


class IrcPerson(Person):
    def __init__(self, evening, client):
        super().__init__(evening, Address("irc.test", client.room))
        self.client = client

    async def say(self, text):
        self.client.say(text)

    async def listen(self):
        while True:
            line = await self.client.hear(timeout=None)
            self.received.append((time.monotonic(), line))


class MatrixPerson(Person):
    def __init__(self, evening, player, room):
        super().__init__(evening, Address("matrix.home", room))
        self.player = player

    async def say(self, text):
        await self.player.say(self.room.target, text)

    async def listen(self):
        messages = self.player.messages
        while True:
            await self.player.until(lambda: len(messages) > len(self.received), "more", None)
            self.received += [(time.monotonic(), m.body) for m in messages[len(self.received) :]]


def _words(text):
    """Each network marks lists and columns in its own way."""
    return " ".join(re.findall(r"\w+", text))


async def until(condition):
    """Another process's store gives no notice of a change, so this polls."""
    while not (value := condition()):
        await asyncio.sleep(POLL)
    return value
