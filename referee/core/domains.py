"""Domains: what a field of a move may hold, and so how it is read, written and sampled.

A domain is given functions, which ask for what they need by parameter name, as pytest fixtures
do: `view`, `seat`, `table`, or any earlier field of the move. Earlier fields always hold allowed
values, but a function may be called at any point of a match, and for a seat that is not on turn.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from operator import itemgetter
from random import Random
from typing import Any, TypeVar

import msgspec

from referee.core.options import Naming
from referee.core.records import Refusal
from referee.core.words import Words

T = TypeVar("T")
Scope = dict[str, Any]

MOST_DIGITS = 6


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


class Field(msgspec.Struct, frozen=True):
    """One slot of a move. Only an optional one has a default."""

    name: str
    domain: "Domain"
    optional: bool = False
    default: Any = None


class Domain(ABC):
    """The values that one field may hold just now."""

    most_words = 12
    is_single = False
    """Whether a value is one of `spellings`, rather than a set or an amount."""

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
    def read(self, words: Words, field: Field, scope: Scope, naming: Naming) -> Fit | None:
        """What the words mean; `None` if they have nothing to do with this field."""

    @abstractmethod
    def recognise(self, words: Words, naming: Naming) -> Fit | None:
        """Whether the words could belong here, when an earlier field has already failed."""

    @abstractmethod
    def left_out(self, field: Field, scope: Scope) -> Fit:
        """What it means to say nothing for an optional field."""

    @abstractmethod
    def write(self, value: Any, scope: Scope) -> str:
        """The words for a value. Raises `Refusal` if it is not allowed."""

    @abstractmethod
    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        """Allowed values: all if they are few, else some. With no `rng`, good examples."""

    def for_chance(self, field: Field, scope: Scope, rng: Random) -> list[Any]:
        """Enough allowed values to draw one from."""
        return self.sample(field, scope, rng)

    @abstractmethod
    def spellings(self, scope: Scope) -> list[str]:
        """What a player could type here, for completion."""


class Between(Domain):
    """A whole number from `low` to `high`. `why` explains the bounds: "Knuckles has 12 SP"."""

    most_words = 4

    def __init__(
        self,
        low: int | Callable[..., int],
        high: int | Callable[..., int],
        *,
        why: str | Callable[..., str] = "",
    ) -> None:
        super().__init__()
        self._low = self._from_scope(low)
        self._high = self._from_scope(high)
        self._why = self._from_scope(why)

    def read(self, words: Words, field: Field, scope: Scope, naming: Naming) -> Fit | None:
        fit = self.recognise(words, naming)
        if fit is None:
            return None
        if sum(map(str.isdigit, fit.text)) > MOST_DIGITS:
            fit.refusal = f"A number can have at most {MOST_DIGITS} digits."
        elif fit.text.removeprefix("-").isdecimal():
            return self._fit(int(fit.text), field.name, scope)
        else:
            low, high = self._low(scope), self._high(scope)
            fit.refusal = f"Give a whole number from {low} to {high}, not {fit.text}."
        return fit

    def _fit(self, number: int, field: str, scope: Scope) -> Fit:
        low, high = self._low(scope), self._high(scope)
        if low <= number <= high:
            return Fit(str(number), number, allowed=True)
        bounds = f"be {low} to {high}" if low < high else f"only be {low}"
        rule = f"{field} can {bounds}, not {number}." if low <= high else "no amount would do."
        why = self._why(scope)
        return Fit(str(number), refusal=f"{why}, so {rule}" if why else rule.capitalize())

    def recognise(self, words: Words, naming: Naming) -> Fit | None:
        if words[0] == "+":
            words = words[1:]
        if not words or not all(word[-1].isdigit() or word == "," for word in words):
            return None
        return Fit(" ".join(word.replace(" ", "") for word in words).replace(" , ", ","))

    def left_out(self, field: Field, scope: Scope) -> Fit:
        return self._fit(field.default, field.name, scope)

    def write(self, value: Any, scope: Scope) -> str:
        fit = self._fit(value, "number", scope)
        if not fit.allowed:
            raise Refusal(fit.refusal)
        return fit.text

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        low, high = self._low(scope), self._high(scope)
        if rng is None:
            usual = field.default if field.default in range(low, high + 1) else (low + high) // 2
            return [usual] if low <= high else []
        if high - low < 3:
            return list(range(low, high + 1))
        return [low, high, low + 1 + int(rng.random() * (high - low - 1))]

    def spellings(self, scope: Scope) -> list[str]:
        return []
