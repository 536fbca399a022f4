"""Makes the sentence reader's weights from the labelled lines."""

import gzip
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random

import msgspec

from referee import Synonyms
from referee.core.grammar.sentences import features, parses, weights
from referee.core.grammar.sentences.lexicon import FormWords
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.reader import SentenceReader
from referee.core.grammar.sentences.weights import Weights
from referee.core.match.disclosure import known_prompt
from referee.core.values.text import split
from training.examples import Example, example_of, lattice_of
from training.scenes import HERE, TALK, Row, games, match_at, positions, rows_in

WEIGHTS_FILE = Path(weights.__file__).with_name(weights.FILE_NAME)
_TIMES_TAUGHT = 4
"""How many times each line of `taught.tsv` counts, so that one is enough to teach a wording."""
_SHARE_AS_UNKNOWN = 0.25
"""The share of lines that are also read as if their game had no synonyms and strange verbs."""


def all_rows() -> list[Row]:
    rows = [row for file in sorted((HERE / "lines").glob("*.tsv")) for row in rows_in(file)]
    return rows + rows_in(HERE / "lines" / "taught.tsv") * (_TIMES_TAUGHT - 1)


def common_words(rows: Sequence[Row]) -> frozenset[str]:
    """Return the words that come up in talk and in more than one game, and so are no names."""
    games_with: dict[str, set[str]] = defaultdict(set)
    for row in {row.line: row for row in rows}.values():
        for word in filter(str.isalpha, split(row.line)):
            games_with[word].add(positions()[row.position]["game"])
    in_talk = {word for row in rows if row.meaning == TALK for word in split(row.line)}
    return frozenset(word for word in in_talk if len(games_with[word]) > 1)


def examples_of(rows: Sequence[Row], common: frozenset[str]) -> list[Example]:
    """Return an example for each row, and for a seeded share another, as an unknown game's."""

    @cache
    def reader(game: str, is_known: bool) -> SentenceReader:
        rulebook = games()[game]
        strange = (FormWords(form, Synonyms(), "") for form in rulebook.grammar.forms.values())
        made = SentenceReader(
            rulebook.sentences.lexicon.forms if is_known else strange, rulebook.cards
        )
        made.weights = lambda: Weights({}, {}, {}, common)
        return made

    @cache
    def position(name: str, is_known: bool) -> Position:
        live = match_at(name)
        known = live.position(live.scope(0), known_prompt(live, 0, private=False))
        forms = reader(live.match.game, is_known).lexicon.forms
        return Position(forms, known.scope, known.prompt, known.is_secret, known.public_options)

    examples, rng = [], Random(0)
    for row in rows:
        for is_known in (True, False) if rng.random() < _SHARE_AS_UNKNOWN else (True,):
            own = reader(positions()[row.position]["game"], is_known)
            sentence = own.sentence(row.line, position(row.position, is_known))
            examples.append(example_of(row, sentence, own.gate_features(split(row.line))))
    return examples


def digest_of(examples: Sequence[Example]) -> str:
    """Return a hash of the labels, and of all that the three models are shown of each line."""
    digest = hashlib.sha256()
    for each in examples:
        lattice, judged = lattice_of(each), features.of_parse(each.ways[:1]) if each.ways else []
        shown = [sorted(part) for part in (each.gate_features, judged, *lattice.parts)]
        digest.update(msgspec.msgpack.encode([each.row, shown, lattice.right]))
    return digest.hexdigest()


def train(rows: Sequence[Row]) -> Weights:
    from training import fitting  # Its libraries are not needed to see whether weights are stale.

    common = common_words(rows)
    examples = examples_of(rows, common)
    gate = fitting.logistic([(each.gate_features, each.row.meaning != TALK) for each in examples])
    usable = [each for each in examples if each.ways and each.right]
    ranker = fitting.ranker(map(lattice_of, usable))
    judged = [
        (features.of_parse(best[0].ways), each.row.meaning != TALK)
        for each in usable
        if (best := parses.best_parses(each.sentence, each.ways, ranker))
    ]
    return Weights(gate, ranker, fitting.logistic(judged), common, digest_of(examples))


def save(learnt: Weights) -> None:
    WEIGHTS_FILE.write_bytes(gzip.compress(msgspec.json.encode(learnt, order="sorted"), mtime=0))


if __name__ == "__main__":
    save(train(all_rows()))
