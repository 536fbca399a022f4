"""The domain of one choice among named options."""

from random import Random
from typing import Any

from referee.core.grammar.domains.base import Field, Fit, Scope
from referee.core.grammar.domains.by_name import (
    MOST_LISTED,
    ByName,
    allowed_option,
    labels,
    recognised,
    with_choices,
)
from referee.core.grammar.names import Naming, Option, distinct, label
from referee.core.values.text import Words, listing, sentence


class OneOf(ByName):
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
            refusal = with_choices(self._missing.replace("{name}", typed), options, scope)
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
        choices = listing(labels(options, scope), "or", MOST_LISTED)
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
