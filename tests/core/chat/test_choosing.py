"""What a player can look up before they choose."""

import pytest

from referee import Bullets, Code, Coloured, Command, Either, Line, Strong, hookimpl
from referee.core.chat.commands.directory import PURPOSES
from referee.core.values.documents import plain
from referee.loading.plugins import Plugins
from referee.testing import ChatTable, load_cards
from sccg import Sccg
from sccg.card_types import Character
from sccg.effects import Heal
from smite2 import Smite2
from tests.harness import positions
from tests.harness.games import Race
from tests.harness.hall import Hall

SCCG, SMITE2 = load_cards(Sccg), load_cards(Smite2)


def found(query):
    lines = Hall(page_lines=0).say("alice", f"!cards {query}").splitlines()
    return {name for line in lines for name in line.partition(": ")[2].split(", ")}


@pytest.mark.parametrize("query", ["heal", "healing", "Heals", "cards that heal"])
def test_a_meaning_finds_every_card_with_that_effect(query):
    def heals(card):
        actions = getattr(card, "powers", [card])
        return any(isinstance(e, Heal) for each in actions for e in getattr(each, "effects", ()))

    healers = {card.name for card in SCCG if heals(card)}
    assert len(healers) > 5 and healers <= found(f"sccg {query}")
    assert "Lazor" not in found(f"sccg {query}")


@pytest.mark.parametrize(
    ("query", "costs"),
    [
        *((query, [2]) for query in ("cost 2", "cost=2", "Cost: 2", "2 cost", "2-cost", "costs 2")),
        *(
            (query, [0, 1, 2])
            for query in ("cost<3", "cost <= 2", "cost 2 or less", "cost under 3")
        ),
        *((query, range(7, 21)) for query in ("cost 7+", "cost > 6", "cost at least 7")),
        ("cost > 1, cost < 4", [2, 3]),
        ("cost of 2", [2]),
        ("cost != 2", [0, 1, *range(3, 21)]),
    ],
)
def test_a_figure_is_compared_with_its_own_field(query, costs):
    assert found(f"smite2 {query}") == {c.name for c in SMITE2 if getattr(c, "cost", -1) in costs}


def test_characters_are_named_at_the_start_and_compared_in_one_answer():
    assert "!cards characters" in ChatTable(Sccg).start("alice", "bob")
    answer = positions.pick().say("alice", "!cards characters")
    assert answer.startswith("SCCG character (HP/MP/AP/SP/EQ): ")
    for it in SCCG.of(Character).values():
        assert f"{it.name} {it.hp}/{it.mp}/{it.ap}/{it.sp}/{it.eq}" in answer


@pytest.mark.parametrize("names", ["Sonic, Nu Wa", "sonic vs nu wa", "Sonic and Nu Wa, sonic"])
def test_several_cards_are_shown_at_once(names):
    lines = Hall().say("alice", f"!card {names}").splitlines()
    assert [line.partition(":")[0] for line in lines] == ["Sonic", "Nu Wa"]


def test_a_card_that_is_not_there_is_named():
    assert '"Xqzzy"' in Hall().say("alice", "!card Sonic, Xqzzy")


@pytest.mark.parametrize("line", ["!choices", "!powers", "what can I do now?"])
def test_choices_have_ones_own_powers_and_only_the_cards_that_can_be_used(line):
    answer = positions.fight().say("alice", line)
    assert "Spin Dash (wind, 6 MP) on one enemy" in answer and "Fireball 2" in answer
    for unusable in ("Drill Claw", "Power Gloves", "Extra Life"):
        assert unusable not in answer


def test_choices_are_private_in_a_game_with_secrets():
    reply = positions.board().say("alice", "!choices")
    assert reply == "" and "to spend: Nu Wa" in reply.private["alice"]
    assert "Swordsman (1 ATK) can attack Tier 1" in reply.private["alice"]


def test_a_game_that_explains_nothing_has_its_choices_listed():
    table = ChatTable(Race)
    table.start("alice", "bob")
    assert table.say("alice", "!choices").startswith("add ")


def test_the_directory_has_every_command_once():
    listed = [name for gists in PURPOSES.values() for name in gists]
    assert sorted(listed) == sorted(command.name for command in Plugins().commands())


class Styled:
    @hookimpl
    def referee_commands(self):
        line = Line([Strong("a\x02"), Code(" !help"), Coloured(" b\nc", "blue")])
        document = Either(["full"], [Bullets([line, "d"], "Both")])
        return [Command("styled", "Shows off.", lambda call: call.reply(document))]


def test_a_plugins_styled_text_stays_text_and_gets_the_rooms_prefix():
    hall = Hall(plugins=[Styled()], prefix=".", page_lines=0)
    assert hall.say("alice", ".styled") == "Both: a .help b c | d"
    assert hall.say("alice", ".help commands").endswith("From plugins: .styled Shows off")


def test_an_unknown_colour_is_refused_where_it_is_written():
    with pytest.raises(ValueError, match="'pink' is not one of the colours"):
        plain([Line([Coloured("a", "pink")])])


def test_a_figure_can_go_by_its_everyday_name_and_an_unknown_one_finds_nothing():
    assert found("smite2 attack > 4") == {c.name for c in SMITE2 if getattr(c, "atk", 0) > 4}
    assert "No card fits" in Hall().say("alice", "!cards smite2 power > 5")


def test_what_cannot_be_done_yet_is_marked():
    answer = positions.opening().say("alice", "!choices")
    assert "boostable (not now)" in answer and "Super Sonic (2 moves) (not now)" in answer
    assert "for 2 hits (not now)" not in answer and "for 2 hits" in answer
