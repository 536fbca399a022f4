"""Scores a line's ways, and chains the best of them into parses of the whole line."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from referee.core.grammar.sentences import features
from referee.core.grammar.sentences.ways import Sentence, Stretch, Way
from referee.core.grammar.sentences.weights import Model, score

_KEPT = 6
CLOSED = 3  # What a way loses for a move that is not open, which no line was learnt from.


class Parse(NamedTuple):
    """The moves of a line, with the log-odds of all parses that make them. The rest is remarks."""

    ways: tuple[Way, ...]
    score: float


def parts_of(way: Way) -> Iterator[tuple[Hashable, Callable[[], list[str]]]]:
    """Yield what lists each part of a way's features, with a key for the ways that share it."""
    stretch, fields = way.stretch, {at: name for name, each in way.slots.items() for at in each}
    yield (stretch, *way.slots.items()), partial(features.of_way, way)
    yield stretch, partial(features.of_stretch, stretch)
    for clause in stretch.sentence.clauses[stretch.first : stretch.last + 1]:
        yield (stretch.words, clause), partial(features.of_clause, stretch, clause)
    for at, field in zip(stretch.mentions, map(fields.get, stretch.mentions), strict=True):
        yield (stretch, at, field), partial(features.of_mention, stretch, at, field)


def best_parses(sentence: Sentence, ways: Sequence[Way], ranker: Model) -> list[Parse]:
    """Return the best few parses that have a move, the best first, by their odds against talk."""
    parts = [dict(parts_of(way)) for way in ways]
    listers = {key: listed for each in parts for key, listed in each.items()}
    scores = {key: score(ranker, listed()) for key, listed in listers.items()}
    handicaps = (0 if way.stretch.is_open else -CLOSED for way in ways)
    totals = map(sum, ([scores[key] for key in each] for each in parts), handicaps)
    ranked = sorted(zip(totals, ways, strict=True), key=lambda each: -each[0])
    best_up_to = [[Parse((), -score(ranker, features.of_talk(sentence)))]]
    for at, clause in enumerate(sentence.clauses):
        remark = score(ranker, features.of_remark(sentence, clause))
        longer = [Parse(parse.ways, parse.score + remark) for parse in best_up_to[-1]]
        for own, way in [each for each in ranked if each[1].stretch.last == at][: 2 * _KEPT]:
            earlier = best_up_to[way.stretch.first]
            longer += [Parse(_followed_by(parse.ways, way), parse.score + own) for parse in earlier]
        best_up_to.append(_merged(longer)[:_KEPT])
    return [parse for parse in best_up_to[-1] if parse.ways]


def _followed_by(ways: tuple[Way, ...], way: Way) -> tuple[Way, ...]:
    """Add a move to a chain, unless it only says the last one again, as `done, your turn` does."""
    last, new = ways[-1].stretch if ways else None, way.stretch
    if last and last.words is new.words and not new.form.fields:
        return *ways[:-1], Way(Stretch(new.sentence, new.words, last.first, new.last), {})
    return *ways, way


def _merged(parses: list[Parse]) -> list[Parse]:
    """Return the parses, the best first, with those that make the same moves taken as one."""
    merged: dict[Hashable, Parse] = {}
    for parse in sorted(parses, key=lambda parse: -parse.score)[: 3 * _KEPT]:
        if first := merged.get(key := _said(parse)):
            parse = Parse(first.ways, first.score + math.log1p(math.exp(parse.score - first.score)))
        merged[key] = parse
    return sorted(merged.values(), key=lambda parse: -parse.score)


def _said(parse: Parse) -> frozenset[Hashable]:
    """Return all that a parse says: the form of each move, and the words for each of its fields."""
    said: list[Hashable] = [len(parse.ways)]
    for number, (stretch, slots) in enumerate(parse.ways):
        said += [(number, stretch.words, stretch.times)]
        said += [(number, name, *(stretch.tokens[at] for at in slots[name])) for name in slots]
    return frozenset(said)


def is_clear(parses: Sequence[Parse]) -> bool:
    """Return whether the best parse is far likelier than those that say anything else."""
    others = (p for p in parses if p.ways[0].stretch.is_open and not _said(p) <= _said(parses[0]))
    return sum(math.exp(parse.score - parses[0].score) for parse in others) < 0.5
