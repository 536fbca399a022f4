"""Hints and tutorials."""

import re

import pytest

from referee.core.replay import replay
from referee.loading.plugins import Plugins
from tests.harness.hall import IRC, Hall, private
from tests.harness.nights import race_hall, refusal


def follow(hall, game, **where):
    """Types what it is told to. Gives all that was said."""
    said = [hall.say("alice", f"!tutorial {game}", **where)]
    while "That is the tutorial" not in said[-1]:
        hall.restart()
        said.append(hall.say("alice", re.search("Tutorial:.* Try: (.*)", said[-1])[1], **where))
    return "\n".join(said)


@pytest.mark.parametrize("in_private", [False, True])
@pytest.mark.parametrize(
    ("game", "ideas"),
    [
        (
            "sccg",
            ["16 AP - 9 defence", "5 boost", "becomes Super Sonic", "alice wins", "full match"],
        ),
        ("smite2", ["reaches level 2", "Brute blocks", "Tier 1 falls", "Play on"]),
    ],
)
def test_a_tutorial_shows_each_idea_on_the_real_rules(tmp_path, game, ideas, in_private):
    hall = race_hall(tmp_path)
    said = follow(hall, game, private=in_private)
    assert [idea for idea in ideas if idea not in said] == []
    assert "!rematch" not in said
    hall.say("alice", "!resign", private=in_private)
    assert list(replay(hall.store, hall.games, hall.store.match(1)))
    assert "0 won, 0 drawn, 0 lost" in hall.say("alice", "!record")


def test_it_takes_the_move_in_any_words_and_no_other_until_it_is_stopped():
    hall = race_hall()
    hall.say("alice", "!tutorial sccg")
    assert "Try: Sonic equip Power Gloves" in refusal(hall, "alice", "Sonic speed-defend 4")
    assert "Tutorial: Now a turn" in hall.say("alice", "give Sonic the gloves")
    hall.say("alice", "I hit knux")
    assert "Not during the tutorial" in refusal(hall, "alice", "!undo")
    assert "already in a tutorial" in refusal(hall, "alice", "!tutorial smite2")
    assert hall.wait(86400) == ""
    hall.say("alice", "!tutorial stop")
    assert "defence 4" in hall.say("alice", "Sonic speed-defend 4")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!tutorial", "!tutorial sccg or !tutorial smite2"),
        ("!tutorial race", "Race has no tutorial"),
        ("!tutorial stop", "not in a tutorial"),
        ("!hint", "not in a match"),
    ],
)
def test_a_mistake_gets_one_line(line, cause):
    assert cause in refusal(race_hall(), "alice", line)


def test_where_changed_cards_break_the_script_the_match_goes_on_freely(tmp_path):
    cards = tmp_path / "cards.toml"
    cards.write_text(
        '[[character]]\nname = "Sonic"\nalliance = "Yin-Yang"\nclass = "Fire"\n'
        "hp = 40\nmp = 7\nap = 7\nsp = 2\neq = 1\n"
    )
    hall = Hall(games=Plugins.installed().games([cards]))
    hall.say("alice", "!tutorial sccg")
    assert "The rest of the match is yours" in hall.say("alice", "Sonic equip Power Gloves")
    assert "defence 1" in hall.say("alice", "Sonic speed-defend 1")


def test_of_two_matches_that_wait_a_question_is_about_the_tutorial():
    hall = race_hall(seed=1)
    hall.start("race")
    hall.say("alice", "!tutorial sccg")
    assert hint(hall).startswith("Match 2: Hint: Sonic equip Power Gloves")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("what is AP?", "AP (attack)"),
        ("what is a mulligan?", "!rules WORD"),
        ("what is a stalemate?", "rounds that make a stalemate"),
        ("what does 2/2 mean", "!rules WORD"),
        ("what is that?", "!rules WORD"),
        ("what's happening?", "!rules WORD"),
        ("hit him", "is not a move"),
        ("hnit", "Did you mean !hint?"),
    ],
)
def test_a_beginner_who_is_not_understood_is_sent_the_right_way(line, answer):
    hall = race_hall()
    hall.say("alice", "!tutorial sccg", private=True)
    assert answer in hall.say("alice", line, private=True)


def test_the_room_is_not_told_to_attack_before_cards_are_played():
    hall = race_hall(seed=1)
    hall.start("smite2 first=creator")
    for name in ("alice", "bob"):
        hall.say(name, "deck 40 Archer", private=True)
    hall.say("alice", "play Archer; end")
    hall.say("bob", "end")
    assert "1 unit ready" in hall.last[IRC] and "Try:" not in hall.last[IRC]
    assert "can play, with 2 to spend: Archer" in hall.last[private("alice")]


def test_a_hint_owns_that_it_does_not_weigh_decks():
    hall = race_hall()
    hall.say("alice", "!new smite2; !bot; !start")
    assert hint(hall) == "I do not weigh this choice. For a start, this will do: deck random"


def hint(hall, name="alice"):
    hall.say(name, "!hint")
    assert IRC not in hall.last
    return hall.last[private(name)].removesuffix(" | Say yes here to play it.")


