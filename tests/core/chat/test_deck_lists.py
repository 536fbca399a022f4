"""Lists that take several messages."""

import pytest

from referee.testing import ChatTable
from smite2 import Smite2


@pytest.fixture
def table():
    table = ChatTable(Smite2)
    table.start("alice", "bob", options="first=creator clock=1m")
    return table


@pytest.mark.parametrize(
    "messages",
    [
        ["deck begin\n20 Nu Wa\n20 Minotaur\ndeck done"],
        ["deck begin\n20 Nu Wa", "20 Minotaur\ndeck done"],
        ["deck begin", "- 20 Nu Wa\n* Minotaur x20", "DECK DONE"],
        ["deck\n20 Nu Wa\n20 Minotaur"],
        ["deck begin", "20 Nu Wa", "19 Minotaur", "deck done", "Minotaur", "deck done"],
        ["deck begin", "7 Nu Wa", "deck cancel", "deck begin", "40 Nu Wa", "deck done"],
    ],
)
def test_a_list_can_be_cut_into_messages_in_any_way(table, messages):
    for message in messages:
        reply = table.whisper("alice", message)
    assert "alice has chosen a deck" in reply


def test_a_forgotten_list_swallows_no_move_or_command(table):
    table.whisper("alice", "deck begin")
    table.wait(60)
    assert table.whisper("alice", "ping").private["alice"] == "pong"
    assert "bob" in table.whisper("alice", "end")
    table.wait(3600)
    assert table.whisper("alice", "hello").private["alice"]
