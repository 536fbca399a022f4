from tictactoe import TicTacToe

from referee.testing import ChatTable, check_game


def played(squares):
    table = ChatTable(TicTacToe)
    table.start("alice", "bob")
    for at, square in enumerate(squares):
        reply = table.play(["alice", "bob"][at % 2], f"mark {square}")
    return table, reply


def test_three_in_a_row_wins():
    assert "bob wins" in played("132597")[1]


def test_a_full_board_is_a_draw():
    assert "a draw" in played("123546879")[1]


def test_a_square_is_marked_once():
    table, _ = played("5")
    assert "5 is taken" in table.refuse("bob", "mark 5")
    assert table.say("bob", "!board").splitlines()[1:] == ["1 2 3", "4 X 6", "7 8 9"]


def test_it_keeps_the_contract():
    check_game(TicTacToe, matches=50)
