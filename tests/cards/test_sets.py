"""Players' own sets: writing them in chat, playing with them, and trying a card."""

import re

import pytest

from referee.app import playtests
from referee.app.forgetting import forget
from referee.computer.playtest import Trial
from referee.core.decks.card_sets import MOST_CARDS, MOST_SETS, CardSets
from referee.core.replay import replay
from tests.harness.hall import IRC, OTHER

AGNI = "Agni / God/Mage / 3ATK/5HP/1 COST / When you play this, summon a 1/1 Ember token."
SEER = "Seer / Minion / 1ATK/1HP/1 COST / Scry 2."


@pytest.fixture
def hall(hall):
    hall.say("alice", "!set new Fire smite2")
    hall.say("alice", f"!set add {AGNI}")
    return hall


def names(hall, name="fire"):
    return CardSets(hall.store).named(name).names()


def pool(hall, match=1):
    return hall.referee.position(match).cards.keys.values()


def test_the_answer_says_what_was_understood_and_what_is_by_hand(hall):
    said = hall.say("alice", f"!set add\n{SEER}\n\nOdd\nGod/Mage\n3ATK/7 COST\n\n{AGNI}")
    assert "Seer: Minion, cost 1, ATK 1 HP 1. By hand: Scry 2." in said
    assert "Agni: God, Mage, cost 1, ATK 3 HP 5. When played: summon Ember." in said
    assert '"Odd" (line 3) is refused. I found no HP' in said
    assert names(hall) == ["Seer", "Agni"]


def test_cards_typed_a_line_at_a_time_survive_a_restart_and_play_no_move(hall):
    hall.start("sccg field=1 reserves=0")
    hall.say("alice", "!set begin")
    assert [hall.say("alice", line) for line in ("Brew", "Item / 2 Cost")] == ["", ""]
    hall.restart()
    assert hall.say("alice", "lunch?", OTHER) == hall.say("bob", "Gain 1 level.") == ""
    assert "part of a card" in hall.say("alice", "pick Sonic")
    assert not hall.referee.position(1).state.players[0].field
    assert "Brew: Item, cost 2. By hand: pick Sonic." in hall.say("alice", "!set done")
    assert "fields Sonic" in hall.say("alice", "pick Sonic")


def test_begun_cards_stop_taking_chat_and_are_not_lost(hall):
    hall.say("alice", f"!set begin\n{SEER}")
    hall.wait(901)
    hall.say("alice", "back from lunch")
    assert "By hand: Scry 2." in hall.say("alice", "!set done").splitlines()[-1][-16:]


def test_only_its_owner_or_an_operator_changes_a_set(hall):
    assert "Agni: God" in hall.say("bob", "!set show fire")
    for line in (f"!set add {SEER}", "!set remove Agni", "!set delete Fire", "!set begin"):
        assert "Only alice" in hall.say("bob", line)
    assert "alice has a set Fire" in hall.say("bob", "!set new FIRE sccg")
    assert names(hall) == ["Agni"]
    hall.say("bob", "!set remove Agni", operator=True)
    assert names(hall) == []


def test_a_match_keeps_its_cards_is_unrated_and_replays(hall):
    hall.settings.seed = None
    hall.start("smite2 set=fire first=creator", ("bob", "carol"))
    hall.say("alice", "!set delete Fire")
    hall.restart()
    hall.say("bob", "deck random")
    hall.say("carol", "deck random with 39 Agni", private=True)
    live = hall.referee.position(1)
    assert [(p.deck + p.hand).count("Agni") for p in live.state.piles] == [4, 39]
    assert [len(p.deck + p.hand) for p in live.state.piles] == [40, 40]
    hall.say("bob", "end")
    assert "gets Ember" in hall.say("carol", "play Agni")
    assert "From the set Fire" in hall.say("carol", "!card agni")
    assert not live.match.rated
    assert list(replay(hall.store, hall.games, hall.referee.position(1).match))


def test_a_rematch_has_the_set_as_it_is_now(hall):
    hall.start("smite2 set=fire")
    hall.say("bob", "!resign")
    hall.say("alice", f"!set add {SEER}")
    hall.say("alice", "!rematch")
    assert ("Seer" in pool(hall, 1), "Seer" in pool(hall, 2)) == (False, True)


