"""Lists that take several messages."""

import pytest

from referee.app import local
from referee.core.storage.store import person_scope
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


@pytest.mark.parametrize("heading", ["Draw", "Cards", "Pause", "Resign", "Hand", "Help", "Attack"])
def test_inside_a_list_only_a_prefixed_command_is_one(table, heading):
    table.whisper("alice", "deck begin")
    for line in ("20 Thor", heading, "20 Zeus"):
        assert table.whisper("alice", line).everything() == ""
    assert "alice has chosen a deck" in table.whisper("alice", "deck done")


def test_no_list_is_lost_in_silence(table):
    for line in ("deck begin", "20 Thor"):
        table.whisper("alice", line)
    assert "deck done" in table.whisper("alice", "!deck save Mine").everything()
    assert "dropped" in table.whisper("alice", "deck begin").everything()
    table.whisper("alice", "40 Zeus")
    table.restart(down_for=86400)
    assert "alice has chosen a deck" in table.whisper("alice", "deck done")


def test_a_forgotten_list_swallows_no_move_or_command(table):
    table.whisper("alice", "deck begin")
    table.wait(60)
    assert table.whisper("alice", "!ping").private["alice"] == "pong"
    assert "bob" in table.whisper("alice", "end")
    table.wait(3600)
    assert table.whisper("alice", "hello").private["alice"]


@pytest.mark.parametrize(
    "first", ["deck begin\n20 Nu Wa\n20 Minotuar\ndeck done", "deck 20 Nu Wa, 20 Minotuar"]
)
@pytest.mark.parametrize(
    "then",
    [
        ["20 Minotaur", "deck done"],
        ["20 Minotaur\ndeck done"],
        ["!deck add 20 Minotaur"],
        ["deck add 20 Minotaur"],
        ["20 Nu Wa\n20 Minotaur"],
    ],
)
def test_a_refused_line_is_dropped_and_the_rest_kept(table, first, then):
    assert '"20 Minotuar"' in table.whisper("alice", first).private["alice"]
    for message in then:
        reply = table.whisper("alice", message)
    assert "alice has chosen a deck" in reply
    shown = table.whisper("alice", "!deck show").private["alice"]
    assert shown == "Your deck: 20 Nu Wa, 20 The Minotaur."


def test_a_refusal_is_short_however_much_is_wrong(table):
    reply = table.whisper("alice", "deck " + ", ".join(f"2 Pikachu {n}" for n in range(50)))
    assert "47 more" in reply.private["alice"]
    assert len(reply.private["alice"]) < 350


def test_a_list_can_be_followed_by_a_move(table):
    table.whisper("bob", "deck random")
    assert "bob reaches level 1" in table.whisper("alice", "deck 20 Nu Wa; 20 Archer; end")


@pytest.mark.parametrize("line", ["deck is too slow", "deck 40 Archer?", "20 Nu Wa\n20 Archer"])
def test_talk_of_decks_in_the_room_gets_no_answer(table, line):
    assert table.say("alice", line).everything() == ""


def test_a_refused_list_swallows_nothing_once_play_has_begun(table):
    table.whisper("alice", "deck 39 Archer")
    table.wait(61)
    assert "Archer is not in your hand" in table.whisper("alice", "Archer 2").private["alice"]


def test_the_releases_notes_are_read(table):
    store, alice = table._referee.engine.store, person_scope(local.person("alice"))
    store.remember(alice, "smite2 latest deck", ["Thor"] * 40)
    store.remember(alice, "deck draft", {"verb": "deck", "lines": [" 20 Nu Wa"], "expires": 2e6})
    assert "40 Thor" in table.whisper("alice", "!deck save Old").private["alice"]
    assert "alice has chosen a deck" in table.whisper("alice", "20 Archer\ndeck done")
