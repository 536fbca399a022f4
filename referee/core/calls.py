"""A table command, and one person's call on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from referee.core.desk import Desk
from referee.core.documents import Block, Document
from referee.core.messages import Address, Incoming, Person
from referee.core.records import Refusal, Seat
from referee.core.rulebook import Rulebook
from referee.core.sitting import Sitting
from referee.core.words import did_you_mean, key, listing, matching, quoted

T = TypeVar("T")


def notes_of(person: Person) -> str:
    """The scope, in the store, of what is kept for a person."""
    return f"person {person.key}"


class Call:
    """What a plugin's command is given. Raise `Refusal` to say no and change nothing."""

    def __init__(self, desk: Desk, incoming: Incoming, text: str) -> None:
        self._desk = desk
        self._incoming = incoming
        self.text = text
        """What follows the command's name."""
        self.name = incoming.person.name
        """The caller's name, as their network shows it."""

    def reply(self, *document: Block) -> None:
        """Answer where the command was typed."""
        self._desk.post(self._incoming.origin, document, asked=True)

    def whisper(self, *document: Block) -> None:
        """Answer in private."""
        room, person = self._incoming.room, self._incoming.person
        if not person.reachable:
            raise Refusal("The answer is private, and I cannot reach you through a bridge.")
        about = (room, person.name) if room else None
        self._desk.post(person.address, document, urgent=True, asked=True, about=about)

    def recall(self, key: str, kind: type[T]) -> T | None:
        """What `remember` last kept for the caller."""
        return self._desk.store.recall(notes_of(self._incoming.person), key, kind)

    def remember(self, key: str, value: object) -> None:
        """Keep a little data for the caller; `None` forgets it. Begin keys with a game's name."""
        self._desk.store.remember(notes_of(self._incoming.person), key, value)


@dataclass(frozen=True)
class Command:
    """Return these from the `referee_commands` hook."""

    usage: str
    """Its name, then any arguments in capitals or brackets: `roll [SIDES]`."""
    help: str
    run: Callable[[Call], None]
    aliases: Sequence[str] = ()

    @property
    def name(self) -> str:
        words = self.usage.split()
        return " ".join(word for word in words if word.isalnum() and word.islower())


class TableCall(Call):
    """A call with the run of the desk, for the built-in commands."""

    def __init__(self, desk: Desk, incoming: Incoming, text: str, match_id: int | None) -> None:
        super().__init__(desk, incoming, text)
        self.desk = desk
        self.incoming = incoming
        self.person = incoming.person
        self.here: Address = incoming.origin
        self.match_id = match_id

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

    def own(self) -> tuple[Sitting, Seat] | None:
        """The open match that the caller sits in, and their seat."""
        ids = [seating.match for seating in self.desk.seatings(self.person.key, self.incoming.room)]
        sittings = [self.desk.load(id) for id in ids if self.match_id in (None, id)]
        seated = [(s, seat) for s in sittings if (seat := s.match.seat_of(self.person)) is not None]
        if len(seated) > 1:
            waiting = [(sitting, seat) for sitting, seat in seated if sitting.prompt_for(seat)]
            if len(waiting) != 1:
                numbers = listing(str(id) for id in sorted(ids))
                raise Refusal(
                    f"You are in matches {numbers}. Begin with which: match {ids[0]}: ..."
                )
            seated = waiting
        for sitting, seat in seated:
            self.desk.in_hand = sitting.match
            self._follow_name(sitting, seat)
        return seated[0] if seated else None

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
        own = [seating.game for seating in self.desk.seatings(self.person.key, self.incoming.room)]
        return sorted(self.games(), key=lambda rulebook: rulebook.info.name not in own)

    def unread(self) -> list[Block]:
        """The rest of the caller's last long answer here."""
        return self.recall(f"unread {self.here}", list[Block]) or []

    def reply_at_length(self, document: Document) -> None:
        """Answer with one page, and keep the rest for `!more`."""
        size = self.desk.settings.page_lines * (3 if self.here.private else 1)
        page, rest = _turn_page(list(document), size)
        if rest or self.unread():
            self.remember(f"unread {self.here}", rest or None)
        if rest:
            page.append(f"({len(rest)} more: !more)")
        self.reply(*page)


def _turn_page(document: list[T], lines: int) -> tuple[list[T], list[T]]:
    """Splits after about so many IRC lines, unless a single block is all that would be left."""
    used = 0
    for at, block in enumerate(document):
        used += 1 + (len(block) // 400 if isinstance(block, str) else 0)
        if 0 < lines < used and 0 < at < len(document) - 1:
            return document[:at], document[at:]
    return document, []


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
