"""A call as the core sees it: it can find the match, the seat and the game that are meant."""

from collections.abc import Callable, Sequence
from typing import cast

from referee.core.calls import Call, Command, Notes
from referee.core.desk import Desk
from referee.core.messages import Address, Incoming
from referee.core.records import Refusal, Seat
from referee.core.rulebook import Rulebook
from referee.core.sitting import Sitting
from referee.core.store import Seating
from referee.core.words import did_you_mean, key, listing, matching, quoted


class _Ambiguous(Refusal):
    """The caller sits in several matches, and has not said which."""


class TableCall(Call):
    """A call with the run of the desk, for the built-in commands."""

    def __init__(self, desk: Desk, incoming: Incoming, text: str, match_id: int | None) -> None:
        super().__init__(desk, incoming, text)
        self.desk = desk
        self.incoming = incoming
        self.person = incoming.person
        self.here: Address = incoming.origin
        self.match_id = match_id

    @property
    def notes(self) -> Notes:
        return Notes(self.desk, self.person)

    def take_match_id(self) -> None:
        """Let the arguments begin with the number of a match."""
        words = self.text.split()
        if words and key(words[0]) == "match":
            words = words[1:]
        number = words[0].removeprefix("#") if words else ""
        if number.isdecimal() and len(number) < 10:
            self.match_id, self.text = int(number), " ".join(words[1:])

    def take_only_match_id(self) -> None:
        """For a command that ends a match: stray words mean that something else was meant."""
        self.take_match_id()
        if key(self.text):
            raise Refusal(f"I did nothing: that command takes no {quoted(self.text)} after it.")

    def seatings(self) -> Sequence[Seating]:
        """Where the caller sits: at this room's table, or in private anywhere."""
        return self.desk.seatings(self.person.key, self.incoming.room)

    def own(self) -> tuple[Sitting, Seat] | None:
        """The open match that the caller sits in, and their seat."""
        seated = []
        for seating in self.seatings():
            if self.match_id in (None, seating.match):
                sitting = self.desk.load(seating.match)
                if (seat := sitting.match.seat_of(self.person)) is not None:
                    seated.append((sitting, seat))
        if not seated:
            return None
        sitting, seat = seated[0] if len(seated) == 1 else _awaiting(seated)
        self.desk.in_hand = sitting.match
        self._follow_name(sitting, seat)
        return sitting, seat

    def only_match(self) -> Sitting | None:
        """The caller's match, for a question that can be answered without one."""
        try:
            own = self.own()
        except _Ambiguous:
            return None
        return own[0] if own else None

    def _follow_name(self, sitting: Sitting, seat: Seat) -> None:
        player = sitting.match.players[seat]
        if player.person != self.person:
            player.person, player.name = self.person, sitting.match.name_for(self.person.name, seat)
            sitting.lay_table()
            self.desk.save(sitting)

    def seated(self) -> tuple[Sitting, Seat]:
        found = self.own()
        if found is None:
            raise Refusal("You are not in a match here. !matches lists them, and !new opens one.")
        return found

    def playing(self) -> tuple[Sitting, Seat]:
        sitting, seat = self.seated()
        return started(sitting), seat

    def watched(self) -> Sitting:
        """The match that the caller means: theirs, or the one that the room has or last had."""
        if self.match_id is not None:
            return self._visible(self.desk.load(self.match_id))
        if found := self.own():
            return found[0]
        ids = self.desk.open_ids(self.here)
        if len(ids) > 1:
            numbers = listing(map(str, ids), "or", 10)
            raise Refusal(f"Which match: {numbers}? Give its number after the command.")
        rooms = self.desk.settings.linked(self.here)
        ids = ids or [id for r in rooms for id in self.desk.store.match_ids(r, open=False, most=1)]
        if not ids:
            raise Refusal("There is no match here. !new opens one.")
        return self.desk.load(max(ids))

    def _visible(self, sitting: Sitting) -> Sitting:
        match, person = sitting.match, self.person
        rooms = self.desk.settings.linked(match.room)
        if (
            self.here in rooms
            or self.incoming.operator
            or (self.here.private and any(p.person.key == person.key for p in match.players))
            or (
                self.here.private
                and any(
                    room.network == person.network and self.desk.is_present(room, person.id)
                    for room in rooms
                    if not room.private
                )
            )
        ):
            return sitting
        raise Refusal(f"There is no match {match.id} here.")

    def games(self) -> list[Rulebook]:
        """The games that can be played here."""
        offers = self.desk.settings.offers
        return [rulebook for name, rulebook in self.desk.games.items() if offers(self.here, name)]

    def find_game(self, name: str) -> Rulebook | None:
        found = matching(key(name), self.games(), lambda game: (game.info.name, game.info.title))
        return found[0] if len(found) == 1 else None

    def game(self, name: str) -> Rulebook:
        if found := self.find_game(name):
            return found
        names = [rulebook.info.name for rulebook in self.games()]
        hint = did_you_mean(name, names) or f" The games are {listing(names) or 'none'}."
        raise Refusal(f"There is no game {quoted(name)} here.{hint}")

    def take_games(self) -> list[Rulebook]:
        """The game that the arguments begin with; else the caller's first, then the others."""
        first, _, rest = self.text.partition(" ")
        for rulebook in self.games():
            if key(first) == key(rulebook.info.name):
                self.text = rest.strip()
                return [rulebook]
        own = [seating.game for seating in self.seatings()]
        return sorted(self.games(), key=lambda rulebook: rulebook.info.name not in own)


def _awaiting(seated: Sequence[tuple[Sitting, Seat]]) -> tuple[Sitting, Seat]:
    """Of a person's several seats, the only one that is asked for a move."""
    asked = [(sitting, seat) for sitting, seat in seated if sitting.prompt_for(seat)]
    if len(asked) != 1:
        ids = sorted(sitting.match.id for sitting, _ in seated)
        numbers = listing(map(str, ids))
        raise _Ambiguous(f"You are in matches {numbers}. Begin with which: match {ids[-1]}: ...")
    return asked[0]


def started(sitting: Sitting) -> Sitting:
    if not sitting.match.snapshot:
        how = ": !start begins it" if sitting.match.is_open else ""
        raise Refusal(f"{sitting.title} has not started{how}.")
    return sitting


class Commands(list[Command]):
    """A module's built-in commands. Each one's docstring is its help."""

    def add(self, usage: str, *aliases: str) -> Callable[[Callable[[TableCall], None]], Command]:
        def register(run: Callable[[TableCall], None]) -> Command:
            help = " ".join((run.__doc__ or "").split())
            self.append(Command(usage, help, cast(Callable[[Call], None], run), aliases))
            return self[-1]

        return register
