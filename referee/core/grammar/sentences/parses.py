"""Scores a line's ways, and chains the best of them into parses of the whole line."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from referee.core.grammar.sentences import features
from referee.core.grammar.sentences.ways import Sentence, Stretch, Way
from referee.core.grammar.sentences.weights import Model, score

_KEPT = 6

Part = tuple[Hashable, Callable[[], list[str]]]
"""Some of a way's features: a key that is equal wherever they are, and what lists them."""


class Parse(NamedTuple):
    """The moves of a line. Its other clauses are remarks."""

    ways: tuple[Way, ...]
    score: float
    """The logarithm of its odds, summed over all the parses that make the same moves."""


def parts_of(way: Way) -> Iterator[Part]:
    """Yield a way's features in parts, most of which it shares with other ways."""
    stretch = way.stretch
    yield (stretch, *way.slots.items()), lambda: features.of_way(way)
    yield stretch, lambda: features.of_stretch(stretch)
    for clause in stretch.sentence.clauses[stretch.first : stretch.last + 1]:
        yield (stretch.words, clause), lambda: features.of_clause(stretch, clause)  # noqa: B023
    fields = {at: name for name, places in way.slots.items() for at in places}
    for at in stretch.mentions:
        field = fields.get(at)
        yield (stretch, at, field), lambda: features.of_mention(stretch, at, field)  # noqa: B023


def way_scores(ways: Sequence[Way], ranker: Model) -> list[float]:
    known: dict[Hashable, float] = {}

    def part_score(key: Hashable, listed: Callable[[], list[str]]) -> float:
        if key not in known:
            known[key] = score(ranker, listed())
        return known[key]

    return [sum(part_score(*part) for part in parts_of(way)) for way in ways]


def best_parses(
    sentence: Sentence, ways: Sequence[Way], scores: Sequence[float], ranker: Model
) -> list[Parse]:
    """Return the best few parses that have a move, the best first, by their odds against talk."""
    ending_at: list[list[tuple[Way, float]]] = [[] for _ in sentence.clauses]
    for way, own in sorted(zip(ways, scores, strict=True), key=lambda each: -each[1]):
        ending_at[way.stretch.last].append((way, own))
    best_up_to = [[Parse((), -score(ranker, features.of_talk(sentence)))]]
    for clause, last_ways in zip(sentence.clauses, ending_at, strict=True):
        remark = score(ranker, features.of_remark(sentence, clause))
        longer = [Parse(parse.ways, parse.score + remark) for parse in best_up_to[-1]]
        for way, own in last_ways[: 5 * _KEPT]:
            earlier = best_up_to[way.stretch.first]
            longer += [Parse(_followed_by(parse.ways, way), parse.score + own) for parse in earlier]
        best_up_to.append(_merged(longer)[:_KEPT])
    return [parse for parse in best_up_to[-1] if parse.ways]


def _merged(parses: list[Parse]) -> list[Parse]:
    """Return the parses, the best first, with those that make the same moves taken as one."""
    merged: dict[Hashable, Parse] = {}
    for parse in sorted(parses, key=lambda parse: -parse.score)[: 5 * _KEPT]:
        key = tuple(map(_move_of, parse.ways))
        if first := merged.get(key):
            parse = Parse(first.ways, first.score + math.log1p(math.exp(parse.score - first.score)))
        merged[key] = parse
    return sorted(merged.values(), key=lambda parse: -parse.score)


def _followed_by(ways: tuple[Way, ...], way: Way) -> tuple[Way, ...]:
    """Add a move to a chain, unless it only says the last one again, as `done, your turn` does."""
    last = ways[-1].stretch if ways else None
    if last and last.words is way.stretch.words and not way.stretch.form.fields:
        return (
            *ways[:-1],
            Way(Stretch(last.sentence, last.words, last.first, way.stretch.last), {}),
        )
    return (*ways, way)


def _move_of(way: Way) -> tuple[Hashable, frozenset[Hashable]]:
    tokens, slots = way.stretch.tokens, way.slots.items()
    named = (
        (name, *((tokens[at].names, tokens[at].text) for at in places)) for name, places in slots
    )
    return (way.stretch.words, way.stretch.times), frozenset(named)


def share_of_best(parses: Sequence[Parse]) -> float:
    """Return how likely the best parse is among these. One that only says less agrees with it."""
    best = list(map(_move_of, parses[0].ways))

    def agrees(parse: Parse) -> bool:
        pairs = zip(map(_move_of, parse.ways), best, strict=False)
        is_within = all(own[0] == other[0] and own[1] <= other[1] for own, other in pairs)
        return is_within and len(parse.ways) == len(best)

    odds = [math.exp(parse.score - parses[0].score) for parse in parses]
    return sum(compress(odds, map(agrees, parses))) / sum(odds)
