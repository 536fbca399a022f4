"""Finds cards by their kind, by their figures, and by words in their text or in their data."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from referee.core.contract.cards import Card, Cards
from referee.core.values.text import key, split

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    words: compare
    for compare, listed in {
        operator.eq: ("", "=", "==", ":", "of", "is"),
        operator.ne: ("!=", "<>", "not"),
        operator.lt: ("<", "under", "below", "less than"),
        operator.gt: (">", "over", "above", "more than"),
        operator.le: ("<=", "at most", "up to", "or less", "or under"),
        operator.ge: (">=", "at least", "+", "or more", "or over"),
    }.items()
    for words in listed
}
_SIGN = "|".join(map(re.escape, sorted(_COMPARISONS, key=len, reverse=True)))
_SMALL_WORDS = frozenset([",", "and", "with", "that", "the", "a", "of", "card", "cards"])


class Bound(NamedTuple):
    field: str
    compare: Callable[[int, int], bool]
    number: int


def figures_of(card: Card) -> dict[str, int]:
    """Return a card's whole numbers, by the names that they have in a card file."""
    fields = zip(card.__struct_encode_fields__, msgspec.structs.astuple(card), strict=True)
    return {name: value for name, value in fields if type(value) is int}


class CardSearch:
    """A filter such as `heal`, `equipment` or `gods atk > 5`. A card must pass every part of it."""

    def __init__(self, text: str, cards: Cards, search_words: Mapping[str, Sequence[str]]) -> None:
        self._cards = cards
        self._kinds = {key(kind) for kind in cards.by_kind}
        self.bounds: list[Bound] = []
        rest = " ".join(text.lower().split())
        names = {name for card in cards for name in figures_of(card)}
        self._fields = {typed: name for name in names for typed in (name, name.replace("-", " "))}
        for word, others in search_words.items():
            for name in names.intersection(others):
                self._fields[word] = name
        field = "|".join(map(re.escape, self._fields)) or "(?!)"
        number = rf"(?P<before>{_SIGN}) ?\b(?P<number>\d{{1,6}})\b ?(?P<after>{_SIGN})"
        for pattern in (
            rf"\b(?P<field>{field})s? ?{number}",
            rf"{number}[- ]?(?P<field>{field})\b",
        ):
            rest = re.sub(pattern, self._take_bound, rest)
        self.is_unclear = bool(re.search("[<>=]", rest))
        """Whether the filter compares something that these cards have no figure for."""
        words = set(split(rest)) - _SMALL_WORDS
        self._wanted_kinds = {kind for word in words if (kind := self._kind_named(word))}
        self._beginnings = [
            _beginnings(word, search_words, names) for word in words if not self._kind_named(word)
        ]
        self.is_by_text = bool(self._beginnings)

    def _take_bound(self, found: re.Match[str]) -> str:
        compare = _COMPARISONS[found["after"] or found["before"]]
        self.bounds.append(Bound(self._fields[found["field"]], compare, int(found["number"])))
        return " "

    def _kind_named(self, word: str) -> str | None:
        return next((kind for kind in (word, word.removesuffix("s")) if kind in self._kinds), None)

    def passes(self, kind: str, card: Card) -> bool:
        figures = figures_of(card) if self.bounds else {}
        return (
            not self.is_unclear
            and self._wanted_kinds <= {key(kind)}
            and all(
                b.field in figures and b.compare(figures[b.field], b.number) for b in self.bounds
            )
            and all(
                any(beginning in _words_of(self._cards)[card.name] for beginning in either)
                for either in self._beginnings
            )
        )


def _beginnings(word: str, others: Mapping[str, Sequence[str]], fields: Set[str]) -> list[str]:
    """Return what to look for in `_words_of`: a word's stem and its kin, or a whole number."""
    stem = re.sub(r"(?<=\w{4})(ing|er|ers)$|(?<=\w{3})s$", "", word)
    wider = (other for other in others.get(stem, ()) if other not in fields)
    return [f" {word} "] if word.isdecimal() else [f" {each}" for each in (stem, *wider)]


@lru_cache(maxsize=16)
def _words_of(cards: Cards) -> dict[str, str]:
    """Return each card's words between spaces, from its text and from its data, by its name."""

    def words(card: Card) -> str:
        data = msgspec.to_builtins(card) | {"credit": ""}
        return " ".join(split(" ".join([card.describe(cards), *_texts_in(data)])))

    return {card.name: f" {words(card)} " for card in cards}


def _texts_in(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _texts_in(inner)
