"""Domains whose values are chosen by name: one of some options, or several."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from referee.core.domains import Domain, Field, Fit, Scope, Source
from referee.core.options import Naming, Option, distinct, label
from referee.core.records import Refusal
from referee.core.words import Words, key, listing, sentence, squash

_MOST_LISTED = 6
_LONGEST_NAME = 7  # In words, with an owner and a tag.
_SLACK = 8
"""How many names too many a list can have and still be taken for a move."""


class _Named(Domain):
    """A domain whose values are chosen by name."""

    def __init__(
        self,
        options: Iterable[Any] | Callable[..., Iterable[Any]],
        missing: str,
        *more: Source[Any],
    ) -> None:
        self._options: Source[Iterable[Any]] = Source(options)
        self._missing = missing
        super().__init__(self._options, *more)

    def options(self, scope: Scope) -> list[Option]:
        return [o if type(o) is Option else Option(o, str(o)) for o in self._options(scope)]

    def spellings(self, scope: Scope) -> list[str]:
        return _labels(self.options(scope), scope)

    def _read_one(
        self, words: Words, among: Sequence[Option], scope: Scope, naming: Naming
    ) -> tuple[Fit, Option | None] | None:
        named = naming.options(words, among)
        short = bool(named) and not naming.is_in_full(words, named[0])
        # A card's whole name never stands for another that it begins: "Sol" is not "Soldier".
        card = naming.card(words, in_full=short) if short or not named else None
        if card:
            refusal = _with_choices(self._missing.replace("{name}", card), among, scope)
            return Fit(card, refusal=refusal, foreign=True), None
        if not named and (choices := _labels(naming.owned(words, among), scope, among)):
            refusal = f"Name which: {listing(choices, 'or', _MOST_LISTED)}."
            return Fit(" ".join(words), refusal=refusal, foreign=True), None
        typo = not named
        named = named or naming.misspelt(words, among)
        if not named:
            card = naming.misspelt_card(words)
            return (Fit(card, typo=True, foreign=True), None) if card else None
        allowed = distinct([option for option in named if not option.refusal])
        if len(allowed) > 1:
            allowed = [option for option in allowed if naming.is_name_of(words, option)] or allowed
        if len(allowed) == 1:
            text = label(allowed[0], among, scope["table"])
            return Fit(text, allowed[0].value, allowed=True, typo=typo, short=short), allowed[0]
        if allowed:
            refusal = f"Which do you mean: {listing(_labels(allowed, scope, among), 'or', 8)}?"
        else:
            refusal = _with_choices(named[0].refusal, among, scope)
        return Fit(named[0].name, refusal=refusal, typo=typo, short=short), None


class OneOf(_Named):
    """One of some options. Of namesakes that are all refused, the first one's reason is given.

    An optional field that is left out takes the `implied` option, or the only one allowed, or,
    if there are no options at all, its default. `missing` is said of a card that is not offered.
    """

    is_single = True

    def __init__(
        self,
        options: Iterable[Any] | Callable[..., Iterable[Any]],
        *,
        missing: str = "{name} is not a choice here",
    ) -> None:
        super().__init__(options, missing)

    def read(self, words: Words, field: Field, scope: Scope, naming: Naming) -> Fit | None:
        options = self.options(scope)
        if not options and field.optional:
            fit = self.recognise(words, naming)
            if fit:
                fit.refusal = f"That takes no {field.name}: leave out {fit.text}."
            return fit
        found = self._read_one(words, options, scope, naming)
        if found:
            return found[0]
        typed = "".join(words)
        # Where there are no cards to know a stranger by: a square that is off the board, say.
        if len(typed) <= 4 and typed[-1].isdigit() and not scope["table"].cards.keys:
            refusal = _with_choices(self._missing.replace("{name}", typed), options, scope)
            return Fit(typed, refusal=refusal, foreign=True)
        return None

    def recognise(self, words: Words, naming: Naming) -> Fit | None:
        return _recognise(words, naming)

    def left_out(self, field: Field, scope: Scope) -> Fit:
        options = self.options(scope)
        if not options:
            return Fit("", field.default, allowed=True)
        allowed = distinct([option for option in options if not option.refusal])
        chosen = [option for option in allowed if option.implied] or allowed
        if len(chosen) == 1:
            return Fit("", chosen[0].value, allowed=True)
        if not allowed:
            return Fit("", refusal=sentence(f"No {field.name} will do: {options[0].refusal}"))
        choices = listing(_labels(options, scope), "or", _MOST_LISTED)
        return Fit("", refusal=f"Name the {field.name}: {choices}.")

    def write(self, value: Any, scope: Scope) -> str:
        options = self.options(scope)
        return label(_allowed(value, options), options, scope["table"])

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        values, seen, offered = [], set(), False
        for option in self._options(scope):
            offered = True
            if type(option) is not Option:
                values.append(option)
            elif option.refusal:
                continue
            elif option.likeness is None:
                values.append(option.value)
            elif (alike := (option.name, option.owner, option.likeness)) not in seen:
                seen.add(alike)
                values.append(option.value)
        return values if offered or not field.optional else [field.default]


class SomeOf(_Named):
    """A tuple of options in the order named, none twice.

    `everything` is a word for all that are allowed, and `empty` is said if it finds nothing.
    """

    most_words = 200

    def __init__(
        self,
        options: Iterable[Any] | Callable[..., Iterable[Any]],
        *,
        least: int | Callable[..., int] = 1,
        most: int | Callable[..., int] = 1000,
        everything: str = "",
        empty: str = "You have none to choose from",
        missing: str = "{name} is not a choice here",
    ) -> None:
        self._least: Source[int] = Source(least)
        self._most: Source[int] = Source(most)
        self._everything = everything
        self._empty = empty
        super().__init__(options, missing, self._least, self._most)

    def read(self, words: Words, field: Field, scope: Scope, naming: Naming) -> Fit | None:
        options = self.options(scope)
        if self._everything and squash(words) == key(self._everything):
            return self._read_everything(options, scope)
        most = min(self._most(scope), len(options)) + _SLACK
        cut = _items(words, lambda item: bool(naming.options(item, options)), naming)
        items = list(islice(cut, most + 1))
        if len(items) > most:
            return None
        fits: list[Fit] = []
        left = list(options)
        for item in items:
            found = self._read_one(item, left, scope, naming)
            if (found is None or not found[0].allowed) and _is_taken(item, options, left, naming):
                name = naming.options(item, options)[0].name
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
        return Fit(self._everything, values, allowed=not refusal, refusal=refusal)

    def _miscount(self, count: int, scope: Scope) -> str:
        least, most = self._least(scope), self._most(scope)
        if least <= count <= most:
            return ""
        wanted = f"at least {least}" if count < least else f"at most {most}"
        return f"Name {least if least == most else wanted} of them, not {count}."

    def recognise(self, words: Words, naming: Naming) -> Fit | None:
        items = islice(_items(words, lambda item: False, naming), 3 * _SLACK)
        fits = [_recognise(item, naming) for item in items]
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
        left, labels = self.options(scope), []
        for item in value:
            option = _allowed(item, left)
            labels.append(label(option, left, scope["table"]))
            left.remove(option)
        return ", ".join(labels)

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        values, least, most = self._allowed_values(scope)
        if least > most:
            return []
        if rng is None:
            return [tuple(values[: max(least, min(1, most))])]
        sizes = (most, least, least, rng.randint(least, most), rng.randint(least, most))
        return list(dict.fromkeys(tuple(rng.sample(values, size)) for size in sizes))

    def for_chance(self, field: Field, scope: Scope, rng: Random) -> list[Any]:
        values, least, most = self._allowed_values(scope)
        return [tuple(rng.sample(values, rng.randint(least, most)))] if least <= most else []

    def _allowed_values(self, scope: Scope) -> tuple[list[Any], int, int]:
        """The values, and the fewest and the most of them that can be named."""
        values = [option.value for option in self.options(scope) if not option.refusal]
        return values, self._least(scope), min(self._most(scope), len(values))


def _recognise(words: Words, naming: Naming) -> Fit | None:
    if card := naming.card(words):
        return Fit(card)
    card = naming.misspelt_card(words)
    return Fit(card, typo=True) if card else None


def _allowed(value: Any, options: Sequence[Option]) -> Option:
    for option in options:
        if option.value == value and not option.refusal:
            return option
    raise Refusal(f"{value} is not allowed here.")


def _labels(options: Sequence[Option], scope: Scope, among: Sequence[Option] = ()) -> list[str]:
    allowed = distinct([option for option in options if not option.refusal])
    return [label(option, among or options, scope["table"]) for option in allowed]


def _with_choices(reason: str, options: Sequence[Option], scope: Scope) -> str:
    choices = listing(_labels(options, scope), "or", _MOST_LISTED)
    return f"{sentence(reason)} You can choose {choices}." if choices else sentence(reason)


def _is_taken(
    item: Words, options: Sequence[Option], left: Sequence[Option], naming: Naming
) -> bool:
    return any(option not in left for option in naming.options(item, options))


def _items(words: Words, is_option: Callable[[Words], bool], naming: Naming) -> Iterator[Words]:
    """Cuts a list at commas, at "and", and between names that follow one another."""

    def end_of_name(start: int, stop: int) -> int | None:
        for end in range(min(stop, start + _LONGEST_NAME), start, -1):
            if is_option(words[start:end]) or naming.card(words[start:end]):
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
