"""One window is enough: a player who types in private never needs to look at the room."""

from referee.core.values.documents import plain
from tests.harness.hall import IRC, MATRIX, OTHER, Hall, private


def duel(room=IRC, **settings):
    """alice's first turn. Both hold only Archers, which cost 1, and both chose in the room."""
    hall = Hall(roomy_networks=[MATRIX.network], **settings)
    hall.start('smite2 first=creator location="Mid Lane"', room=room)
    for name in ("alice", "bob"):
        hall.say(name, "deck 40 Archer", room)
    return hall


def test_a_move_in_private_gets_its_result_there_and_in_the_room():
    hall = duel()
    assert hall.say("alice", "play Archer", private=True) == hall.last[IRC]
    assert "alice plays Archer" in hall.last[IRC]


def test_a_move_in_the_room_costs_no_private_line():
    hall = duel()
    hall.say("alice", "play Archer")
    assert list(hall.last) == [IRC]


def test_they_are_told_what_happened_when_they_are_next_asked_and_not_before():
    hall = duel()
    hall.say("alice", "play Archer; end", private=True)
    hall.say("bob", "play Archer")
    assert private("alice") not in hall.last
    hall.say("bob", "end")
    news, hand = hall.last[private("alice")].splitlines()
    assert news.startswith("bob plays Archer") and "alice has 2 to spend" in news
    assert hand.startswith("Your hand")


def test_a_prompt_that_brings_no_hand_reaches_them_too_even_after_a_restart(tmp_path):
    hall = duel(folder=tmp_path)
    for name, line in [
        ("alice", "play Archer; end"),
        ("bob", "play Archer; end"),
        ("alice", "end"),
    ]:
        hall.say(name, line, private=name == "alice")
    hall.restart()
    hall.say("bob", "Archer attack tower")
    assert hall.last[private("alice")] == hall.last[IRC].replace("ATK. ", "ATK. | ")
    hall.say("alice", "no block")
    hall.say("bob", "!draw")
    assert private("alice") not in hall.last


def test_votes_their_own_warnings_and_the_end_reach_them():
    hall = duel()
    hall.say("alice", "end", private=True)
    assert "bob: 2m 30s left" in hall.wait(450) and private("alice") not in hall.last
    hall.say("bob", "end")
    hall.wait(450)
    assert "alice: 2m 30s left" in hall.last[private("alice")]
    for line, told in [("!draw", "bob offers a draw"), ("!resign", "alice wins")]:
        hall.say("bob", line)
        assert told in hall.last[private("alice")]


def test_where_there_is_room_a_hand_comes_in_one_message_with_the_news_and_the_board():
    hall = duel(MATRIX)
    hall.say("alice", "play Archer", MATRIX)
    hall.hear("alice", "end", MATRIX)
    [message] = hall.waiting(private("bob", MATRIX))
    starts = ["bob has 1 to spend. Try: play Archer", "Your hand can play", "- Archer 2/2"]
    starts += ["Smite 2 match 1, round 1", "- alice plays Archer", "- Round 1: bob reaches"]
    starts += ["alice (level 1", "bob (level 1", "- Tier 1: When destroyed", "- Location: Mid Lane"]
    lines = plain(message.document, full=True)
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts


def test_only_a_game_with_secrets_welcomes_and_only_where_there_is_room():
    for game, room, is_welcomed in [("smite2", MATRIX, 1), ("sccg", MATRIX, 0), ("smite2", IRC, 0)]:
        hall = Hall(roomy_networks=[MATRIX.network])
        hall.say("alice", f"!new {game}", room)
        assert (private("alice", room) in hall.last) == is_welcomed


def test_at_one_screen_nothing_is_said_twice():
    hall = duel(one_screen=True)
    assert hall.say("alice", "play Archer", private=True) == ""


def test_each_reply_says_which_match_where_there_are_several():
    hall = Hall()
    hall.start()
    assert hall.say("alice", "pick random").startswith("alice fields")
    assert hall.start(players=("carol", "dave")).startswith("SCCG match 2 begins")
    assert hall.say("bob", "pick random").startswith("Match 1: bob fields")
    assert hall.say("carol", "!draw").startswith("Match 2: carol offers")
    assert hall.say("bob", "!log").startswith("Match 1: 0.")
    hall.start(players=("dave", "erin"), room=OTHER)
    assert hall.say("dave", "match 3: pick random", private=True).startswith("Match 3: dave")
    assert hall.last[OTHER].startswith("dave fields")


def test_a_computers_turn_is_told_move_by_move():
    hall = Hall()
    for line in ("!new sccg field=1 reserves=0", "!bot easy", "!start", "pick Big"):
        hall.say("alice", line)
    hall.say("alice", "Big speed-defend 1")
    before = hall.store.match(1).play.entries
    turn = hall.say("alice", "end").splitlines()[-1]
    moves = [entry.said for entry in hall.store.log(1, before + 1)]
    assert len(moves) > 1 and turn.split(" | ")[:-1] == moves


def test_a_result_that_cannot_be_delivered_in_private_holds_no_clock():
    hall = duel()
    hall.hear("alice", "play Archer", private=True)
    hall.deliver(IRC)
    hall.lag(450)
    assert "alice: 2m 30s left" in hall.deliver(IRC)


def test_their_timeouts_their_forfeit_and_a_pause_reach_them():
    hall = duel()
    hall.say("alice", "play Archer", private=True)
    hall.say("alice", "!pause", private=True)
    hall.say("bob", "yes")
    assert "The clock is stopped" in hall.last[private("alice")]
    for name in ("bob", "alice"):
        hall.say(name, "!resume")
    for told in ("1 of 3", "2 of 3", "forfeits"):
        hall.wait(601)
        assert told in hall.last[private("alice")]
        hall.say("bob", "end")


def test_a_player_who_is_knocked_out_hears_how_and_then_no_more():
    hall = Hall()
    hall.start("sccg field=1 reserves=0", ("alice", "bob", "carol"))
    for line in ("pick Sonic", "Sonic equip Power Gloves"):
        for name in ("alice", "bob", "carol"):
            hall.say(name, line, private=name == "bob")
    hall.say("alice", "Sonic attack bob's Sonic boost 22")
    assert "bob is out" in hall.last[private("bob")]
    hall.say("alice", "!draw")
    assert private("bob") not in hall.last


def test_a_lobby_can_be_left_and_a_rematch_asked_for_in_private():
    hall = duel()
    hall.say("alice", "!resign", private=True)
    assert "alice joins Smite 2 match 2" in hall.say("alice", "!rematch", private=True)
    assert "bob: !rematch to play" in hall.last[IRC]
    assert "alice leaves" in hall.say("alice", "!leave", private=True)


def test_hands_and_refusals_say_which_match_too():
    hall = duel()
    hall.start(players=("carol", "dave"))
    hall.start(room=OTHER)
    assert hall.say("carol", "pick randon").startswith("carol (match 2): Did you mean")
    assert hall.say("carol", "!moves").startswith("Match 2: For example")
    hall.say("alice", "end")
    assert hall.last[private("bob")].startswith("Match 1: Your hand")
