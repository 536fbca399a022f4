"""A bare answer counts only for the latest question, for two minutes, as the next line."""

import pytest

from referee.core.storage.store import person_scope
from referee.core.values.messages import Person
from referee.testing import ChatTable
from tests.harness import positions
from tests.harness.hall import IRC, private
from tests.harness.nights import everything, race_hall, refusal, win
from tests.harness.toys import example


@pytest.fixture
def hall(tmp_path):
    hall = race_hall(tmp_path)
    hall.start("race clock=7d")
    return hall


def total(hall, match=1):
    return hall.referee.engine.matches.read(match).state.total


def offer(hall):
    hall.say("alice", "add 2 beans")
    return "yes", lambda: total(hall) == 2


def missing_part(hall):
    hall.say("alice", "add")
    return "2", lambda: total(hall) == 2


def resignation(hall):
    hall.say("alice", "I give up")
    return "yes", lambda: not hall.store.match(1).is_open


def which_match(hall):
    hall.start("race clock=7d", ["alice", "carol"])
    hall.say("alice", "add 2")
    return "2", lambda: total(hall, 2) == 2


def vote(hall):
    hall.say("bob", "!draw")
    return "yes", lambda: not hall.store.match(1).is_open


def challenge(hall):
    hall.say("carol", "!challenge alice race")
    return "yes", lambda: hall.store.match(2).stage == "playing"


def rematch(hall):
    hall.say("alice", "!resign")
    hall.say("bob", "!rematch")
    return "yes", lambda: hall.store.match(2).stage == "playing"


every_question = pytest.mark.parametrize(
    "ask", [offer, missing_part, resignation, which_match, vote, challenge, rematch]
)


@pytest.fixture(autouse=True)
def alice_is_known(request):
    if "hall" in request.fixturenames:
        request.getfixturevalue("hall").say("alice", "hello")


@every_question
@pytest.mark.parametrize(("seconds", "counts"), [(0, True), (120, True), (121, False)])
def test_it_counts_for_two_minutes_and_through_a_restart(hall, ask, seconds, counts):
    word, is_done = ask(hall)
    hall.say("bob", "alice, coming to dinner?")
    hall.restart()
    hall.wait(seconds)
    hall.say("alice", word)
    assert is_done() == counts


@every_question
@pytest.mark.parametrize("between", ["brb", "ok", "k", "i agree", "!ping", "!kick nobody", ":)"])
def test_it_counts_only_as_the_next_line_even_after_a_crash(hall, ask, between):
    word, is_done = ask(hall)
    hall.say("alice", between)
    hall.crash()
    hall.open()
    hall.say("alice", word)
    assert not is_done()


@every_question
@pytest.mark.parametrize("failed", ["either", "hm, which", "whatever"])
def test_a_failed_try_does_not_use_it_up(hall, ask, failed):
    word, is_done = ask(hall)
    assert hall.say("alice", failed, addressed=True)
    assert not is_done()
    hall.say("alice", word)
    assert is_done()


@pytest.mark.parametrize("ask", [offer, resignation, vote, challenge, rematch])
@pytest.mark.parametrize(("word", "more"), [("!yes", {}), ("yes", {"addressed": True})])
def test_the_command_works_for_as_long_as_the_thing_is_open(hall, ask, word, more):
    _, is_done = ask(hall)
    hall.say("alice", "brb")
    hall.wait(1800)
    hall.say("alice", word, **more)
    assert is_done()


@pytest.mark.parametrize("ask", [offer, resignation, vote, challenge, rematch])
def test_so_does_a_reaction(hall, ask, monkeypatch):
    asked, sent = [], hall.referee.delivery.sent
    monkeypatch.setattr(hall.referee.delivery, "sent", lambda m: (asked.append(m), sent(m)))
    _, is_done = ask(hall)
    questions = tuple(asked[-1].questions)
    hall.say("alice", "brb")
    hall.wait(1800)
    hall.say("alice", "yes", reacts_to=questions)
    assert is_done()


