"""What phones and clients do to a message, and several commands in one."""

import pytest

from referee import Command, hookimpl
from tests.harness import positions
from tests.harness.hall import Hall


@pytest.mark.parametrize("joint", ["\n", "\r\n\r\n", "; ", ", ", " and ", " then ", "；"])
def test_every_command_in_a_message_is_run(hall, joint):
    assert "match 1 begins" in hall.say("alice", joint.join(["!new sccg", "!bot easy", "!start"]))


def test_in_private_they_need_no_prefix(hall):
    assert "begins" in hall.say("alice", "new sccg\nbot easy\nstart", private=True)


def test_moves_and_commands_can_share_a_message():
    reply = positions.fight().play("alice", "!turn\nSonic attack Knuckles\npass; !turn")
    assert reply.splitlines()[0].startswith("SCCG match 1: alice has 3 moves left")
    assert reply.splitlines()[-1].startswith("SCCG match 1: alice has 1 move left")


def test_a_refused_command_does_not_take_the_next_with_it(hall):
    assert hall.say("alice", "!new chess\n!ping").endswith("pong")


def test_a_command_that_talk_leads_up_to_is_only_quoted():
    table = positions.fight()
    for line in ("to give up you type\n!resign", "type !help and !resign", "!weather; !resign"):
        assert table.say("alice", line) == ""


def test_too_many_are_refused_whole(hall):
    assert hall.say("alice", "!ping\n" * 9) == "A message can have at most 8 commands, not 9."


def test_a_list_can_be_saved_by_the_message_that_brings_it(hall):
    assert "Saved as Bows" in hall.say("alice", "deck\n40 Archer\n!deck save Bows", private=True)


@pytest.mark.parametrize("line", ["！ping", "\\!ping", "！ｐｉｎｇ", "!ping。"])
def test_escaped_and_full_width_punctuation_is_plain(hall, line):
    assert hall.say("alice", line) == "pong"


def test_so_it_is_in_a_chain():
    assert "1 move left" in positions.fight().play("alice", "pass；Sonic speed\\-defend ９")


@pytest.mark.parametrize(
    "line",
    [
        "!new Smite 2 clock=2m",
        "!new smite2 clock=2m.",
        "!new SMITE 2, clock = 2m!",
        "！new smite2 clock＝２m",
        "!play smite 2 clock=2m",
        "!smite2 clock=2m",
    ],
)
def test_a_match_is_opened_as_people_ask_for_it(hall, line):
    assert "alice opens Smite 2 match 1 (clock=2m)" in hall.say("alice", line)
    assert "joins" in hall.say("bob", "!join Smite 2")


@pytest.mark.parametrize("line", ["!play despacito", "!play", "sccg", "!sccg is fun"])
def test_other_words_open_nothing(hall, line):
    assert hall.say("alice", line) == ""


def test_a_plugins_command_keeps_such_a_name():
    class Jukebox:
        @hookimpl
        def referee_commands(self):
            return [Command("play SONG", "Plays.", lambda call: call.reply(f"Now: {call.text}"))]

    assert Hall(plugins=[Jukebox()]).say("alice", "!play sccg") == "Now: sccg"


def test_a_player_can_be_named_by_a_matrix_id():
    table = positions.fight()
    assert table.say("carol", "!sheet @bob:example.org") == table.say("carol", "!sheet bob")
