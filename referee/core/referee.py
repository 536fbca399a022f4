"""The core's front door. Each call is one transaction, and none raises."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import structlog

from referee.core import clocks, votes
from referee.core.calls import Command
from referee.core.contract import Move
from referee.core.database import StoreError
from referee.core.desk import Desk
from referee.core.documents import Line
from referee.core.hearing import Hearing
from referee.core.match import safe_name
from referee.core.messages import Address, Incoming, Outgoing
from referee.core.narrator import settle
from referee.core.prompting import situation, suggestion
from referee.core.questions import Question, question_in
from referee.core.records import Refusal
from referee.core.results import Result
from referee.core.rulebook import Rulebook
from referee.core.settings import Settings
from referee.core.store import NEVER, Store
from referee.core.timekeeper import HEARTBEAT
from referee.core.words import sentence

log = structlog.get_logger()

_MATCHES_PER_TICK = 20


class Referee:
    """Synchronous, and with no clock but the one that it is given. Replies wait in `outbox`."""

    def __init__(
        self,
        store: Store,
        games: Mapping[str, Rulebook],
        commands: Iterable[Command],
        settings: Settings,
        clock: Callable[[], float] = time.time,
        on_finished: Callable[[Result], None] = lambda result: None,
    ) -> None:
        self.desk = Desk(store, games, list(commands), settings, clock, on_finished)
        self.outbox = self.desk.outbox
        self._store = store
        self._hearing = Hearing(self.desk)
        self._not_before = 0.0
        self.raises_faults = False
        """For tests: let a game's exception through instead of telling the room."""

    def close(self) -> None:
        self.desk.time.note_alive()
        self._store.close()

    def hear(self, incoming: Incoming) -> bool:
        """Act on a message. False if it was plainly none of our business."""
        id = incoming.id and f"{incoming.person.network}/{incoming.id}"
        if id and self._store.has_seen(id):
            return False
        seatings = self._store.seatings(incoming.person.key)
        # Anything that a player says stops a kick or a claim on their seat.
        challenged = [seating.match for seating in seatings if seating.challenged]
        for match in challenged:
            with self._guard(incoming.origin):
                votes.veto(self.desk, self.desk.load(match))
        self._store.mark_seen(id)
        if not self._hearing.concerns_us(incoming, seatings):
            return bool(challenged)
        with self._guard(incoming.origin):
            self._hearing.hear(incoming)
        return True

    @contextmanager
    def _guard(self, origin: Address | None) -> Iterator[None]:
        """A transaction that turns every failure into a line for whoever caused it."""
        try:
            try:
                with self.desk.transaction():
                    yield
            except Refusal as refusal:
                with self.desk.transaction():
                    if origin and str(refusal):  # One with no message is silent.
                        self.desk.post(origin, [str(refusal)], asked=True)
                self._store.flush()
            except StoreError:
                raise
            except Exception:
                if self.raises_faults:
                    raise
                self._report_fault(origin)
        except StoreError as error:
            log.error("cannot save", cause=str(error))
            self._not_before = self.desk.time.wall() + HEARTBEAT
            if origin and not self.desk.is_full(origin):
                text = f"I cannot save ({error}), so that was not done. Nothing is lost."
                self.desk.say_unsaved(origin, text)

    def _report_fault(self, origin: Address | None) -> None:
        match = self.desk.in_hand
        log.exception("internal error", match=match and match.id, room=origin and str(origin))
        text = "That hit a bug, so I undid it. My operator's log has the details."
        with self.desk.transaction():
            match = match and self._store.match(match.id)
            if match and origin is None:
                # What failed was not typed, so it would only fail again: wait for a person.
                match.paused, match.vote, match.expires = match.stage == "playing", None, None
                for player in match.players:
                    player.deadline = None
                self._store.save(match, [], None)
                text = f"Match {match.id} hit a bug, so it is paused. !resume tries again."
            rooms = self.desk.settings.linked(match.room) if match else ()
            for address in dict.fromkeys([*rooms, *([origin] if origin else [])]):
                self.desk.post(address, [text], asked=True)

    # Time

    def next_tick(self) -> float | None:
        """When `tick` next has something to do, by the wall clock."""
        due = self._store.next_due()
        if due is None:
            return None
        return max(min(due[1], self.desk.time.next_heartbeat(due[1])), self._not_before)

    def tick(self) -> None:
        """Do some of what is due. If more is left, `next_tick` says so."""
        now = self.desk.time.wall()
        self.desk.time.note_alive()
        for _ in range(_MATCHES_PER_TICK):
            due = self._store.next_due()
            if due is None or due[1] > now or now < self._not_before:
                break
            with self._guard(None):
                sitting = self.desk.load(due[0])
                if self.desk.time.is_running(sitting.match.room):
                    with _refusal_as_fault():
                        clocks.look_at(self.desk, sitting)
                else:
                    self._store.set_due(due[0], NEVER)
        self._store.flush()

    # Rooms

    def entered(self, rooms: Sequence[Address], *, recap: bool = False) -> None:
        self.desk.time.entered(rooms)
        self._store.flush()
        for room in rooms if recap else ():
            with self._guard(room):
                for sitting in self.desk.open_in(room):
                    if sitting.prompts:
                        text = f"I am back. {sitting.title}: {sentence(situation(sitting))}"
                        line = Line([text, *suggestion(sitting, sitting.prompts)])
                        self.desk.post(room, [line], urgent=True)

    def exited(self, rooms: Sequence[Address]) -> None:
        self.desk.time.exited(rooms)
        self._store.flush()

    def announce(self, room: Address, text: str) -> None:
        with self._guard(None):
            self.desk.post(room, [text])

    def undeliverable(self, message: Outgoing, advice: str) -> None:
        """Tell the room that a secret did not arrive. What it was is never said."""
        if message.about:
            room, name = message.about
            advice = sentence(advice[:1].upper() + advice[1:])
            text = f"{safe_name(name)}: I cannot reach you in private. {advice}"
            with self._guard(None):
                for each in self.desk.settings.linked(room):
                    self.desk.post(each, [text])

    # Computer players

    def questions(self) -> Iterator[Question]:
        """One question for each match in which a computer player is to move."""
        if self.desk.time.wall() < self._not_before:
            return
        for id in self._store.computer_matches():
            question = None
            with self._guard(None):
                question = question_in(self.desk.load(id))
            if question:
                yield question

    def answer(self, question: Question, choice: Callable[[], Move]) -> None:
        """Play what a computer player chose, unless the match has moved on since it was asked.

        `choice` is called in here, so that its failure is handled like any other.
        """
        with self._guard(None):
            sitting = self.desk.load(question.match)
            match = sitting.match
            if match.is_open and not match.paused and match.entries == question.entries:
                with _refusal_as_fault():
                    sitting.play(question.prompt.seat, choice())
                settle(self.desk, sitting)


@contextmanager
def _refusal_as_fault() -> Iterator[None]:
    """Where nobody typed the move, nobody can take no for an answer and try another."""
    try:
        yield
    except Refusal as refusal:
        raise RuntimeError("the game refused a move that it had offered") from refusal
