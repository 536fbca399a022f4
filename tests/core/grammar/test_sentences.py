"""Moves as people say them, and talk that only looks like them. The lines are model-written."""

import csv
import runpy
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee import GameInfo, Synonyms
from referee.core.values.errors import DeclarationError
from referee.testing import ChatTable
from tests.harness import positions
from tests.harness.games import Add, Count, Race
from training.toy_games import Poker

HERE = Path(__file__).parent
with (HERE / "typed-moves.tsv").open(encoding="utf-8") as file:
    SAMPLES = list(csv.reader(file, delimiter="\t"))[1:]

MORE = [
    ("fight", "sorry bob, nothing personal, but Amy attacks Knuckles", "Amy attack Knuckles"),
    ("fight", "can I attack Knuckles with Sonic please?", "Sonic attack Knuckles"),
    ("board", "*The Swordsman lowers his horns and charges the tower*", "Swordsman attack tower"),
    ("board", "im done ur turn", "end"),
    ("block", "um I don't want to block", "no block"),
    ("fight", "Sonic attacks Knuckles once", "Sonic attack Knuckles"),
    ("fight", "attack wounded Knuckles with Sonic", "Sonic attack Knuckles"),
    ("pick", "Sonic / Tails / Amy (subs: Big, Cream)", "pick Sonic, Tails, Amy, Big, Cream"),
    ("pick", "reserves Big and Cream, field Sonic, Tails and Amy", "unplayed"),
    ("pick", "1. Sonic 2. Tails 3. Amy 4. Big 5. Cream", "pick Sonic, Tails, Amy, Big, Cream"),
    (
        "pick",
        "I choose Sonic, Tails, Knuckels, Amy and Big",
        "offer: pick Sonic, Tails, Knuckles, Amy, Big",
    ),
    ("fight", "Sonic guards with all but 2", "unplayed"),
    ("board", "lets get nu wa out", "offer: play Nu Wa"),
    ("board", "thanks for the Nu Wa bob", "silence"),
    ("block", "I choose not to block", "no block"),
    ("opening", "Knuckles puts all his speed into defence", "Knuckles speed-defend 12"),
    ("opening", "put 1 of Sonic's speed into defense", "Sonic speed-defend 1"),
    ("opening", "1 point of defence on Eggman", "unplayed"),
    ("fight", "Sonic and Amy attack Eggman", "Sonic attack Eggman; Amy attack Eggman"),
    ("fight", "Amy hits Eggman and Knuckles", "Amy attack Eggman; Amy attack Knuckles"),
    ("fight", "Amy equips the vest and hits Eggman", "Amy equip Vest; Amy attack Eggman"),
    ("fight", "amy hits eggman 2x", "Amy attack Eggman; Amy attack Eggman"),
    ("fight", "pass twice", "pass; pass"),
    ("fight", "I'm done, your turn bob", "end"),
    ("fight", "Hit Eggman with Sonic's Spin Dash", "offer: Sonic cast Spin Dash on Eggman"),
    ("fight", "Sonic uses Power Gloves", "unplayed"),
    ("fight", "Sonic swings at Knuckles, 13 damage", "offer: Sonic attack Knuckles"),
    ("fight", "Sonic hits Knuckles for 13", "offer: Sonic attack Knuckles"),
    ("fight", "ouch, Sonic hits Knuckles", "Sonic attack Knuckles"),
    ("fight", "sonik punches knuckels", "offer: Sonic attack Knuckles"),
    ("fight", "Knuckles punches Sonic", "unplayed"),
    ("fight", "Sonic attacks Knuckles and Eggman hits back", "unplayed"),
    ("fight", "*Sonic punches Knuckles*", "Sonic attack Knuckles"),
    ("fight", "Sonic punching Knuckles", "Sonic attack Knuckles"),
    ("fight", "*Sonic glares at Knuckles*", "silence"),
    ("fight", "if you do that, Sonic attacks Knuckles", "silence"),
    ("fight", "Sonic punches Knuckles, just kidding", "silence"),
    ("fight", "Sonic punches Knuckles; that would be fun", "silence"),
    ("fight", "I wish Sonic had Lazor", "silence"),
    ("fight", "don't attack Knuckles with Sonic", "silence"),
    ("fight", "Sonic used Spin Dash on Knuckles", "silence"),
    ("fight", "> Sonic punches Knuckles", "silence"),
    ("fight", "the end", "silence"),
    ("fight", "what does your cat do?", "silence"),
    ("fight", "yes", "silence"),
    ("fight", "take the gloves off", "Tails unequip Power Gloves"),
    ("fight", "Amy takes the vest off", "unplayed"),
    ("fight", "bob passes", "silence"),
    ("fight", "bob guards with 5", "silence"),
    ("fight", "Sonic attack Knuckles boost", "unplayed"),
    ("fight", "Sonic punches Knuckles with a boost", "unplayed"),
    ("board", "bob swings at the tower", "silence"),
    ("board", "play on Nu Wa", "unplayed"),
    ("fight", "oh shoot", "silence"),
    ("board", "use the man page", "silence"),
    ("deck", "ok, I'll try", "silence"),
    ("deck", "Swarm, no", "unplayed"),
    ("block", "block with Swordsman, no", "unplayed"),
    ("block", "carol: no", "silence"),
    ("block", "defend", "block Swordsman"),
    ("deck", "surprise me", "deck random"),
    ("board", "I'll drop my Nu Wa for 7", "play Nu Wa"),
    ("board", "swordsman into swordsman", "Swordsman attack Swordsman"),
    ("board", "attack the Swordsman with mine", "Swordsman attack Swordsman"),
    ("board", "all in", "all attack tower"),
    ("board", "play on", "silence"),
    ("block", "dont block", "no block"),
    ("block", "I won't block if you stop", "silence"),
]


