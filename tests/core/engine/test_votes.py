"""Votes, leaving, and passing a seat on: nobody can hold a match hostage."""

import pytest

from referee import Outcome
from referee.testing import ChatTable
from sccg import Sccg
from tests.harness.games import Race, hand_to_computer, smite2_scene
from tests.harness.hall import OTHER


def test_undo_with_the_opponents_agreement(scene):
    table, move = scene()
    before = table.state
    table.play("alice", move)
    assert "bob: !yes or !no" in table.say("alice", "!undo")
    table.restart()
    assert "not waiting for you" in table.say("alice", "!yes")
    assert "undone" in table.say("bob", "!yes")
    assert table.state == before
    assert "undone" in table.say("bob", "!log")
    assert "Only the latest move" in table.say("alice", "!undo")


def test_only_its_maker_can_undo_a_move(scene):
    table, move = scene()
    table.play("alice", move)
    assert "Only the latest move" in table.refuse("bob", "!undo")


def test_a_further_move_ends_a_request_to_undo(scene):
    table, move = scene()
    table.play("alice", move)
    table.say("alice", "!undo")
    table.play("alice", "end")
    assert "nothing to vote on" in table.say("bob", "!yes")


def test_a_move_that_drew_or_used_chance_cannot_be_undone():
    table = smite2_scene().table
    table.play("alice", "end")
    assert "cannot be undone" in table.refuse("alice", "!undo")
    table = ChatTable(Sccg)
    table.start("alice", "bob")
    table.play("alice", "pick random")
    assert "cannot be undone" in table.refuse("alice", "!undo")


def test_a_move_that_ended_the_match_cannot_be_undone():
    table = ChatTable(Race)
    table.start("alice", "bob")
    for player in ("alice", "bob") * 2:
        table.play(player, "add 3")
    assert "not in a match" in table.refuse("bob", "!undo")


def test_a_computer_always_agrees_to_an_undo(scene):
    table, move = scene()
    hand_to_computer(table)
    before = table.state
    table.play("alice", move)
    assert "undone" in table.say("alice", "!undo")
    assert table.state == before


def test_a_draw_needs_everyone_even_the_absent(scene):
    table = scene("clock=off").table
    table.disconnect("bob")
    table.say("alice", "!draw")
    assert "bob did not answer" in table.wait(120)
    table.say("alice", "!draw")
    assert "bob says no" in table.say("bob", "!no")
    table.say("alice", "!draw")
    table.restart()
    assert "a draw" in table.say("bob", "!draw")


def test_one_vote_at_a_time(scene):
    table = scene().table
    table.say("alice", "!pause")
    assert "One vote at a time" in table.refuse("bob", "!draw")


def test_a_pause_stops_the_clock_and_nobody_can_prolong_it(scene):
    table, move = scene("clock=1m")
    table.say("alice", "!pause")
    table.say("bob", "!yes")
    table.restart()
    assert table.wait(86400) == ""
    assert "paused" in table.refuse("alice", move).everything()
    table.say("alice", "!resume")
    assert "Nobody can keep a match paused" in table.say("bob", "!no")
    assert "goes on" in table.wait(120)
    table.play("alice", move)


def test_cancelling_a_running_match_takes_agreement_and_leaves_no_record(scene):
    table = scene().table
    table.say("alice", "!cancel")
    assert "cancelled" in table.say("bob", "!yes")
    assert "not finished a match" in table.say("alice", "!record")


def test_a_player_who_is_here_and_in_time_cannot_be_kicked(scene):
    assert "cannot be kicked" in scene().table.refuse("bob", "!kick alice")


def test_a_kick_is_vetoed_by_saying_anything(scene):
    table = scene("clock=4m").table
    table.wait(240)
    table.say("bob", "!kick alice")
    table.restart()
    assert "alice is here" in table.say("alice", "sorry, I was at the door")
    table.wait(120)
    assert table.outcome is None


def test_a_kick_waits_for_its_veto_and_never_wins_a_rating(scene):
    table = scene("clock=off", seed=None).table
    table.disconnect("alice")
    table.say("bob", "!kick alice")
    assert table.wait(119) == ""
    assert "bob wins" in table.wait(1)
    assert "0 won, 0 drawn, 0 lost, unrated" in table.say("bob", "!record")


def test_a_match_of_three_goes_on_without_its_creator_during_the_picks():
    table = ChatTable(Sccg)
    table.start("alice", "bob", "carol")
    table.disconnect("alice")
    table.say("bob", "!kick alice")
    table.say("carol", "!yes")
    assert "alice is kicked" in table.wait(300)
    table.play("bob", "pick random")
    assert "bob has 1 defensive move" in table.play("carol", "pick random")
    assert "bob wins" in table.say("carol", "!leave")


