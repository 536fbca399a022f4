"""Help, cards, the sheet, and commands from plugins."""

import pytest

from referee import Command, Refusal, hookimpl
from referee.core.chat.commands import rules_search
from referee.core.match.settings import Limits
from referee.loading.plugins import Plugins
from referee.testing import ChatTable
from tests.harness.games import Race, sccg_at_round_two, smite2_scene
from tests.harness.hall import Hall

PROMISED = """help games rules ping new join leave order start cancel rematch matches bot sheet
    stats board turn moves hand log card cards decks undo draw pause resume kick claim yes no
    resign record top"""
COMMANDS = sorted({*PROMISED.split(), *(command.name for command in Plugins().commands())})


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_answers_with_no_match_in_sight(name):
    hall = Hall()
    assert hall.say("alice", f"!help {name}").startswith("!")
    for in_private in (False, True):
        hall.say("alice", f"!{name}", private=in_private)
        reply = "".join(hall.last.values())
        assert reply
        assert "hit a bug" not in reply


def test_the_sheet_has_the_agreed_form_and_can_show_one_side():
    table = sccg_at_round_two()
    table.play("alice", "Sonic attack Knuckles")
    title, alice, bob = table.say("carol", "!sheet").splitlines()
    assert title == "SCCG match 1, round 2: alice has 2 moves left"
    assert alice.startswith("alice (items 10): Sonic HP ")
    assert " AP 13 SP 22 EQ 0/" in alice
    assert table.say("carol", "!stats BOB").splitlines() == [title, bob]


def test_the_examples_in_prompts_and_in_moves_are_legal(scene):
    table = scene().table
    reply = table.say("alice", "!moves").everything()
    examples = reply.removeprefix("For example: ").split(" | ")
    assert 2 <= len(examples) <= 12
    for example in examples:
        scene().table.play("alice", example)
    prompt = table.play("alice", "end").everything()
    table.play("bob", prompt.rpartition("Try: ")[2])


def test_moves_lists_the_choices_for_one_verb():
    reply = sccg_at_round_two().say("alice", "!moves attack")
    assert "WHO: Sonic, Tails or Amy | TARGET: Knuckles, Tails or Shadow" in reply


@pytest.mark.parametrize("typed", ["knuckles", "KNU", "Knukles", "sccg knuckels", "drill claw"])
def test_card_forgives_typos_and_says_where_a_card_is_from(typed):
    reply = Hall().say("alice", f"!card {typed}")
    assert reply.startswith("Knuckles: ")
    assert "House-made" in reply


def test_cards_are_filtered_by_kind_and_by_word():
    hall = Hall()
    assert hall.say("alice", "!cards smite2 locations").count("\n") == 0
    assert "Mid Lane" in hall.say("alice", "!cards smite2 locations")
    assert hall.say("alice", "!cards smite2 published gods").startswith("Nu Wa: ")
    assert "No card fits" in hall.say("alice", "!cards zzz")


def test_a_long_answer_comes_in_pages():
    hall = Hall(limits=Limits(commands_per_minute=0))
    pages = [hall.say("alice", "!help all")]
    while pages[-1].endswith("!more)"):
        assert len(pages[-1].splitlines()) <= 6
        pages.append(hall.say("alice", "!more"))
    assert "\n".join(pages).count("\n!") + 1 == len(hall.referee.commands)
    assert hall.say("alice", "!more") == "There is no more."


def test_rules_finds_the_ruling():
    assert "13 - 9 = 4" in sccg_at_round_two().say("alice", "!rules speed")


RULES = """# Game
Intro that
wraps.

## Moving
- Pawns **step** once.
- Rooks slide,
  and [castle](x.md).

## Winning
Trap the king.
"""


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ("mov", ["Pawns step once.", "Rooks slide, and castle."]),
        ("castling", ["Rooks slide, and castle."]),
        ("wraps intro", ["Intro that wraps."]),
        ("queen", []),
    ],
)
def test_rules_are_searched_by_topic_and_then_by_word(asked, found):
    assert rules_search.search(RULES, asked) == found


def test_a_plugin_adds_a_command_that_keeps_data_for_each_person():
    def count(call):
        call.remember("count", (call.recall("count", int) or 0) + 1)
        if call.text:
            raise Refusal("No arguments.")
        call.reply(f"{call.name}: {call.recall('count', int)}")

    class Plugin:
        @hookimpl
        def referee_commands(self):
            return [Command("count", "Counts your calls.", count)]

    table = ChatTable(Race, plugins=[Plugin()])
    table.say("alice", "!count")
    assert table.say("alice", "!count this") == "No arguments."
    table.restart()
    assert [table.say(name, "!count") for name in ("alice", "bob")] == ["alice: 2", "bob: 1"]
    assert table.say("bob", "!help count") == "!count: Counts your calls."


def offering(usage, run):
    class Plugin:
        @hookimpl
        def referee_commands(self):
            return [Command(usage, "Help.", run)]

    return Plugin()


def test_a_commands_name_can_have_a_hyphen():
    table = ChatTable(Race, plugins=[offering("roll-dice [N]", lambda call: call.reply(call.text))])
    assert table.say("alice", "!roll-dice 6") == "6"
    assert table.say("alice", "!xyzzy") == ""


@pytest.mark.parametrize("usage", ["Roll", "", "[N]", "roll the big dice"])
def test_a_command_that_could_never_be_typed_is_reported_and_skipped(usage):
    plugins = Plugins(offering(usage, print))
    assert len(plugins.commands()) == len(Plugins().commands())
    assert "one or two lower-case words" in "".join(plugins.failures.values())


def test_a_plugins_notes_are_apart_from_a_players_decks():
    def pry(call):
        call.reply(str(call.recall("smite2 latest deck", list[str])))
        call.remember("smite2 latest deck", None)

    table = smite2_scene(plugins=[offering("pry", pry)]).table
    assert table.say("alice", "!pry") == "None"
    assert "40 The Minotaur" in table.whisper("alice", "!deck save bulls").private["alice"]