@pytest.mark.parametrize("ask", [vote, challenge, rematch])
def test_a_late_yes_gets_one_reminder_while_others_wait(hall, ask):
    _, is_done = ask(hall)
    hall.wait(121)
    assert hall.say("alice", "no") == ""
    assert "say !yes" in hall.say("alice", "yes")
    assert hall.say("alice", "yes") == ""
    assert not is_done()


def test_a_late_yes_to_an_offer_is_talk_in_the_room_and_is_answered_in_private(hall):
    _, is_done = resignation(hall)
    hall.wait(3 * 86400)
    hall.restart()
    assert hall.say("alice", "yes") == ""
    assert "say !yes" in hall.say("alice", "yes", private=True)
    assert not is_done()


def test_the_two_minutes_begin_at_delivery_and_nothing_counts_before(hall):
    hall.hear("alice", "add 2 beans")
    hall.hear("alice", "yes")
    hall.lag(600)
    assert total(hall) == 0
    hall.deliver()
    hall.say("alice", "yes")
    assert total(hall) == 2


def test_an_answer_can_outrun_the_servers_receipt(hall):
    hall.hear("alice", "add 2 beans")
    hall.referee.outbox.begun.update(message.id for message in hall.waiting())
    hall.hear("alice", "yes")
    assert total(hall) == 2


def test_a_question_that_is_still_on_its_way_does_not_take_the_answer(hall):
    offer(hall)
    hall.hear("bob", "!draw")
    hall.say("alice", "yes")
    assert total(hall) == 2
    assert hall.store.match(1).is_open


def test_a_hint_is_answered_by_the_same_rule():
    hall = race_hall(seed=1)
    hall.start("race")
    hall.say("alice", "!hint")
    hall.wait(121)
    hall.say("alice", "yes", private=True)
    assert total(hall) == 0
    hall.say("alice", "!yes", private=True)
    assert total(hall) > 0


def test_yes_goes_to_a_challenge_that_came_after_a_draw(hall):
    vote(hall)
    _, is_accepted = challenge(hall)
    hall.say("alice", "yes")
    assert is_accepted()
    assert hall.store.match(1).is_open


@pytest.mark.parametrize(
    ("command", "played", "is_open", "begun"),
    [
        ("!yes move", 2, True, False),
        ("!yes draw", 0, False, False),
        ("!yes challenge", 0, True, True),
        ("!yes carol", 0, True, True),
        ("!yes 2", 0, True, True),
        ("!accept", 0, True, True),
    ],
)
def test_of_several_the_command_asks_which(hall, command, played, is_open, begun):
    vote(hall)
    offer(hall)
    _, is_begun = challenge(hall)
    question = refusal(hall, "alice", "!yes")
    assert all(f"!yes {topic} (" in question for topic in ("move", "draw", "challenge"))
    hall.say("alice", command)
    assert (total(hall), hall.store.match(1).is_open, is_begun()) == (played, is_open, begun)


def test_a_yes_that_names_something_else_does_nothing(hall):
    resignation(hall)
    assert "draw" in refusal(hall, "alice", "!yes draw")


def test_a_command_that_was_meant_for_something_else_never_resigns(hall):
    resignation(hall)
    hall.say("alice", "!accept bob")
    hall.say("bob", "!pause")
    hall.wait(86400)
    hall.say("alice", "!yes")
    resignation(hall)
    challenge(hall)
    hall.say("alice", "!no challenge")
    hall.say("alice", "!yes")
    assert hall.store.match(1).is_open


def test_what_was_asked_in_private_takes_no_bare_answer_from_the_room(hall):
    hall.say("alice", "I resign", private=True)
    assert hall.say("alice", "yes") == ""
    assert hall.store.match(1).is_open


