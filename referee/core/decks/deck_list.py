"""The domain of a deck: a ready-made one by name, or a list of cards with counts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from referee.core.contract.cards import Card, Cards, Deck
from referee.core.decks.layouts.card_list import read_list, spell_list
from referee.core.decks.layouts.card_names import CardNames
from referee.core.grammar.domains.domain import Domain, Field, Fit, Scope
from referee.core.grammar.names import NameMatcher, Option
from referee.core.values.errors import Refusal
from referee.core.values.text import Words, listing, sentence

_LONGEST_DECK_NAME = 30  # In words. Looking for a name in a longer line is slow.


class DeckList(Domain):
    """A tuple of card names, typed as `3 Nu Wa, 3x Thor, Ra x3` or as the name of a deck.

    `faults` is given the list as `cards`, and yields all that is wrong with it; it may also ask
    for `table`. With this domain come `!decks`, `!deck save`, and lists over several messages.
    A `partial` list is only some cards of a deck, so no deck's name can stand for it.
    """

    most_words = 1000
    is_deck = True
    saved_as = "deck"

    def __init__(self, faults: Callable[..., Iterable[str]], *, partial: bool = False) -> None:
        super().__init__()
        self._is_partial = partial
        self._faults: Callable[[Scope], Iterable[str]] = self._from_scope(faults)
        self.needs.discard("cards")

    def read(self, words: Words, field: Field, scope: Scope, matcher: NameMatcher) -> Fit | None:
        if len(words) > _LONGEST_DECK_NAME:
            return self._read_list(words, scope)
        decks = self.options(scope)
        named = matcher.options(words, decks)
        if len(named) == 1:
            return self._checked(named[0].name, named[0].value, [], scope)
        if named:
            return Fit("", refusal=f"Which deck: {listing((d.name for d in named), 'or')}?")
        if misspelt := matcher.misspelt(words, decks):
            return Fit(misspelt[0].name, typo=True)
        return self._read_list(words, scope)

    def _read_list(self, words: Words, scope: Scope) -> Fit | None:
        listed = read_list([" ".join(words)], names_in(scope["table"].cards))
        if not listed.cards and not listed.counted:
            return None
        return self._checked("", listed.cards, listed.faults, scope)

    def faults(self, cards: Sequence[str], scope: Scope) -> list[str]:
        """Return a sentence for each thing that keeps these cards from being a deck."""
        pool = scope["table"].cards.of(Card)
        faults = [f"{name} is not a card here" for name in dict.fromkeys(cards) if name not in pool]
        faults += self._faults({**scope, "cards": tuple(name for name in cards if name in pool)})
        return list(map(sentence, dict.fromkeys(faults)))

    def _checked(
        self, text: str, cards: tuple[str, ...], unread: Sequence[str], scope: Scope
    ) -> Fit:
        refusal = " ".join([*unread, *self.faults(cards, scope)])
        return Fit(text or spell_list(cards), cards, allowed=not refusal, refusal=refusal)

    def options(self, scope: Scope) -> list[Option]:
        if self._is_partial:
            return []
        ready = scope["table"].cards.of(Deck).values()
        saved: Mapping[str, Iterable[str]] = scope.get("saved_decks", {})
        return [
            *(Option(deck.names(), deck.name, aliases=deck.aliases) for deck in ready),
            *(Option(tuple(cards), name) for name, cards in saved.items()),
        ]

    def recognise(self, words: Words, matcher: NameMatcher) -> Fit | None:
        return None

    def left_out(self, field: Field, scope: Scope) -> Fit:
        return self._checked("", field.default, [], scope)

    def write(self, value: Any, scope: Scope) -> str:
        name = next((deck.name for deck in self.options(scope) if deck.value == value), "")
        fit = self._checked(name, value, [], scope)
        if not fit.allowed:
            raise Refusal(fit.refusal)
        return fit.text

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        return [()] if self._is_partial else [deck.value for deck in self._allowed_decks(scope)]

    def spellings(self, scope: Scope) -> list[str]:
        return [deck.name for deck in self._allowed_decks(scope)]

    def _allowed_decks(self, scope: Scope) -> list[Option]:
        return [d for d in self.options(scope) if self._checked(d.name, d.value, [], scope).allowed]


@lru_cache(maxsize=16)
def names_in(cards: Cards) -> CardNames:
    """Return all that a list could name, even what no deck may hold, so the game can say why."""
    return CardNames(
        {card.name: card.aliases for card in cards if not isinstance(card, Deck)},
        {card.name: kind for kind, of_kind in cards.by_kind.items() for card in of_kind},
    )
