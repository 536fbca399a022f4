"""A room with a real referee in it, on a clock that only moves when it is told to."""

import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from referee.app import local, logs
from referee.core.contract.cards import Cards
from referee.core.contract.game import AnyGame, Outcome
from referee.core.match.live import LiveMatch
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Limits, Settings
from referee.core.referee import Heard, Host, Referee
from referee.core.storage.store import Store
from referee.core.values.documents import plain
from referee.core.values.messages import Address, Incoming, Outgoing
from referee.loading.files import FileFaults
from referee.loading.plugins import Plugins, with_extra_cards, with_own_cards


class Reply(str):
    """What the room was told, as lines of text. `private` has what each person was told."""

    private: Mapping[str, str]

    def everything(self) -> str:
        return "\n".join(filter(None, [self, *self.private.values()]))


@dataclass
class _Table(local.Everyone):
    absent: set[str]

    def is_present(self, room: Address, person: str) -> bool:
        return person not in self.absent


_with_own_cards = cache(with_own_cards)


def rulebook_of(game: type[AnyGame], cards: Iterable[Path | str] = ()) -> Rulebook:
    rulebook: Rulebook = _with_own_cards(game)
    refused: list[str] = []
    changed = with_extra_cards([rulebook], [*map(Path, cards)], refused)
    if refused:
        raise FileFaults(refused)
    return changed.get(game.info.name, rulebook)


def load_cards(game: type[AnyGame], *paths: Path | str) -> Cards:
    """Return a game's cards, with these files adding or replacing by name. Raises `FileFaults`."""
    return rulebook_of(game, paths).cards


class ChatTable:
    """Runs one game through the whole referee: grammar, store and all.

    `cards` are extra card files, and `plugins` are objects with hooks. An exception in the game
    is raised, not reported to the room. Computer players have moved when a call returns.
    """

    def __init__(
        self,
        game: type[AnyGame],
        *,
        seed: int | None = 0,
        cards: Iterable[Path | str] = (),
        plugins: Iterable[object] = (),
    ) -> None:
        logs.leave_to_logging()
        self._name = game.info.name
        self._games = {self._name: rulebook_of(game, cards)}
        self._plugins = Plugins(*plugins)
        self._settings = Settings(limits=Limits(commands_per_minute=0), page_lines=0, seed=seed)
        self._folder = Path(tempfile.mkdtemp(prefix="referee-"))
        self._tidy_up = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._now = 1_000_000.0
        self._absent: set[str] = set()
        self._heard = Heard.IGNORED
        self._open()

    def _open(self) -> None:
        rooms, finished = _Table(self._absent), self._plugins.match_finished
        host = Host(lambda: self._now, rooms, finished, raises_faults=True)
        commands = self._plugins.commands()
        self._referee = Referee(Store(self._folder), self._games, commands, self._settings, host)
        self._referee.entered([local.ROOM])

    def start(self, *players: str, options: str = "", teams: Mapping[str, str] = {}) -> Reply:
        """Open a match, seat these players in order, and start it."""
        first = players[0]
        self.say(first, f"!new {self._name} {options}")
        for player in players:
            if player in teams:
                self.say(player, f"!join team {teams[player]}")
            elif player != first:
                self.say(player, "!join")
        reply = self.say(first, "!start")
        if not self._referee.store.open_matches(local.ROOM) or not self._live().match.has_started:
            raise AssertionError(f"The match did not start: {reply}")
        return reply

    def say(self, player: str, text: str) -> Reply:
        """Send `text` to the room as `player`, and return the referee's reply."""
        return self._hear(local.said(player, text))

    def whisper(self, player: str, text: str) -> Reply:
        """Send `text` privately to the referee as `player`, and return its reply."""
        return self._hear(local.said(player, text, private=True))

    def play(self, player: str, text: str) -> Reply:
        """Type a line in the room, and fail unless every move on it is played."""
        before = self._live().match.play.entries
        reply = self.say(player, text)
        if self._live().match.play.entries == before or self._heard is Heard.REFUSED:
            raise AssertionError(f"{text!r} was not played: {reply.everything() or 'no answer'}")
        return reply

    def refuse(self, player: str, text: str) -> Reply:
        """Type a line in the room, and fail unless it is answered and changes nothing."""
        before = self._live().match
        reply = self.say(player, text)
        if self._live().match != before or not reply.everything():
            raise AssertionError(f"{text!r} was not refused: {reply.everything() or 'no answer'}")
        return reply

    def wait(self, seconds: float) -> Reply:
        """Advance the fake clock, firing any timers due, and return what the referee said."""
        until, messages = self._now + seconds, []
        while (due := self._referee.next_tick()) is not None and due < until:
            self._now = max(self._now, due)
            messages += self._messages()
        self._now = until
        self._referee.tick()
        return _reply([*messages, *self._messages()])

    def restart(self, down_for: float = 0) -> None:
        """Restart the referee on the same data, with the clock advanced by `down_for` seconds."""
        self._referee.close()
        self._now += down_for
        self._open()

    def close(self) -> None:
        """Stop the referee and remove its data now, rather than when the table is dropped."""
        self._referee.close()
        self._tidy_up()

    def disconnect(self, player: str) -> None:
        """Take a player out of the room, until they next speak."""
        self._absent.add(local.person(player).id)

    @property
    def state(self) -> Any:
        """The latest match's state, as it is stored."""
        return self._live().state

    @property
    def outcome(self) -> Outcome | None:
        return self._live().match.outcome

    @contextmanager
    def editing(self) -> Iterator[Any]:
        """Yield the latest match's state to edit, then save it. The match will no longer replay."""
        with self._referee.editing(self._live().match.id) as live:
            yield live.state

    def _live(self) -> LiveMatch:
        store = self._referee.store
        ids = [id for open in (True, False) for id in store.match_ids(local.ROOM, open=open)]
        if not ids:
            raise AssertionError("There is no match.")
        return self._referee.position(max(ids))

    def _hear(self, incoming: Incoming) -> Reply:
        was_absent = incoming.person.id in self._absent
        self._absent.discard(incoming.person.id)
        self._heard = self._referee.hear(incoming)
        if was_absent:
            self._referee.came_back(incoming.person)
        return _reply(self._messages())

    def _messages(self) -> list[Outgoing]:
        local.catch_up(self._referee)
        return list(local.replies(self._referee))


def _reply(messages: Iterable[Outgoing]) -> Reply:
    lines: dict[str | None, list[str]] = {}
    for message in messages:
        to = message.to.target if message.to.private else None
        lines.setdefault(to, []).extend(plain(message.document))
    reply = Reply("\n".join(lines.pop(None, [])))
    reply.private = {str(name): "\n".join(told) for name, told in lines.items()}
    return reply
