"""The domain of a change to a figure: `+2`, `-2`, or `2` for the figure itself."""

from random import Random
from typing import Any

from referee.core.grammar.domains.domain import Domain, Field, Fit, Scope
from referee.core.grammar.names import NameMatcher
from referee.core.values.errors import Refusal
from referee.core.values.records import Record
from referee.core.values.text import Words

LARGEST = 999


class Change(Record, frozen=True):  # type: ignore[misc]
    """An amount that is added to a figure or, unless it `is_relative`, that replaces it."""

    amount: int
    is_relative: bool = True

    def applied_to(self, figure: int, most: int = LARGEST) -> int:
        """Return the figure after the change, kept from 0 to `most`."""
        return max(0, min(most, figure + self.amount if self.is_relative else self.amount))

    def __str__(self) -> str:
        return f"{self.amount:+}" if self.is_relative else str(self.amount)


class AnyChange(Domain):
    """A `Change`. A number with a sign is added, and one without is the new figure."""

    most_words = 2

    def __init__(self, most: int = LARGEST) -> None:
        super().__init__()
        self._most = most
        self._out_of_range = f"A figure can change by, or be set to, at most {most}."

    def read(self, words: Words, field: Field, scope: Scope, matcher: NameMatcher) -> Fit | None:
        fit = self.recognise(words, matcher)
        if fit is None:
            return None
        digits = fit.text.lstrip("+-")
        if not digits.isdecimal():
            return Fit(
                fit.text, refusal=f"Give a whole number, such as +2, -2 or 2, not {fit.text}."
            )
        if len(digits) > len(str(self._most)) or int(digits) > self._most:
            return Fit(fit.text, refusal=self._out_of_range)
        return Fit(fit.text, Change(int(fit.text), digits != fit.text), allowed=True)

    def recognise(self, words: Words, matcher: NameMatcher) -> Fit | None:
        *sign, number = words
        is_signed_twice = sign and number.startswith("-")
        if sign not in ([], ["+"]) or is_signed_twice or not number[-1].isdigit():
            return None
        return Fit("".join(words).replace(" ", ""))

    def left_out(self, field: Field, scope: Scope) -> Fit:
        return Fit("", field.default, allowed=True)

    def write(self, value: Any, scope: Scope) -> str:
        if not (-self._most if value.is_relative else 0) <= value.amount <= self._most:
            raise Refusal(self._out_of_range)
        return str(value)

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        if rng is None:
            return [Change(-1)]
        return [Change(rng.randint(-9, 9)), Change(rng.randint(0, 9), is_relative=False)]

    def spellings(self, scope: Scope) -> list[str]:
        return []
