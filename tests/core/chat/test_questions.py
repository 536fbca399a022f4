"""The referee asks, and hears the answer."""

from typing import ClassVar

import pytest

from referee import GameInfo, Move, Prompt
from referee.testing import ChatTable
from tests.harness import positions
from tests.harness.games import Add, Count, Race
from tests.harness.hall import OTHER, Hall, private


@pytest.fixture
def table():
    return positions.fight()


@pytest.mark.parametrize(
    "answer", ["Amy", "with amy please", "amy rose", "referee: Amy", "use Amy"]
)
def test_the_missing_part_is_asked_for_and_taken(table, answer):
    question = table.refuse("alice", "attack Knuckles")
    assert question == "alice: Who is to attack Knuckles: Sonic, Tails or Amy?"
    assert "Amy hits Knuckles" in table.play("alice", answer)


def test_parts_are_asked_for_one_at_a_time(table):
    assert "Who is to speed-defend" in table.refuse("alice", "speed defense")
    assert "1 to 22" in table.refuse("alice", "Sonic")
    assert "defence 7" in table.play("alice", "7 sp")


def test_an_answer_that_is_not_allowed_is_told_why_and_can_be_given_again(table):
    table.refuse("alice", "Sonic speed-defend")
    assert "Sonic has 22 SP" in table.refuse("alice", "30")
    assert "defence 22" in table.play("alice", "all")


@pytest.mark.parametrize(
    "answer", ["Hecate#2", "#2", "2", "hecate 2", "the second one", "Hecate\\#2"]
)
def test_namesakes_are_told_apart_by_the_answer(answer):
    table, twin = (positions.board(bob=("Hecate", "Hecate")) for _ in range(2))
    assert "Hecate#1 or Hecate#2?" in table.refuse("alice", "Swordsman attack Hecate")
    assert table.play("alice", answer) == twin.play("alice", "Swordsman attack Hecate#2")


def test_the_rest_of_a_chain_waits_for_the_answer(table):
    table.refuse("alice", "attack Knuckles then end")
    assert "bob has 3 moves left" in table.play("alice", "Amy")


def test_one_answer_serves_a_move_that_is_repeated(table):
    table.refuse("alice", "attack Knuckles x2")
    assert table.play("alice", "Amy").count("Amy hits") == 2


def test_a_question_may_come_in_the_middle_of_a_chain(table):
    assert "Who is to attack Eggman" in table.say("alice", "pass; attack Eggman")
    assert "Tails hits Eggman" in table.play("alice", "Tails")


@pytest.mark.parametrize("answer", ["yes", "Yes!", "y", "yeah", "!yes", "yes please"])
def test_yes_takes_an_offer(table, answer):
    table.refuse("alice", "Sonic attack Knuckels")
    assert "Sonic hits Knuckles" in table.play("alice", answer)
    assert table.say("alice", "yes") == ""


def test_no_drops_it_or_corrects_it(table):
    table.refuse("alice", "Sonic attack Knuckels")
    assert table.say("alice", "no") == "alice: All right, I did nothing."
    assert table.say("alice", "yes") == ""
    table.refuse("alice", "Sonic attack Knuckels")
    assert "Sonic hits Eggman" in table.play("alice", "no, Sonic attacks Eggman")


@pytest.mark.parametrize("line", ["Amy is great", "Amy?", "lol", "not Amy", "yes", "> Amy", "brb"])
def test_talk_is_no_answer(table, line):
    table.refuse("alice", "attack Knuckles")
    assert table.say("alice", line) == ""


def test_others_can_neither_answer_nor_use_up_the_question(table):
    table.refuse("alice", "attack Knuckles")
    assert table.say("bob", "Amy") == table.say("carol", "Amy") == ""
    assert "Amy hits" in table.play("alice", "Amy")


@pytest.mark.parametrize("failed", ["referee: either", "referee: Cream", "Knuckles"])
def test_a_failed_try_keeps_the_question(table, failed):
    table.refuse("alice", "attack Knuckles")
    assert "Sonic, Tails or Amy" in table.refuse("alice", failed)
    assert "Amy hits" in table.play("alice", "referee: amy")


