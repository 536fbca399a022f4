import pytest
from inkling import Guess, Inkling

from referee.testing import check_game


@pytest.fixture
def table(chat_table):
    return chat_table(Inkling, "alice", "bob", "carol")


def giver_and_guesser(table):
    return [["alice", "bob", "carol"][seat] for seat in table.state.players[:2]]


def test_only_the_giver_knows_the_words(table):
    first, second = table.state.targets
    assert f"{first} and {second}" in table.say("alice", "!hand").private["alice"]
    assert "no hand" in table.say("bob", "!hand").private["bob"]


def test_a_clue_arrives_as_it_was_typed(table):
    assert "It's HOT; no?" in table.play("alice", "clue It's HOT; no?")


def test_a_clue_cannot_give_a_word_away(table):
    word = table.state.words[0]
    assert "on the table" in table.refuse("alice", f"clue {word.upper()}s").private["alice"]


def test_the_start_of_a_word_is_no_guess(table):
    table.play("alice", "clue hmm")
    word = max(table.state.words, key=len)
    assert "is not on the table" in table.refuse("bob", f"guess {word[:-1]}")
    assert table.say("bob", "guess what happened today").everything() == ""


def test_all_win_together(table):
    for _ in range(4):
        giver, guesser = giver_and_guesser(table)
        table.play(giver, "clue hmm")
        said = [table.play(guesser, f"guess {word}") for word in table.state.targets][-1]
    assert "alice, bob and carol win" in said


def test_all_lose_at_the_third_miss(table):
    for _ in range(3):
        table.play(giver_and_guesser(table)[0], "clue hmm")
        said = table.wait(120)
    assert "everyone loses" in said


def guess_well(state, prompt, rng):
    return Guess(state.targets[0]) if Guess in prompt.moves else None


@pytest.mark.parametrize("steer", [None, guess_well])
def test_it_keeps_the_contract(steer):
    check_game(Inkling, players=4, steer=steer)
