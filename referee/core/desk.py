"""The referee's desk: matches come from it, and changes and replies leave it in one transaction."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import structlog

from referee.core.database import DiskTrouble
from referee.core.documents import Block, Code, Document, Line
from referee.core.match import Match, Player
from referee.core.messages import Address, Outgoing
from referee.core.outbox import Outbox, new_id
from referee.core.records import Refusal
from referee.core.results import Result
from referee.core.rulebook import Rulebook
from referee.core.settings import Settings, over
from referee.core.sitting import Sitting
from referee.core.store import Seating, Store, room_key
from referee.core.timekeeper import HEARTBEAT, Timekeeper

if TYPE_CHECKING:
    from referee.core.calls import Command

log = structlog.get_logger()

_MOST_LOADED = 200
_COMMAND = re.compile(r"(?<![\w!])!(?=[a-z]{2})")


class Desk:
    def __init__(
        self,
        store: Store,
        games: Mapping[str, Rulebook],
        commands: "Sequence[Command]",
        settings: Settings,
        clock: Callable[[], float],
        on_finished: Callable[[Result], None],
    ) -> None:
        self.store = store
        self.games = games
        self.commands = commands
        self.settings = settings
        self.on_finished = on_finished
        self.time = Timekeeper(store, settings, clock)
        self.outbox = Outbox(store)
        self.is_present: Callable[[Address, str], bool] = lambda room, person: True
        self.schedule: Callable[[Callable[[], object]], object] = lambda chore: chore()
        """Runs a chore. A service puts it off, so that a reply that can go at once goes first."""
        self.in_hand: Match | None = None
        """The match that this transaction last took up: the one to blame if it fails."""
        self._posts: dict[tuple[Address, bool], Outgoing] = {}
        self._chores: list[Callable[[], object]] = []
        self._to_keep: Sitting | None = None
        self._loaded: dict[int, Sitting] = {}
        """Matches that are just as a move left them, the oldest first."""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What is saved and posted within is committed together, and only then can be sent."""
        self._posts, self._chores, self.in_hand, self._to_keep = {}, [], None, None
        with self.store.transaction():
            yield
            for message in self._posts.values():
                self.store.add_outgoing(message)
        self.outbox.add(list(self._posts.values()))
        if self._to_keep:
            self._loaded[self._to_keep.match.id] = self._to_keep
            if len(self._loaded) > _MOST_LOADED:
                del self._loaded[next(iter(self._loaded))]
        for chore in self._chores:
            self.schedule(chore)

    def afterwards(self, chore: Callable[[], object]) -> None:
        """Do this once the transaction is committed, and otherwise never."""
        self._chores.append(chore)

    # Matches

    def load(self, id: int) -> Sitting:
        """As `read`, but to act on. One that was kept loaded is the caller's alone from now."""
        sitting = self._loaded.pop(id, None) or self.read(id)
        self.in_hand = sitting.match
        return sitting

    def keep_loaded(self, sitting: Sitting) -> None:
        """Spare the next `load` its work. The match is saved, and nothing will touch it now."""
        if sitting.match.is_open:
            # A game that keeps things to itself must go wrong at once, not only after a restart.
            sitting.game = sitting.rulebook.game(sitting.game.table)
            self._to_keep = sitting

    def read(self, id: int) -> Sitting:
        """Raises `Refusal` if there is no such match, or if it must be set aside."""
        try:
            match = self.store.match(id)
            sitting = self.seat(match) if match else None
        except DiskTrouble:
            raise
        except Exception as error:
            log.exception("match set aside", match=id)
            self.store.set_aside(id)
            raise Refusal(
                f"Match {id} cannot be loaded, so I have set it aside, unchanged. "
                "My operator's log says why."
            ) from error
        if sitting is None:
            raise Refusal(f"There is no match {id}.")
        return sitting

    def seat(self, match: Match) -> Sitting:
        if match.game not in self.games:
            raise LookupError(f"the game {match.game} is not installed")
        rulebook = self.games[match.game]
        return Sitting(match, rulebook, rulebook.pinned(match.cards, self.store.cards))

    def save(self, sitting: Sitting) -> None:
        match = sitting.match
        self._loaded.pop(match.id, None)
        due = self.time.on_the_wall(match.room, match.next_due() if match.is_open else None)
        self.store.save(match, sitting.new_entries, due)
        self.time.note_alive(unless_within=HEARTBEAT / 2)
        sitting.new_entries = []

    def now(self, match: Match) -> float:
        return self.time.now(match.room)

    def open_in(self, room: Address) -> list[Sitting]:
        """The open matches at this room's table, oldest first, less any that cannot be loaded."""
        sittings = []
        for id in self.open_ids(room):
            try:
                sittings.append(self.load(id))
            except Refusal as refusal:
                self.post(room, [str(refusal)])
        return sittings

    def open_ids(self, room: Address) -> list[int]:
        rooms = self.settings.linked(room)
        return sorted(id for each in rooms for id in self.store.match_ids(each, open=True))

    def seatings(self, person: str, room: Address | None) -> Sequence[Seating]:
        """Where a person sits: at this room's table, or for `None` anywhere."""
        seatings = self.store.seatings(person)
        if room is None or not seatings:
            return seatings
        keys = [room_key(each) for each in self.settings.linked(room)]
        return [seating for seating in seatings if seating.room in keys][:1]

    def is_gone(self, match: Match, player: Player) -> bool:
        if player.vacant or not player.is_human or match.room.private:
            return player.vacant
        person = player.person
        rooms = (r for r in self.settings.linked(match.room) if r.network == person.network)
        return not any(self.is_present(room, person.id) for room in rooms)

    # Replies

    def post(
        self,
        to: Address,
        document: Document,
        *,
        urgent: bool = False,
        asked: bool = False,
        about: tuple[Address, str] | None = None,
    ) -> None:
        """All that one transaction posts to a room is one message. A person's answer is kept
        apart from what they did not ask for, which a shared screen must not show."""
        prefix = self.settings.prefix_in(to)
        if prefix != "!":
            document = [_with_prefix(block, prefix) for block in document]
        message = self._posts.setdefault((to, to.private and asked), Outgoing(new_id(), to, []))
        message.document += document
        message.urgent |= urgent
        message.asked |= asked
        message.about = message.about or about

    def announce(self, match: Match, document: Document) -> None:
        """Tell every room at the match's table."""
        for room in self.settings.linked(match.room):
            self.post(room, document, urgent=True, asked=room.private)

    def is_full(self, address: Address) -> bool:
        return over(self.outbox.waiting(address) + 1, self.settings.limits.outbox_per_room)

    def say_unsaved(self, to: Address, text: str) -> None:
        """Say something that need not, or cannot, be stored."""
        self.outbox.add([Outgoing(new_id(), to, [text], urgent=True, asked=True)])


def _with_prefix(block: Block, prefix: str) -> Block:
    """Commands are written with `!` everywhere, and here get the prefix of the room."""

    def changed(text: str) -> str:
        return _COMMAND.sub(lambda _: prefix, text)

    if isinstance(block, Line):
        spans = (Code(changed(s.text)) if isinstance(s, Code) else s for s in block.spans)
        return Line([changed(span) if isinstance(span, str) else span for span in spans])
    return changed(block) if isinstance(block, str) else block
