"""The grammar, as people meet it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.core.grammar.completion import completions
from tests.harness.games import sccg_at_round_two, smite2_scene
from tests.harness.hall import OTHER, Hall, private


@pytest.fixture
def table():
    return sccg_at_round_two()


@pytest.mark.parametrize(
    "line",
    [
        "Sonic attack Knuckles",
        "  SONIC   attacks\tknuckles!!",
        "son attack knu",
        "Sónic attack Knúckles.",
        "Sonic attack the Knuckles",
        "Sonic attack bob’s Knuckles",
        "my Sonic attack bobs knu",
        "“Sonic attack Knuckles”",
        "\x02Sonic\x02 \x0304,12attack\x03 Knuckles\x0f",
        "Sonic, attack Knuckles",
        "!Sonic attack Knuckles",
        "attack Knuckles with Sonic",
        "Sonic attack Knuckles, please",
        "referee: Sonic attack Knuckles",
        "Ｓｏｎｉｃ attack Knuck\u200bles",
        "match 1: Sonic attack Knuckles",
    ],
)
def test_spelling_makes_no_difference(table, line):
    assert "Sonic hits Knuckles for 4" in table.play("alice", line)


@pytest.mark.parametrize("words", ["speed defend 3", "speed–defence 3", "speeddefense +3"])
def test_a_verb_can_be_spaced_or_hyphenated(table, words):
    assert "defence 3" in table.play("alice", f"Sonic {words}")


@pytest.mark.parametrize("boost", ["boost 5", "+5", "+ 5", "boost +5", "with boost 5", ", boost 5"])
def test_a_boost_has_natural_forms(table, boost):
    assert "for 9 " in table.play("alice", f"Sonic attack Knuckles {boost}")


@pytest.mark.parametrize(
    "number", ["-9", "−9", "- 9", "2.5", "2,5", ".5", "1/2", "0", "23", "-.5", "➖9"]
)
def test_a_number_keeps_its_sign_and_fraction(table, number):
    assert "1 to 22" in table.refuse("alice", f"Sonic speed-defend {number}")


def test_a_number_has_a_limit_of_digits(table):
    assert "at most 6 digits" in table.refuse("alice", f"Sonic speed-defend {'9' * 500}")


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Sonic attack Knuckels", "Sonic attack Knuckles"),
        ("Snoic speed-defend 9", "Sonic speed-defend 9"),
        ("Sonic atack Knuckles", "Sonic attack Knuckles"),
        ("Sonic atta Knuckles", "Sonic attack Knuckles"),
        ("psas", "pass"),
        ("pick Sonic Tials Amy Shadow Rouge", "pick Sonic, Tails, Amy, Shadow, Rouge"),
    ],
)
def test_a_typo_is_suggested_and_never_played(table, line, meant):
    assert table.refuse("alice", line).endswith(f"Did you mean: {meant}? Say yes.")


@pytest.mark.parametrize(
    "line",
    [
        "Sonic is overrated",
        "I'll pass on that",
        "Sonic attack Knuckles?",
        "Sonic attack Knuckles❓",
        "pass ;) just kidding",
        "Sonic attack Knuckles then I win",
        "Sonic attack Knuckles, then pass?",
        "pass, and good luck",
        "...end",
        "pick Sonic and Amy if you want to lose",
        "Sonic attacks are overrated",
        "and",
        "past",
        "pick one",
        "> Sonic attack Knuckles",
        "/end",
        "!weather Paris",
        "!seen bob",
        "!",
        "",
    ],
)
def test_conversation_gets_no_answer_even_from_the_player_on_turn(table, line):
    before = table.state
    assert table.say("alice", line).everything() == ""
    assert table.state == before


@pytest.mark.parametrize("joint", [" then ", ", then ", " and THEN ", " and ", ", ", ",", ". "])
def test_moves_can_be_joined_as_in_a_sentence(table, joint):
    moves = ["Sonic attack Knuckles", "Tails speed-defend 2", "pass"]
    assert table.play("alice", joint.join(moves)) == sccg_at_round_two().play(
        "alice", "; ".join(moves)
    )


def test_joined_moves_from_a_player_who_is_not_asked_are_conversation(table):
    assert table.say("bob", "pass, pass, pass").everything() == ""


def test_joined_moves_that_name_a_card_are_refused_in_private():
    reply = smite2_scene().table.refuse("alice", "play Nu Wa then end")
    assert reply == ""
    assert "Nu Wa is not in your hand" in reply.private["alice"]


def test_a_sentence_that_begins_with_our_bare_name_gets_no_refusal(hall):
    assert hall.say("alice", "top of the morning", named=True) == ""
    assert hall.say("alice", "cancel culture is bad", named=True) == ""
    assert "There is no game" in hall.say("alice", "top of the morning", addressed=True)
    assert "Did you mean sccg" in hall.say("alice", "new scg", named=True)
    assert "opens SCCG" in hall.say("alice", "new sccg field=1 reserves=0", named=True)


def test_a_command_can_say_which_match_it_is_for(table):
    assert "alice has 3 moves left" in table.say("carol", "match 1: !turn")


@pytest.mark.parametrize("line", ["!card Thor", "!cards heal", "!help undo", "!rules sccg speed"])
def test_someone_in_two_matches_gets_help_without_saying_which(hall, line):
    expected = hall.say("alice", line, private=True)
    hall.start("sccg")
    hall.start("smite2", room=OTHER)
    assert "You are in matches 1 and 2" in hall.say("alice", "!hand", private=True)
    assert hall.say("alice", line, private=True) == expected != ""


def test_play_nice_is_conversation():
    assert smite2_scene().table.say("alice", "play nice").everything() == ""


def test_a_spectators_move_is_conversation(table):
    assert table.say("carol", "Sonic attack Knuckles") == ""


def test_a_near_miss_of_a_command_is_answered(table):
    assert table.say("carol", "!shete") == "Did you mean !sheet?"


def test_what_is_said_to_the_referee_is_always_answered(table):
    assert "is not a move" in table.whisper("alice", "hello there").private["alice"]
    assert table.whisper("carol", "ping").private["carol"] == "pong"
    assert "Say yes" in table.refuse("alice", "referee: Sonic attack Knuckles?")


@pytest.mark.parametrize("line", ["referee: leave me alone", "!resign?", "referee: resign?"])
def test_talk_that_begins_with_a_commands_name_is_not_that_command(table, line):
    table.refuse("alice", line)


def test_a_line_that_begins_with_our_bare_name_is_answered_only_if_it_is_a_command():
    hall = Hall()
    assert hall.say("alice", "is slow", named=True) == ""
    assert "opens" in hall.say("alice", "new sccg", named=True)


def test_a_name_goes_before_another_cards_alias(tmp_path):
    cards = tmp_path / "cards.toml"
    passives = 'passives = [{ do = "steadfast" }]'
    cards.write_text(
        f'[[equipment]]\nname = "Sash"\n{passives}\n'
        f'[[equipment]]\nname = "Red Sash"\naliases = ["Sash"]\n{passives}\n'
    )
    table = sccg_at_round_two(cards=[cards])
    table.play("alice", "Sonic equip Sash")
    assert table.state.players[0].field[0].equipment == ["Sash"]


def test_a_players_name_alone_gets_their_choices(table):
    assert "Knuckles, Tails or Shadow" in table.refuse("alice", "Sonic attack bob")


def test_an_ambiguous_prefix_gets_the_candidates():
    hall = Hall()
    hall.start(players=("alice", "bob", "carol"), game="sccg field=1 reserves=0")
    for player, character in [("alice", "Sonic"), ("bob", "Amy"), ("carol", "Amy")]:
        hall.say(player, f"pick {character}")
    for player, character in [("alice", "Sonic"), ("bob", "Amy"), ("carol", "Amy")]:
        hall.say(player, f"{character} speed-defend 1")
    assert "bob's Amy or carol's Amy" in hall.say("alice", "Sonic attack Amy")
    assert "hits" in hall.say("alice", "Sonic attack carol's amy")


def test_a_name_needs_no_owner_when_one_reading_is_legal(table):
    assert "hits" in table.play("alice", "Sonic attack Tails")


def test_a_chain_stops_at_its_first_refusal(table):
    reply = table.say("alice", "Sonic attack Knuckles; Sonic speed-defend 99; end")
    assert "HP 36/40" in reply
    assert "alice has 2 moves left" in reply
    assert "Stopped at move 2" in reply


def test_the_lines_of_one_message_are_a_chain(table):
    assert "alice has 1 move left" in table.play("alice", "pass\npass")


def test_a_move_out_of_turn_says_whose_turn_it_is(table):
    assert "alice has 3 moves left" in table.refuse("bob", "Knuckles attack Sonic")


@pytest.mark.parametrize("line", ["play Nu Wa", "play Minotuar", "deck random", "pass; play Nu Wa"])
def test_a_refusal_of_a_secret_move_goes_privately(line):
    reply = smite2_scene().table.say("alice", line)
    assert reply.private["alice"]
    assert not any(word in reply for word in ("Nu Wa", "Minotaur", "Stopped", "alice:"))


def test_so_does_a_refusal_for_any_other_cause():
    table = smite2_scene().table
    for line in ["referee: play nice", "referee: play Minotaur?", "play Minotaur;" * 21]:
        assert table.refuse("alice", line) == ""
    table.say("alice", "!pause")
    table.say("bob", "!yes")
    assert table.refuse("alice", "play Minotaur") == ""


def test_a_private_move_finds_its_match_among_several():
    hall = Hall()
    hall.start()
    hall.start(room=OTHER)
    assert "Which match: 1 (bob) or 2 (bob)?" in hall.say("alice", "pick random", private=True)
    hall.say("alice", "match 2: pick random", private=True)
    assert set(hall.last) == {OTHER, private("alice")}
    hall.say("alice", "pick random", private=True)
    assert OTHER not in hall.last
    assert hall.last[private("alice")].startswith("Match 1: alice fields")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("So", "Sonic "), ("Sonic at", "attack "), ("son attack Kn", "Knuckles "), ("pa", "pass ")],
)
def test_completion_follows_the_syntax(table, typed, offered):
    live = table._live()
    forms = [live.grammar.forms[kind] for kind in live.prompts[0].moves]
    found = {text for form in forms for text, _ in completions(form, live.scope(0), typed)}
    assert found == {offered}


WORDS = [
    "Sonic",
    "Knuckles",
    "Tails",
    "bob's",
    "my",
    "attack",
    "cast",
    "use",
    "on",
    "boost",
    "+",
    "speed-defend",
    "pick",
    "deck",
    "begin",
    "done",
    "play",
    "Minotaur",
    "Nu",
    "Wa",
    "tower",
    "all",
    "block",
    "no",
    "and",
    ",",
    ";",
    "x",
    "3",
    "-1",
    "2.5",
    "99999999",
    "٣",
    "²",
    "#",
    "the",
    "!",
    "?",
    "\n",
    "match",
    "1:",
    "!sheet",
    "!card",
    "!cards",
    "!moves",
    "!rules",
    "!help",
    "!log",
    "!decks",
    "!deck",
    "save",
    "!kick",
    "!claim",
    "!join",
    "team",
    "!new",
    "!order",
    "!record",
    "!top",
    "!turn",
    "!hand",
    "!bot",
    "!free",
    "!more",
    "sccg",
    "smite2",
    "clock=",
    "field=2",
    "=",
]
LINES = st.one_of(
    st.text(max_size=60),
    st.binary(max_size=60).map(lambda data: data.decode("utf-8", "surrogateescape")),
    st.lists(st.one_of(st.sampled_from(WORDS), st.text(max_size=2)), max_size=7).map(" ".join),
)


@pytest.mark.parametrize("examples", [50, pytest.param(1000, marks=pytest.mark.slow)])
def test_arbitrary_text_never_crashes_and_changes_the_state_only_by_a_logged_move(scene, examples):
    table = scene().table
    store = table._referee.engine.store

    @settings(max_examples=examples)
    @given(st.sampled_from(["alice", "bob"]), LINES, st.booleans())
    def feed(player, line, in_private):
        before = store.match(1)
        (table.whisper if in_private else table.say)(player, line)
        after = store.match(1)
        assert (
            after.play.snapshot == before.play.snapshot or after.play.entries > before.play.entries
        )

    feed()
