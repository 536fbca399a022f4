"""Makes the sentence reader's weights from the labelled lines. It uses no chance but its seed."""

import gzip
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec

from referee.core.grammar.sentences import features, parses, weights
from referee.core.grammar.sentences.reader import SentenceReader
from referee.core.grammar.sentences.weights import Weights
from referee.core.values.text import split
from training import fitting
from training.examples import Example, example_of, position_at
from training.fitting import Lattice
from training.scenes import HERE, TALK, Row, games, positions, rows_in

WEIGHTS_FILE = Path(weights.__file__).with_name(weights.FILE_NAME)


def all_rows() -> list[Row]:
    return [row for file in sorted((HERE / "lines").glob("*.tsv")) for row in rows_in(file)]


def reader_for(row: Row) -> SentenceReader:
    return games()[positions()[row.position]["game"]].sentences


def common_words(rows: Sequence[Row]) -> frozenset[str]:
    """Return the words that come up in more than one game, and so are no game's names."""
    games_with: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        for word in filter(str.isalpha, split(row.line)):
            games_with[word].add(positions()[row.position]["game"])
    return frozenset(word for word, found in games_with.items() if len(found) > 1)


def examples_of(rows: Sequence[Row], common: frozenset[str]) -> list[Example]:
    for rulebook in games().values():
        rulebook.sentences.weights = Weights({}, {}, {}, common)
    position = cache(position_at)
    return [example_of(r, reader_for(r).sentence(r.line, position(r.position))) for r in rows]


def lattice_of(example: Example) -> Lattice:
    sentence, ways = example.sentence, example.ways
    parts = [
        features.of_talk(sentence),
        *(features.of_remark(sentence, c) for c in sentence.clauses),
    ]
    items, numbers = [[at] for at in range(len(parts))], {}
    for way in ways:
        items.append([])
        for key, listed in parses.parts_of(way):
            if key not in numbers:
                numbers[key] = len(parts)
                parts.append(listed())
            items[-1].append(numbers[key])
    clauses = range(len(sentence.clauses))
    spans = [(at, at) for at in clauses] + [(way.stretch.first, way.stretch.last) for way in ways]
    right = []
    for path in example.right:
        moves = [1 + len(clauses) + at for at in path]
        remarks = (
            c for c in clauses if not any(spans[m - 1][0] <= c <= spans[m - 1][1] for m in moves)
        )
        right.append([*(moves or [0]), *(1 + clause for clause in remarks)])
    return Lattice(parts, items, spans, len(clauses), right)


def digest_of(examples: Sequence[Example], lattices: Sequence[Lattice]) -> str:
    """Return a hash of the lines, of their labels, and of the features that the ranker sees."""
    digest = hashlib.sha256()
    for example, lattice in zip(examples, lattices, strict=True):
        parts = [sorted(part) for part in lattice.parts]
        digest.update(msgspec.msgpack.encode([example.row, parts, lattice.right]))
    return digest.hexdigest()


def train(rows: Sequence[Row]) -> Weights:
    common = common_words(rows)
    examples = [each for each in examples_of(rows, common) if each.ways]
    lattices = list(map(lattice_of, examples))
    ranker = fitting.Ranker(lattices)
    learnt = Weights({}, {}, {}, common, digest_of(examples, lattices))

    fitted = ranker.fit(penalty=1)
    learnt.ranker, scores = ranker.model(fitted), ranker.item_scores(fitted)

    judged, is_move = [], []
    for (row, sentence, ways, right), first in zip(examples, ranker.first_ways, strict=True):
        best = parses.best_parses(sentence, ways, scores[first : first + len(ways)], learnt.ranker)
        if best and right:
            judged.append(features.of_parse(sentence, best[0].ways, common))
            is_move.append(row.meaning != TALK)
    learnt.judge = fitting.logistic(judged, is_move, slack=0.3, fewest=4)
    gated = [reader_for(row).gate_features(split(row.line)) for row in rows]
    learnt.gate = fitting.logistic(gated, [r.meaning != TALK for r in rows], slack=0.3, fewest=4)
    return learnt


def save(learnt: Weights) -> None:
    WEIGHTS_FILE.write_bytes(gzip.compress(msgspec.json.encode(learnt, order="sorted"), mtime=0))


if __name__ == "__main__":
    save(train(all_rows()))
