"""Leads a line through the steps that this package describes."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from referee.core.contract.cards import Cards
from referee.core.contract.game import Move, Prompt, Synonyms
from referee.core.grammar.domains.domain import Scope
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
from referee.core.values.person_names import PersonNames

_CORRECTION = re.compile(r"(?:no[,.!]*\s+)?i meant?\s+|no[,.!]+\s+", re.IGNORECASE)
_ACTED_OR_QUOTED = re.compile(r"""[*"\u201c\u201d]""")
_MOST_UNKNOWN = 4


class Setting(NamedTuple):
    """What is known of a line besides its words."""

    is_meant: bool = False
    """It will be answered in any case, so any true refusal is better than none."""
    may_be_correction: bool = False
    """Its writer has been asked about a move, so that "no, ..." gives another."""
    is_bare_answer: bool = False
    """It is a plain yes or no, and the prompt is the latest thing that was put to its writer."""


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
        is_secret: Callable[[Form], bool],
        setting: Setting,
    ) -> Reading | None:
        """Return the line's reading, or `None` if it is conversation."""
        is_meant, may_be_correction, is_bare_answer = setting
        position = Position(self._lexicon, scope, prompt, is_secret, is_bare_answer=is_bare_answer)
        found = _CORRECTION.match(text) if may_be_correction else None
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
        return [] if is_talk(tokens) else _with_players_told_apart(tokens, text, position.people)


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
