"""The domain of one choice among named options."""

from random import Random
from typing import Any

from referee.core.grammar.domains import by_name
from referee.core.grammar.domains.domain import WRITTEN, Field, Fit, Scope
from referee.core.grammar.names import NameMatcher, Option, distinct, label
from referee.core.values.text import Words, listing, sentence


class OneOf(by_name.ByName):
    """One of some options. Of namesakes that are all refused, the first one's reason is given.

    An optional field that is left out takes the `implied` option, or the only one allowed, or,
    if there are no options at all, its default. `missing` is said of a card that is not offered.
    With `exact`, a prefix or a near miss is refused, and only the declared syntax is read.
    """

    is_single = True

    def __init__(
        self, options: by_name.Options, *, missing: str = by_name.NOT_A_CHOICE, exact: bool = False
    ) -> None:
        super().__init__(options, missing=missing)
        self.exact = exact

    def read(self, words: Words, field: Field, scope: Scope, matcher: NameMatcher) -> Fit | None:
        options = self.options(scope)
        if not options and field.optional:
            fit = self.recognise(words, matcher)
            if fit:
                fit.refusal = f"That takes no {field.name}: leave out {fit.text}."
            return fit
        if self.exact:
            near = matcher.options(words, options) or matcher.misspelt(words, options)
            inexact = [option for option in near if not matcher.is_exactly(words, option)]
            if near and inexact == near:
                refusal = self._not_offered(matcher.as_typed(words), near, scope).refusal
                return Fit(near[0].name, refusal=refusal, foreign=True)
            options = [option for option in options if option not in inexact]
        found = self._read_one(words, options, scope, matcher)
        if found:
            return found[0]
        typed = "".join(words)
        # Where there are no cards to know a stranger by: a square that is off the board, say.
        if len(typed) <= 4 and typed[-1].isdigit() and not scope["table"].cards.keys:
            name = matcher.as_typed(words) if self.exact else typed
            refusal = self._not_offered(name, options, scope).refusal
            return Fit(typed, refusal=refusal, foreign=True)
        return None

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
        labels = by_name.labels(options, scope)
        choices = listing(labels, "or", by_name.MOST_LISTED)
        return Fit("", refusal=f"Name the {field.name}: {choices}.", choices=labels)

    def write(self, value: Any, scope: Scope) -> str:
        options = self.options(scope)
        option = by_name.allowed_option(value, options)
        text = label(option, options, scope["table"])
        is_anothers = option.owner not in (None, scope["seat"])
        if is_anothers and text in scope.get(WRITTEN, ()):  # Not `Tails attack Tails`.
            return f"{scope['table'].names[option.owner]}'s {text}"
        return text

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