def lines_that_are(*kinds):
    """Run a test on each position, line and meaning of these kinds. A move's kind is "played"."""
    cases = []
    for position, line, meaning in [*SAMPLES, *MORE]:
        kind, _, meant = meaning.rpartition(": ")
        if not kind:
            kind = meaning if meaning in ("silence", "unplayed") else "played"
        if kind in kinds:
            cases.append((position, line, meant))
    assert cases
    return pytest.mark.parametrize(("position", "line", "meant"), cases)


@lines_that_are("played")
def test_a_line_does_what_its_declared_form_does(position, line, meant):
    table, twin = getattr(positions, position)(), getattr(positions, position)()
    assert table.say("alice", line) == twin.say("alice", meant) != ""
    assert table.state == twin.state


@lines_that_are("offer")
def test_a_doubtful_line_is_offered_and_played_only_after_a_yes(position, line, meant):
    table, twin = getattr(positions, position)(), getattr(positions, position)()
    table.refuse("alice", line)
    assert table.say("alice", "yes") == twin.say("alice", meant) != ""
    assert (table.state, table.outcome) == (twin.state, twin.outcome)


@lines_that_are("ask")
def test_a_line_with_no_actor_is_played_by_whoever_is_then_named(position, line, meant):
    table, twin = getattr(positions, position)(), getattr(positions, position)()
    table.refuse("alice", line)
    table.play("alice", "Amy")
    twin.play("alice", f"Amy {line}")
    assert table.state == twin.state


@lines_that_are("silence", "unplayed")
def test_other_lines_are_not_played_and_talk_is_not_answered(position, line, meant):
    table = getattr(positions, position)()
    before, reply = table.state, table.say("alice", line)
    assert (table.state, table.outcome) == (before, None)
    if meant == "silence":
        assert reply.everything() == ""


