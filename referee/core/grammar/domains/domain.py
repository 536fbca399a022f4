"""Domains: what a field of a move may hold, and so how it is read, written and sampled.

A domain is given functions, which ask for what they need by parameter name, as pytest fixtures
do: `view`, `seat`, `table`, or any earlier field of the move. Earlier fields always hold allowed
values, but a function may be called at any point of a match, and for a seat that is not on turn.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from operator import itemgetter
from random import Random
from typing import Any, TypeVar

import msgspec

from referee.core.grammar.names import NameMatcher, Option
from referee.core.values.text import Words, sentence

T = TypeVar("T")
Scope = dict[str, Any]

GIVEN = ("view", "seat", "table")

WRITTEN = "written so far"
"""The key, in the scope of a move that is being written, of the words of its earlier fields."""


class Fit(msgspec.Struct):
    """The result of reading some words as a field's value."""

    text: str
    """The words as the referee would spell them."""
    value: Any = None
    allowed: bool = False
    refusal: str = ""
    typo: bool = False
    foreign: bool = False
    """Whether the words name something, but nothing that this field offers."""
    short: bool = False
    """Whether the words are only a prefix of the name."""
    choices: list[str] = []
    """The names that could have been given, where none was."""


class Field(msgspec.Struct):
    """One slot of a move. Only an optional one has a default."""

    name: str
    domain: "Domain"
    optional: bool = False
    default: Any = None
    example: str = ""
    """The text that the move's own example has here, if the field is free text."""


class Domain(ABC):
    """The values that one field may hold just now."""

    most_words = 12
    exact = False
    is_single = False
    """Whether a value is one of `spellings`, rather than a set or an amount."""
    is_deck = False
    saved_as = ""
    """The noun for a value, if it is a list that people can save."""

    def __init__(self) -> None:
        self.needs: set[str] = set()
        """The names that the domain's functions ask for."""

    def _from_scope(self, given: T | Callable[..., T]) -> Callable[[Scope], T]:
        """Wrap a constant or function as a function of a dict, which supplies arguments by name."""
        if not callable(given):
            return lambda scope: given
        names = tuple(inspect.signature(given).parameters)
        self.needs.update(names)
        if len(names) < 2:  # `itemgetter` would not give a tuple.
            return lambda scope: given(*map(scope.__getitem__, names))
        arguments = itemgetter(*names)
        return lambda scope: given(*arguments(scope))

    @abstractmethod
    def read(self, words: Words, field: Field, scope: Scope, matcher: NameMatcher) -> Fit | None:
        """Return what the words mean, or `None` if they have nothing to do with this field."""

    @abstractmethod
    def recognise(self, words: Words, matcher: NameMatcher) -> Fit | None:
        """Return a match if the words could suit this field; used once an earlier field fails."""

    @abstractmethod
    def left_out(self, field: Field, scope: Scope) -> Fit:
        """Return what it means to say nothing for an optional field."""

    @abstractmethod
    def write(self, value: Any, scope: Scope) -> str:
        """Return the words for a value. Raises `Refusal` if it is not allowed."""

    @abstractmethod
    def sample(self, field: Field, scope: Scope, rng: Random | None) -> Iterable[Any]:
        """Return allowed values: all if they are few, else some. With no `rng`, good examples."""

    def options(self, scope: Scope) -> list[Option]:
        """Return all that can be chosen by name, whether or not it is allowed."""
        return []

    def why_none(self, field: Field, scope: Scope) -> str:
        """Return a sentence telling the player why the field has no allowed value."""
        reasons = (option.refusal for option in self.options(scope))
        return sentence(next(reasons, "") or f"There is no {field.name} to choose")

    def drawable(self, field: Field, scope: Scope, rng: Random) -> list[Any]:
        """Return a list of allowed values, perhaps not all, for a random move to pick from."""
        return list(self.sample(field, scope, rng))

    @abstractmethod
    def spellings(self, scope: Scope) -> list[str]:
        """Return what a player could type here, for completion."""
