"""Questions about the position are answered from what their writer may see; and `again`."""

import pytest

from tests.harness import positions


@pytest.mark.parametrize(
    ("position", "question", "answer"),
    [
        ("fight", "how much hp does sonic have?", "Sonic HP 35/35"),
        ("fight", "whats eggmans speed", "Eggman HP"),
        ("fight", "is Knuckles alive?", "Knuckles HP 40/40"),
        ("board", "how much health does my tower have", "Tier 1 HP 7/7"),
        ("board", "how many cards does bob have?", "bob"),
    ],
)
def test_a_figure_is_given_without_the_whole_sheet(position, question, answer):
    table = getattr(positions, position)()
    reply = table.refuse("alice", question)
    assert answer in reply
    assert len(reply) < len(table.say("alice", "!sheet")) * 0.7


@pytest.mark.parametrize(
    ("question", "command"),
    [
        ("what just happened?", "!log"),
        ("what should I do?", "!hint"),
        ("what's in my hand", "!hand"),
        ("who is winning?", "!sheet"),
    ],
)
def test_a_question_is_answered_as_its_command_is(question, command):
    asked, told = (positions.board().say("alice", line) for line in (question, command))
    assert (asked, asked.private) == (told, told.private)
    assert asked.everything()


def test_no_answer_tells_of_a_card_in_a_hand():
    for asker in ("alice", "bob"):
        for question in ("how much hp does Nu Wa have?", "how many cards does alice have?"):
            held, not_held = (
                positions.board([card]).say(asker, question) for card in ("Nu Wa", "Zeus")
            )
            assert (held, held.private) == (not_held, not_held.private)


@pytest.mark.parametrize("line", ["how is your speed run going", "what if Sonic had more HP?"])
def test_other_questions_are_talk(line):
    assert positions.fight().say("alice", line).everything() == ""


@pytest.mark.parametrize("line", ["again", "same again", "ok do it again please"])
def test_again_offers_the_players_own_last_move(line):
    table = positions.fight()
    table.play("alice", "Sonic attack Knuckles")
    assert table.refuse("alice", line) == "alice: Did you mean: Sonic attack Knuckles? Say yes."
    assert "Sonic hits Knuckles" in table.play("alice", "yes")


def test_again_is_talk_when_that_move_is_not_legal():
    table = positions.fight()
    assert table.say("alice", "again").everything() == ""
    assert "Power Gloves" in table.whisper("alice", "again").private["alice"]
