"""Turns most conversation away by its words alone, before any match is loaded."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise

from referee.core.contract.cards import Cards
from referee.core.grammar.keywords import QUOTED_OR_FOREIGN
from referee.core.grammar.sentences.english import PAUSES, Role, singulars
from referee.core.grammar.sentences.lexicon import Lexicon
from referee.core.grammar.sentences.tokens import PAUSE
from referee.core.values.text import SHORTEST_PREFIX, Words, split, squash

_MOST_WORDS = 45
_SHORT_LINE = 7
_CAPITALISED = re.compile(r"\b[A-Z][\w'-]*(?: (?:[a-z]{2,3} )?[A-Z][\w'-]*)*")


class Gate:
    """It lets through all that the reader could take for a move, and as little else as it can."""

    def __init__(self, lexicon: Lexicon, cards: Cards) -> None:
        names = [text for card in cards for text in (card.name, *card.aliases)]
        # A card's text names what only its domains know, such as its powers.
        names += _CAPITALISED.findall(". ".join(_texts_of(cards)))
        named = [split(name) for name in names]
        plain = {text for text, word in lexicon.words.items() if word.role is not Role.GAME}
        game_words = {word for words in named for word in words if word.isalpha()} - plain
        verbs = (
            text.split() for text, word in lexicon.words.items() if word.senses & lexicon.verbs
        )
        self._talk = lexicon.only(Role.TALK) - set(cards.keys)
        self._remarks = (self._talk | lexicon.only(Role.REMARK)) - set(cards.keys)
        phrases = [*named, *(text.split() for text in lexicon.words.keys() - self._remarks)]
        self.names = {squash(words) for words in named}
        self._has_cards = bool(named)
        self._pairs = {pair for words in phrases for pair in pairwise(words)}
        self._signs = {tuple(words[-2:]) for words in verbs}
        self._sign_words = game_words | {sign[0] for sign in self._signs if len(sign) == 1}
        self._beginnings = {
            word[:length] for word in game_words for length in range(SHORTEST_PREFIX + 1, len(word))
        }

    def admits(self, text: str, *, is_for_us: bool = False) -> bool:
        words = split(text)
        if len(words) > _MOST_WORDS or QUOTED_OR_FOREIGN.match(text) or self._is_talk(text, words):
            return False
        if is_for_us or not self._sign_words.isdisjoint(words):
            return True
        if not self._signs.isdisjoint(pairwise(words)):
            return True
        if len(words) > _SHORT_LINE:
            return False
        if not self._has_cards:
            return True
        stems = chain.from_iterable(map(singulars, words))
        return not (self._beginnings.isdisjoint(words) and self._sign_words.isdisjoint(stems))

    def _is_talk(self, text: str, words: Words) -> bool:
        """A word of talk, unless it is in a longer phrase or a name."""
        talk = self._remarks if PAUSES.isdisjoint(words) and not PAUSE.search(text) else self._talk
        return not talk.isdisjoint(words) and any(
            word in talk and self._pairs.isdisjoint(pairwise(words[max(0, at - 1) : at + 2]))
            for at, word in enumerate(words)
        )


def _texts_of(cards: Cards) -> Iterator[str]:
    for card in cards:
        with suppress(Exception):  # A card that cannot describe itself can still be played.
            yield card.describe(cards)
