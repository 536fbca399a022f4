"""What the measures share."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from referee.core.match.live import LiveMatch
from referee.core.match.settings import Limits, Settings
from referee.core.referee import Host, Referee
from referee.core.storage.store import Store
from referee.core.values.messages import Address, Incoming, Outgoing, Person
from referee.loading.plugins import Plugins

PEERS = Path(".venv-peers/bin").resolve()
GAMES = ("sccg", "smite2")
ROOM = Address("irc.test", "#cards")


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    detail: str = ""
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        target, met = "", True
        if self.at_most is not None:
            target, met = f"at most {self.at_most:g}", self.value <= self.at_most
        if self.at_least is not None:
            target, met = f"at least {self.at_least:g}", self.value >= self.at_least
        verdict = f"{target}: {'met' if met else 'MISSED'}" if target else ""
        return f"{self.what:58} {self.value:7.2f} {self.unit:6} {verdict:22} {self.detail}"


def unpacked(commit: str, folder: Path) -> str:
    """Put a commit's files in a folder, and return the `PYTHONPATH` that runs them."""
    archive = subprocess.run(["git", "archive", commit], capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return f"{folder}:{folder}/plugins"


def random_line(live: LiveMatch, rng: Random) -> tuple[str, str]:
    """Who could type which legal move."""
    prompt = live.prompts[0]
    scope = live.scope(prompt.seat)
    move = live.grammar.draw(prompt.moves, scope, rng)
    return live.match.players[prompt.seat].name, live.grammar.write(move, scope)


class Core:
    """The real core on a real disk, with no network."""

    def __init__(self, folder: Path) -> None:
        plugins = Plugins.installed()
        limits = Limits(commands_per_minute=0, matches_per_room=0)
        settings = Settings(limits=limits, seed=0)
        self.referee = Referee(Store(folder), plugins.games(), plugins.commands(), settings, Host())
        self.rng = Random(0)

    def hear(self, name: str, text: str, room: Address | None = ROOM) -> float:
        """The seconds that it takes."""
        incoming = Incoming(Person(ROOM.network, name, name), room, text)
        start = time.perf_counter()
        self.referee.hear(incoming)
        return time.perf_counter() - start

    def replies(self) -> list[Outgoing]:
        queues = self.referee.outbox.queues(ROOM.network)
        messages = [message for queue in queues.values() for message in queue]
        for message in messages:
            self.referee.delivery.sent(message)
        return messages

    def start(
        self, game: str, players: tuple[str, str] = ("alice", "bob"), room: Address = ROOM
    ) -> int:
        self.hear(players[0], f"!new {game}", room)
        (seating,) = self.referee.engine.store.seatings(f"{room.network}/{players[0]}")[:1]
        self.hear(players[1], f"!join {seating.match}", room)
        self.hear(players[0], "!start", room)
        self.replies()
        return seating.match

    def moments(self, match: int) -> Iterator[LiveMatch]:
        """The match before each move, until it ends."""
        while (live := self.referee.engine.matches.read(match)).match.is_open:
            yield live

    def move(self, live: LiveMatch) -> float:
        seconds = self.hear(*random_line(live, self.rng), live.match.room)
        self.replies()
        return seconds
