"""Named things that a move can choose, and which of them a player's words mean."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import msgspec

from referee.core.contract.game import Table
from referee.core.values.person_names import PersonNames, person_names
from referee.core.values.records import Seat
from referee.core.values.text import Words, abbreviates, is_slip, key, matching, split, squash

_MINE = ("my", "own")
_THEIRS = ("enemy", "their", "your")


class Option(msgspec.Struct, gc=False):
    """One thing that a field can name. A plain `str` or `int` is an option that names itself."""

    value: Any
    name: str
    refusal: str = ""
    """The reason why it is not allowed just now ("Amy is dead"); empty if it is allowed."""
    owner: Seat | None = None
    """The seat that it belongs to, so that people can say `bob's Knuckles` or `my Knuckles`."""
    aliases: Sequence[str] = ()
    tag: int | None = None
    """A number by which people can tell namesakes apart: `Clay Soldier#2`."""
    likeness: Hashable = None
    """A value that is equal for namesakes that are interchangeable, if they have one owner."""
    implied: bool = False
    """Whether it is chosen when an optional field is left out."""


def distinct(options: Sequence[Option]) -> list[Option]:
    """Return the first of each set of interchangeable options."""
    if len(options) < 2:
        return list(options)
    firsts: dict[Hashable, Option] = {}
    for option in options:
        same = repr(option.value) if option.likeness is None else option.likeness
        firsts.setdefault((option.name, option.owner, same), option)
    return list(firsts.values())


def label(option: Option, among: Sequence[Option], table: Table[Any]) -> str:
    """Return the option's name, adding its owner or `#tag` if allowed options share that name."""
    namesakes = [other for other in among if other.name == option.name and not other.refusal]
    text = option.name
    if option.owner is not None and any(other.owner != option.owner for other in namesakes):
        text = f"{table.names[option.owner]}'s {text}"
    siblings = distinct([other for other in namesakes if other.owner == option.owner])
    if option.tag is not None and [other.value for other in siblings] != [option.value]:
        text = f"{text}#{option.tag}"
    return text


def people_in(scope: Mapping[str, Any]) -> PersonNames:
    """Return the scope's lookup of player names and nicks, or else build one of names only."""
    return scope.get("people") or person_names(tuple(scope["table"].names))


