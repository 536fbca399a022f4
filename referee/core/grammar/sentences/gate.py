"""Turns most conversation away by its words alone, before any match is loaded."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import structlog

from referee.core.contract.cards import Cards
from referee.core.grammar.keywords import QUOTED_OR_FOREIGN
from referee.core.grammar.sentences.english import PAUSES, Role, singulars
from referee.core.grammar.sentences.lexicon import FormWords, Lexicon, Names
from referee.core.grammar.sentences.stretch import MENTIONS, MOST_STRAYS
from referee.core.grammar.sentences.tokens import (
    PAUSE,
    Token,
    is_talk,
    meant,
    sentence_words,
    tokens_in,
)
from referee.core.values.text import SHORTEST_PREFIX, Words, split

log = structlog.get_logger()

_MOST_WORDS = 45
_SHORT_LINE = 7
_CAPITALISED = re.compile(r"\b[A-Z][\w'-]*(?: (?:[a-z]{2,3} )?[A-Z][\w'-]*)*")
_HARMLESS = (Role.POLITE, Role.HEDGE, Role.DOUBT, Role.AND, Role.THEN, Role.TIMES)


class Gate:
    """It lets through all that the reader could take for a move, and as little else as it can."""

    def __init__(self, lexicon: Lexicon, cards: Cards) -> None:
        names = [text for card in cards for text in (card.name, *card.aliases)]
        # A card's text names what only its domains know, such as its powers.
        names += dict.fromkeys(_CAPITALISED.findall(". ".join(_texts_of(cards))))
        self.names = Names((name, name) for name in names)
        self._lexicon = lexicon
        self._talk = lexicon.only(Role.TALK) - set(cards.keys)
        self._talk_or_remarks = self._talk | (lexicon.only(Role.REMARK) - set(cards.keys))
        phrases = map(split, chain(names, lexicon.words.keys() - self._talk_or_remarks))
        self._pairs = {pair for words in phrases for pair in pairwise(words)}

        verbs = [t.split() for t, word in lexicon.words.items() if word.senses & lexicon.verbs]
        plain = {text for text, word in lexicon.words.items() if word.role is not Role.GAME}
        name_words = self.names.words - plain
        self._name_words = sorted(name_words)
        self._signs = name_words | {words[0] for words in verbs if len(words) == 1}
        self._sign_pairs = {tuple(words[-2:]) for words in verbs}
        self._beginnings = {
            word[:length] for word in name_words for length in range(SHORTEST_PREFIX + 1, len(word))
        }

    def is_surely_talk(self, text: str, words: Words) -> bool:
        """It has a word of talk that is in no longer phrase or name."""
        if len(words) > _MOST_WORDS or QUOTED_OR_FOREIGN.match(text):
            return True
        if self._talk_or_remarks.isdisjoint(words):
            return False
        has_pause = not PAUSES.isdisjoint(words) or PAUSE.search(text)
        talk = self._talk if has_pause else self._talk_or_remarks
        return any(
            word in talk and self._pairs.isdisjoint(pairwise(words[max(0, at - 1) : at + 2]))
            for at, word in enumerate(words)
        )

    def admits(self, text: str, words: Words) -> bool:
        if not self._has_sign(words) or self.is_surely_talk(text, words):
            return False
        tokens = list(tokens_in(sentence_words(text), self._lexicon, [self.names]))
        pauses = [at for at, token in enumerate(tokens) if token.text in PAUSES]
        ends = [tokens[: pauses[0]], tokens[pauses[-1] + 1 :]] if pauses else []
        return not is_talk(tokens) and any(map(self._could_be_move, [tokens, *ends]))

    def _has_sign(self, words: Words) -> bool:
        """A verb or a name."""
        if not (self._signs.isdisjoint(words) and self._sign_pairs.isdisjoint(pairwise(words))):
            return True
        if len(words) > _SHORT_LINE:
            return False
        if not self.names.whole:
            return True  # With no cards, only the position knows what the names are.
        stems = (stem for word in words if word[-1] in "sn" for stem in singulars(word))
        return not (self._beginnings.isdisjoint(words) and self._signs.isdisjoint(stems))

    def _could_be_move(self, tokens: Sequence[Token]) -> bool:
        forms = self._lexicon.forms
        for remark in (token for token in tokens if token.role is Role.REMARK):
            known_to = [words for words in forms if remark.senses & words.known]
            is_list = sum(token.role is Role.NAME for token in tokens) > MOST_STRAYS
            forms = [words for words in known_to if is_list or _has_verb(words, tokens)]
        if not forms or sum(token.role is Role.UNKNOWN for token in tokens) > 2 * MOST_STRAYS:
            return False
        if not self.names.whole or any(token.role in MENTIONS for token in tokens):
            return True
        return any(_has_verb(words, tokens) and self._explains(words, tokens) for words in forms)

    def _explains(self, words: FormWords, tokens: Sequence[Token]) -> bool:
        """In a line with no card in it, an unknown word may still be a player or a typo."""
        others = [t for t in tokens if t.role not in _HARMLESS and not t.senses & words.known]
        unknown = [token.text for token in others if token.role is Role.UNKNOWN]
        if not others or not words.form.fields:
            return len(unknown) == len(others) <= 1
        if len(unknown) == 1 and len(others) <= 1 + MOST_STRAYS:
            return True
        return any(meant(word, self._name_words) for word in unknown)


def _has_verb(words: FormWords, tokens: Sequence[Token]) -> bool:
    return any(token.senses & words.verbs for token in tokens)


def _texts_of(cards: Cards) -> Iterator[str]:
    for card in cards:
        try:
            yield card.describe(cards)
        except NotImplementedError:
            continue  # A card need not describe itself.
        except Exception:  # The card can still be played, so its author's mistake stops nothing.
            log.exception("a card failed to describe itself", card=card.name, seldom="in all")
