from stones import LastStone

from referee.testing import check_game


def test_whoever_takes_the_last_stone_wins(chat_table):
    table = chat_table(LastStone, "alice", "bob")
    for player in ["alice", "bob", "alice", "bob"]:
        table.play(player, "take 3")
    assert "alice wins" in table.play("alice", "take 3")


def test_nobody_takes_four(chat_table):
    table = chat_table(LastStone, "alice", "bob")
    assert "1 to 3" in table.refuse("alice", "take 4")


def test_it_keeps_the_contract():
    check_game(LastStone)