class NameMatcher:
    """Finds what some words name, for one player's line. `scope` is what domains are given."""

    def __init__(self, scope: Mapping[str, Any], letters_in_line: int, text: str = "") -> None:
        self._text = text
        self._table: Table[Any] = scope["table"]
        self._seat: Seat = scope["seat"]
        self._people = people_in(scope)
        self._letters = letters_in_line

    def options(self, words: Words, among: Sequence[Option]) -> list[Option]:
        """Return the options that the words name, in full or by a prefix.

        A player's whole name means that player and no other, unless it is also some thing's.
        """
        found: list[Option] = []
        for owners, name, tag in self._readings(words):
            found = found or matching(name, _narrowed(among, owners, tag), _names)
        players = self.players(words)
        if not players:
            return found
        things = [option for option in found if not self.is_player(option)]
        if any(self.is_in_full(words, thing) for thing in things):
            return things
        return [o for o in among if o.name in players and self.is_player(o)] or things

    def players(self, words: Words) -> list[str]:
        """Return the names of the players whose whole name, or present nick, the words are."""
        return [self._table.names[seat] for seat in self._people.spelt_by(words)]

    def is_player(self, option: Option) -> bool:
        return option.name in self._table.names and key(option.name) not in self._table.cards.keys

    def finder(self, among: Sequence[Option]) -> Callable[[Words], bool]:
        """Return a function that tests whether words name an option, and rejects others fast."""
        beginnings = "".join(f" {key(name)}" for option in among for name in _names(option))

        def is_option(words: Words) -> bool:
            names = (name.removeprefix("the") for _, name, _ in self._readings(words))
            may_be = any(f" {name}" in beginnings or f" the{name}" in beginnings for name in names)
            may_be = may_be or bool(self.players(words))
            return may_be and bool(self.options(words, among))

        return is_option

    def as_typed(self, words: Words) -> str:
        """Return the words with the case and punctuation that they have in the line."""
        pattern = r"\W*".join(map(re.escape, words))
        found = re.search(rf"(?<![^\W\d_]){pattern}(?![^\W\d_])", self._text, re.IGNORECASE)
        return found[0] if found else " ".join(words)

    def best_spelt(self, words: Words, named: list[Option]) -> list[Option]:
        """Among options with lookalike names (`Bxc3`, `bxc3`), keep only the spelling typed."""
        names = {option.name for option in named}
        if len(set(map(key, names))) == len(names):
            return named
        spelt = {name for name in names if split(name) == list(words)}
        typed = squash([self.as_typed(words)])
        spelt = {name for name in spelt or names if squash([name]) == typed} or spelt
        spelt = {name for name in spelt if self._has_verbatim(name)} or spelt
        tied = set(map(key, spelt))
        return [option for option in named if option.name in spelt or key(option.name) not in tied]

    def _has_verbatim(self, name: str) -> bool:
        return bool(re.search(rf"(?<!\S){re.escape(name)}(?![^\s.,!])", self._text, re.IGNORECASE))

    def is_exactly(self, words: Words, option: Option) -> bool:
        """Return whether the words are the option's full name or alias, + and - signs included."""
        if self.is_player(option) and option.name in self.players(words):
            return True
        typed = [name for _, name, _ in self._readings(words)]
        return any(key(n) in typed and _signs(words) == _signs(split(n)) for n in _names(option))

    def misspelt(self, words: Words, among: Sequence[Option]) -> list[Option]:
        """Return the options that the words would name but for a typo."""
        for owners, name, tag in self._readings(words):
            if found := [o for o in _narrowed(among, owners, tag) if self._is_slip(name, o)]:
                return found
        return []

    def owned(self, words: Words, among: Sequence[Option]) -> Sequence[Option]:
        """Return the options of the player whom the words name."""
        return _narrowed(among, set(self._people.spelt_by(words)), None)

    def is_in_full(self, words: Words, option: Option) -> bool:
        keys = [key(name) for name in _names(option)]
        return any(name in keys for _, name, _ in self._readings(words))

    def is_name_of(self, words: Words, option: Option) -> bool:
        """Return whether the words are the option's full main name, not an alias or a prefix."""
        return any(name == key(option.name) for _, name, _ in self._readings(words))

    def card(self, words: Words, *, in_full: bool = False) -> str | None:
        """Return the name of any card that the words spell or, unless `in_full`, abbreviate."""
        keys = self._table.cards.keys
        for _, name, tag in self._readings(words):
            if name in keys:
                return keys[name] if tag is None else f"{keys[name]}#{tag}"
            if not in_full and f" {name}" in self._card_keys:
                for full, card in keys.items():
                    if full.startswith(name) and abbreviates(name, full):
                        return card
        return None

    @cached_property
    def _card_keys(self) -> str:
        return " ".join(["", *self._table.cards.keys])

    def misspelt_card(self, words: Words) -> str | None:
        for _, name, _ in self._readings(words):
            for full, card in self._table.cards.keys.items():
                if len(name) > 3 and is_slip(name, full, self._letters):
                    return card
        return None

    def _is_slip(self, typed: str, option: Option) -> bool:
        return any(is_slip(typed, key(name), self._letters) for name in _names(option))

    def _readings(self, words: Words) -> list[tuple[set[Seat] | None, str, int | None]]:
        """Return each way to parse the words as (owner seats, name, number), plainest first."""
        owned: list[tuple[set[Seat] | None, Words]] = [(None, words)]
        for cut in range(1, len(words)):
            if owners := self._owners(words[:cut]):
                owned.append((owners, words[cut:]))
        readings: list[tuple[set[Seat] | None, str, int | None]] = []
        for owners_named, rest in owned:
            readings.append((owners_named, squash(rest), None))
            if len(rest) > 1 and rest[-1].isdecimal() and len(rest[-1]) < 7:
                readings.append((owners_named, squash(rest[:-1]), int(rest[-1])))
        return readings

    def _owners(self, words: Words) -> set[Seat]:
        sides, typed = self._table.sides, squash(words)
        *earlier, last = words
        without_s = earlier if last == "s" else [*earlier, last.removesuffix("s")]
        if named := self._people.spelt_by(words) or self._people.spelt_by(without_s):
            return set(named)
        if typed in _MINE:
            return {self._seat}
        if typed.removesuffix("s") in _THEIRS:
            return {seat for seat, side in enumerate(sides) if side != sides[self._seat]}
        return set()


def _signs(words: Words) -> list[str]:
    """Return the plus and minus signs that stand before numbers."""
    signs = (word[0] for word, then in pairwise([*words, ""]) if word != "+" or then[:1].isdigit())
    return [sign for sign in signs if sign in "+-"]


def _names(option: Option) -> Sequence[str]:
    return (option.name, *option.aliases)


def _narrowed(
    among: Sequence[Option], owners: set[Seat] | None, tag: int | None
) -> Sequence[Option]:
    if owners is None and tag is None:
        return among
    return [
        option
        for option in among
        if (owners is None or option.owner in owners) and (tag is None or option.tag == tag)
    ]
