"""Leads a line through the steps that this package describes."""

from collections.abc import Iterable
from typing import NamedTuple

from referee.core.contract.cards import Cards
from referee.core.grammar.keywords import QUOTED_OR_FOREIGN
from referee.core.grammar.parser import Reading
from referee.core.grammar.sentences import features, parses, safety, weights
from referee.core.grammar.sentences.english import ROLES
from referee.core.grammar.sentences.lexicon import FormWords, Lexicon
from referee.core.grammar.sentences.meaning import Sureness, meaning_of
from referee.core.grammar.sentences.mentions import Mentions
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import tokens_of
from referee.core.grammar.sentences.ways import Sentence, ways_in
from referee.core.values.text import Words

_READ, _POSSIBLE, _PROBABLE, _SURE = -4.5, -1.5, 1.5, 2.0
"""The log-odds of a move from which a line is read at all, offered later, offered, and played."""
_GOODWILL = 2
"""How much less will do for a line that is put to the referee, or that has no cards to go by."""
_CLEAR_BEST = 0.7
_MOST_WORDS = 60


class Setting(NamedTuple):
    """What is known of a line besides its words."""

    is_meant: bool = False
    """Whether it will be answered in any case, so that any likely reading is better than none."""
    is_yes_or_no: bool = False
    is_bare_answer: bool = False
    """Whether it is a plain yes or no, and the prompt is the latest thing put to its writer."""


class SentenceReader:
    """Reads one game's moves from sentences. Training gives it other `weights`."""

    def __init__(self, forms: Iterable[FormWords], cards: Cards) -> None:
        self.lexicon = Lexicon(forms)
        self.weights, self._cards = weights.shipped, cards

    def admits(self, text: str, words: Words) -> bool:
        """Return whether a line could be a move, by its words alone."""
        least = _READ if self._cards.keys else _READ - _GOODWILL
        gate = self.weights().gate
        return is_readable(text, words) and weights.score(gate, self.gate_features(words)) >= least

    def gate_features(self, words: Words) -> list[str]:
        """Return a line's words and their kinds, with names masked, singly and in pairs."""
        kinds = list(map(self._kind_of, words))
        masked = ["N" if kind == "N" else word for word, kind in zip(words, kinds, strict=True)]
        counts = f"N{min(kinds.count('N'), 3)} V{min(kinds.count('V'), 2)}"
        sizes = "", counts, f"{counts} of {min(len(words), 8)}"
        return list({*sizes, *features.grams(masked, 2), *features.grams(kinds, 2)})

    def _kind_of(self, word: str) -> str:
        if not self.lexicon.verbs.isdisjoint(self.lexicon.senses.get(word, ())):
            return "V"
        if word in ROLES or word[-1].isdigit():
            return ROLES.get(word, "number")
        is_name = word in self._cards.words or word[:-1] in self._cards.words
        return "N" if is_name else "common" if word in self.weights().common else "rare"

    def sentence(self, text: str, position: Position) -> Sentence:
        tokens = tokens_of(text, self.lexicon, position.names(), self.weights().common)
        return Sentence(Mentions(position, text).joined(tokens), position)

    def read(self, text: str, position: Position, setting: Setting) -> Reading | None:
        """Return the line's reading, or `None` if it is conversation."""
        sentence, learnt = self.sentence(text, position), self.weights()
        if not (best := parses.best_parses(sentence, ways_in(sentence), learnt.ranker)):
            return None
        both = best[0].score, weights.score(learnt.judge, features.of_parse(best[0].ways))
        odds, is_clear = sum(both) / 2, parses.share_of_best(best) >= _CLEAR_BEST
        if odds < (_POSSIBLE - _GOODWILL if setting.is_meant else _POSSIBLE):
            return None
        sureness = Sureness.PROBABLE if odds >= _PROBABLE or setting.is_meant else Sureness.POSSIBLE
        if setting.is_yes_or_no:  # It may be for anyone, whatever its word.
            sureness = Sureness.SURE if setting.is_bare_answer else Sureness.POSSIBLE
        elif (
            min(both) >= _SURE and is_clear and not any(safety.doubts(best[0].ways, learnt.ranker))
        ):
            sureness = Sureness.SURE
        return meaning_of(best, sureness, is_meant=setting.is_meant)


def is_readable(text: str, words: Words) -> bool:
    return len(words) <= _MOST_WORDS and not QUOTED_OR_FOREIGN.match(text)