def test_a_hint_comes_in_private_says_what_the_move_does_and_changes_nothing():
    hall = race_hall(seed=1)
    hall.start("race")
    assert hint(hall) == "Hint: add 2 | If you do: The total is 2."
    assert hall.store.match(1).play.entries == 1
    assert "not your move" in hint(hall, "bob")


def test_only_a_yes_in_private_plays_the_hint_even_after_a_restart(tmp_path):
    hall = race_hall(folder=tmp_path, seed=1)
    hall.start("race")
    hall.say("alice", "!hint")
    assert hall.say("alice", "yes") == ""
    hall.say("alice", "!hint")
    assert hall.last[private("alice")].endswith("Say yes here to play it.")
    hall.restart()
    assert "The total is 2." in hall.say("alice", "yes", private=True)


@pytest.mark.parametrize("in_private", [False, True])
@pytest.mark.parametrize(("line", "result"), [("i give up", "bob wins"), ("1", "The total is 1.")])
def test_a_late_hint_leaves_a_newer_question_open(line, result, in_private):
    hall = race_hall(seed=1)
    hall.start("race")
    hall.hear("alice", "!hint")
    assert "Say yes" in hall.say("alice", line, private=in_private)
    assert hall.last[private("alice")].endswith("Hint: add 2 | If you do: The total is 2.")
    assert result in hall.say("alice", "yes", private=in_private)


def test_asking_for_a_hint_drops_an_older_question():
    hall = race_hall(seed=1)
    hall.start("race")
    assert "Resign" in hall.say("alice", "i give up", private=True)
    hall.say("alice", "!hint")
    assert "The total is 2." in hall.say("alice", "yes", private=True)


def test_at_a_keyboard_any_yes_plays_the_hint():
    hall = race_hall(seed=1, one_screen=True)
    hall.start("race")
    hall.say("alice", "!hint")
    assert "The total is 2." in hall.say("alice", "yes")


def test_a_hint_that_play_has_overtaken_is_not_played():
    hall = race_hall(seed=1)
    hall.start("race")
    hint(hall)
    hall.say("alice", "add 1")
    hall.say("bob", "add 1")
    hall.say("alice", "yes", private=True)
    assert hall.store.match(1).play.entries == 3


@pytest.mark.parametrize(
    ("game", "question", "command"),
    [
        ("sccg", "wait, how does speed work again?", "!rules speed"),
        ("sccg", "what are shields for?", "!rules shields"),
        ("sccg", "what's Lazor?", "!card Lazor"),
        ("smite2", "what is a Titan", "!card Titan"),
        ("smite2", "how does blocking work?", "!rules blocking"),
    ],
)
def test_a_player_can_ask_what_a_term_means(hall, game, question, command):
    hall.start(game)
    assert hall.say("alice", question) == hall.say("alice", command) != ""


@pytest.mark.parametrize(
    ("question", "meaning"),
    [
        ("what is AP?", "AP (attack)"),
        ("whats sp", "SP (speed)"),
        ("What does EQ mean", "EQ (equip"),
    ],
)
def test_an_abbreviation_is_explained_in_a_line(hall, question, meaning):
    hall.start("sccg")
    (line,) = hall.say("alice", question).splitlines()
    assert meaning in line


def test_an_abbreviation_is_searched_for_as_a_whole_word(hall):
    rulings = hall.say("alice", "!rules sccg sp").splitlines()[:5]
    assert len(rulings) == 5 and all("SP" in ruling for ruling in rulings)


def test_a_question_is_never_answered_with_another_games_card(hall):
    hall.start("smite2")
    assert "Healing Rain" not in hall.say("alice", "what does heal do")


@pytest.mark.parametrize(
    "talk",
    ["what's up?", "what is that", "what is the time?", "how does that work?", "what is fire"],
)
def test_a_word_that_the_rules_merely_use_is_left_to_the_room(hall, talk):
    hall.start("sccg")
    assert hall.say("alice", talk) == ""


def test_a_hint_does_not_depend_on_what_its_player_cannot_see():
    def given(bobs_card):
        hall = race_hall(seed=1)
        hall.start("smite2 first=creator location=Mid Lane")
        hall.say("alice", "deck 20 Blink Rune, 20 Jing Wei", private=True)
        hall.say("bob", f"deck 40 {bobs_card}", private=True)
        for name in ("alice", "bob") * 2:
            hall.say(name, "end")
        return hint(hall)

    assert given("Nu Wa") == given("Archer")
    assert "Jing Wei" in given("Nu Wa") and "Lane" not in given("Nu Wa")  # Its new location.


def test_there_is_no_hint_in_a_rated_match_or_a_tournament():
    hall = race_hall()
    hall.start("race")
    assert "rated match" in refusal(hall, "alice", "!hint")
    hall.say("carol", "!tournament new race; !tournament join; !tournament bot; !tournament bot")
    hall.say("carol", "!tournament bot; !tournament start; !ready")
    assert "tournament" in refusal(hall, "carol", "!hint")
