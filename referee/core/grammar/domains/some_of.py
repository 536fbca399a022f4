"""The domain of a list of names, such as a roster or the blockers of an attack."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from referee.core.grammar.domains import by_name
from referee.core.grammar.domains.domain import Field, Fit, Scope
from referee.core.grammar.names import NameMatcher, Option, label
from referee.core.values.errors import Refusal
from referee.core.values.text import Words, key, sentence, squash

_LONGEST_NAME = 10  # In words, with an owner, a zone and a tag.
_SLACK = 8
"""The number of names too many that a list can have and still be taken for a move."""


class SomeOf(by_name.ByName):
    """A tuple of options in the order named, none twice.

    `everything` is a word for all that are allowed, and `empty` is said if it finds nothing.
    With `saved_as`, a noun such as "roster", people can save their choice as they do a deck.
    """

    most_words = 200

    def __init__(
        self,
        options: by_name.Options,
        *,
        least: int | Callable[..., int] = 1,
        most: int | Callable[..., int] = 1000,
        everything: str = "",
        empty: str = "You have none to choose from",
        missing: str = by_name.NOT_A_CHOICE,
        saved_as: str = "",
    ) -> None:
        super().__init__(options, missing=missing)
        self.saved_as = saved_as
        self._least = self._from_scope(least)
        self._most = self._from_scope(most)
        self.everything = everything
        self._empty = empty

    def read(self, words: Words, field: Field, scope: Scope, matcher: NameMatcher) -> Fit | None:
        options = self.options(scope)
        if self.everything and squash(words) == key(self.everything):
            return self._read_everything(options, scope)
        most = min(self._most(scope), len(options)) + _SLACK
        cut = _items(words, matcher.finder(options), matcher)
        items = list(islice(cut, most + 1))
        if len(items) > most:
            return None
        fits: list[Fit] = []
        left = list(options)
        for item in items:
            found = self._read_one(item, left, scope, matcher)
            if (found is None or not found[0].allowed) and _is_taken(item, options, left, matcher):
                name = matcher.options(item, options)[0].name
                found = Fit(name, refusal=f"{name} is named more often than it can be."), None
            if found is None and len(item) > 2:
                return None
            if found is None:
                # In a list that is otherwise sound, a stranger is a mistake, not conversation.
                found = Fit("", refusal=f'I do not know "{" ".join(item)}".', foreign=True), None
            fits.append(found[0])
            left = [option for option in left if option is not found[1]]
        if 2 * sum(not fit.text for fit in fits) >= len(fits):
            return None
        refusal = next((fit.refusal for fit in fits if fit.refusal), "")
        refusal = refusal or self._miscount(len(fits), scope)
        return Fit(
            ", ".join(fit.text for fit in fits if fit.text),
            tuple(fit.value for fit in fits),
            allowed=not refusal and all(fit.allowed for fit in fits),
            refusal=refusal,
            typo=any(fit.typo for fit in fits),
            foreign=any(fit.foreign for fit in fits),
        )

    def _read_everything(self, options: Sequence[Option], scope: Scope) -> Fit:
        values = tuple(option.value for option in options if not option.refusal)
        refusal = self._miscount(len(values), scope)
        if not values:
            refusal = sentence(options[0].refusal if options else self._empty)
        return Fit(self.everything, values, allowed=not refusal, refusal=refusal)

    def why_none(self, field: Field, scope: Scope) -> str:
        return self._read_everything(self.options(scope), scope).refusal

    def _miscount(self, count: int, scope: Scope) -> str:
        least, most = self._least(scope), self._most(scope)
        if least <= count <= most:
            return ""
        wanted = f"at least {least}" if count < least else f"at most {most}"
        return f"Name {least if least == most else wanted} of them, not {count}."

    def recognise(self, words: Words, matcher: NameMatcher) -> Fit | None:
        items = islice(_items(words, lambda item: False, matcher), 3 * _SLACK)
        recognise_one = super().recognise
        fits = [recognise_one(item, matcher) for item in items]
        if not fits or None in fits:
            return None
        text = ", ".join(fit.text for fit in fits if fit)
        return Fit(text, typo=any(fit.typo for fit in fits if fit))

    def left_out(self, field: Field, scope: Scope) -> Fit:
        refusal = self._miscount(0, scope)
        return Fit("", field.default, allowed=not refusal, refusal=refusal)

    def write(self, value: Any, scope: Scope) -> str:
        if refusal := self._miscount(len(value), scope):
            raise Refusal(refusal)
        left, texts = self.options(scope), []
        for item in value:
            option = by_name.allowed_option(item, left)
            texts.append(label(option, left, scope["table"]))
            left.remove(option)
        return ", ".join(texts)

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        values, least, most = self.allowed_values(scope)
        if least > most:
            return []
        if rng is None:
            return [tuple(values[: max(least, min(1, most))])]
        sizes = (most, least, least, rng.randint(least, most), rng.randint(least, most))
        return list(dict.fromkeys(tuple(rng.sample(values, size)) for size in sizes))

    def drawable(self, field: Field, scope: Scope, rng: Random) -> list[Any]:
        values, least, most = self.allowed_values(scope)
        return [tuple(rng.sample(values, rng.randint(least, most)))] if least <= most else []

    def allowed_values(self, scope: Scope) -> tuple[list[Any], int, int]:
        """Return the allowed values, and the fewest and the most of them that can be named."""
        values = [option.value for option in self.options(scope) if not option.refusal]
        return values, self._least(scope), min(self._most(scope), len(values))


def _is_taken(
    item: Words, options: Sequence[Option], left: Sequence[Option], matcher: NameMatcher
) -> bool:
    return any(option not in left for option in matcher.options(item, options))


def _items(
    words: Words, is_option: Callable[[Words], bool], matcher: NameMatcher
) -> Iterator[Words]:
    """Yield a list's items, cut at commas, at "and", and between names that follow one another."""

    def end_of_name(start: int, stop: int) -> int | None:
        for end in range(min(stop, start + _LONGEST_NAME), start, -1):
            if is_option(words[start:end]) or matcher.card(words[start:end]):
                return end
        return None

    start = 0
    while start < len(words):
        if words[start] in (",", "+", "and"):
            start += 1
            continue
        stop = next((at for at in range(start, len(words)) if words[at] == ","), len(words))
        later = range(start + 1, min(stop, start + _LONGEST_NAME))
        # What is no name, perhaps for a typo, runs up to the next one.
        end = end_of_name(start, stop) or next((at for at in later if end_of_name(at, stop)), stop)
        yield words[start:end]
        start = end
