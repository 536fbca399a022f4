"""What the rest of the program calls: lines, time and computer moves go in. No call raises."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import structlog

from referee.core.chat.lines import Heard
from referee.core.chat.router import Router
from referee.core.contract.command import Command
from referee.core.contract.game import Move
from referee.core.contract.results import Result
from referee.core.engine import timeouts, votes
from referee.core.engine.engine import Engine
from referee.core.engine.matches import Matches
from referee.core.engine.play import advance
from referee.core.engine.presence import Presence
from referee.core.engine.replies import Replies
from referee.core.engine.room_time import HEARTBEAT, RoomTime
from referee.core.engine.transaction import Chore, Transaction
from referee.core.match.disclosure import public_prompts
from referee.core.match.question import Question, question_in
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings
from referee.core.match.wording import situation, suggestion
from referee.core.storage.outbox import Outbox
from referee.core.storage.store import NEVER, Store
from referee.core.values.documents import Line
from referee.core.values.errors import Refusal, StoreError
from referee.core.values.messages import Address, Incoming, Outgoing
from referee.core.values.text import safe_name, sentence

log = structlog.get_logger()

_MATCHES_PER_TICK = 20


class Referee:
    """Synchronous, and with no clock but the one that it is given. Replies wait in `outbox`.

    `is_present` is for `Presence`, and `defer` for `Transaction`. `raises_faults` is for tests: it
    lets a game's exception through instead of telling the room.
    """

    def __init__(
        self,
        store: Store,
        games: Mapping[str, Rulebook],
        commands: Sequence[Command],
        settings: Settings,
        clock: Callable[[], float] = time.time,
        on_finished: Callable[[Result], None] = lambda result: None,
        is_present: Callable[[Address, str], bool] = lambda room, person: True,
        defer: Callable[[Chore], object] = lambda chore: chore(),
        raises_faults: bool = False,
    ) -> None:
        self.commands = commands
        self.outbox = Outbox(store)
        self._store = store
        self._time = RoomTime(store, settings, clock)
        words = {name.split()[0] for command in commands for name in command.names}
        self._replies = replies = Replies(self.outbox, settings, words)
        self._matches = matches = Matches(store, games, settings, self._time, replies)
        self._transaction = transaction = Transaction(store, matches, replies, defer)
        presence = Presence(settings, is_present)
        self.engine = Engine(
            settings, games, store, self._time, replies, matches, presence, transaction, on_finished
        )
        self._router = Router(self.engine, commands)
        self._raises_faults = raises_faults
        self._not_before = 0.0

    def close(self) -> None:
        self._time.note_alive()
        self._store.close()

    def hear(self, incoming: Incoming) -> Heard:
        id = incoming.id and f"{incoming.person.network}/{incoming.id}"
        if id and self._store.has_seen(id):
            return Heard.IGNORED
        # Anything that a player says stops a kick or a claim on their seat.
        challenged = [s.match for s in self._store.seatings(incoming.person.key) if s.challenged]
        for match in challenged:
            with self._guard(incoming.origin):
                votes.veto(self.engine, self._matches.load(match))
        self._store.mark_seen(id)
        with self._guard(incoming.origin):
            heard = self._router.route(incoming)
            return Heard.ANSWERED if challenged and heard is Heard.IGNORED else heard
        return Heard.REFUSED

    @contextmanager
    def _guard(self, origin: Address | None) -> Iterator[None]:
        """A transaction that turns every failure into a line for whoever caused it."""
        try:
            try:
                with self._transaction.begin():
                    yield
            except Refusal as refusal:
                with self._transaction.begin():
                    if origin and str(refusal):  # One with no message is silent.
                        self._replies.post(origin, [str(refusal)], asked=True)
                self._store.flush()
            except StoreError:
                raise
            except Exception:
                if self._raises_faults:
                    raise
                self._report_fault(origin)
        except StoreError as error:
            log.error("cannot save", cause=str(error))
            self._not_before = self._time.wall() + HEARTBEAT
            if origin and not self._replies.is_full(origin):
                text = f"I cannot save ({error}), so that was not done. Nothing is lost."
                self._replies.post_unsaved(origin, text)

    def _report_fault(self, origin: Address | None) -> None:
        match = self._matches.current
        log.exception("internal error", match=match and match.id, room=origin and str(origin))
        text = "That hit a bug, so I undid it. My operator's log has the details."
        with self._transaction.begin():
            match = match and self._store.match(match.id)
            if match and origin is None:
                # What failed was not typed, so it would only fail again: wait for a person.
                match.paused, match.vote, match.expires = match.stage == "playing", None, None
                for player in match.players:
                    player.deadline = None
                self._store.save(match, [], None)
                text = f"Match {match.id} hit a bug, so it is paused. !resume tries again."
            rooms = self.engine.settings.linked(match.room) if match else ()
            for address in dict.fromkeys([*rooms, *([origin] if origin else [])]):
                self._replies.post(address, [text], asked=True)

    # Time

    def next_tick(self) -> float | None:
        """When `tick` next has something to do, by the wall clock."""
        due = self._store.next_due()
        if due is None:
            return None
        return max(min(due[1], self._time.next_heartbeat(due[1])), self._not_before)

    def tick(self) -> None:
        """Do some of what is due. If more is left, `next_tick` says so."""
        now = self._time.wall()
        self._time.note_alive()
        for _ in range(_MATCHES_PER_TICK):
            due = self._store.next_due()
            if due is None or due[1] > now or now < self._not_before:
                break
            with self._guard(None):
                live = self._matches.load(due[0])
                if self._time.is_running(live.match.room):
                    with _refusal_as_fault():
                        timeouts.do_what_is_due(self.engine, live)
                else:
                    self._store.set_due(due[0], NEVER)
        self._store.flush()

    # Rooms

    def entered(self, rooms: Sequence[Address], *, recap: bool = False) -> None:
        self._time.entered(rooms)
        self._store.flush()
        for room in rooms if recap else ():
            with self._guard(room):
                for live in self._matches.open_in(room):
                    if live.prompts:
                        text = f"I am back. {live.title}: {sentence(situation(live))}"
                        line = Line([text, *suggestion(live, public_prompts(live))])
                        self._replies.post(room, [line], urgent=True)

    def exited(self, rooms: Sequence[Address]) -> None:
        self._time.exited(rooms)
        self._store.flush()

    def announce(self, room: Address, text: str) -> None:
        with self._guard(None):
            self._replies.post(room, [text])

    def undeliverable(self, message: Outgoing, advice: str) -> None:
        """Tell the room that a secret did not arrive. What it was is never said."""
        if message.about:
            room, name = message.about
            advice = sentence(advice[:1].upper() + advice[1:])
            text = f"{safe_name(name)}: I cannot reach you in private. {advice}"
            with self._guard(None):
                for each in self.engine.settings.linked(room):
                    self._replies.post(each, [text])

    # Computer players

    def questions(self) -> Iterator[Question]:
        """One question for each match in which a computer player is to move."""
        if self._time.wall() < self._not_before:
            return
        for id in self._store.computer_matches():
            question = None
            with self._guard(None):
                question = question_in(self._matches.load(id))
            if question:
                yield question

    def answer(self, question: Question, choice: Callable[[], Move]) -> None:
        """Play what a computer player chose, unless the match has moved on since it was asked.

        `choice` is called in here, so that its failure is handled like any other.
        """
        with self._guard(None):
            live = self._matches.load(question.match)
            match = live.match
            if match.is_open and not match.paused and match.entries == question.entries:
                with _refusal_as_fault():
                    live.play(question.prompt.seat, choice())
                advance(self.engine, live)


@contextmanager
def _refusal_as_fault() -> Iterator[None]:
    """A game that refuses a timeout's or a computer's move has a bug: nobody can retype it."""
    try:
        yield
    except Refusal as refusal:
        raise RuntimeError("the game refused a move that it had offered") from refusal