def test_no_wording_turns_an_enemys_attack_round():
    table, verbs = positions.fight(), ["attacks", "punches", "->", "goes for", "spin dashes"]
    before = table.state
    for enemy, verb, own in product(["Knuckles", "bob's Eggman"], verbs, ["Sonic", "my Amy"]):
        for line in (f"{enemy} {verb} {own}", f"{verb} {own} with {enemy}"):
            table.say("alice", line)
            table.say("alice", "yes")
            assert table.state == before, line


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("both archers attack the tower", "Archer#1, Archer#2 attack tower"),
        ("attack with all my archers", "Archer#1, Archer#2 attack tower"),
        ("my second archer shoots thor", "Archer#2 attack Thor"),
        ("archer number 2 hits thor", "Archer#2 attack Thor"),
        ("all my archers shoot thor", "Archer#1 attack Thor; Archer#2 attack Thor"),
        ("Archer #1 and #2 attack the tower", "Archer#1, Archer#2 attack tower"),
        ("everyone except Geb attacks the tower", "Archer#1, Archer#2 attack tower"),
        ("hit the tower with all but the archers", "Geb attack tower"),
        ("play 2 archers", "play Archer; play Archer"),
        ("play one of my archers", "play Archer"),
    ],
)
def test_namesakes_are_counted_and_told_apart(line, meant):
    table, twin = (
        positions.board(["Archer"] * 3, ("Archer", "Archer", "Geb"), ("Thor",)) for _ in range(2)
    )
    assert table.play("alice", line) == twin.play("alice", meant)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Geb blocks first, then Thor", "block Geb, Thor"),
        ("Geb blocks, and Thor", "block Geb, Thor"),
        ("Geb blocks bob's Thor", "block Geb"),
        ("I defend with both, Ymir in front and Geb behind him", None),
        ("I hold Ymir back and block only with Geb", None),
        ("I defend with both, Ymir in front", None),
        ("defend with everyone, Ymir in front and Geb behind him", None),
        ("defend with Geb and Thor, Thor first", None),
        ("defend with Geb, Thor in front", None),
        ("defend with Geb, then the other", None),
        ("block with Geb and the first one", None),
        ("Geb blocks Thor", None),
        ("everyone except Geb and Thor blocks", None),
    ],
)
def test_a_name_that_could_belong_to_a_list_is_never_passed_over(line, meant):
    table, twin = (positions.board(alice=("Geb", "Thor", "Ymir"), bob=["Thor"]) for _ in range(2))
    for each in (table, twin):
        each.play("alice", "end")
        each.play("bob", "Thor attack tower")
    table.say("alice", line)
    if meant:
        twin.play("alice", meant)
    assert table.state == twin.state


def test_declared_moves_that_commas_join_are_each_played():
    table = positions.board(["Neith", "Wisp", "Archer"], bob=["Anhur"])
    table.play("alice", "play neith on anhur 1, wisp, archer")
    assert [unit.card for unit in table.state.board.players[0].units][1:] == [
        "Neith",
        "Wisp",
        "Archer",
    ]


def test_a_move_that_the_round_forbids_is_told_so():
    reply = positions.opening().refuse("alice", "throw a motobug at eggman")
    assert "Round 1 is one defensive move" in reply


def test_a_chain_that_a_count_makes_too_long_is_refused_whole():
    assert "at most 20 moves, not 50" in positions.fight().refuse("alice", "sonic hits knux x50")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Sonic punches Amy", "Amy is on your own side"),
        ("give Sonic the Power Gloves", "already used Power Gloves"),
        ("Amy spin dashes Knuckles", "Spin Dash is a power of Sonic, not of Amy"),
        ("Sonic hits Eggman with 99 speed", "Sonic has 22 SP"),
        ("Sonic recover", "only while no enemy is on the field"),
        ("Sonic unequip", "Sonic has no equipment"),
        ("attack Amy", "Amy is on your own side"),
        ("Sonic cast Extra Life on Big", "Big is not on the field"),
        ("Sonic use Extra Life on Big", "Big is not on the field"),
    ],
)
def test_a_plain_move_that_is_illegal_is_told_why(line, reason):
    assert reason in positions.fight().refuse("alice", line)


def test_a_players_only_piece_needs_no_name():
    table = positions.fight()
    with table.editing() as state:
        for fighter in state.players[1].field[1:]:
            fighter.hp = 0
    assert "Sonic hits Knuckles" in table.play("alice", "Sonic attack bob")


def test_recovering_nothing_is_warned_of():
    table = positions.fight()
    with table.editing() as state:
        state.players[0].field[0].hp -= 1
        for fighter in state.players[1].field:
            fighter.hp = 0
    assert "Warning" not in table.play("alice", "Sonic recovers health")
    assert "HP was already full" in table.play("alice", "Sonic recovers health")


def test_a_player_who_is_not_on_turn_is_answered_only_for_a_plain_move():
    table = positions.fight()
    assert "It is not your move" in table.refuse("bob", "Knuckles punches Sonic")
    for line in ("done", "your turn", "Knuckles glares at Sonic", "ok", "Spin Dash"):
        assert table.say("bob", line).everything() == ""


def test_a_card_may_be_called_what_is_also_a_verb(tmp_path):
    cards = tmp_path / "cards.toml"
    cards.write_text(
        'game = "sccg"\n[[spell]]\nname = "Punch"\ntarget = "enemy"\nmp = 1\n'
        'effects = [{ do = "damage", amount = 1 }]\n'
    )
    table = positions.fight(cards=[cards])
    assert "casts Punch" in table.play("alice", "have Amy use Punch against Eggman")


