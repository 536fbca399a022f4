"""The facade, which is all that the rest of the program calls: lines, time and moves go in.

No call raises, unless the store is damaged or its docstring says so.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from referee.core.chat.acting.meanings import Heard
from referee.core.chat.acting.moving import offer_hint
from referee.core.chat.call import ChatCall
from referee.core.chat.dialogue.attention import Attention
from referee.core.chat.hearing.echoes import Echoes
from referee.core.chat.hearing.hearing import Hearing, first_words
from referee.core.chat.hearing.late_offers import LateOffers
from referee.core.contract.command import Command
from referee.core.contract.game import Move
from referee.core.decks.drafts import Drafts
from referee.core.engine.engine import Engine, Host
from referee.core.engine.events.delivery import Delivery
from referee.core.engine.health import Event
from referee.core.engine.speech.presence import Rooms
from referee.core.engine.time.room_time import FULL_DISK
from referee.core.match.errands import Hint, HintRequest, Question, question_in
from referee.core.match.live import LiveMatch
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings
from referee.core.storage import erasing
from referee.core.storage.seeks import Seeks
from referee.core.storage.store import NEVER, Notes, Store
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address, Attachment, Incoming, Person, Subject
from referee.core.values.people import Who

__all__ = ["Event", "Heard", "Host", "Referee", "Rooms"]

_MATCHES_PER_TICK = 20


class Referee:
    """A whole referee. It is synchronous, and has no clock but its host's.

    Replies wait in `outbox`, and slow work in `errands`. Only tests and benchmarks use `engine`.
    """

    def __init__(
        self,
        store: Store,
        games: Mapping[str, Rulebook],
        commands: Sequence[Command],
        settings: Settings,
        host: Host,
    ) -> None:
        self.engine = engine = Engine(store, games, settings, first_words(commands), host)
        self.store, self.games = store, engine.games
        self.commands, self.settings = commands, settings
        self.outbox, self.errands, self.health = engine.outbox, engine.errands, engine.health
        self.listening, self.servers, self.now = engine.listening, engine.servers, host.clock
        self._guard, self._time, self._matches = engine.guard, engine.time, engine.matches
        self._attention = Attention(store, self.outbox, host.clock)
        self._late, self._echoes = LateOffers(host.clock), Echoes(self.outbox, host.clock)
        self._hearing = Hearing(engine, self._attention, self._late, commands)
        on_sent = self._attention.delivered
        self.delivery = Delivery(engine.guard, engine.presence, engine.listening, on_sent)

    def close(self) -> None:
        self.note_alive()
        self.store.close()

    def reconfigure(self, settings: Settings, games: Mapping[str, Rulebook]) -> None:
        """Take up new settings and cards. Running matches keep their cards and their clocks."""
        self.settings.become(settings)
        self.games.update(games)
        self._hearing = Hearing(self.engine, self._attention, self._late, self.commands)
        self._time.note_new_links()
        self.store.flush()

    def prune(self) -> int:
        """Delete one batch of closed matches older than `keep_matches`, and return how many."""
        kept_for, gone = self.settings.keep_matches, []
        if kept_for and not self._guard.retry_at:
            with self._guard(None):
                gone = self.store.closed_before(self.now() - kept_for, _MATCHES_PER_TICK)
                self.store.delete_matches(gone)
        return len(gone)

    # People

    def hear(self, incoming: Incoming) -> Heard:
        if self._echoes.is_echo(incoming):
            return Heard.IGNORED
        heard = self._hearing.hear(incoming)
        if heard is not Heard.IGNORED:
            self._echoes.note(incoming)
        return heard

    def came_back(self, person: Person) -> bool:
        """Note that a person has joined a room. Return whether they were reminded of a match."""
        if Seeks(self.store).of(person):
            with self._guard(None):
                self.engine.seeking.look_again_for(person)
        return self._hearing.remind(person, waited=0)

    def is_playing(self, person: Person) -> bool:
        """Return whether a person has a seat in a match, or a place in a tournament."""
        return bool(self.store.seatings(person.key)) or self.engine.organiser.is_entered(person)

    def words_of(self, person: Person) -> list[str]:
        """Return the words with which a guest can get their seats back, once these have come."""
        ids = (each.match for each in self.store.seatings(person.key))
        sent = (id for id in ids if not self.outbox.has(person.address, id, ["word"]))
        matches = map(self.store.match, sent)
        players = (player for match in matches if match for player in match.players)
        return [
            player.word for player in players if player.word and player.person.key == person.key
        ]

    def is_typing_a_list(self, person: Person) -> bool:
        draft = Drafts(Notes(self.store, person), self.now()).current()
        return draft is not None and draft.is_begun

    def match_of(self, person: Person, room: Address) -> LiveMatch | None:
        """Return a copy of the person's newest open match in the room, or `None`."""
        for seating in self._matches.seatings(person, room):
            with suppress(Refusal):
                return self.position(seating.match)
        return None

    def take_out_of_play(self, person: Person) -> None:
        """Drop a person from their tournaments, and cancel their open matches with no result."""
        engine = self.engine
        with engine.transaction.begin():
            for event in engine.organiser.tournaments.open():
                seed = event.entrant_for(person)
                if seed is not None and not event.entrants[seed].is_out:
                    engine.organiser.drop(event, seed, is_barred=False, counts=False)
            for match in erasing.matches_of(self.store, person):
                with suppress(Refusal):  # One that cannot be loaded is erased all the same.
                    if match.is_open:
                        live = self._matches.load(match.id)
                        engine.play.cancel(live, "A player has been erased.")
        self.store.flush()

    def lift_bans(self, is_meant: Callable[[Who, str], bool]) -> int:
        """Delete each ban for which `is_meant(who, text as typed)` is true; return how many."""
        bans = self.engine.bans.in_force()
        kept = [ban for ban in bans if not is_meant(ban.who, ban.typed)]
        with self.engine.transaction.begin():
            self.engine.bans.replace(kept)
        return len(bans) - len(kept)

    # Time

    def next_tick(self) -> float | None:
        """Return when `tick` next has something to do, by the host's clock."""
        due = self.store.next_due()
        times = [due[1], self._time.next_heartbeat(due[1])] if due else []
        times += filter(None, [self._late.next_due()])
        times += [event[1]] if (event := self.engine.calendar.next_due()) else []
        return self._guard.retry_at or min(times, default=None)

    def tick(self) -> None:
        """Handle a batch of due match deadlines. `next_tick` says when to call this again."""
        now = self.now()
        self.note_alive()
        if self._guard.retry_at and self._guard.retry_at <= now:
            self._try_saving()
        for _ in range(_MATCHES_PER_TICK):
            due = self.store.next_due()
            if due is None or due[1] > now or self._guard.retry_at:
                break
            with self._guard(None):
                live = self._matches.load(due[0])
                if self._time.is_running(live.match.room):
                    with _refusal_as_fault():
                        self.engine.timeouts.do_what_is_due(live)
                else:
                    self.store.set_due(due[0], NEVER)
        self._attend_to_calendar(now)
        self._hearing.make_late_offers()
        self.store.flush()

    def _attend_to_calendar(self, now: float) -> None:
        due = None if self._guard.retry_at else self.engine.calendar.next_due()
        if due and due[1] <= now:
            with self._guard(None):
                self.engine.calendar.attend_to(due[0])
            if not self._guard.retry_at:  # What has hit a bug would only do so again.
                self.engine.organiser.tournaments.give_up_on(*due)

    def note_alive(self) -> None:
        """Record that the referee is running now, so that any later outage is timed from here."""
        self._time.note_alive()

    def _try_saving(self) -> None:
        with self._guard(None):
            self.store.remember("referee", "alive", float(self.now()))
            for room in self._time.present:
                self.engine.recaps.recap_room(room, "I can save again.")
        if self._guard.retry_at and self._guard.retry_at <= self.now():
            self._guard.retry_at = None
            self._time.resume(FULL_DISK)

    def expect_to_wake(self, time: float) -> None:
        """Note when this will next be called. If that is badly late, players get the time back."""
        if self._time.allow_for_freeze():
            self.store.flush()
        self._time.expect_to_wake(time)

    # Rooms

    def entered(self, rooms: Sequence[Address], *, recap: bool = False) -> None:
        self._time.entered(rooms)
        self.store.flush()
        for room in rooms:
            with self._guard(None):
                if not self.engine.recaps.tell_of_restore(room) and recap:
                    self.engine.recaps.recap_room(room, "I am back.")

    def exited(self, rooms: Sequence[Address]) -> None:
        for room in rooms:
            self._time.exited([room], self.listening.in_doubt_since(room.network))
        self.store.flush()

    def is_full(self, address: Address) -> bool:
        return self.engine.replies.is_full(address)

    def announce(self, room: Address, text: str) -> None:
        with self._guard(None):
            self.engine.replies.post(room, [text])

    def answer_late(self, asker: Incoming, text: str, attachment: Attachment | None = None) -> None:
        """Post the reply to an earlier command, once its background work has finished."""
        with self._guard(None):
            place, thread = asker.origin, asker.thread
            message = self.engine.replies.post(place, [text], asked=True, thread=thread)
            message.attachment = attachment

    def show_turn(
        self, match: int, entries: int, picture: Attachment, link: Callable[[], str]
    ) -> None:
        """Give a match's rooms its picture, or the `link` to it, unless the match has moved on.

        What `link` raises is the caller's to handle.
        """
        live, subject = self.position(match), Subject(match, "picture")
        is_current = live.match.play.heard_entries == entries
        for room in self.engine.illustrator.rooms_to_show(live) if is_current else ():
            thread = live.match.thread if room == live.match.room else None
            is_uploaded = room.network in self.settings.file_networks
            text = picture.description if is_uploaded else f"{live.title}: {link()}"
            with self._guard(None):
                message = self.engine.replies.post(room, [text], subject=subject, thread=thread)
                message.attachment = picture if is_uploaded else None

    # Matches, for computer players and for tests

    def position(self, match: int) -> LiveMatch:
        """Return a copy of a match. Raise `Refusal` if there is none, or it cannot be loaded."""
        return self._matches.read(match)

    @contextmanager
    def editing(self, match: int) -> Iterator[LiveMatch]:
        """Yield a match whose state may be changed outside its rules, and then save it."""
        with self.engine.transaction.begin():
            yield (live := self.position(match))
            live.keep_edits()
            self.engine.timekeeper.set_timer(live)
            self._matches.save(live)

    def questions(self, but_for: Container[int] = ()) -> Iterator[Question]:
        """Yield a move request for each match awaiting a computer, except the ids `but_for`."""
        for id in () if self._guard.retry_at else self.store.computer_matches():
            question = None
            if id not in but_for:
                with self._guard(None):
                    question = question_in(self._matches.load(id))
            if question:
                yield question

    def answer(self, question: Question, choice: Callable[[], Move | None]) -> None:
        """Play what a computer player chose, unless the match has moved on since it was asked.

        `choice` is called in here, so that its failure is handled like any other.
        """
        with self._guard(None):
            live = self._matches.load(question.match)
            match = live.match
            if match.is_open and not match.paused and match.play.entries == question.entries:
                with _refusal_as_fault():
                    self.engine.play.make_computer_move(live, question.prompt, choice())

    def give_hint(self, request: HintRequest, entries: int, hint: Callable[[], Hint]) -> None:
        """Call `hint` and send the result, if the match is open and its log is `entries` long."""
        self.errands.hints.remove(request)
        with self._guard(request.asker.origin):
            live = self._matches.load(request.match)
            if live.match.is_open and live.match.play.entries == entries:
                call = ChatCall(self.engine, self.commands, request.asker, "")
                offer_hint(call, live, request.seat, hint())


@contextmanager
def _refusal_as_fault() -> Iterator[None]:
    """Re-raise a `Refusal` as `RuntimeError`, for automatic moves, which nobody can retype."""
    try:
        yield
    except Refusal as refusal:
        raise RuntimeError("the game refused a move that it had offered") from refusal