def test_a_misspelt_answer_can_be_spelt_again():
    table = positions.fight()
    table.refuse("alice", "Sonic attack")
    assert "Did you mean" in table.refuse("alice", "Knukles")
    assert "Sonic hits Eggman" in table.play("alice", "Eggman")


def test_which_match_can_be_answered_with_the_opponent(hall):
    _, is_done = which_match(hall)
    hall.say("alice", "carol")
    assert is_done()


def test_a_move_by_the_player_who_was_asked_declines_a_draw(hall):
    hall.say("alice", "!draw")
    hall.say("alice", "add 1")
    assert hall.store.match(1).vote
    assert "no draw" in hall.say("bob", "add 1")
    hall.say("bob", "yes")
    hall.say("bob", "!yes")
    assert hall.store.match(1).is_open


def test_a_question_that_the_release_stored_has_lapsed(hall):
    stored = {"command": "resign", "match": 1, "position": "1", "id": "1/abc"}
    hall.store.remember(person_scope(Person(IRC.network, "alice", "")), "question", stored)
    before = everything(hall)
    assert hall.say("alice", "yes") == hall.say("alice", "yes", reacts_to=("1/abc",)) == ""
    assert "nothing to vote on" in hall.say("alice", "!yes")
    assert everything(hall) == before


def test_a_private_copy_of_a_vote_asks_only_its_reader():
    hall = race_hall()
    win(hall, "alice", "bob")
    hall.start("race", ["alice", "bob", "carol"])
    hall.say("alice", "add 1", private=True)
    hall.hear("bob", "!draw")
    hall.deliver(private("alice"))
    hall.hear("carol", "yes")
    hall.hear("alice", "yes")
    assert hall.store.match(2).vote.waiting == [2]


@pytest.mark.parametrize(
    "lines",
    [
        ["Hey all Im Sonic", "anyone seen the new film", "i agree"],
        ["I'm good", "how are you all", "K"],
        ["attack Knuckles", "sorry Amy"],
        ["Sonic attack", "sorry Knuckles"],
        ["Sonic attack", "thanks Knuckles"],
        ["Sonic attack Knuckels", "oh yes"],
        ["I'm hit!", "Sonic"],
        ["let's get Knuckles!", "Sonic"],
    ],
)
def test_chat_in_a_fight_plays_nothing(lines):
    table = positions.fight()
    before = table.state
    for line in lines:
        table.say("alice", line)
    assert table.state == before


def test_thanks_moves_no_vote_and_gets_no_answer():
    table = ChatTable(example("werewolf").Werewolf)
    names = ["ann", "ben", "cat", "dan", "eve", "fay", "gus", "hal"]
    table.start(*names)
    table.wait(61)
    voter, chosen, thanked, *_ = (names[seat] for seat in table.state.alive)
    table.play(voter, f"vote {chosen}")
    for line in (f"thanks {thanked}", "who do we trust", "ok", f"Sorry, {thanked}!", "yes"):
        assert table.say(voter, line).everything() == ""
    assert table.state.choices == {names.index(voter): names.index(chosen)}


@pytest.mark.parametrize("before", [lambda t: t.say("alice", "ouch"), lambda t: t.wait(121)])
def test_a_bare_no_declines_to_block_only_by_the_same_rule(before):
    table = positions.block()
    before(table)
    assert table.say("alice", "no") == ""
    assert "Did you mean: no block?" in table.wait(10)
    assert "Tier 1" in table.play("alice", "yes")


def test_no_answers_a_question_about_the_blockers():
    table = positions.board(alice=("Swordsman", "Archer"))
    table.play("alice", "end")
    table.play("bob", "Swordsman attack tower")
    assert "Which blockers" in table.refuse("alice", "block")
    assert "Tier 1" in table.play("alice", "no")


@pytest.mark.parametrize("line", ["oh no!", "Well no.", "no I'm here"])
def test_a_no_among_other_words_does_not(line):
    table = positions.block()
    before = table.state
    table.say("alice", line)
    assert table.state == before
