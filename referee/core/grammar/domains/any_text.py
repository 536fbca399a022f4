"""The domain of free text."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any

from referee.core.grammar.domains.domain import GIVEN, Domain, Field, Fit, Scope
from referee.core.grammar.names import NameMatcher
from referee.core.values.errors import DeclarationError, Refusal
from referee.core.values.text import Words, sentence


class Text(Domain):
    """Free text, as the characters that were typed.

    `check` gets them as `text`, or else as its first parameter that is not `view`, `seat` or
    `table`. It returns the field's value, raises `Refusal`, or returns `None` for conversation.
    `examples` are what hints, timeouts and computer players choose from; without them, it is the
    text of the move's own example.
    """

    def __init__(
        self,
        *,
        check: Callable[..., Any] | None = None,
        examples: Iterable[str] | Callable[..., Iterable[str]] | None = None,
    ) -> None:
        super().__init__()
        self.is_checked = check is not None
        self._check = check or (lambda text: text)
        parameters = inspect.signature(self._check).parameters.values()
        self._asks_for = [each.name for each in parameters if each.default is each.empty]
        others = [name for name in self._asks_for if name not in GIVEN]
        if not others:
            raise DeclarationError("The check of a Text needs a parameter for the text: `text`")
        self._text = "text" if "text" in others else others[0]
        self.needs.update(set(self._asks_for) - {self._text})
        if isinstance(examples, str):
            raise DeclarationError(f'The examples of a Text are a list: write ["{examples}"]')
        self._examples = None if examples is None else self._from_scope(examples)

    def read(self, words: Words, field: Field, scope: Scope, matcher: NameMatcher) -> Fit | None:
        return self._fit(" ".join(words), scope)

    def _fit(self, text: str, scope: Scope) -> Fit | None:
        given = {**scope, self._text: text}
        try:
            value = self._check(*(given[name] for name in self._asks_for))
        except Refusal as refusal:
            return Fit(text, refusal=sentence(str(refusal) or "That will not do"))
        return None if value is None else Fit(text, value, allowed=True)

    def recognise(self, words: Words, matcher: NameMatcher) -> Fit | None:
        return Fit(" ".join(words))

    def left_out(self, field: Field, scope: Scope) -> Fit:
        return Fit("", field.default, allowed=True)

    def write(self, value: Any, scope: Scope) -> str:
        """Return text for a value, and refuse none: what `check` made need not be text it takes."""
        if any(fit.value == value for fit in self._allowed([str(value)], scope)):
            return str(value)
        fits = self._allowed(self.spellings(scope), scope)
        return next((fit.text for fit in fits if fit.value == value), str(value))

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> Iterator[Any]:
        return (fit.value for fit in self._allowed(self._texts(field, scope), scope))

    def drawable(self, field: Field, scope: Scope, rng: Random) -> list[Any]:
        texts = self._texts(field, scope)
        rng.shuffle(texts)
        return [fit.value for fit in islice(self._allowed(texts, scope), 1)]

    def spellings(self, scope: Scope) -> list[str]:
        return list(self._examples(scope)) if self._examples else []

    def _texts(self, field: Field, scope: Scope) -> list[str]:
        if self._examples:
            return self.spellings(scope)
        return [field.example] if field.example else []

    def _allowed(self, texts: Iterable[str], scope: Scope) -> Iterator[Fit]:
        return (fit for text in texts if (fit := self._fit(text, scope)) and fit.allowed)
