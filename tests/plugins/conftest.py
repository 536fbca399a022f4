from functools import cache
from pathlib import Path

import pytest

from referee.testing import table

HERE = Path(__file__).parent
load = table.rulebook_of
load_once = cache(load)


@pytest.fixture(autouse=True)
def fixture_cards_loaded_once(monkeypatch):
    """Share the rulebook of each game's `fixtures.toml`: loading it is most of a table's cost."""

    def rulebook_of(game, cards=()):
        cards = tuple(cards)
        is_fixed = all(Path(file).is_relative_to(HERE) for file in cards)
        return load_once(game, cards) if is_fixed else load(game, cards)

    monkeypatch.setattr(table, "rulebook_of", rulebook_of)
