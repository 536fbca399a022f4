"""The card kit's state: copies of cards, in zones that say who may see them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Literal

from msgspec.structs import replace

from referee.core.contract.game import Turn
from referee.core.values.records import Record, Seat

SeenBy = Literal["everyone", "owner", "nobody"]


class Copy(Record, omit_defaults=True):
    """One physical card. In a view, one that the viewer cannot see has no name."""

    name: str = ""
    number: int = 0
    """What tells it apart in a zone that everyone sees. It changes with the zone, so that a card
    cannot be followed through a hand."""
    hidden_by: Seat | None = None
    """The seat that laid it face down, and so alone knows it."""
    marks: dict[str, int] = {}
    """What the game has put on it, in public. Marks are lost as it leaves its zone."""


class Zone(Record, omit_defaults=True):
    """A place for cards. Each seat has its own, unless it `is_shared`. The last card is on top."""

    name: str
    seen_by: SeenBy = "everyone"
    is_shared: bool = False
    owner: Seat | None = None
    cards: list[Copy] = []

    def names(self) -> list[str]:
        return [card.name for card in self.cards]

    def shows(self, card: Copy, seat: Seat | None) -> bool:
        """Return whether a seat, or for `None` the room, can see one of the zone's cards."""
        if self.seen_by == "everyone":
            return card.hidden_by in (None, seat)
        return self.seen_by == "owner" and seat is not None and seat == self.owner

    def as_seen_by(self, seat: Seat | None) -> "Zone":
        cards = [card if self.shows(card, seat) else replace(card, name="") for card in self.cards]
        return replace(self, cards=cards)

    def add(self, name: str, *, hidden_by: Seat | None = None, at_bottom: bool = False) -> Copy:
        card = Copy(name)
        if self.seen_by == "everyone":
            taken = {other.number for other in self.cards}
            card = Copy(name, next(n for n in count(1) if n not in taken), hidden_by)
        self.cards.insert(0 if at_bottom else len(self.cards), card)
        return card

    def fill(self, names: Iterable[str]) -> None:
        """Replace the zone's cards with these, of which the last is on top."""
        is_open = self.seen_by == "everyone"
        self.cards = [Copy(name, number if is_open else 0) for number, name in enumerate(names, 1)]

    def shuffle(self, turn: Turn) -> None:
        turn.rng.shuffle(self.cards)
        for number, card in enumerate(self.cards if self.seen_by == "everyone" else (), 1):
            card.number = number


class CardState(Record, kw_only=True):
    """The state of a `CardGame`, and its view. A game derives from it to add fields of its own."""

    zones: list[Zone] = []
    playing: list[Seat] = []
    on_turn: Seat = 0

    def zone(self, name: str, seat: Seat | None = None) -> Zone:
        """Return the shared zone of this name, or else the seat's own."""
        return next(z for z in self.zones if z.name == name and z.owner in (None, seat))

    def seen(self) -> Iterator[str]:
        return (card.name for zone in self.zones for card in zone.cards if card.name)

    def move(
        self,
        card: Copy | str,
        source: Zone,
        target: Zone,
        turn: Turn,
        *,
        face_down: bool = False,
        at_bottom: bool = False,
    ) -> Copy:
        """Move a copy, or the topmost of a name, and return it as it now lies.

        Whoever gets a card that only they can see is sent their hand. A move that turns up a card
        which its player had not seen cannot be undone.
        """
        places = range(len(source.cards) - 1, -1, -1)
        at = next(n for n in places if source.cards[n] is card or source.cards[n].name == card)
        taken, hidden_by = source.cards.pop(at), turn.seat if face_down else None
        if not source.shows(taken, turn.seat):
            turn.irreversible()
        if target.seen_by == "owner" and target.owner is not None:
            turn.show_hand(target.owner)
        return target.add(taken.name, hidden_by=hidden_by, at_bottom=at_bottom)

    def draw(self, most: int, source: Zone, target: Zone, turn: Turn) -> list[Copy]:
        """Move cards from the top, as many as there are up to `most`, and return them."""
        return [self.move(card, source, target, turn) for card in source.cards[::-1][:most]]

    def reshuffle(self, source: Zone, target: Zone, turn: Turn, *, keep: int = 0) -> None:
        """Shuffle all but the top `keep` cards of one zone, and put them under another's."""
        cards = source.cards[::-1][keep:]
        for card in turn.rng.sample(cards, len(cards)):
            self.move(card, source, target, turn, at_bottom=True)

    def pass_turn(self, turn: Turn) -> None:
        """Give the turn to the next seat that is playing, and send that player their hand."""
        later = [seat for seat in self.playing if seat > self.on_turn]
        self.on_turn = (later or self.playing or [self.on_turn])[0]
        turn.show_hand(self.on_turn)


def counted(names: Iterable[str]) -> list[str]:
    """Return each name once, in the order of first mention, after its count if that is over 1."""
    return [
        name if n == 1 else f"{n} {name}" if name[:1].isalpha() else f"{n} x {name}"
        for name, n in Counter(names).items()
    ]
