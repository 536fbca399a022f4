"""What the rest of the program calls: lines, time and computer moves go in.

No call raises, unless the store is damaged.
"""

import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext

from referee.core.chat.acting.meanings import Heard
from referee.core.chat.acting.playing import offer_hint
from referee.core.chat.call import ChatCall
from referee.core.chat.dialogue.attention import Attention
from referee.core.chat.hearing.hearing import Hearing, first_words
from referee.core.contract.command import Command
from referee.core.contract.game import Move
from referee.core.contract.results import Result
from referee.core.decks.drafts import Drafts
from referee.core.engine import sequels, timeouts
from referee.core.engine.bans import Bans
from referee.core.engine.delivery import Delivery
from referee.core.engine.engine import Engine, Hint, HintRequest
from referee.core.engine.guard import Guard, TimeLimit
from referee.core.engine.health import Health
from referee.core.engine.listening import Listening
from referee.core.engine.matches import Matches
from referee.core.engine.mentions import Mentions
from referee.core.engine.play import make_computer_move
from referee.core.engine.presence import Presence
from referee.core.engine.recaps import recap_room, tell_of_restore
from referee.core.engine.replies import Replies
from referee.core.engine.room_time import FULL_DISK, RoomTime
from referee.core.engine.transaction import Chore, Transaction
from referee.core.match.question import Question, question_in
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings
from referee.core.storage.notes import Notes
from referee.core.storage.outbox import Outbox
from referee.core.storage.store import NEVER, Store
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address, Attachment, Incoming, Person

_MATCHES_PER_TICK = 20