def poker():
    table = ChatTable(Poker)
    table.start("alice", "bob", "carol")
    with table.editing() as state:
        state.open, state.least, state.most = ["Call", "Raise", "Fold"], 100, 2000
    return table


@pytest.mark.parametrize(
    ("typed", "amount"),
    [
        ("1,000", 1000),
        ("1k", 1000),
        ("1.5k", 1500),
        ("three hundred", 300),
        ("a hundred and five", 105),
        ("twelve hundred", 1200),
        ("a thousand two hundred and twenty-one", 1221),
    ],
)
@pytest.mark.parametrize("line", ["raise to {}", "ok, I raise to {}"])
def test_a_number_is_read_as_people_write_it(line, typed, amount):
    assert f"Raise(amount={amount})" in poker().play("alice", line.format(typed))


@pytest.mark.parametrize(
    "line",
    ["raise by 300", "raise 600 more", "I raise another 300", "raise up 300", "I raise 300 extra"],
)
def test_a_word_beside_a_number_is_never_dropped(line):
    poker().refuse("alice", line)


def example(name, game):
    return runpy.run_path(str(HERE.parents[2] / "examples" / name / f"{name}.py"))[game]


@pytest.mark.parametrize(
    ("line", "is_offered"),
    [("ok I mark square 5", False), ("I'll take 5", True), ("5", True)],
)
def test_tic_tac_toe_gains_it_with_no_change(line, is_offered):
    table = ChatTable(example("tictactoe", "TicTacToe"))
    table.start("alice", "bob")
    assert table.say("alice", "I should have taken 5") == ""
    if is_offered:
        table.refuse("alice", line)
    table.play("alice", "yes" if is_offered else line)
    assert table.state.marked == "5"


def test_goofspiel_gains_it_too_and_keeps_its_secrets():
    table = ChatTable(example("goofspiel", "Goofspiel"))
    table.start("alice", "bob")
    assert table.refuse("alice", "I'm bidding my 9").private["alice"].startswith("You do not hold")
    table.whisper("alice", "I'll bid my 3 please")
    table.whisper("bob", "bid")
    assert "alice" in table.whisper("bob", "2")
    assert [len(hand) for hand in table.state.hands] == [6, 6]


def race_with(synonyms):
    info = GameInfo("race", "Race", Count, [Add], synonyms=synonyms)
    return ChatTable(type("Worded", (Race,), {"info": info}))


def test_a_game_adds_its_own_words_as_data():
    table = race_with({Add: Synonyms(sure="push", maybe="nudge", filler="total")})
    table.start("alice", "bob")
    assert "The total is 2" in table.play("alice", "pushing the total with 2")
    assert table.refuse("bob", "nudge 1") == "bob: Did you mean: add 1? Say yes."


@pytest.mark.parametrize("synonyms", [{Add: "push"}, {Add: Synonyms(["push"])}, {Race: Synonyms()}])
def test_a_mistake_in_them_is_named(synonyms):
    with pytest.raises(DeclarationError, match="has synonyms for"):
        race_with(synonyms)


PARTS = """Sonic, Knuckles, Eggman, Spin Dash, Motobug, gloves, Nu Wa, Swordsman, tower, archers,
bob, bob's, my, hits, uses, play, block, defend, give, swap, super, done, on, with, for, and, then,
all, both, second, of, the, x3, x0, twice, 2, 0, -1, 2.5, #2, +, ->, himself, speed, no, yes, ok,
undo, ;"""
LINES = st.lists(st.sampled_from([*PARTS.replace("\n", " ").split(", "), ","]), max_size=8)


@pytest.mark.parametrize("position", ["pick", "fight", "deck", "board", "block"])
@pytest.mark.parametrize("examples", [20, pytest.param(400, marks=pytest.mark.slow)])
def test_any_jumble_of_known_words_is_survived(position, examples):
    table = getattr(positions, position)()
    start = table._live().match.play.snapshot

    @settings(max_examples=examples)
    @given(LINES, LINES)
    def feed(first, second):
        with table._referee.engine.transaction.begin():
            live = table._live()
            live.match.play.snapshot, live.match.vote = start, None
            table._referee.engine.matches.save(live)
        for words in (first, second):
            assert "None" not in table.say("alice", " ".join(words)).everything()

    feed()