def test_a_question_survives_a_restart(table):
    table.refuse("alice", "attack Knuckles")
    table.restart()
    assert "Amy hits" in table.play("alice", "Amy")


@pytest.mark.parametrize("change", [lambda t: t.play("alice", "pass"), lambda t: t.wait(601)])
def test_it_closes_when_the_position_changes(table, change):
    table.refuse("alice", "Sonic attack Knuckels")
    change(table)
    assert table.say("alice", "yes") == ""


def test_anothers_choice_at_the_same_time_does_not_close_it():
    table = positions.deck()
    table.refuse("alice", "deck Swram")
    table.play("bob", "random")
    assert "Round 1" in table.play("alice", "yes")


@pytest.mark.parametrize("line", ["I resign", "concede", "gg, I give up", "resign"])
def test_resigning_is_offered_and_needs_a_plain_yes(table, line):
    assert table.refuse("bob", line) == "bob: Resign the match? Say yes."
    assert "alice wins" in table.say("bob", "yes")


@pytest.mark.parametrize("line", ["I never resign", "resign?", "you should resign", "undo is OP"])
def test_talk_of_it_is_not(table, line):
    assert table.say("alice", line) == ""


def test_undo_is_offered_and_then_put_to_a_vote_that_a_bare_yes_answers(table):
    before = table.state
    table.play("alice", "pass")
    assert "Say yes" in table.refuse("alice", "oops undo that")
    assert "bob: !yes or !no" in table.say("alice", "yes")
    assert table.say("alice", "yes") == ""
    assert "is undone" in table.say("bob", "yes")
    assert table.state == before


def test_yes_goes_to_the_latest_of_an_offer_and_a_vote(table):
    table.refuse("alice", "Sonic attack Knuckels")
    table.say("bob", "!draw")
    assert "no draw" in table.say("alice", "no")
    assert table.say("alice", "yes") == ""
    table.say("bob", "!pause")
    table.refuse("alice", "Sonic attack Knuckels")
    assert "Sonic hits" in table.play("alice", "yes")


def test_no_goes_to_the_latest_of_a_prompt_and_a_vote():
    table = positions.block()
    table.say("bob", "!draw")
    assert "no draw" in table.say("alice", "no")
    table = positions.board()
    table.play("alice", "end")
    table.say("bob", "!draw")
    table.play("bob", "attack tower")
    assert "Tier 1" in table.play("alice", "no")


def test_no_in_private_is_the_move_where_there_is_no_vote():
    assert "Tier 1" in positions.block().whisper("alice", "no")


def test_a_games_own_move_wins():
    class Own(Move):
        syntax: ClassVar = "yes|undo|resign"
        example = "yes"

    class Worded(Race):
        info = GameInfo("race", "Race", Count, [Add, Own])

        def status(self, state):
            return [Prompt(0, [Add, Own])]

        def apply(self, state, move, turn):
            turn.say(type(move).__name__)

    table = ChatTable(Worded)
    table.start("alice", "bob")
    table.say("bob", "!draw")
    for line in ("yes", "undo", "I resign"):
        assert table.play("alice", line).startswith("Own")


def test_a_private_answer_finds_the_match_that_asked():
    hall = Hall()
    hall.start()
    hall.start(room=OTHER)
    assert "Say yes" in hall.say("alice", "match 2: pick randon", private=True)
    hall.say("alice", "yes", private=True)
    assert set(hall.last) == {OTHER, private("alice")}


def test_a_secret_question_and_what_follows_from_it_stay_private():
    table = positions.board(hand=["Ymir"], bob=("Thor", "Geb"))
    for line in ("I summon Ymir", "Thor is scary", "Nu Wa", "yes", "no"):
        assert table.say("alice", line) == ""
    assert table.say("alice", "drop ymir").private["alice"] == "Which target: Thor or Geb?"
    assert "alice plays Ymir" in table.play("alice", "Geb")


def test_a_card_that_was_not_named_is_never_played():
    table = positions.board()
    assert table.refuse("alice", "play").private["alice"] == "Which card: Nu Wa?"