class Referee:
    """Synchronous, and with no clock but the one that it is given. Replies wait in `outbox`.

    `is_present`, `people_in` and `name_of` are for `Presence`, `defer` is for `Transaction`, and
    `raises_faults` and `time_limit` are for `Guard`.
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
        people_in: Callable[[Address, str], Iterable[Person]] = lambda room, name: (),
        time_limit: TimeLimit = nullcontext,
        name_of: Callable[[Address, str], str | None] = lambda room, person: None,
    ) -> None:
        self.commands = commands
        self.outbox = Outbox(store, clock)
        self._store = store
        self._games = games = dict(games)
        self._time = RoomTime(store, settings, clock)
        words = first_words(commands)
        self._replies = replies = Replies(self.outbox, settings, words, self._count_matches)
        self._matches = matches = Matches(store, games, settings, self._time, replies)
        presence = Presence(settings, is_present, people_in, name_of)
        self.engine = Engine(
            settings,
            games,
            store,
            self._time,
            Listening(store, settings, self._time),
            self.outbox,
            replies,
            matches,
            presence,
            Mentions(store, presence, clock),
            Transaction(store, matches, replies, defer),
            Health(clock()),
            Bans(store, clock),
            on_finished,
            sequels.after_match,
        )
        self._guard = Guard(self.engine, raises_faults, time_limit)
        self._attention = Attention(store, self.outbox, clock)
        self._hearing = Hearing(self.engine, self._guard, self._attention, commands)
        self.delivery = Delivery(self.engine, self._guard, self._attention.delivered)

    def close(self) -> None:
        self._time.note_alive()
        self._store.close()

    def reconfigure(self, settings: Settings, games: Mapping[str, Rulebook]) -> None:
        """Running matches keep their cards and clocks."""
        vars(self.engine.settings).update(vars(settings))
        self._games.update(games)
        self._hearing = Hearing(self.engine, self._guard, self._attention, self.commands)
        self._time.note_new_links()
        self._store.flush()

    def prune(self) -> int:
        """Delete a few of the matches that are no longer to be kept. Gives how many."""
        kept_for, gone = self.engine.settings.keep_matches, []
        if kept_for and not self._guard.retry_at:
            with self._guard(None):
                gone = self._store.closed_before(self._time.wall() - kept_for, _MATCHES_PER_TICK)
                self._store.delete_matches(gone)
        return len(gone)

    def _count_matches(self, address: Address) -> int:
        if address.private:
            return len(self._store.seatings(str(address)))
        return len(self._matches.open_ids(address))

    def hear(self, incoming: Incoming) -> Heard:
        return self._hearing.hear(incoming)

    def is_typing_a_list(self, person: Person) -> bool:
        draft = Drafts(Notes(self._store, person), self._time.wall()).current()
        return draft is not None and draft.is_begun

    def came_back(self, person: Person) -> bool:
        """They have joined a room. Gives whether they were reminded of a match."""
        return self._hearing.remind(person, waited=0)

    # Time

    def next_tick(self) -> float | None:
        """When `tick` next has something to do, by the wall clock."""
        due = self._store.next_due()
        return self._guard.retry_at or (due and min(due[1], self._time.next_heartbeat(due[1])))

    def tick(self) -> None:
        """Do some of what is due. If more is left, `next_tick` says so."""
        now = self._time.wall()
        self._time.note_alive()
        if self._guard.retry_at and self._guard.retry_at <= now:
            self._try_saving()
        for _ in range(_MATCHES_PER_TICK):
            due = self._store.next_due()
            if due is None or due[1] > now or self._guard.retry_at:
                break
            with self._guard(None):
                live = self._matches.load(due[0])
                if self._time.is_running(live.match.room):
                    with _refusal_as_fault():
                        timeouts.do_what_is_due(self.engine, live)
                else:
                    self._store.set_due(due[0], NEVER)
        self._store.flush()

    def _try_saving(self) -> None:
        with self._guard(None):
            self._store.remember("referee", "alive", float(self._time.wall()))
            for room in self._time.present:
                recap_room(self.engine, room, "I can save again.")
        if self._guard.retry_at and self._guard.retry_at <= self._time.wall():
            self._guard.retry_at = None
            self._time.resume(FULL_DISK)

    @contextmanager
    def asleep_until(self, time: float | None) -> Iterator[None]:
        """If it is much later when anything next happens, the process was frozen meanwhile."""
        self._time.expect_to_wake(time)
        yield
        if self._time.allow_for_freeze():
            self._store.flush()
        self._time.expect_to_wake(None)

    # Rooms

    def entered(self, rooms: Sequence[Address], *, recap: bool = False) -> None:
        self._time.entered(rooms)
        self._store.flush()
        for room in rooms:
            with self._guard(None):
                if not tell_of_restore(self.engine, room) and recap:
                    recap_room(self.engine, room, "I am back.")

    def exited(self, rooms: Sequence[Address]) -> None:
        for room in rooms:
            self._time.exited([room], self.engine.listening.in_doubt_since(room.network))
        self._store.flush()

    def announce(self, room: Address, text: str) -> None:
        with self._guard(None):
            self._replies.post(room, [text])

    def answer_late(self, asker: Incoming, text: str, attachment: Attachment | None = None) -> None:
        """With the result of work that was done outside."""
        with self._guard(None):
            message = self._replies.post(asker.origin, [text], asked=True, thread=asker.thread)
            message.attachment = attachment

    # Computer players

    def questions(self, but_for: Container[int] = ()) -> Iterator[Question]:
        """One question for each match in which a computer player is to move."""
        if self._guard.retry_at:
            return
        for id in self._store.computer_matches():
            if id in but_for:
                continue
            question = None
            with self._guard(None):
                question = question_in(self._matches.load(id))
            if question:
                yield question

    def give_hint(self, request: HintRequest, entries: int, hint: Callable[[], Hint]) -> None:
        """Unless the match has moved on from so many `entries`. `hint` is called as in `answer`."""
        self.engine.hints.remove(request)
        with self._guard(request.asker.origin):
            live = self._matches.load(request.match)
            if live.match.is_open and live.match.entries == entries:
                call = ChatCall(self.engine, self.commands, request.asker, "")
                offer_hint(call, live, request.seat, hint())

    def answer(self, question: Question, choice: Callable[[], Move | None]) -> None:
        """Play what a computer player chose, unless the match has moved on since it was asked.

        `choice` is called in here, so that its failure is handled like any other.
        """
        with self._guard(None):
            live = self._matches.load(question.match)
            match = live.match
            if match.is_open and not match.paused and match.entries == question.entries:
                with _refusal_as_fault():
                    make_computer_move(self.engine, live, question.prompt, choice())


@contextmanager
def _refusal_as_fault() -> Iterator[None]:
    """A game that refuses a timeout's or a computer's move has a bug: nobody can retype it."""
    try:
        yield
    except Refusal as refusal:
        raise RuntimeError("the game refused a move that it had offered") from refusal
