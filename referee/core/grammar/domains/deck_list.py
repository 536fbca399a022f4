"""The domain of a deck: a ready-made one by name, or a list of cards with counts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from random import Random
from typing import Any

from referee.core.contract.cards import Card, Deck
from referee.core.grammar.domains.base import Domain, Field, Fit, Scope
from referee.core.grammar.names import NameMatcher, Option
from referee.core.values.errors import Refusal
from referee.core.values.text import Words, did_you_mean, listing, matching, sentence, squash

MOST_CARDS = 999
MOST_ENTRIES = 100


class DeckList(Domain):
    """A tuple of card names, typed as `3 Nu Wa, 3x Thor, Ra x3` or as the name of a deck.

    `faults` is given the list as `cards`, and yields all that is wrong with it; it may also ask
    for `table`. With this domain come `!decks`, `!deck save`, and lists over several messages.
    """

    most_words = 1000

    def __init__(self, faults: Callable[..., Iterable[str]]) -> None:
        super().__init__()
        self._faults: Callable[[Scope], Iterable[str]] = self._from_scope(faults)
        self.needs.discard("cards")

    def read(self, words: Words, field: Field, scope: Scope, matcher: NameMatcher) -> Fit | None:
        decks = self._decks(scope)
        named = matcher.options(words, decks)
        if len(named) == 1:
            return self._checked(named[0].name, named[0].value, [], scope)
        if named:
            return Fit("", refusal=f"Which deck: {listing((d.name for d in named), 'or')}?")
        if misspelt := matcher.misspelt(words, decks):
            return Fit(misspelt[0].name, typo=True)
        parts = [list(part) for comma, part in groupby(words, ",".__eq__) if not comma]
        if len(parts) > MOST_ENTRIES:
            return Fit("", refusal=f"A list can have at most {MOST_ENTRIES} entries.")
        entries = [_entry(part, scope) for part in parts]
        cards = tuple(name for names, _ in entries for name in names)
        if not cards and not any(map(_has_count_and_name, parts)):
            return None
        return self._checked("", cards, [fault for _, fault in entries if fault], scope)

    def _checked(self, text: str, cards: tuple[str, ...], faults: list[str], scope: Scope) -> Fit:
        pool = _playable(scope)
        unknown = [name for name in dict.fromkeys(cards) if name not in pool]
        faults += [f"{name} is not a card here." for name in unknown]
        known = tuple(name for name in cards if name in pool)
        faults += self._faults({**scope, "cards": known})
        refusal = " ".join(map(sentence, dict.fromkeys(faults)))
        return Fit(text or spell_list(cards), cards, allowed=not faults, refusal=refusal)

    def _decks(self, scope: Scope) -> list[Option]:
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
        name = next((deck.name for deck in self._decks(scope) if deck.value == value), "")
        fit = self._checked(name, value, [], scope)
        if not fit.allowed:
            raise Refusal(fit.refusal)
        return fit.text

    def sample(self, field: Field, scope: Scope, rng: Random | None) -> list[Any]:
        return [deck.value for deck in self._allowed_decks(scope)]

    def spellings(self, scope: Scope) -> list[str]:
        return [deck.name for deck in self._allowed_decks(scope)]

    def _allowed_decks(self, scope: Scope) -> list[Option]:
        return [d for d in self._decks(scope) if self._checked(d.name, d.value, [], scope).allowed]


def spell_list(cards: Iterable[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in Counter(cards).items())


def _playable(scope: Scope) -> Mapping[str, Card]:
    cards: Mapping[str, Card] = scope["table"].cards.of(Card)
    return cards


def _entry(words: Words, scope: Scope) -> tuple[list[str], str]:
    """The cards that one entry of a list stands for, or what is wrong with it."""
    pool = [card for card in _playable(scope).values() if not isinstance(card, Deck)]
    readings = _counted(words)
    for count, name in readings:
        found = matching(squash(name), pool, lambda card: (card.name, *card.aliases))
        if len(found) > 1:
            return [], f'"{" ".join(name)}" could be {listing((c.name for c in found), "or", 6)}'
        if found and count.isdecimal() and len(count) < 4 and 1 <= int(count) <= MOST_CARDS:
            return [found[0].name] * int(count), ""
        if found:
            return [], f"{count[:10]} is no number of copies of {found[0].name}"
    typed = " ".join(readings[-1][1])[:40]
    return [], f'There is no card "{typed}".{did_you_mean(typed, (c.name for c in pool))}'


def _has_count_and_name(words: Words) -> bool:
    return len({word[-1].isdigit() for word in words}) == 2


def _counted(words: Words) -> list[tuple[str, Words]]:
    """Each way to take an entry as a count and a name, since a name can hold digits or an x."""
    readings = [("1", words)]
    if len(words) > 1 and words[0][-1].isdigit():
        readings.append((words[0], words[1:]))
        if len(words) > 2 and words[1] == "x":
            readings.append((words[0], words[2:]))
    elif len(words) > 1 and words[-1][-1].isdigit():
        readings.append((words[-1], words[:-1]))
        if len(words) > 2 and words[-2] == "x":
            readings.append((words[-1], words[:-2]))
    return readings
