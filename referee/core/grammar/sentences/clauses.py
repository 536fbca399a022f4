"""Finds where one move of a sentence ends and the next begins."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.sentences.english import PAUSES, Role
from referee.core.grammar.sentences.lexicon import Lexicon
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.stretch import DOUBTFUL, MOST_STRAYS, Stretch, Verb
from referee.core.grammar.sentences.tokens import Token
from referee.core.grammar.sentences.ways import Way, best_ways

_JOINTS = (Role.AND, Role.THEN)


class Clause(NamedTuple):
    ways: list[Way]
    """The best, which are equally good."""
    times: int = 1


Test = Callable[[Way], bool]


def _is_whole_move(way: Way) -> bool:
    return not way.strays and way.verb is not Verb.NONE and not way.lacks_object


def _is_likely_part(way: Way) -> bool:
    is_bare = way.verb is Verb.NONE and way.liberties >= DOUBTFUL
    return not (way.lacks_object or is_bare) and (not way.strays or way.evidence > 1)


def _goes_on_with_list(first: Way, second: Way) -> bool:
    """`block with Geb, then Thor`, or `block with both, Geb in front`."""
    fields = first.words.form.fields
    is_only_a_list = len(fields) == 1 and isinstance(fields[0].domain, SomeOf)
    return is_only_a_list and second.words is first.words and second.verb is not Verb.DECLARED


class Splitter:
    """The same comma parts moves, names in a list, and a move from its details."""

    def __init__(self, tokens: Sequence[Token], lexicon: Lexicon, position: Position) -> None:
        self._tokens, self._lexicon, self._position = tokens, lexicon, position
        self._joints = [at for at, token in enumerate(tokens) if token.role in _JOINTS]
        self._weighed: dict[tuple[int, int, int], Clause | None] = {}
        self._stretches: dict[tuple[Token, ...], list[Stretch]] = {}
        self._chains: dict[tuple[int, Test, int], list[Clause]] = {}

    def clauses(self, *, is_strict: bool) -> list[Clause]:
        """Several plain moves, or else one; and only then readings that need more goodwill."""
        clean = (
            self._several(_is_whole_move, 0) or self._one(0) or self._several(_is_likely_part, 0)
        )
        if clean or is_strict:
            return clean
        return self._several(_is_likely_part, 1) or self._one(MOST_STRAYS)

    def beside_a_remark(self) -> list[Clause]:
        """One plain move at either end of the line, as in `too dear, mulligan`."""
        last = len(self._tokens)
        pauses = [at for at in range(1, last - 1) if self._tokens[at].text in PAUSES]
        for start, end in (
            *((at + 1, last) for at in pauses),
            *((0, at) for at in pauses[::-1] if at > 1 or " " in self._tokens[0].text),
        ):
            is_to_someone = start == 2 and self._tokens[0].role is Role.UNKNOWN
            is_talk = is_to_someone or self._is_small_word(start, end)
            clause = None if is_talk else self._clause(start, end, 0)
            way = clause.ways[0] if clause else None
            if clause and way and _is_whole_move(way) and (way.verb is not Verb.MAYBE or way.slots):
                return [clause]
        return []

    def _one(self, strays: int) -> list[Clause]:
        clause = self._clause(0, len(self._tokens), strays)
        return [clause] if clause else []

    def _several(self, test: Test, strays: int) -> list[Clause]:
        chain = self._chain(0, test, strays) if self._joints else []
        ways = [clause.ways[0] for clause in chain]
        if len({way.words for way in ways}) == 1 and not ways[0].words.form.fields:
            return self._one(0) or chain  # "done, your turn" says one thing twice.
        is_out_of_step = ways and ways[0].is_closed and not all(way.is_closed for way in ways)
        is_one_list = any(_goes_on_with_list(*pair) for pair in pairwise(ways))
        is_sound = (
            not (is_out_of_step or is_one_list) and sum(w.strays for w in ways) <= MOST_STRAYS
        )
        return chain if len(chain) > 1 and is_sound else []

    def _chain(self, start: int, test: Test, strays: int) -> list[Clause]:
        if (start, test, strays) not in self._chains:
            self._chains[start, test, strays] = self._find_chain(start, test, strays)
        return self._chains[start, test, strays]

    def _find_chain(self, start: int, test: Test, strays: int) -> list[Clause]:
        last = len(self._tokens)
        for end in (*(at for at in self._joints if start < at < last - 1), last):
            stretch = self._tokens[start:end]
            has_verb = any(token.senses & self._lexicon.verbs for token in stretch)
            if (start, end) == (0, last) or (test is _is_whole_move and not has_verb):
                continue
            clause = None if self._is_small_word(start, end) else self._clause(start, end, strays)
            if clause is None or not test(clause.ways[0]):
                continue
            # What is not there yet can be named only in a move that plainly comes later.
            if clause.ways[0].foreign and not (start and self._follows_then(start)):
                continue
            if end == last:
                return [clause]
            if rest := self._chain(end + 1, test, strays):
                return [clause, *rest]
        return []

    def _is_small_word(self, start: int, end: int) -> bool:
        """`no` can be a move by itself, but not beside other words."""
        return end - start == 1 and self._tokens[start].role not in (Role.GAME, Role.NAME)

    def _follows_then(self, start: int) -> bool:
        return any(token.role is Role.THEN for token in self._tokens[start - 1 : start + 1])

    def _for_each_form(self, tokens: tuple[Token, ...]) -> list[Stretch]:
        if tokens not in self._stretches:
            position = self._position
            self._stretches[tokens] = [Stretch(words, tokens, position) for words in position.forms]
        return self._stretches[tokens]

    def _clause(self, start: int, end: int, strays: int) -> Clause | None:
        stretch = start, end, strays
        if stretch not in self._weighed:
            tokens, times = self._tokens[start:end], 1
            if [token.role for token in tokens[-2:]] == [Role.TIMES, Role.NUMBER]:
                tokens, times = tokens[:-2], tokens[-1].small_number
            ways = best_ways(self._for_each_form(tuple(tokens)), strays) if times else []
            self._weighed[stretch] = Clause(ways, times) if ways else None
        return self._weighed[stretch]
