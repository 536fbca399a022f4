"""The words that a list may use: cards' names, indexed for speed, and headings and labels."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import islice, takewhile
from typing import Literal

from referee.core.values.text import LONG_LINE, abbreviates, is_slip, key, split

Section = Literal["main", "side", "group"]
"""A heading's scope: the deck, cards that are not in it, or a group such as its minions."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MAIN = _words("deck decklist main maindeck mainboard commander")
_SIDE = _words(
    "side sideboard sidedeck sb maybe maybeboard considering wishlist extra companion token"
)
_GROUPS = _words(
    """about metadata card total count sum size creature spell land instant sorcery sorceries
    artifact enchantment planeswalker battle other pokemon trainer energy monster trap unit"""
)
_FILLER = _words("and in of my the list board grand x")
_LABELS = _words(
    """name deckname title deck decklist author by creator player class hero format date created
    exported updated description note notes comment comments source url link code deckcode
    version game sep layoutmain layoutsideboard"""
)


class CardNames:
    """An index of cards' names, whose methods take what was typed as a `key`.

    `aliases` has every card, and `kinds` says what each is, such as "minion".
    """

    def __init__(self, aliases: Mapping[str, Iterable[str]], kinds: Mapping[str, str]) -> None:
        self.all = list(aliases)
        self.kind_of = {name: key(kind) for name, kind in kinds.items()}
        self.kinds = frozenset(self.kind_of.values())
        self._by_key: dict[str, list[str]] = {}
        for name, others in aliases.items():
            for spelling in {key(name), *map(key, others)}:
                self._by_key.setdefault(spelling, []).append(name)
        self._keys = sorted(self._by_key)

    def in_full(self, typed: str) -> list[str]:
        """Return the cards whose whole name or alias is this already normalised text."""
        return self._by_key.get(typed) or self._by_key.get(typed.removeprefix("the"), [])

    def begun(self, typed: str) -> list[str]:
        later = islice(self._keys, bisect_left(self._keys, typed), None)
        keys = takewhile(lambda full: full.startswith(typed), later)
        names = (name for full in keys if abbreviates(typed, full) for name in self._by_key[full])
        return list(dict.fromkeys(names))

    def is_misspelt(self, typed: str) -> bool:
        alike = (full for full in self._keys if abs(len(full) - len(typed)) <= 2)
        return any(is_slip(typed, full, LONG_LINE) for full in alike)


def section_of(text: str, names: CardNames) -> Section | None:
    """Return the section that `Sideboard`, `Minions (12)` or `Total cards: 40` begins, if any."""
    words = {_singular(w) for w in split(text) if w.isalpha() and w not in _FILLER}
    if not words or words - _MAIN - _SIDE - _GROUPS - set(map(_singular, names.kinds)):
        return None
    if words & _SIDE:
        return "side"
    return "main" if words & _MAIN else "group"


def is_side(text: str) -> bool:
    """Return whether a cell or a tag says that its card is not in the deck."""
    return key(text) in _SIDE - {"token", "extra", "companion"}


def is_label(text: str) -> bool:
    """Return whether the text is a label, such as the `Author` of `Author: alice`."""
    return key(text) in _LABELS


def _singular(word: str) -> str:
    return word if word in _GROUPS else word.removesuffix("s")
