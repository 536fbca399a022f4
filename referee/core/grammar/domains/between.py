"""The domain of an amount."""

from collections.abc import Callable
from random import Random
from typing import Any

from referee.core.grammar.domains.domain import Domain, Field, Fit, Scope
from referee.core.grammar.names import NameMatcher
from referee.core.values.errors import Refusal
from referee.core.values.numerals import with_numerals
from referee.core.values.text import Words

MOST_DIGITS = 6


class Between(Domain):
    """A whole number from `low` to `high`. `why` explains the bounds: "Knuckles has 12 SP"."""

    most_words = 8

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

    def bounds(self, scope: Scope) -> tuple[int, int]:
        return self._low(scope), self._high(scope)

    def read(self, words: Words, field: Field, scope: Scope, matcher: NameMatcher) -> Fit | None:
        fit = self.recognise(words, matcher)
        if fit is None:
            return None
        if sum(map(str.isdigit, fit.text)) > MOST_DIGITS:
            fit.refusal = f"A number can have at most {MOST_DIGITS} digits."
        elif fit.text.removeprefix("-").isdecimal():
            return self._fit(int(fit.text), field.name, scope)
        else:
            low, high = self.bounds(scope)
            fit.refusal = f"Give a whole number from {low} to {high}, not {fit.text}."
        return fit

    def _fit(self, number: int, field: str, scope: Scope) -> Fit:
        low, high = self.bounds(scope)
        if low <= number <= high:
            return Fit(str(number), number, allowed=True)
        bounds = f"be {low} to {high}" if low < high else f"only be {low}"
        rule = f"{field} can {bounds}, not {number}." if low <= high else "no amount would do."
        why = self._why(scope)
        return Fit(str(number), refusal=f"{why}, so {rule}" if why else rule.capitalize())

    def recognise(self, words: Words, matcher: NameMatcher) -> Fit | None:
        words = with_numerals(words[1:] if words[0] == "+" else words)
        if not words or not all(word[-1].isdigit() or word == "," for word in words):
            return None
        return Fit(" ".join(word.replace(" ", "") for word in words).replace(" , ", ","))

    def left_out(self, field: Field, scope: Scope) -> Fit:
        return self._fit(field.default, field.name, scope)

    def why_none(self, field: Field, scope: Scope) -> str:
        return self._fit(self._low(scope), field.name, scope).refusal

    def write(self, value: Any, scope: Scope) -> str:
        fit = self._fit(value, "number", scope)
        if not fit.allowed:
            raise Refusal(fit.refusal)
        return fit.text

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        low, high = self.bounds(scope)
        if rng is None:
            usual = field.default if field.default in range(low, high + 1) else (low + high) // 2
            return [usual] if low <= high else []
        if high - low < 3:
            return list(range(low, high + 1))
        return [low, high, low + 1 + int(rng.random() * (high - low - 1))]

    def spellings(self, scope: Scope) -> list[str]:
        return []
