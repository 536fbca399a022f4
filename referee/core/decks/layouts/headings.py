"""The words that head the sections of a list, or label what is said about it."""

from typing import Literal

from referee.core.decks.layouts.card_names import CardNames
from referee.core.values.text import key, split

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
