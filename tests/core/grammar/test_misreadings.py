"""Each kind of line that was once played as a move that its writer did not mean."""

import pytest

from benchmarks.understanding import Scenes
from training.scenes import TALK, Row


@pytest.mark.parametrize(
    "row",
    [
        Row("b-board2", "curve out Amaterasu plus Brute", "play Amaterasu; play Brute"),
        Row(
            "g-super1",
            "Blaze does the claw of fire to Mephiles",
            "Blaze cast Fire Claw on Mephiles",
        ),
        Row(
            "g-combat2",
            "clear Naga with Fenrir, Thanatos and Minotaur go face",
            "Fenrir attack Naga; Thanatos, The Minotaur attack Tier 2",
        ),
        Row(
            "f-loss1",
            "knuckles drill claw on chaos hes so done",
            "Knuckles cast Drill Claw on Chaos",
        ),
        Row("harbour4", "I respectfully decline to pay.", "refuse"),
        Row("farm4", "I give to him the tractor, no problem", "lend"),
        Row("farm4", "Could I let Bob have the tractor, please?", "lend"),
        Row("g-pick1", "it's so random", TALK),
        Row("g-combat1", "I'm hit!", TALK),
    ],
    ids=lambda row: row.line,
)
def test_it_is_played_rightly_or_not_at_all(row):
    assert Scenes().trial(row).result not in ("wrong", "talk played")
