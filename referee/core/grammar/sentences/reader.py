"""Leads a line through the steps that this package describes."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from referee.core.contract.cards import Cards
from referee.core.contract.game import Move, Prompt, Synonyms
from referee.core.grammar.domains.base import Scope
from referee.core.grammar.parser import Reading
from referee.core.grammar.sentences.clauses import Clause, Splitter
from referee.core.grammar.sentences.effort import TooTangled
from referee.core.grammar.sentences.english import Role
from referee.core.grammar.sentences.gate import Gate
from referee.core.grammar.sentences.lexicon import Lexicon
from referee.core.grammar.sentences.meaning import Meaning
from referee.core.grammar.sentences.mentions import Mentions
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import (
    Token,
    is_talk,
    sentence_words,
    tokens_in,
    with_typos_mended,
)
from referee.core.grammar.syntax import Form

_CORRECTION = re.compile(r"(?:no[,.!]*\s+)?i meant?\s+|no[,.!]+\s+", re.IGNORECASE)
_ACTED_OR_QUOTED = re.compile(r"""[*"\u201c\u201d]""")
_MOST_UNKNOWN = 4


class SentenceReader:
    def __init__(
        self, forms: Iterable[Form], synonyms: Mapping[type[Move], Synonyms], cards: Cards
    ) -> None:
        self._lexicon = Lexicon((form for form in forms if not form.is_strict), synonyms)
        self._cards = cards

    @cached_property
    def gate(self) -> Gate:
        return Gate(self._lexicon, self._cards)

    def read(
        self,
        text: str,
        scope: Scope,
        prompt: Prompt | None,
        *,
        was_asked: bool = False,
        is_meant: bool = False,
    ) -> Reading | None:
        """`None` if it is conversation.

        With `was_asked`, "no, ..." is a correction. With `is_meant`, the line will be answered in
        any case, so any true refusal is better than none.
        """
        position = Position(self._lexicon, scope, prompt)
        found = _CORRECTION.match(text) if was_asked else None
        try:
            corrected = found and self._read(text[found.end() :], position, is_meant)
            return corrected or self._read(text, position, is_meant)
        except TooTangled:
            return None

    def _read(self, text: str, position: Position, is_meant: bool) -> Reading | None:
        mentions = Mentions(position, self._lexicon.has_amounts)
        tokens = mentions.joined(self._tokens(text, position))
        if not tokens:
            return None

        def meaning(clauses: list[Clause], *, is_guess: bool) -> Reading | None:
            if not clauses:
                return None
            return Meaning(
                clauses, position, mentions, is_guess=is_guess, is_meant=is_meant
            ).reading()

        splitter = Splitter(tokens, self._lexicon, position)
        if _ACTED_OR_QUOTED.search(text):
            return meaning(splitter.clauses(is_strict=True), is_guess=True)
        whole = meaning(splitter.clauses(is_strict=False), is_guess=False)
        return whole or meaning(splitter.beside_a_remark(), is_guess=True)

    def _tokens(self, text: str, position: Position) -> list[Token]:
        """None at all if it is talk."""
        words, lexicon = sentence_words(text), self._lexicon
        tokens = list(tokens_in(words, lexicon, position.plain_names()))
        if any(token.role in (Role.NAME, Role.NUMBER, Role.UNKNOWN) for token in tokens):
            names = position.all_names()
            tokens = list(tokens_in(words, lexicon, names))
            if is_talk(tokens) or sum(t.role is Role.UNKNOWN for t in tokens) > _MOST_UNKNOWN:
                return []
            tokens = with_typos_mended(tokens, lexicon, names)
        while tokens and tokens[-1].role is Role.AND:
            tokens.pop()
        return [] if is_talk(tokens) else tokens
