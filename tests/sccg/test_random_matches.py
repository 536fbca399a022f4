"""Seeded random matches. `check_game` sees that each ends and that a restored twin stays equal."""

import pytest

from referee.testing import ChatTable, check_game
from sccg import Sccg, effects, moves
from sccg.board import Board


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


def test_a_computer_player_takes_a_win():
    table = ChatTable(Sccg, seed=1)
    table.say("alice", "!new sccg")
    table.say("alice", "!bot normal")
    table.say("alice", "!start")
    table.play("alice", "pick Sonic, Tails, Amy, Shadow, Rouge")
    table.play("alice", "Sonic speed-defend 1")
    while table.outcome is None:
        reserves = table.state.players[0].reserves
        if not table.state.players[0].has_living:
            table.play(
                "alice", f"replace {table.state.players[0].field[0].name} with {reserves[0]}"
            )
        table.play("alice", "end")
    assert table.outcome.ranks == [[1], [0]]
