"""Seeded random matches. `check_game` sees that each ends and that a restored twin stays equal."""

import pytest

from referee.testing import check_game, load_cards
from sccg import Sccg, effects, moves
from sccg.board import Board
from tests.plugins.sccg.tables import FIXTURES, singles

pytestmark = pytest.mark.slow


def invariants(game, before, move, after):
    earlier, board = Board(before, game.table), Board(after, game.table)
    for fighter in board.everyone():
        assert 0 <= fighter.hp <= board.max_hp(fighter)
        assert 0 <= fighter.mp <= board.card(fighter).mp
        assert 0 <= fighter.sp <= board.card(fighter).sp
        was = earlier.find(fighter.id)
        if was and fighter.sp > was.sp:
            assert went_super(was, fighter, move) or was_revived_at_full_speed(board, was, move)
    assert all(player.item_points >= 0 for player in after.players)
    if after.round != before.round or isinstance(move, moves.Equip | moves.Replace):
        assert all(one.bonus_hp == board.traits(one).bonus_hp for one in board.everyone())


def went_super(was, fighter, move):
    return isinstance(move, moves.GoSuper) and fighter.name != was.name


def was_revived_at_full_speed(board, was, move):
    revival = board.table.cards[move.card].effects[0]
    return was.hp == 0 and isinstance(revival, effects.Revive) and revival.full_sp


@pytest.mark.parametrize(
    ("matches", "players", "teams", "options"),
    [
        (40, 2, 0, ""),
        (200, 2, 0, "field=1 reserves=1 items=4 chaotic=player"),
        (10, 3, 0, ""),
        (100, 3, 0, "field=1 reserves=0"),
        (10, 4, 2, ""),
        (60, 4, 2, "field=1 reserves=1 items=5"),
        (40, 5, 2, "field=1 reserves=0 items=5"),
        (36, 6, 3, "field=1 reserves=0 items=5 stalemate=3"),
        (4, 6, 0, ""),
    ],
)
def test_five_hundred_random_matches(matches, players, teams, options):
    check_game(
        Sccg, matches=matches, players=players, teams=teams, options=options, watch=invariants
    )


def test_thirty_two_players():
    check_game(Sccg, matches=1, players=32, teams=4, options="field=1 reserves=1", watch=invariants)


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_computer_player_takes_the_only_win(level):
    """Its last move kills only with all of its speed as a boost."""
    table = singles("Runner", "Runner", options="items=0")
    with table.editing() as state:
        state.seat, state.moves_left = 1, 1
        ours, theirs = (player.field[0] for player in state.players)
        theirs.mp, theirs.sp = 0, 5
        ours.hp = load_cards(Sccg, FIXTURES)["Runner"].ap + 5
    table.say("bob", f"!handover bot {level}")
    table.say("alice", "!yes")
    assert table.outcome.ranks == [[1], [0]]
