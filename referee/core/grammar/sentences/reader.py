"""Leads a line through the steps that this package describes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import structlog
from msgspec.structs import replace

from referee.core.contract.cards import Cards
from referee.core.contract.game import Move, Synonyms
from referee.core.grammar.keywords import QUOTED_OR_FOREIGN
from referee.core.grammar.parser import Reading
from referee.core.grammar.sentences import features, parses, safety
from referee.core.grammar.sentences.lexicon import Lexicon, Names
from referee.core.grammar.sentences.meaning import Sureness, meaning_of
from referee.core.grammar.sentences.mentions import Mentions
from referee.core.grammar.sentences.parses import Parse
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import Token, sentence_words, tokens_with_typos_mended
from referee.core.grammar.sentences.ways import Sentence, TooTangled, ways_in
from referee.core.grammar.sentences.weights import Weights, score, shipped
from referee.core.grammar.syntax import Form
from referee.core.values.person_names import PersonNames
from referee.core.values.text import Words

log = structlog.get_logger()

GATE, POSSIBLE, PROBABLE, SURE = -4.5, -1.0, 1.5, 2.0
"""The log-odds of a move from which a line is read at all, offered later, offered, and played."""
_CLEAR_BEST = 0.75
_MOST_WORDS = 60
_CAPITALISED = re.compile(r"\b[A-Z][\w'-]*(?: (?:[a-z]{2,3} )?[A-Z][\w'-]*)*")


class Setting(NamedTuple):
    """What is known of a line besides its words."""

    is_meant: bool = False
    """Whether it will be answered in any case, so that any likely reading is better than none."""
    is_yes_or_no: bool = False
    is_bare_answer: bool = False
    """Whether it is a plain yes or no, and the prompt is the latest thing put to its writer."""


class SentenceReader:
    """Reads one game's moves from sentences. Training gives it other `weights`."""

    def __init__(
        self, forms: Iterable[Form], synonyms: Mapping[type[Move], Synonyms], cards: Cards
    ) -> None:
        self.lexicon = Lexicon((form for form in forms if not form.texts), synonyms)
        self._cards = cards

    @cached_property
    def weights(self) -> Weights:
        return shipped()

    @cached_property
    def names(self) -> Names:
        """The names that are known with no match: the cards', and those in their texts."""
        names = [text for card in self._cards for text in (card.name, *card.aliases)]
        names += _CAPITALISED.findall(". ".join(_texts_of(self._cards)))
        return Names((name, name) for name in dict.fromkeys(names))

    def admits(self, text: str, words: Words) -> bool:
        """Return whether a line could be a move, by its words alone."""
        if not is_readable(text, words):
            return False
        return score(self.weights.gate, self.gate_features(words)) >= GATE

    def gate_features(self, words: Words) -> list[str]:
        def kind(word: str) -> str:
            known = self.lexicon.words.get(word)
            if known and known.senses & self.lexicon.verbs:
                return "V"
            if not known and (word in self.names.words or word[:-1] in self.names.words):
                return "N"
            return known.role if known else "common" if word in self.weights.common else "rare"

        return features.of_words(words, ["#" if w[-1].isdigit() else kind(w) for w in words])

    def sentence(self, text: str, position: Position) -> Sentence:
        words, common = sentence_words(text), self.weights.common
        tokens = tokens_with_typos_mended(words, self.lexicon, position.names(), common)
        tokens = _with_players_told_apart(tokens, text, position.people)
        return Sentence(Mentions(position).joined(tokens), position)

    def read(self, text: str, position: Position, setting: Setting) -> Reading | None:
        """Return the line's reading, or `None` if it is conversation."""
        sentence = self.sentence(text, position)
        try:
            ways = list(ways_in(sentence))
        except TooTangled:
            return None
        ranker = self.weights.ranker
        best = parses.best_parses(sentence, ways, parses.way_scores(ways, ranker), ranker)
        sureness = self._sureness(sentence, best, setting) if best else None
        return sureness and meaning_of(best, sureness, is_meant=setting.is_meant)

    def _sureness(self, sentence: Sentence, best: list[Parse], setting: Setting) -> Sureness | None:
        ways, weights = best[0].ways, self.weights
        both = (
            best[0].score,
            score(weights.judge, features.of_parse(sentence, ways, weights.common)),
        )
        if (odds := sum(both) / 2) < POSSIBLE - (2 if setting.is_meant else 0):
            return None
        if setting.is_yes_or_no:  # It may be for anyone, whatever its word.
            return Sureness.SURE if setting.is_bare_answer else Sureness.POSSIBLE
        is_clear = min(both) >= SURE and parses.share_of_best(best) >= _CLEAR_BEST
        if is_clear and not any(safety.doubts(ways, weights.ranker)):
            return Sureness.SURE
        return Sureness.PROBABLE if odds >= PROBABLE or setting.is_meant else Sureness.POSSIBLE


def is_readable(text: str, words: Words) -> bool:
    return len(words) <= _MOST_WORDS and not QUOTED_OR_FOREIGN.match(text)


def _with_players_told_apart(tokens: list[Token], text: str, people: PersonNames) -> list[Token]:
    """Narrow each token that fits several players, as `sam` fits sam_ too, to the one typed."""
    typed = [people.names[seat] for seat in people.named_in(text)]
    told_apart = []
    for token in tokens:
        meant = next((name for name in typed if name in token.names), None)
        if meant and not token.is_part:
            typed.remove(meant)
            names = (name for name in token.names if name == meant or name not in people.names)
            token = replace(token, names=tuple(names))
        told_apart.append(token)
    return told_apart


def _texts_of(cards: Cards) -> Iterator[str]:
    for card in cards:
        try:
            yield card.describe(cards)
        except NotImplementedError:
            continue  # A card need not describe itself.
        except Exception:  # The card can still be played, so its author's mistake stops nothing.
            log.exception("a card failed to describe itself", card=card.name, seldom="in all")
