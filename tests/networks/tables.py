"""The soak's tables: two people playing random matches in one room, and what must hold after.

Each match has a twin in this process, started from the same seed. The twin chooses the moves, so
at the end it says exactly what the referee's log must hold.
"""

import asyncio
import contextlib
import itertools
import re
import time

import msgspec

from referee.core.match.live import LiveMatch
from referee.core.match.record import Play
from referee.core.replay import replay
from referee.core.values.documents import plain
from referee.core.values.messages import Address

LONGEST_WAIT = 300
"""Seconds. Kills and restarts in a row can keep the referee away for a good while."""
CLOCK = 20
"""Seconds. Players move at once, so a timeout is unfair, and makes a match differ from its twin."""
OPTIONS = {"sccg": "field=2 reserves=0", "smite2": ""}


async def eventually(condition, what):
    """Another process's store gives no notice of a change, so this polls."""
    deadline = time.monotonic() + LONGEST_WAIT
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        await asyncio.sleep(0.05)


class Table:
    def __init__(self, rulebook, room, players, records, rng):
        self.rulebook = rulebook
        self.room = room
        self.players = players
        self.records = records
        self.rng = rng
        self.twins = []
        self.closing = False

    def __str__(self):
        return f"{self.rulebook.info.name} on {self.room.network}"

    @property
    def moves(self):
        return sum(twin.match.play.entries - 1 for twin in self.twins)

    async def play(self):
        while not self.closing:
            twin = await self._start_match()
            while twin.prompts and not self.closing:
                await self._move(twin)
            await eventually(self._has_caught_up(twin), f"the last move of {self}")

    async def type(self, seat, text, happened, *, private=False, may_run_ahead=False):
        """Have a player type something that the referee must act on once."""
        raise NotImplementedError

    async def check(self):
        store, games = self.records.store, {self.rulebook.info.name: self.rulebook}
        for twin in self.twins:
            match = store.match(twin.match.id)
            name = f"Match {match.id}, {self},"
            for logged, played in itertools.zip_longest(store.log(match.id), twin.new_entries):
                assert logged == played, f"{name} logged {logged}, and not {played}."
            assert match.play.snapshot == twin.match.play.snapshot, f"{name} differs from its twin."
            list(replay(store, games, match))

    async def _start_match(self):
        game = self.rulebook.info.name

        def match():
            return self.records.open_match(self.room)

        await self.type(0, f"!new {game} {OPTIONS[game]} clock={CLOCK}s", match)
        await self.type(1, "!join", lambda: len(match().players) == 2)
        await self.type(0, "!start", lambda: match().play.seed)
        twin = LiveMatch(
            msgspec.structs.replace(match(), play=Play()), self.rulebook, self.rulebook.cards
        )
        twin.start(match().play.seed)
        self.twins.append(twin)
        return twin

    async def _move(self, twin):
        prompt = self.rng.choice(twin.prompts)
        scope = twin.scope(prompt.seat)
        move = twin.grammar.draw(prompt.moves, scope, self.rng)
        text = twin.grammar.write(move, scope)
        twin.play(prompt.seat, move)
        private = self.rng.random() < 0.3
        logged = self._has_caught_up(twin)
        await self.type(prompt.seat, text, logged, private=private, may_run_ahead=True)

    def _has_caught_up(self, twin):
        return lambda: (
            self.records.store.match(twin.match.id).play.entries >= twin.match.play.entries
        )


class MatrixTable(Table):
    """Nothing is typed twice, and players do not always wait for an answer: moves pile up while
    the referee is down, in the room and in direct rooms."""

    typed = 0

    async def type(self, seat, text, happened, *, private=False, may_run_ahead=False):
        player = self.players[seat]
        chats = [room for room in player.invitations if player.replies(room)]
        await player.say(chats[-1] if private and chats else self.room.target, text)
        self.typed += 1
        if not may_run_ahead or self.rng.random() < 0.4:
            await eventually(happened, f"{text!r} in {self}")

    async def check(self):
        await super().check()
        # A message that was heard twice and refused the second time leaves no trace in the log.
        answers = [
            message
            for message in self.records.replies(self.room)
            if message.urgent and all(subject.kind == "prompt" for subject in message.subjects)
        ]
        results = [message.document for message in self.records.replies(self.room)]
        refusals = [
            message
            for to in self.addresses()
            for message in self.records.replies(to)
            if message.asked and not (to.private and message.document in results)
        ]
        assert len(answers) == self.typed, f"{self}: {len(answers)} answers to {self.typed} lines."
        assert not refusals, f"{self}: {plain(refusals[0].document)}"

        room, *people = self.addresses()
        for player, person in zip(self.players, people, strict=True):
            await self._check_arrival(player, room, [room.target])
            await self._check_arrival(player, person, player.invitations)

    def addresses(self):
        people = (Address(self.room.network, player.id, private=True) for player in self.players)
        return [self.room, *people]

    async def _check_arrival(self, player, address, rooms):
        """Every reply, once and in order, but for those that went out of date while they waited."""
        replies = self.records.replies(address)

        def has_all():
            left = [line for room in dict.fromkeys(rooms) for line in player.lines(room)]
            for message in replies:
                lines = plain(message.document, full=True)
                if left[: len(lines)] == lines:
                    del left[: len(lines)]
                elif not message.perishable:
                    return False
            return not left

        await player.until(has_all, f"exactly the replies to {address}")


class IrcTable(Table):
    """What is typed while the referee is away is gone, so it is typed again. But a move that was
    answered must never need that."""

    retyped = 0
    _marks = itertools.count()

    async def type(self, seat, text, happened, *, private=False, may_run_ahead=False):
        player = self.players[seat]
        while True:
            await self._reconnect()
            start = len(player.messages)
            player.say(text, to=player.referee if private else None)
            await self._wait_until_dealt_with(player)
            if happened():
                return
            committed = "\n".join(self.records.lines(self.room))
            heard = player.heard(player.room, start)
            for line in (part for packed in heard for part in packed.split(" || ")):
                assert line in committed, f"{self}: {text!r} was answered, then lost: {line!r}"
            self.retyped += 1

    async def _wait_until_dealt_with(self, player):
        """Once a later line is answered, an earlier one has been acted on or never will be."""
        mark = f"mark{next(self._marks)}x"
        async with asyncio.timeout(LONGEST_WAIT):
            while True:
                await self._reconnect()
                player.say(f"!help {mark}")
                with contextlib.suppress(AssertionError):
                    await player.hear(mark, timeout=1)
                    return await asyncio.sleep(0.05)  # Leave the Matrix tables some of the time.

    async def _reconnect(self):
        for player in self.players:
            while not await _is_connected(player):
                with contextlib.suppress(OSError, AssertionError):
                    await player.quit()
                    await player.connect()
                    await player.join()
                    if words := re.findall(r"!back [a-z]{8}\b", " ".join(player.heard())):
                        player.say(words[-1], to=player.referee)
                await asyncio.sleep(0.1)


async def _is_connected(client):
    try:
        await client.do("PONG :nothing")
    except AssertionError:
        return False
    return True
