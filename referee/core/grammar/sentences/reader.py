"""Leads a line through the steps that this package describes."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from referee.core.contract.cards import Cards
from referee.core.grammar.keywords import is_readable
from referee.core.grammar.parser import Reading
from referee.core.grammar.sentences import features, parses, safety, weights
from referee.core.grammar.sentences.english import ROLES
from referee.core.grammar.sentences.lexicon import FormWords, Lexicon
from referee.core.grammar.sentences.meaning import meaning_of
from referee.core.grammar.sentences.mentions import Mentions
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import tokens_of
from referee.core.grammar.sentences.ways import Sentence, ways_in
from referee.core.values.text import Words

_READ, _POSSIBLE, _PROBABLE, _SURE = -2.5, -1.75, 1.5, 1.75
"""The log-odds of a move from which a line is read at all, offered later, offered, and played."""
_PLAIN = 0  # Those from which it is played, if it has nothing but the move's own words.
_UNFAMILIAR = -2.5  # The ranker's score counts as no less, since a new game's words drag it down.
_THIN = 1.5  # What both scores lose if a line has none of a move's listed verbs, nor two names.
_GOODWILL = 2  # How much less will do for a line that is put to the referee, or plainly worded.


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
        if (is_read := is_readable(text, words)) and self._cards.keys:  # The gate needs names.
            return weights.score(self.weights().gate, self.gate_features(words)) >= _READ
        return is_read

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
        ways, (stretch, slots) = best[0].ways, best[0].ways[0]
        is_plain, is_thin = safety.is_plain(ways), not (stretch.verbs or len(slots) > 1)
        loss = _THIN if is_thin and stretch.words.sure and not (is_plain or setting.is_meant) else 0
        ranked = best[0].score + (0 if stretch.is_open else parses.CLOSED) - loss
        judged = weights.score(learnt.judge, features.of_parse(ways)) - loss
        odds = ((ranked if is_thin else max(ranked, _UNFAMILIAR)) + judged) / 2
        is_meant = setting.is_meant and bool(slots or (stretch.verbs and stretch.is_open))
        if odds < _POSSIBLE - (_GOODWILL if is_meant or is_plain else 0):
            return None
        is_expected = slots or stretch.form.move in position.open[:1]
        is_sure = min(ranked, judged) >= _SURE or bool(is_plain and is_expected and odds >= _PLAIN)
        is_sure = is_sure and parses.is_clear(best) and not any(safety.doubts(ways, learnt.ranker))
        least = _PROBABLE + (_GOODWILL if safety.may_be_unreal(ways) else 0)
        is_late = odds < least and not (is_sure or is_plain or is_meant)
        if setting.is_yes_or_no:  # It may be for anyone, whatever its word.
            is_sure, is_late = setting.is_bare_answer, not (setting.is_bare_answer or is_meant)
        found = meaning_of(best, is_sure=is_sure, is_meant=is_meant)
        return found and replace(found, is_late=is_late, leaves_out=safety.leaves_out(ways))
