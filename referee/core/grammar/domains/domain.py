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


class Fit(msgspec.Struct):
    """How some words fit a field."""

    text: str
    """The words as the referee would spell them."""
    value: Any = None
    allowed: bool = False
    refusal: str = ""
    typo: bool = False
    foreign: bool = False
    """They name something, but nothing that this field offers."""
    short: bool = False
    """They are only a prefix of the name."""
    choices: list[str] = []
    """What could have been named, where nothing was."""


class Field(msgspec.Struct):
    """One slot of a move. Only an optional one has a default."""

    name: str
    domain: "Domain"
    optional: bool = False
    default: Any = None
    example: str = ""
    """For free text: what the move's own example has here."""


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
        """A constant, or a function that is to be called with what its parameters name."""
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
        """What the words mean; `None` if they have nothing to do with this field."""

    @abstractmethod
    def recognise(self, words: Words, matcher: NameMatcher) -> Fit | None:
        """Whether the words could belong here, when an earlier field has already failed."""

    @abstractmethod
    def left_out(self, field: Field, scope: Scope) -> Fit:
        """What it means to say nothing for an optional field."""

    @abstractmethod
    def write(self, value: Any, scope: Scope) -> str:
        """The words for a value. Raises `Refusal` if it is not allowed."""

    @abstractmethod
    def sample(self, field: Field, scope: Scope, rng: Random | None) -> Iterable[Any]:
        """Allowed values: all if they are few, else some. With no `rng`, good examples."""

    def options(self, scope: Scope) -> list[Option]:
        """All that can be chosen by name, whether or not it is allowed."""
        return []

    def why_none(self, field: Field, scope: Scope) -> str:
        """Why no value at all is allowed, for a move that has named none."""
        reasons = (option.refusal for option in self.options(scope))
        return sentence(next(reasons, "") or f"There is no {field.name} to choose")

    def drawable(self, field: Field, scope: Scope, rng: Random) -> list[Any]:
        """Enough allowed values to draw one from."""
        return list(self.sample(field, scope, rng))

    @abstractmethod
    def spellings(self, scope: Scope) -> list[str]:
        """What a player could type here, for completion."""
