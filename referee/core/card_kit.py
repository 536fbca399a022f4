"""The card kit: a game that declares its zones, and gets its views, its hand and its options."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from referee.core.contract.game import Game, Turn
from referee.core.contract.zones import CardState, Copy, Zone, counted
from referee.core.grammar.names import Option
from referee.core.values.documents import Block, Bullets, Document, Either, Line, Side, Strong
from referee.core.values.records import Record, Seat

State = TypeVar("State", bound=CardState)

FACE_DOWN = "face-down card"
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = dict(zip(["A", *map(str, range(2, 11)), "J", "Q", "K"], _RANK_WORDS.split(), strict=True))
PLAYING_CARDS = {
    rank + suit: (f"{rank} of {suit_word}", f"{rank_word} of {suit_word}")
    for suit, suit_word in SUITS.items()
    for rank, rank_word in _RANKS.items()
}
"""The standard 52 by name, from `AC` to `KS`, each with its other names."""


class Chosen(Record, frozen=True):  # type: ignore[misc]
    """A card as a move names it: by its number where everyone sees it, and otherwise by name."""

    zone: int
    """Its zone's place in `CardState.zones`."""
    number: int = 0
    name: str = ""

    def fits(self, card: Copy) -> bool:
        return card.number == self.number and self.name in ("", card.name)

    def find(self, state: CardState) -> tuple[Zone, Copy]:
        zone = state.zones[self.zone]
        return zone, next(filter(self.fits, zone.cards))


def names_in(
    zone: Zone, known: Mapping[str, Sequence[str]], why_not: Callable[[str], str]
) -> list[Option]:
    """Return an option for each `known` name, with its aliases, whose value is the name.

    It is allowed if the zone has such a card, and `why_not` gives no reason against that.
    """
    held = zone.names()
    return [
        Option(name, name, why_not(name) if name in held else f"You do not hold {name}", None, more)
        for name, more in known.items()
    ]


def copies_in(view: CardState, zones: Sequence[Zone]) -> Iterator[Option]:
    """Yield an option for each card that can be pointed at in some zones, as a `Chosen`.

    Where there are namesakes in several kinds of zone, each is named with its zone: `Wolf in hand`.
    """
    names = [(z, {card.name or FACE_DOWN for card in z.cards}) for z in zones]
    for zone in zones:
        at = next(n for n, each in enumerate(view.zones) if each is zone)
        rivals = [held for z, held in names if z.name != zone.name]
        for card in (card for card in zone.cards if card.name or card.number):
            name = card.name or FACE_DOWN
            words = ("in", "from", "on") if card.number else ("in", "from")
            placed = [f"{name} {word} {zone.name}" for word in words]
            yield Option(
                Chosen(at, card.number, "" if card.number else name),
                placed[0] if any(name in held for held in rivals) else name,
                owner=zone.owner,
                aliases=(name, *placed, *([] if card.hidden_by is None else [FACE_DOWN])),
                tag=card.number or None,
                likeness=(at, repr(card.marks), card.hidden_by, card.name or card.number),
            )


class CardGame(Game[State, State]):
    """A game whose secrets are all cards in zones. Every other field of its state is public."""

    zones: Sequence[Zone]
    """One empty zone of each kind."""

    @abstractmethod
    def pack(self) -> Sequence[str]:
        """Return the name of every copy that can be dealt, in the order that a hand is shown in."""

    def laid_out(self, state: State) -> State:
        """Give a new state its empty zones and its seats, and return it."""
        state.zones = [replace(zone, cards=[]) for zone in self.zones if zone.is_shared]
        for seat in range(len(self.table.names)):
            self.seat(state, seat)
        return state

    def seat(self, state: State, seat: Seat) -> None:
        state.playing.append(seat)
        state.zones += [replace(z, owner=seat, cards=[]) for z in self.zones if not z.is_shared]

    def leave(self, state: State, turn: Turn) -> None:
        if turn.seat in state.playing:
            state.playing.remove(turn.seat)
        if state.on_turn == turn.seat:
            state.pass_turn(turn)

    def observe(self, state: State, seat: Seat | None) -> State:
        return replace(state, zones=[zone.as_seen_by(seat) for zone in state.zones])

    def imagine(self, view: State, rng: Random) -> State:
        pack = self.pack()
        unseen = list((Counter(pack) - Counter(view.seen())).elements())
        rng.shuffle(unseen)

        def made_up(card: Copy) -> Copy:
            return replace(card, name=card.name or (unseen.pop() if unseen else rng.choice(pack)))

        return replace(view, zones=[replace(z, cards=[*map(made_up, z.cards)]) for z in view.zones])

    def summary(self, view: State, seat: Seat) -> list[str]:
        """Return what the sheet says of a seat besides its zones' sizes, such as its score."""
        return []

    def render(self, view: State) -> Document:
        def side(seat: Seat) -> Side:
            sizes = (f"{z.name} {len(z.cards)}" for z in view.zones if z.owner == seat)
            return Side(seat, self.table.names[seat], [*self.summary(view, seat), *sizes])

        return list(map(side, view.playing))

    def hand(self, view: State, seat: Seat) -> Document:
        order = {name: place for place, name in enumerate(self.pack())}
        blocks = []
        for zone in view.zones:
            names = [c.name for c in zone.cards if c.name and not zone.shows(c, None)]
            names.sort(key=lambda name: order.get(name, len(order)))
            is_open = zone.seen_by == "everyone"
            title = f"Face down ({zone.name})" if is_open else f"Your {zone.name}"
            blocks += [self._listed(title, names)] if names else []
        return blocks

    def _listed(self, title: str, names: Sequence[str]) -> Block:
        cards, distinct = self.table.cards, dict.fromkeys(names)
        brief = Bullets([*counted(names)], title, ", ")
        texts = [cards[name].whole_text(cards) if name in cards else "" for name in distinct]
        if not any(texts):
            return Line([f"{title}: {', '.join(counted(names))}"])
        full = [
            Line([Strong(n), f": {text}"]) for n, text in zip(counted(names), texts, strict=True)
        ]
        return Either([Bullets([*full], title)], [brief])
