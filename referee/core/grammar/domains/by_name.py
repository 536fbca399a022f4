"""What `OneOf` and `SomeOf` share: finding the option that some words name."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from referee.core.grammar.domains.domain import Domain, Fit, Scope
from referee.core.grammar.names import NameMatcher, Option, distinct, label
from referee.core.values.errors import Refusal
from referee.core.values.text import Words, listing, sentence

Options = Iterable[Any] | Callable[..., Iterable[Any]]

NOT_A_CHOICE = "{name} is not a choice here"
MOST_LISTED = 6


class ByName(Domain):
    """A domain whose values are chosen by name."""

    def __init__(self, options: Options, *, missing: str = NOT_A_CHOICE) -> None:
        super().__init__()
        self._options: Callable[[Scope], Iterable[Any]] = self._from_scope(options)
        self._missing = missing

    def options(self, scope: Scope) -> list[Option]:
        return [o if type(o) is Option else Option(o, str(o)) for o in self._options(scope)]

    def spellings(self, scope: Scope) -> list[str]:
        return labels(self.options(scope), scope)

    def recognise(self, words: Words, matcher: NameMatcher) -> Fit | None:
        if card := matcher.card(words):
            return Fit(card)
        card = matcher.misspelt_card(words)
        return Fit(card, typo=True) if card else None

    def _read_one(
        self, words: Words, among: Sequence[Option], scope: Scope, matcher: NameMatcher
    ) -> tuple[Fit, Option | None] | None:
        """Match the words to one of `among`. Return the result and allowed option, or `None`."""
        named = matcher.best_spelt(words, matcher.options(words, among))
        short = bool(named) and not matcher.is_in_full(words, named[0])
        # A card's whole name never stands for another that it begins: "Sol" is not "Soldier".
        card = matcher.card(words, in_full=short) if short or not named else None
        if card:
            return self._not_offered(card, among, scope), None
        if not named and (choices := labels(matcher.owned(words, among), scope, among)):
            refusal = f"Name which: {listing(choices, 'or', MOST_LISTED)}."
            return Fit(" ".join(words), refusal=refusal, foreign=True), None
        if not named and (players := matcher.players(words)) and any(map(matcher.is_player, among)):
            return self._not_offered(players[0], among, scope), None
        typo = not named
        named = named or matcher.misspelt(words, among)
        if not named:
            card = matcher.misspelt_card(words)
            return (Fit(card, typo=True, foreign=True), None) if card else None
        allowed = distinct([option for option in named if not option.refusal])
        if len(allowed) > 1:
            allowed = [option for option in allowed if matcher.is_name_of(words, option)] or allowed
        if len(allowed) == 1:
            text = label(allowed[0], among, scope["table"])
            return Fit(text, allowed[0].value, allowed=True, typo=typo, short=short), allowed[0]
        if allowed:
            refusal = f"Which do you mean: {listing(labels(allowed, scope, among), 'or', 8)}?"
        else:
            refusal = with_choices(named[0].refusal, among, scope)
        return Fit(named[0].name, refusal=refusal, typo=typo, short=short), None

    def _not_offered(self, name: str, among: Sequence[Option], scope: Scope) -> Fit:
        refusal = with_choices(self._missing.replace("{name}", name), among, scope)
        return Fit(name, refusal=refusal, foreign=True)


def allowed_option(value: Any, options: Sequence[Option]) -> Option:
    for option in options:
        if option.value == value and not option.refusal:
            return option
    raise Refusal(f"{value} is not allowed here.")


def labels(options: Sequence[Option], scope: Scope, among: Sequence[Option] = ()) -> list[str]:
    allowed = distinct([option for option in options if not option.refusal])
    return [label(option, among or options, scope["table"]) for option in allowed]


def with_choices(reason: str, options: Sequence[Option], scope: Scope) -> str:
    choices = listing(labels(options, scope), "or", MOST_LISTED)
    return f"{sentence(reason)} You can choose {choices}." if choices else sentence(reason)
