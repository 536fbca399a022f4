"""A line as the core's handlers get it: who said it where, and which match they mean."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from referee.core.chat.game_choice import GameChoice
from referee.core.contract.command import Call, Command
from referee.core.contract.game import Outcome, Table
from referee.core.decks.drafts import CARDS, Drafts
from referee.core.decks.shelf import Shelf
from referee.core.engine.engine import Engine
from referee.core.match.live import LiveMatch
from referee.core.match.record import Match
from referee.core.match.wording import situation
from referee.core.storage.standings import Standings
from referee.core.storage.store import Notes, Seating
from referee.core.values.documents import Block, Line, Span
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address, Incoming, Outgoing
from referee.core.values.person_names import PersonNames
from referee.core.values.records import Seat
from referee.core.values.text import clean, key, listing, quoted

T = TypeVar("T")

FOR_MATCH = re.compile(r"match\s*#?(\d{1,9})\s*:\s*(.*)", re.IGNORECASE)
_FOR_PLUGINS = "plugin: "  # Keeps them away from our own notes, such as secret decks.
_NUMBER = r"(?:match\s+)?#?(?P<number>\d{1,9})"
_NUMBER_FIRST = re.compile(rf"{_NUMBER}(?: (?P<rest>.*))?", re.IGNORECASE)
_NUMBER_LAST = re.compile(rf"(?P<rest>.*?) {_NUMBER}", re.IGNORECASE)


class Seated(NamedTuple):
    live: LiveMatch
    seat: Seat


class _Ambiguous(Refusal):
    """The caller sits in several matches, and has not said which."""


@dataclass
class ChatCall(Call):
    """A line with its writer and place. A method that reads part of `text` returns a new call."""

    engine: Engine
    commands: Sequence[Command]
    incoming: Incoming
    text: str
    match_id: int | None = None
    prefixed: bool = False
    typed_name: str = ""
    """The name or alias by which the command was called."""
    rows: Sequence[str] = ()
    """The rows of the message with their tabs, from which a list is read."""

    def __post_init__(self) -> None:
        self.person, self.here = self.incoming.person, self.incoming.origin
        self.name = self.person.name

    @classmethod
    def of(cls, engine: Engine, commands: Sequence[Command], incoming: Incoming) -> "ChatCall":
        """Build a call from a message, parsing off any leading `match 3:` and command prefix."""
        typed = (row.split("\t") for row in incoming.text.splitlines() if clean(row).strip())
        first, *later = ["\t".join(map(clean, cells)).strip(" ") for cells in typed] or [""]
        found, prefix = FOR_MATCH.fullmatch(first.strip()), engine.settings.prefix_in(incoming.room)
        first, match_id = (found[2], int(found[1])) if found else (first, None)
        prefixed = first.lstrip().startswith(prefix)
        first = first.lstrip().removeprefix(prefix) if prefixed else first
        rows = list(filter(None, [first, *later]))
        # What follows a command is its list. Other rows are a chain of moves.
        text = "; ".join(row.strip() for row in (rows[:1] if prefixed else rows)).replace("\t", " ")
        return cls(engine, commands, incoming, text, match_id, prefixed, rows=rows)

    def reply(self, *document: Block) -> None:
        self.engine.replies.post(self.here, document, asked=True)

    def reply_for_play(self, *document: Block) -> Outgoing:
        """Reply where the caller wrote, marked urgent if they are playing in a match."""
        urgent = bool(self.seatings())
        return self.engine.replies.post(self.here, document, urgent=urgent, asked=True)

    def whisper(self, *document: Block) -> None:
        self.reply_in_private(*document)

    def reply_in_private(self, *document: Block) -> Outgoing:
        if not self.person.reachable:
            raise Refusal("The answer is private, and I cannot reach you through a bridge.")
        about = None if self.incoming.room is None else (self.here, self.name)
        urgent = bool(self.engine.matches.seatings(self.person, None))
        return self.engine.replies.post(
            self.person.address, document, urgent=urgent, asked=True, about=about
        )

    def tell_player(
        self, matches: Collection[int], spans: Sequence[Span], is_secret: bool, label: str = ""
    ) -> Outgoing:
        """Reply, privately if secret, after `label` or else the name and match number as needed."""
        is_private, (live, seat) = is_secret or self.here.private, self.seat_in(min(matches))
        who = "" if is_private else live.match.players[seat].name
        place = self.person.address if is_private else self.here
        if self.engine.replies.has_several_matches(place):
            which = f"{who} (match {live.match.id})" if who else f"Match {live.match.id}"
            who = which if len(matches) == 1 else who
        label = label or (who and f"{who}: ")
        reply = self.reply_in_private if is_private else self.reply_for_play
        return reply(Line([label, *spans] if label else [*spans]))

    def recall(self, key: str, kind: type[T]) -> T | None:
        return self.notes.get(_FOR_PLUGINS + key, kind)

    def remember(self, key: str, value: object) -> None:
        self.notes.put(_FOR_PLUGINS + key, value)

    @property
    def notes(self) -> Notes:
        return Notes(self.engine.store, self.person)

    @property
    def shelf(self) -> Shelf:
        return Shelf(self.notes, Drafts(self.notes, self.engine.time.wall()))

    @property
    def card_drafts(self) -> Drafts:
        return Drafts(self.notes, self.engine.time.wall(), CARDS)

    @property
    def view(self) -> Any:
        live = self._latest
        return live and live.game.observe(live.state, live.match.seat_held_by(self.person))

    @property
    def table(self) -> Table[Any] | None:
        return self._latest.game.table if self._latest else None

    @property
    def outcome(self) -> Outcome | None:
        return self._latest.match.outcome if self._latest else None

    @cached_property
    def _latest(self) -> LiveMatch | None:
        """The caller's started match here, or else elsewhere, or else their last finished one."""
        matches, own = self.engine.matches, self.only_match()
        ids = [seating.match for seating in matches.seatings(self.person, None)]
        ids += filter(None, [self.last_match()])
        stored = filter(None, map(self.engine.store.match, ids))
        installed = (match.id for match in stored if match.game in self.engine.games)
        found = chain([own] if own else [], map(matches.read, installed))
        return next((live for live in found if live.match.has_started), None)

    def last_match(self) -> int | None:
        """Return the number of the match that the caller finished last, if it is still kept."""
        id = Standings(self.engine.store).last_match(self.person.key)
        return id if id and self.engine.store.match(id) else None

    @property
    def games(self) -> GameChoice:
        return GameChoice(self.engine, self.incoming, self.text)

    # Which match

    def with_match_number(self) -> "ChatCall":
        """Return the call with any leading or trailing match number moved into `match_id`."""
        found = _NUMBER_FIRST.fullmatch(self.text) or _NUMBER_LAST.fullmatch(self.text)
        if not found or (found.re is _NUMBER_LAST and self._is_a_name()):
            return self
        return replace(self, match_id=int(found["number"]), text=found["rest"] or "")

    def _is_a_name(self) -> bool:
        """Return whether the arguments are a player's name, or a game's such as Smite 2."""
        if self.games.named_first()[1] == "":
            return True
        live_matches = self.engine.matches.open_in(self.here)
        with suppress(Refusal):
            live_matches.append(self.watched())
        names_in = self.engine.presence.names_in
        return any(names_in(live.match).nearly(self.text) for live in live_matches)

    def with_only_match_number(self) -> "ChatCall":
        """Return the call with any match number moved into `match_id`; refuse other arguments."""
        call = self.with_match_number()
        if key(call.text):
            raise Refusal(f"I did nothing: that command takes no {quoted(call.text)} after it.")
        return call

    def seatings(self) -> Sequence[Seating]:
        """Return the caller's seats in this room and its linked ones or, in private, anywhere."""
        return self.engine.matches.seatings(self.person, self.incoming.room)

    def seats(self) -> list[Seated]:
        """Return the caller's open matches and seats, narrowed by any match number or thread."""
        ids = (s.match for s in self.seatings() if self.match_id in (None, s.match))
        seats, thread = list(map(self.seat_in, ids)), self.incoming.thread
        return [each for each in seats if thread and each.live.match.thread == thread] or seats

    def seat_in(self, match: int) -> Seated:
        """Return the caller's seat in a match that they are known to sit in."""
        live = self.engine.matches.load(match)
        seat = live.match.seat_of(self.person)
        assert seat is not None
        return Seated(live, seat)

    def invitations(self, room: Address) -> list[LiveMatch]:
        """Return the room's unstarted matches whose invitation the caller has yet to answer."""
        lobbies = self.engine.matches.open_in(room)
        return [live for live in lobbies if live.match.awaits(self.person)]

    def among(self, fits: Callable[[Match, Seat], object]) -> "ChatCall":
        """Return the call narrowed to the caller's match that `fits`, if any; refuse if several."""
        if len(self.seatings()) < 2:
            return self
        seats = self.seats()
        fitting = [each for each in seats if fits(each[0].match, each[1])]
        if len(fitting) > 1:
            raise self.which(fitting)
        return replace(self, match_id=(fitting or seats)[0][0].match.id) if seats else self

    def which(self, seats: Sequence[Seated]) -> Refusal:
        ids = sorted(live.match.id for live, _ in seats)
        example = f"!{self.typed_name} {self.text}".strip() if self.typed_name else "..."
        return _Ambiguous(
            f"You are in matches {listing(map(str, ids))}. Begin with which: "
            f"match {ids[-1]}: {example if len(example) < 30 else '...'}"
        )

    def own(self) -> Seated | None:
        """Take the caller's seat in their open match, or in the only one of several that waits for
        them.

        Raise `Refusal` if that is unclear. This may save a new name, so reading must not call it.
        """
        seats = self.seats()
        if len(seats) > 1:
            likeliest = _likeliest(seats, private=self.here.private)
            if len(likeliest) > 1:
                raise self.which(seats)
            seats = likeliest
        if seats:
            self.take_seat(*seats[0])
        return seats[0] if seats else None

    def take_seat(self, live: LiveMatch, seat: Seat) -> None:
        """Make this the current match, and save the caller's name in it if that has changed."""
        self.engine.matches.current = live.match
        if live.match.players[seat].person != self.person:
            live.rename(seat, self.person)
            self.engine.matches.save(live)

    def only_match(self) -> LiveMatch | None:
        """Return the caller's match, or `None` if they have none or it is not clear which."""
        try:
            own = self.own()
        except _Ambiguous:
            return None
        return own[0] if own else None

    def seated(self) -> Seated:
        if found := self.own():
            return found
        raise Refusal("You are not in a match here. !matches lists them, and !new opens one.")

    def playing(self) -> Seated:
        live, seat = self.seated()
        return Seated(started(live), seat)

    def watched(self) -> LiveMatch:
        """Return the match given by number, or else the caller's own, or else the room's latest."""
        engine = self.engine
        if self.match_id is not None:
            live = engine.matches.load(self.match_id)
            if not self._may_see(live.match):
                raise Refusal(f"There is no match {self.match_id} here.")
            return live
        if found := self.own():
            return found[0]
        ids = engine.matches.open_ids(self.here)
        if len(ids) > 1 and self.incoming.thread:
            ids = [live.match.id for live in self.in_this_thread(engine.matches.open_in(self.here))]
        if len(ids) > 1:
            numbers = listing(map(str, ids), "or", 10)
            raise Refusal(f"Which match: {numbers}? Give its number after the command.")
        rooms = engine.settings.linked(self.here)
        ids = ids or [id for r in rooms for id in engine.store.match_ids(r, open=False, most=1)]
        if not ids:
            raise Refusal("There is no match here. !new opens one.")
        return engine.matches.load(max(ids))

    def named_among(self, matches: Sequence[LiveMatch]) -> list[LiveMatch]:
        """Return the matches whose game the text names, or one of whose players it does."""
        seats = [(live, name) for live in matches for name in live.game.table.names]
        with_player = [seats[at][0] for at in PersonNames([n for _, n in seats]).nearly(self.text)]
        game = self.games.find(self.text)
        return [s for s in matches if s in with_player or (game and s.match.game == game.info.name)]

    def in_this_thread(self, matches: list[LiveMatch]) -> list[LiveMatch]:
        """Return the matches that live in the caller's thread or, if none does, all of them."""
        return [live for live in matches if live.match.thread == self.incoming.thread] or matches

    def is_in_room_of(self, match: Match) -> bool:
        return self.here in self.engine.settings.linked(match.room)

    def _may_see(self, match: Match) -> bool:
        if self.is_in_room_of(match) or self.incoming.operator:
            return True
        plays = any(player.person.key == self.person.key for player in match.players)
        return self.here.private and (plays or self.engine.presence.is_at(match.room, self.person))


def _likeliest(seats: list[Seated], *, private: bool) -> list[Seated]:
    """Return the seats most urgently waiting for a move; hidden prompts count only if `private`."""

    def urgency(each: Seated) -> tuple[bool, ...]:
        live, seat = each
        own = [p for p in live.prompts if p.seat == seat and (private or not p.hidden)]
        is_waiting, match = any(not p.optional for p in own), live.match
        return is_waiting, bool(own), match.stage == "playing", match.is_guided

    return [each for each in seats if urgency(each) == max(map(urgency, seats))]


def started(live: LiveMatch) -> LiveMatch:
    if not live.match.has_started:
        how = f": it is {situation(live)}" if live.match.is_reserved else ": !start begins it"
        how = how if live.match.is_open else ""
        raise Refusal(f"{live.title} has not started{how}.")
    return live
