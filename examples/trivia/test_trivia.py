import pytest
from trivia import Question, Trivia

from referee.testing import check_game, load_cards

QUESTIONS = load_cards(Trivia).of(Question)


@pytest.fixture
def table(chat_table):
    return chat_table(Trivia, "alice", options="questions=2")


def answer(table):
    return QUESTIONS[table.state.asked[-1]].answers[0]


def test_a_wrong_guess_is_only_talk(table):
    assert table.say("alice", "no idea").everything() == ""
    assert table.say("bob", "Atlantis").everything() == ""
    assert table.state.points == {0: 0}


def test_a_right_answer_seats_whoever_gives_it(table):
    assert "bob joins. bob has it" in table.say("bob", answer(table).upper())
    assert table.state.points == {0: 0, 1: 1}


def test_a_player_can_still_resign_in_words(table):
    assert "Resign the match?" in table.say("alice", "I resign")
    assert "is over" in table.say("alice", "yes")


def test_no_command_shows_an_answer(table):
    assert table.say("alice", f"!card {table.state.asked[-1]}") == "No game here has cards."


def test_points_add_up_over_matches(table):
    for _ in range(2):
        table.say("bob", answer(table))
    table.restart()
    table.start("bob", options="questions=1")
    assert "bob wins" in table.say("bob", answer(table))
    assert "score 3" in table.say("bob", "!record")


def test_it_keeps_the_contract():
    check_game(Trivia, players=3, matches=5)
