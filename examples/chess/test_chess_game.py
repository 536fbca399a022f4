import io

import chess.pgn
import chess_game
import pytest
from chess_game import Chess, Claim

from referee.testing import check_game


@pytest.fixture
def after(chat_table):
    def play(moves="", **settings):
        table = chat_table(Chess, "alice", "bob", plugins=[chess_game], **settings)
        for number, move in enumerate(moves.split()):
            table.play(["alice", "bob"][number % 2], move)
        return table

    return play


def test_the_first_seat_is_white_and_a_mate_wins(after):
    assert "Checkmate. Chess match 1 is over: bob wins" in after("f3 e5 g4").say("bob", "Qh4#")


WORDINGS = "Nf3|nf3|NF3|g1f3|G1F3|g1 to f3|Ng1-f3|1. Nf3|I play Nf3|Nf3!|!Nf3|knight to f3 please"


@pytest.mark.parametrize("typed", WORDINGS.split("|"))
def test_a_move_can_be_written_in_many_ways(after, typed):
    table = after()
    table.play("alice", typed)
    assert table.state.played == ["Nf3"]


CAN_CASTLE = "e4 e5 Nf3 Nc6 Bc4 Bc5"
CAN_PROMOTE = "a4 b5 axb5 a6 bxa6 Bb7 axb7 Ra7 h3 Ra6 h4 Nc6"


@pytest.mark.parametrize(
    ("moves", "typed", "meant"),
    [
        ("", "Nf3!?", "Nf3"),
        ("", "e4?", "e4"),
        ("", "♘c3", "Nc3"),
        ("", "Nc3 :)", "Nc3"),
        (CAN_CASTLE, "OO", "O-O"),
        (CAN_CASTLE, "00", "O-O"),
        (CAN_CASTLE, "O\N{EN DASH}O", "O-O"),
        ("e4 a6 e5 d5", "exd6 e.p.", "exd6"),
        (CAN_PROMOTE, "b8(Q)", "b8=Q"),
        ("e4 f6 d4 g5", "Qh5 mate", "Qh5#"),
    ],
)
def test_printed_notation_is_played_or_offered(after, moves, typed, meant):
    table = after(moves)
    reply = table.say("alice", typed)
    if "Say yes" in reply:
        table.play("alice", "yes")
    assert table.state.played == [*moves.split(), meant]


BOTH_CAN_TAKE = "d4 Nf6 Bd2 Ne4 a3 Nc3"


@pytest.mark.parametrize("move", ["Bxc3", "bxc3"])
def test_a_bishop_is_not_a_pawn(after, move):
    assert after(f"{BOTH_CAN_TAKE} {move}").state.played[-1] == move


def test_an_illegal_move_is_refused_and_never_taken_for_another(after):
    assert "Bxc3 is not legal" in after("d4 Nf6 h3 Ne4 a3 Nc3").refuse("alice", "Bxc3")


def test_an_ambiguous_move_is_refused(after):
    table = after("d4 d5 Nf3 Nf6")
    assert "more than one piece" in table.refuse("alice", "Nd2")
    table.play("alice", "Nbd2")


def test_a_move_out_of_turn_is_refused(after):
    assert "not your move" in after().refuse("bob", "e5")


@pytest.mark.parametrize("line", ["e4 is boring", "gg", "be right back", "--", "play on", "a"])
def test_talk_gets_no_answer(after, line):
    table = after()
    assert table.say("alice", line).everything() == ""
    assert table.state.played == []


def test_a_draw_is_claimed_once_a_third_repetition_can_be_reached(after):
    table = after("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6")
    assert "no draw to claim" in table.refuse("alice", "claim a draw")
    assert "or to claim a draw" in table.play("alice", "Ng1")
    assert "Threefold repetition. Chess match 1 is over: a draw" in table.play("bob", "claim draw")


def test_a_flag_loses(after):
    assert "bob has run out of time" in (said := after("e4", options="clock=1m+2s").wait(60))
    assert "alice wins" in said


def test_the_board(after):
    lines = after("e4").say("carol", "!board").splitlines()
    assert (lines[1], lines[5]) == ("8 r n b q k b n r", "4 . . . . P . . .")


def test_a_finished_game_is_exported(after):
    table = after("e4 e5 Nf3")
    table.say("bob", "!resign")
    game = chess.pgn.read_game(io.StringIO(table.say("bob", "!pgn")))
    assert [game.headers[tag] for tag in ("White", "Black", "Result")] == ["alice", "bob", "1-0"]
    assert [move.uci() for move in game.mainline_moves()] == ["e2e4", "e7e5", "g1f3"]
    assert "not one of chess" in table.say("carol", "!pgn")


def test_the_computer_takes_a_queen(chat_table):
    table = chat_table(Chess)
    for line in ("!new chess", "!bot", "!start"):
        table.say("alice", line)
    with table.editing() as state:
        state.fen = "4k3/8/8/3p4/8/8/8/5K1Q w - - 0 1"
    assert "dxe4" in table.say("alice", "Qe4+")


def test_it_keeps_the_contract():
    check_game(
        Chess,
        matches=3,
        steer=lambda state, prompt, rng: Claim() if Claim in prompt.moves else None,
    )
