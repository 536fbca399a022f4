"""Turns a labelled line into what the models learn from: its ways, and which of them are right."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from referee.core.grammar.domains.between import Between
from referee.core.grammar.domains.domain import Field, Scope
from referee.core.grammar.names import Option
from referee.core.grammar.sentences import features, parses
from referee.core.grammar.sentences.meaning import each_move
from referee.core.grammar.sentences.tokens import Token
from referee.core.grammar.sentences.ways import Sentence, Way, ways_in
from training.scenes import TALK, Row, match_at, play_through

_MOST_PATHS = 300

Path = tuple[int, ...]
"""A parse, as the indices of its ways."""


class Wanted(NamedTuple):
    """One move of a label: its class, and for each field its amount or its options."""

    kind: type
    values: dict[str, int | list[Option]]


class Example(NamedTuple):
    row: Row
    sentence: Sentence
    ways: list[Way]
    right: list[Path]
    """The parses that give the label. Talk has only the empty one."""
    gate_features: list[str]


class Lattice(NamedTuple):
    """All the parses of one line. Its items are talk, each clause as a remark, and each way."""

    parts: list[list[str]]
    items: list[list[int]]
    """For each item, the parts whose features it has."""
    clauses: int
    spans: list[tuple[int, int]]
    """The first and the last clause of each way."""
    right: list[list[int]]
    """Each right parse, as its items."""


@cache
def wanted_by(row: Row) -> list[Wanted]:
    live, wanted = match_at(row.position), []
    for move in play_through(live, row.meaning):
        scope, values = live.scope(0), {}
        for field in live.grammar.forms[type(move)].fields:
            scope[field.name] = getattr(move, field.name)
            values[field.name] = _value_of(field, scope)
        wanted.append(Wanted(type(move), values))
    return wanted


def _value_of(field: Field, scope: Scope) -> Any:
    value, options = scope[field.name], field.domain.options(scope)
    if isinstance(field.domain, Between):
        return value
    whole = [option for option in options if option.value == value]
    if whole or not isinstance(value, tuple):
        return whole[:1]
    return [option for item in value for option in options if option.value == item]


def example_of(row: Row, sentence: Sentence, gate_features: list[str]) -> Example:
    ways = ways_in(sentence)
    wanted = [] if row.meaning == TALK else wanted_by(row)
    ways = [
        w for w in ways if w.stretch.is_open or any(m.kind is w.stretch.form.move for m in wanted)
    ]
    if row.meaning == TALK:
        return Example(row, sentence, ways, [()], gate_features)
    paths = list(islice(_paths(ways, wanted, 0, None), 20 * _MOST_PATHS))

    def filled(path: Path) -> int:
        return sum(len(places) for at in path for places in ways[at].slots.values())

    most = max(map(filled, paths), default=0)
    return Example(
        row, sentence, ways, [p for p in paths if filled(p) == most][:_MOST_PATHS], gate_features
    )


def _paths(
    ways: Sequence[Way], wanted: list[Wanted], clause: int, last: Way | None
) -> Iterator[Path]:
    """Yield each chain of ways, from a clause on, that makes the wanted moves."""
    if not wanted:
        yield ()
    for at, way in enumerate(ways):
        stretch = way.stretch
        is_repeat = last is not None and last.stretch.words is stretch.words and not way.slots
        if stretch.first < clause or not (
            is_repeat or (wanted and wanted[0].kind is stretch.form.move)
        ):
            continue
        moves = [] if is_repeat else list(each_move(way)) * stretch.times
        if len(moves) <= len(wanted) and all(map(_fits, moves, wanted)):
            rests = _paths(ways, wanted[len(moves) :], stretch.last + 1, way)
            yield from ((at, *rest) for rest in rests)


def _fits(mentioned: Any, wanted: Wanted) -> bool:
    return all(
        name in wanted.values and _names(tokens, wanted.values[name])
        for name, tokens in mentioned.items()
    )


def _names(tokens: Sequence[Token], value: int | list[Option]) -> bool:
    if tokens[0].role == "all":
        return bool(value)
    if isinstance(value, int):
        return tokens[0].text == str(value)
    is_each_meant = all(any(token.means(option) for option in value) for token in tokens)
    most = sum(len(value) if t.is_plural or not t.count else t.count for t in tokens)
    return is_each_meant and len(tokens) <= len(value) <= most


def lattice_of(example: Example) -> Lattice:
    sentence, ways, clauses = example.sentence, example.ways, example.sentence.clauses
    parts = [features.of_talk(sentence), *(features.of_remark(sentence, each) for each in clauses)]
    items, numbers = [[number] for number in range(len(parts))], {}
    for way in ways:
        own = dict(parses.parts_of(way))
        for key, listed in own.items():
            if key not in numbers:
                numbers[key] = len(parts)
                parts.append(listed())
        items.append([numbers[key] for key in own])
    spans, right = [(way.stretch.first, way.stretch.last) for way in ways], []
    for path in example.right:
        taken = {clause for at in path for clause in range(spans[at][0], spans[at][1] + 1)}
        remarks = [1 + clause for clause in range(len(clauses)) if clause not in taken]
        right.append([*([1 + len(clauses) + at for at in path] or [0]), *remarks])
    return Lattice(parts, items, len(clauses), spans, right)
