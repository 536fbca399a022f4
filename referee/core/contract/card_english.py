"""What a game supplies so that its cards can be written in English.

The referee finds each card in a text, reads its heading by the game's marks, and parses each
sentence into a `Phrase`. The game turns a phrase into its own effects, or raises `Unclear`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

T = TypeVar("T")
CardData = dict[str, Any]
"""A card as its table in a TOML file would give it, with the table's name as `kind`."""


class Unclear(Exception):
    """A sentence is not surely any effect of the game's, and so is left to the players."""


class Phrase:
    """A parsed sentence, or a part of one. It is understood only if all of it has been taken."""

    def __init__(self, parts: Mapping[str, Any]) -> None:
        self._parts = {
            name: [Phrase(each) for each in part] if isinstance(part, list) else part
            for name, part in parts.items()
        }
        self._left = set(parts)

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    def take(self, name: str, default: Any = None) -> Any:
        """Return a word's meaning or a number, such as the `verb`."""
        self._left.discard(name)
        return self._parts.get(name, default)

    def each(self, name: str) -> list["Phrase"]:
        """Return the inner phrases of one kind, such as each `clause`."""
        return list(self.take(name, ()))

    def one(self, name: str) -> "Phrase | None":
        found = self.each(name)
        if found[1:]:
            raise Unclear
        return found[0] if found else None

    def is_used_up(self) -> bool:
        inner = (each for part in self._parts.values() if isinstance(part, list) for each in part)
        return not self._left and all(each.is_used_up() for each in inner)


class Mark(NamedTuple):
    """Something that a heading can hold: a kind, a class or a figure. Case makes no difference."""

    pattern: str
    field: str = ""
    """The key that it gives, or none for a word that means nothing."""
    value: Any = None
    """The key's value. With none, that is the first group that the pattern fills."""


@dataclass(frozen=True)
class Vocabulary:
    """The words of one game's sentences, each with what it stands for."""

    nouns: Mapping[str, str] = field(default_factory=dict)
    """Singular nouns for what can be targeted, such as classes and tribes."""
    keywords: Mapping[str, str] = field(default_factory=dict)
    elements: Mapping[str, str] = field(default_factory=dict)
    reminders: Mapping[str, str] = field(default_factory=dict)
    """For each keyword, a pattern that an explanation in brackets must have for it to be ours."""


class WrittenCard(NamedTuple):
    """A card, or one of its powers, as someone wrote it."""

    name: str
    line: int
    marks: Mapping[str, Any]
    """The keys that its heading gives."""
    label: str = ""
    """The words beside its kind that are no mark, such as a tribe."""
    text: str = ""


class Reader(Protocol):
    """What a game can ask of the referee while it builds one card."""

    batch: Sequence[WrittenCard]
    """All the cards that are being read together."""

    def rules(
        self, text: str, interpret: Callable[[Phrase, Sequence[T]], list[T]], *, is_named: bool
    ) -> tuple[list[T], str]:
        """Return what `interpret` makes of a text's sentences, and the text that is left to hand.

        `interpret` is also given all that it has made of the earlier ones. With `is_named`, the
        card's own name stands for the card.
        """

    def powers(self, text: str) -> tuple[list[WrittenCard], str]:
        """Return the parts of a text that have headings of their own, and the rest of it."""


@dataclass(frozen=True)
class CardEnglish:
    marks: Sequence[Mark]
    vocabulary: Callable[[Any, Sequence[WrittenCard]], Vocabulary]
    """Gives the words to expect, from the `Cards` that there are and those being read."""
    build: Callable[[WrittenCard, Reader, Any], list[CardData]]
    """Gives a card, and then any that it brings, such as tokens. It is given the `Cards` that there
    are, and raises `Refusal` if the card's kind or figures are missing."""
    example: str
    """One card, as it is typed on one line."""
