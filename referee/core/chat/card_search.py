"""Finds cards by their kind, by their figures, and by words in their text or in their data."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from referee.core.contract.cards import Card, Cards
from referee.core.values.text import key, split

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    words: compare
    for compare, listed in {
        operator.eq: ("", "=", "==", ":"),
        operator.lt: ("<", "under", "below", "less than"),
        operator.gt: (">", "over", "above", "more than"),
        operator.le: ("<=", "at most", "up to", "or less", "or under"),
        operator.ge: (">=", "at least", "+", "or more", "or over"),
    }.items()
    for words in listed
}
_SIGN = "|".join(map(re.escape, sorted(_COMPARISONS, key=len, reverse=True)))
_SMALL_WORDS = frozenset([",", "and", "with", "that", "the", "a", "of", "card", "cards"])
_SHORTEST_STEM = 4


class Bound(NamedTuple):
    field: str
    compare: Callable[[int, int], bool]
    number: int


def figures_of(card: Card) -> dict[str, int]:
    """Its whole numbers, by the names that they have in a card file."""
    values = {f.encode_name: getattr(card, f.name) for f in msgspec.structs.fields(card)}
    return {name: value for name, value in values.items() if type(value) is int}


class CardSearch:
    """`heal`, `equipment`, `cost 2`, `gods atk > 5`. A card must pass every part."""

    def __init__(self, text: str, cards: Cards, search_words: Mapping[str, Sequence[str]]) -> None:
        self._cards, self._search_words = cards, search_words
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
        self._words = [word for word in split(rest) if word not in _SMALL_WORDS]
        self.is_by_text = any(self._kind_named(word) is None for word in self._words)

    def _take_bound(self, found: re.Match[str]) -> str:
        compare = _COMPARISONS[found["after"] or found["before"]]
        self.bounds.append(Bound(self._fields[found["field"]], compare, int(found["number"])))
        return " "

    def _kind_named(self, word: str) -> str | None:
        return next((kind for kind in (word, word.removesuffix("s")) if kind in self._kinds), None)

    def passes(self, kind: str, card: Card) -> bool:
        figures = figures_of(card) if self.bounds else {}
        if not all(
            b.field in figures and b.compare(figures[b.field], b.number) for b in self.bounds
        ):
            return False
        own = self._words_of(card) if self.is_by_text else set()
        return all(
            named == key(kind) if (named := self._kind_named(word)) else self._is_among(word, own)
            for word in self._words
        )

    def _words_of(self, card: Card) -> set[str]:
        """An effect's name in the data finds it, however its text is worded."""
        data = msgspec.to_builtins(card) | {"credit": ""}
        return set(split(" ".join([card.describe(self._cards), *_texts_in(data)])))

    def _is_among(self, word: str, own: set[str]) -> bool:
        stem = re.sub(rf"(?<=\w{{{_SHORTEST_STEM}}})(ing|er|ers)$|(?<=\w{{3}})s$", "", word)
        stems = (stem, *self._search_words.get(stem, ()))
        return word in own if word.isdecimal() else any(each.startswith(stems) for each in own)


def _texts_in(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _texts_in(inner)
