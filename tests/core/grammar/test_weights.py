"""The checked-in weights are those that the labelled lines give, and they know no game."""

import pytest

from referee.core.grammar.sentences import weights
from referee.core.values.text import split
from training import train
from training.scenes import games, rows_in


@pytest.mark.slow
def test_the_weights_are_not_stale():
    rows = train.all_rows()
    examples = train.examples_of(rows, train.common_words(rows))
    assert train.digest_of(examples) == weights.shipped().digest, "Run scripts/train."


def test_no_feature_names_a_card():
    learnt = weights.shipped()
    features = [*learnt.gate, *learnt.ranker, *learnt.judge]
    words = {word for feature in features for word in split(feature)} - learnt.common
    names = {card.name.lower() for game in ("sccg", "smite2") for card in games()[game].cards}
    assert "sonic" in names
    assert words & names == set()


def test_the_sets_that_are_scored_are_not_learnt_from():
    """Short lines, such as `no block`, are typed alike by every writer."""
    fresh = [
        row for file in (train.HERE.parent / "benchmarks/fresh").iterdir() for row in rows_in(file)
    ]
    long = {row.line for row in fresh if len(row.line.split()) > 6}
    assert long
    assert long.isdisjoint(row.line for row in train.all_rows())
