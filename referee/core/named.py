"""Domains whose values are chosen by name, and the plainest of them: one of some options."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

from referee.core.domains import Domain, Field, Fit, Scope
from referee.core.options import Naming, Option, distinct, label
from referee.core.records import Refusal
from referee.core.words import Words, listing, sentence

Options = Iterable[Any] | Callable[..., Iterable[Any]]

NOT_A_CHOICE = "{name} is not a choice here"
_MOST_LISTED = 6


class Named(Domain):
    """A domain whose values are chosen by name."""

    def __init__(self, options: Options, *, missing: str = NOT_A_CHOICE) -> None:
        super().__init__()
        self._options: Callable[[Scope], Iterable[Any]] = self._from_scope(options)
        self._missing = missing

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


class OneOf(Named):
    """One of some options. Of namesakes that are all refused, the first one's reason is given.

    An optional field that is left out takes the `implied` option, or the only one allowed, or,
    if there are no options at all, its default. `missing` is said of a card that is not offered.
    """

    is_single = True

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
        return recognised(words, naming)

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
        return label(allowed_option(value, options), options, scope["table"])

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        options = list(self._options(scope))
        values, seen = [], set()
        for option in options:
            if type(option) is not Option:
                values.append(option)
            elif option.refusal:
                continue
            elif option.likeness is None:
                values.append(option.value)
            elif (alike := (option.name, option.owner, option.likeness)) not in seen:
                seen.add(alike)
                values.append(option.value)
        return values if options or not field.optional else [field.default]

    for_chance = sample  # As the default does, less a call in the hottest part of random play.


def recognised(words: Words, naming: Naming) -> Fit | None:
    if card := naming.card(words):
        return Fit(card)
    card = naming.misspelt_card(words)
    return Fit(card, typo=True) if card else None


def allowed_option(value: Any, options: Sequence[Option]) -> Option:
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