def test_a_tournament_takes_a_set_and_a_ban(hall):
    assert "set=Fire ban=Thor" in hall.say("alice", "!tournament new smite2 set=fire ban=thor")
    for line in ("!tournament join", "!tournament bot", "!tournament bot", "!tournament start"):
        hall.say("alice", line)
    assert ("Agni" in pool(hall), "Thor" in pool(hall)) == (True, False)


def test_a_ban_takes_a_card_out_with_the_parts_that_name_it(hall):
    hall.settings.seed = None
    hall.start('sccg ban="Rewind, Super Sonic"')
    live = hall.referee.position(1)
    assert {"Rewind", "Super Sonic"}.isdisjoint(pool(hall))
    assert live.cards["Sonic"].super is None
    assert live.match.rated


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!new smite2 set=fier", "Did you mean Fire?"),
        ("!new sccg set=fire", "is for smite2"),
        ("!new smite2 ban=Thorr", "Did you mean Thor?"),
        ("!new smite2 ban=Titan", "unplayable"),
        ("!new smite2 set=", "Give set a name"),
        ("!set new <b> smite2", "letters, digits"),
        ("!set new Ice", "a name and a game"),
        ("!set add " + "\n".join(f"N{n} / Location" for n in range(MOST_CARDS)), "can have 100"),
        ("!playtest Thor", "has no card"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_changes_nothing(hall, line, cause):
    assert cause in hall.say("alice", line)
    assert (hall.store.open_matches(IRC), names(hall)) == ([], ["Agni"])


def test_a_person_has_a_limit_of_sets(hall):
    said = [hall.say("alice", f"!set new Set {number} sccg") for number in range(MOST_SETS)]
    assert ["Make room" in each for each in said] == [False] * (MOST_SETS - 1) + [True]


def test_cards_that_set_each_other_off_cannot_stall_a_match(hall):
    hall.say(
        "alice",
        "!set add Loop / Minion / 1ATK/99HP/0 COST / When played, deal 1 damage to this. "
        "Whenever this takes damage, heal this fully and deal 1 damage to this.",
    )
    hall.start("smite2 set=fire first=creator")
    hall.say("alice", "deck 40 Loop", private=True)
    hall.say("bob", "deck random")
    assert "The chain stops after 100 effects" in hall.say("alice", "play Loop")


def test_forgetting_a_person_erases_their_sets(hall, tmp_path):
    hall.start("smite2 set=fire")
    forget(hall.referee, hall.plugins, tmp_path, "alice")
    assert CardSets(hall.store).all() == []
    assert b"Agni" not in b"".join(file.read_bytes() for file in hall.folder.glob("referee.db*"))


def test_a_playtest_finds_an_overwhelming_card(hall, monkeypatch):
    monkeypatch.setattr(playtests, "MOST_MATCHES", 12)
    hall.say("alice", "!set add Doom / Minion / 99ATK/99HP/0 COST / Haste. Windfury.")
    said = hall.say("alice", "!playtest doom")
    assert re.search(r"9 of Doom won \d+% of 12 .* to 100%\)\. It is stronger", said)


def test_a_playtest_says_when_it_cannot_tell(hall):
    hall.say("alice", f"!set add {SEER}")
    assert "I cannot tell: Seer has text by hand" in hall.say("alice", "!playtest Seer")
    assert "no computer chose" in playtests.verdict("Dud", [Trial(True, False, 0)] * 50)
    even = [Trial(True, True, 0), Trial(False, True, 0)] * 50
    assert "50% of 100 decided matches (95% interval: 40% to 60%). I cannot" in playtests.verdict(
        "Fair", even
    )


def test_begun_cards_stay_with_their_set_and_outlast_a_second_begin(hall):
    for line in ("!set begin", "Brew / Item / 1 Cost / Draw a card.", "!set new Ice sccg"):
        hall.say("alice", line)
    assert "still have" in hall.say("alice", "!set begin")
    hall.say("alice", "!set done")
    assert "Brew" in names(hall) and not names(hall, "ice")


def test_a_move_with_a_banned_card_is_told_so(hall):
    hall.start("sccg field=2 reserves=0 ban=Amy")
    assert "Amy is banned" in hall.say("alice", "pick Amy, Sonic")
