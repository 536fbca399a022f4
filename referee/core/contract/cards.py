"""Cards as the core sees them: named data that can describe itself."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar

import msgspec

from referee.core.contract.card_english import CardEnglish
from referee.core.values.records import Record
from referee.core.values.text import clean, key, sentence, split

LONGEST_NAME, LONGEST_BY_HAND = 40, 1000
ART_SUFFIXES = (".png", ".jpg", ".jpeg")
NAMES_A_CARD = {"names": "card"}
_CAPITALISED = re.compile(r"\b[A-Z][\w'-]*(?: (?:[a-z]{2,3} )?[A-Z][\w'-]*)*")

CardName = Annotated[str, msgspec.Meta(extra=NAMES_A_CARD)]
"""A field that names a card. On loading it is checked, and spelled as that card spells it."""


class Card(Record, kw_only=True, rename="kebab"):
    """The part that every card has. A card's name is its id: states refer to it by that."""

    is_listed: ClassVar[bool] = True
    """Whether players can name it. If not, it is only data that a match pins, as a quiz is."""

    name: str
    aliases: tuple[str, ...] = ()
    origin: Literal["published", "house-made", "custom"] = "custom"
    credit: str = ""
    """What was published, where only part of a card was."""
    by_hand: Annotated[str, msgspec.Meta(max_length=LONGEST_BY_HAND)] = ""
    """The part of its text that the referee does not automate, and that players apply."""
    from_set: str = ""
    """The player's set that it comes from, which the referee fills in."""
    art: str = ""
    """A PNG or JPEG file for its picture, from the folder of the file that defines it."""

    def reminder(self) -> str:
        """Return the sentence that reads out its by-hand text, or nothing if it has none."""
        return sentence(f"By hand: {clean(self.by_hand)}") if self.by_hand else ""

    def texts_by_hand(self) -> list[str]:
        """Return its by-hand text, and that of any cards within it, as powers are."""
        return [card.by_hand for card in _cards_in(self) if card.by_hand]

    def whole_text(self, cards: "Cards") -> str:
        return f"{sentence(self.describe(cards))} {self.reminder()}".strip()

    def describe(self, cards: "Cards") -> str:
        """Return one line of stats and rules text, made from the card's data, without its name."""
        raise NotImplementedError


class Deck(Card, kw_only=True):
    """A ready-made list of cards, for a game with a `DeckList` move."""

    about: str = ""
    cards: dict[CardName, Annotated[int, msgspec.Meta(ge=1, le=999)]]

    def names(self) -> tuple[str, ...]:
        return tuple(name for name, count in self.cards.items() for _ in range(count))

    def describe(self, cards: "Cards") -> str:
        contents = ", ".join(f"{count} {name}" for name, count in self.cards.items())
        return f"{self.about} {contents}.".strip()


class CardFault(NamedTuple):
    """Something wrong with a card. The message says how to mend it."""

    card: str
    field: str
    message: str


AnyCard = TypeVar("AnyCard", bound=Card)


class Cards:
    """One fixed set of cards. Many matches share it, so tables derived from it can be cached."""

    def __init__(self, by_kind: Mapping[str, Iterable[Card]]) -> None:
        self.by_kind = {kind: list(cards) for kind, cards in by_kind.items()}
        self.everything = [card for cards in self.by_kind.values() for card in cards]
        """All the cards, listed or not."""
        self._by_name = {card.name: card for card in self.everything if card.is_listed}
        self._by_type: dict[type, Any] = {}

    def __getitem__(self, name: str) -> Card:
        return self._by_name[name]

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[Card]:
        return iter(self._by_name.values())

    def of(self, kind: type[AnyCard]) -> Mapping[str, AnyCard]:
        """Return the cards of one class, by name."""
        if kind not in self._by_type:
            self._by_type[kind] = {c.name: c for c in self.everything if isinstance(c, kind)}
        found: Mapping[str, AnyCard] = self._by_type[kind]
        return found

    @cached_property
    def terms(self) -> dict[str, str]:
        """The cards' names and the capitalised names in their texts, such as powers, by key."""
        names = [text for card in self for text in (card.name, *card.aliases)]
        for card in self:
            try:
                names += _CAPITALISED.findall(card.describe(self))
            except NotImplementedError:
                continue  # A card need not describe itself.
            except Exception:  # It can still be played, so its author's mistake stops nothing.
                logging.getLogger("referee").exception("%s failed to describe itself", card.name)
        return {key(name): name for name in names}

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word of the `terms`, and each of them run together."""
        return frozenset(self.terms).union(*map(split, self.terms.values()))

    @cached_property
    def keys(self) -> Mapping[str, str]:
        """A map from each normalised card name or alias to the card's proper name."""
        aliases = {key(alias): card.name for card in self for alias in card.aliases}
        return aliases | {key(card.name): card.name for card in self}

    @cached_property
    def by_hand(self) -> frozenset[str]:
        """The names of the cards with by-hand text, and of any such within them, as powers are."""
        return frozenset(card.name for card in _cards_in(list(self)) if card.by_hand)

    @cached_property
    def encoded(self) -> bytes:
        return msgspec.json.encode(self.by_kind)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.encoded).hexdigest()


def _cards_in(part: object) -> Iterator[Card]:
    if isinstance(part, Card):
        yield part
        part = msgspec.structs.astuple(part)
    if isinstance(part, list | tuple):
        for inner in part:
            yield from _cards_in(inner)


def _no_faults(cards: Cards) -> Iterable[CardFault]:
    return ()


@dataclass(frozen=True)
class CardFormat:
    """Where a game's cards are, the class for each `[[kind]]` table, and its own checks."""

    folder: Path
    kinds: Mapping[str, type[Card]]
    check: Callable[[Cards], Iterable[CardFault]] = _no_faults
    search_words: Mapping[str, Sequence[str]] = field(default_factory=dict, hash=False)
    """Other words, or a field, that a search for a word should find: `{"heal": ["revive"]}`."""
    english: CardEnglish | None = None
    """How its cards are read from English, if they can be."""
    given: Mapping[str, Sequence[Mapping[str, Any]]] | None = field(default=None, hash=False)
    """The data of its cards by kind, as TOML would give it, in place of the folder's files."""

    def decode(self, encoded: bytes) -> Cards:
        by_kind = msgspec.json.decode(encoded)
        for kind, cards in by_kind.items():
            by_kind[kind] = [msgspec.convert(c, self.kinds[kind], str_keys=True) for c in cards]
        return Cards(by_kind)