def blocking():
    table = smite2_scene().table
    table.play("alice", "play Minotaur; end")
    table.play("bob", "play Minotaur; end")
    assert "block" in table.play("alice", "Minotaur attack tower")
    return table


@pytest.mark.parametrize(("leaver", "winner"), [("alice", "bob"), ("bob", "alice")])
def test_either_player_can_resign_during_a_block(leaver, winner):
    assert f"{winner} wins" in blocking().say(leaver, "!resign")


def test_a_computer_that_is_handed_a_block_answers_it():
    table = blocking()
    hand_to_computer(table)
    table.play("alice", "end")


def test_without_its_own_leave_a_game_ends_with_the_leaver_last():
    table = ChatTable(Race)
    table.start("alice", "bob", "carol")
    table.say("bob", "!resign")
    assert table.outcome == Outcome(winners=[0, 2])


def test_a_seat_is_claimed_only_from_someone_who_is_gone(scene):
    table, move = scene(seed=None)
    assert "still here" in table.refuse("carol", "!claim alice")
    table.disconnect("alice")
    assert "You are already in" in table.refuse("bob", "!claim alice")
    assert table.say("carol", "!claim alice").private == {}
    table.restart()
    assert "carol takes alice's seat" in table.say("bob", "!yes")
    assert table.say("alice", move).everything() == ""
    table.play("carol", move)
    table.say("bob", "!resign")
    assert "0 won, 0 drawn, 0 lost, unrated" in table.say("carol", "!record")


def test_a_claim_that_nobody_can_vouch_for_waits_for_the_holders_veto():
    table = smite2_scene("clock=off").table
    table.disconnect("alice")
    table.disconnect("bob")
    assert table.say("carol", "!claim alice").private == {}
    assert "Minotaur" in table.wait(120).private["carol"]


def test_a_seat_can_be_handed_over(scene):
    table, move = scene()
    table.say("alice", "!handover")
    table.say("carol", "!claim alice")
    table.say("alice", "good luck")
    table.say("bob", "!yes")
    table.play("carol", move)


def test_an_operator_frees_a_seat_and_cancels_from_anywhere(hall):
    hall.start()
    assert "Only an operator" in hall.say("bob", "!free alice")
    assert "not in a match" in hall.say("carol", "!cancel 1")
    hall.say("dave", "!free alice", operator=True)
    assert hall.say("alice", "pick random") == ""
    hall.say("carol", "!claim alice")
    hall.say("bob", "!yes")
    assert "carol fields" in hall.say("carol", "pick random")
    assert "cancelled" in hall.say("dave", "!cancel 1", OTHER, operator=True)
    assert hall.store.match(1).stage == "cancelled"


def test_with_no_clock_a_day_without_a_move_frees_those_who_wait(scene):
    table = scene("clock=off", seed=None).table
    table.wait(86400)
    assert "bob: !yes or !no" in table.say("alice", "!cancel")
    assert "cancelled" in table.say("bob", "!no") + table.say("bob", "!cancel")
    assert "not finished a match" in table.say("bob", "!record")


def test_other_votes_cannot_keep_a_match_paused(scene):
    table = scene().table
    for player, line in [("alice", "!pause"), ("bob", "!yes"), ("alice", "!draw")]:
        table.say(player, line)
    table.say("bob", "!resume")
    assert "One vote at a time" in table.refuse("alice", "!cancel")
    assert "goes on" in table.wait(300)


def test_a_loss_cannot_be_handed_to_a_computer_without_agreement(scene):
    table = scene(seed=None).table
    table.say("bob", "!handover bot")
    table.say("alice", "!no")
    table.say("bob", "!resign")
    assert "1 lost, rating" in table.say("bob", "!record")


def test_a_seat_on_offer_keeps_its_vote_and_is_taken_back_by_a_move(scene):
    table, move = scene()
    table.say("alice", "!handover")
    assert "alice: !yes or !no" in table.say("bob", "!draw")
    table.play("alice", move)
    assert "still here" in table.say("carol", "!claim alice")


def test_a_player_who_is_out_has_no_vote_and_shares_no_draw():
    class Knockout(Race):
        def is_out(self, state, seat):
            return seat == 2

    table = ChatTable(Knockout)
    table.start("alice", "bob", "carol")
    table.say("alice", "!draw")
    assert "no vote" in table.refuse("carol", "!no")
    table.say("bob", "!yes")
    assert "1 lost" in table.say("carol", "!record")


@pytest.mark.parametrize("line", ["!draw a card", "referee: cancel that", "!resign 2", "!leave it"])
def test_stray_words_never_end_a_match(scene, line):
    table = scene().table
    hand_to_computer(table)
    table.refuse("alice", line)


def test_a_draw_with_a_computer_is_confirmed_first(scene):
    table = scene().table
    hand_to_computer(table)
    table.whisper("alice", "draw")
    assert table.outcome is None
    assert "is over: a draw" in table.say("alice", "!yes")
