"""Random games, typed as people type them, against python-chess's own word."""

from random import Random

import chess
import pytest

from referee.testing import ChatTable
from tests.harness.toys import example

pytestmark = pytest.mark.slow

NAMES = {chess.WHITE: "alice", chess.BLACK: "bob"}
TALK = ["good move", "hmm", "I should have played Nf3", "be right back", "a b c"]


def chosen(board, rng):
    """Captures and checks are likelier, which shortens a game."""
    moves = rng.choices(list(board.legal_moves), k=4)
    return max(moves, key=lambda move: (board.is_capture(move), board.gives_check(move)))


def try_other_lines(table, board, rng):
    name = NAMES[board.turn]
    line = rng.choice("NBRQK") + rng.choice(chess.SQUARE_NAMES)
    try:
        board.parse_san(line)
    except chess.AmbiguousMoveError:
        assert "more than one piece" in table.refuse(name, line)
    except chess.IllegalMoveError:
        assert f"{line} is not legal" in table.refuse(name, line)
    assert table.say(name, rng.choice(TALK)).everything() == ""
    before = table.state
    table.say(name, "e4?")
    assert table.state == before


@pytest.mark.parametrize("first_seed", range(0, 200, 20))
def test_random_games_end_as_the_library_says(first_seed):
    for seed in range(first_seed, first_seed + 20):
        table, board, rng = ChatTable(example("chess").Chess), chess.Board(), Random(seed)
        table.start("alice", "bob")
        played = []
        while not (end := board.outcome()):
            if rng.random() < 0.1:
                try_other_lines(table, board, rng)
            played.append(board.san(chosen(board, rng)))
            said = table.play(NAMES[board.turn], played[-1])
            board.push_san(played[-1])
        assert table.state.played == played
        assert ("a draw" if end.winner is None else f"{NAMES[end.winner]} wins") in said
        assert end.termination.name.replace("_", " ") in said.upper()
        table.close()
