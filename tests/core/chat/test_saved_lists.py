"""Changing, showing and saving decks and rosters."""

import pytest

from tests.harness.hall import IRC, Hall, private

HEROES = "Sonic, Tails, Amy, Shadow, Rouge"


@pytest.fixture
def hall():
    return Hall()


def tell(hall, *lines):
    """alice says these in private, and this is the answer to the last."""
    return [hall.say("alice", line, private=True) for line in lines][-1]


def test_cards_are_added_to_and_taken_from_the_last_list(hall):
    assert "not 38: add 2" in tell(hall, "deck 20 Nu Wa, 20 Archer", "!deck remove 2 Archer")
    assert "not saved" in tell(hall, "!deck save Clay")
    assert "legal" in tell(hall, "!deck add\nThor\nZeus")
    assert tell(hall, "!deck save Clay") == "Saved as Clay: 20 Nu Wa, 18 Archer, 1 Thor, 1 Zeus."


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!deck remove 41 Archer", "has 40 Archer"),
        ("!deck remove Archer, Thor", "has no Thor"),
        ("!deck add Zeus, 2 Tohr", "Did you mean Thor?"),
        ("!deck add", "!deck add COUNT NAME"),
    ],
)
def test_a_change_is_made_whole_or_not_at_all(hall, line, cause):
    assert cause in tell(hall, "deck 40 Archer", line)
    assert tell(hall, "!deck show") == "Your deck: 40 Archer."


def test_a_list_that_is_being_typed_can_be_changed(hall):
    tell(hall, "deck begin", "21 Nu Wa", "!deck remove Nu Wa", "20 Archer")
    assert tell(hall, "!deck show") == "Your deck: 20 Nu Wa, 20 Archer."
    assert "legal" in tell(hall, "deck done")


def test_a_saved_deck_is_changed_only_by_saving_over_it(hall):
    tell(hall, "deck 40 Archer", "!deck save Bows", "deck 40 Thor", "deck Bows")
    tell(hall, "!deck remove Archer", "!deck add Zeus")
    assert tell(hall, "!deck show bows") == "Bows: 40 Archer"
    assert "replacing" in tell(hall, "!deck save BOWS")
    assert tell(hall, "!deck show bows") == "BOWS: 39 Archer, 1 Zeus"


def test_a_change_plays_no_list_that_the_match_was_not_offered(hall):
    tell(hall, "deck 40 Archer")
    hall.start("smite2")
    assert "!deck save NAME" in tell(hall, "!deck remove Archer", "!deck add Zeus")
    assert IRC not in hall.last


@pytest.mark.parametrize(
    "line", ["!deck show", "!deck show Swarm", "!deck add Thor", "!deck remove Ra", "!deck save A"]
)
def test_every_answer_is_private(hall, line):
    tell(hall, "deck 40 Archer")
    hall.say("alice", line)
    assert list(hall.last) == [private("alice")]


def test_a_roster_is_saved_and_picked_in_its_order(hall):
    tell(hall, "deck 40 Archer")
    hall.start("sccg")
    hall.say("alice", f"pick {HEROES}")
    assert tell(hall, "!deck save Heroes") == f"Saved as Heroes: {HEROES}."
    hall.say("alice", "!resign")
    hall.start("sccg")
    reply = hall.say("alice", "pick heroes")
    assert "alice fields Sonic, Tails and Amy, with Shadow and Rouge in reserve" in reply


def test_a_roster_of_the_wrong_size_is_refused_in_private_and_can_be_mended(hall):
    tell(hall, "pick Sonic Tails Amy and Shadow", "!deck save Four")
    hall.start("sccg")
    assert hall.say("alice", "pick Four") == ""
    assert "not 4" in hall.last[private("alice")]
    assert "Name Amy only once" in tell(hall, "!deck add Amy")
    tell(hall, "!deck remove Amy", "!deck add Rouge")
    assert "with Shadow and Rouge in reserve" in hall.last[IRC]


def test_the_cards_and_the_names_say_which_game_is_meant(hall):
    tell(hall, "deck 40 Archer", "!deck save Bows", f"pick {HEROES}", "!deck save Heroes")
    assert "Your decks: Bows. Your rosters: Heroes." in tell(hall, "!decks")
    assert "39 Archer" in tell(hall, "!deck remove Archer")
    assert "Your roster: Sonic, Amy, Shadow, Rouge." in tell(hall, "!deck remove Tails")
    assert tell(hall, "!decks heroes") == f"Heroes: {HEROES}"
    assert tell(hall, "!deck forget Heroes") == "It is forgotten."


def test_a_name_that_two_games_have_is_not_forgotten_on_a_guess(hall):
    tell(hall, "deck 40 Archer", "!deck save Best", f"pick {HEROES}", "!deck save Best")
    assert "!deck forget sccg Best" in tell(hall, "!deck forget best")
    assert tell(hall, "!deck forget sccg Best", "!deck show best") == "Best: 40 Archer"
