"""A spreadsheet, as people save it, becomes a game; and a folder's faults are named."""

import openpyxl
import pytest

from referee import FileFaults
from referee.core.replay import replay
from referee.loading.plugins import Plugins
from tabletop import referee_game_in, referee_write_game
from tabletop.spreadsheet import read_cards
from tests.harness.command import referee
from tests.harness.hall import Hall

CLEAN = 'Name,Type,Cost,Copies,Text\nPup,Beast,1,3,\nBolt,Spell,2,2,"Deal 2, then draw."\n'


def cards_in(tmp_path, text, encoding="utf-8"):
    (file := tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    return list(read_cards(file).cards.values())


def test_words_in_a_column_of_figures_are_pointed_out(tmp_path):
    (file := tmp_path / "sheet.csv").write_text("Name,Cost\nPup,1\nBolt,X\n")
    assert read_cards(file).notes == ["Cost is no whole number, so counts as 0, for Bolt (X)."]


@pytest.fixture
def folder(tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(CLEAN)
    referee_write_game(tmp_path / "pups", "Pups", sheet)
    return tmp_path / "pups"


def test_a_column_is_a_name_a_count_a_text_a_figure_or_a_label(tmp_path):
    pup, bolt = cards_in(tmp_path, CLEAN)
    assert (pup.name, pup.labels, pup.figures, pup.count) == (
        "Pup",
        {"Type": "Beast"},
        {"Cost": 1},
        3,
    )
    assert bolt.text == "Deal 2, then draw."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "utf-16"),
        (
            "sep=;\nName;Type;Cost;Copies;Text\nPup;Beast;1,0;3x;-\n"
            "Bolt;Spell;2;2;Deal 2, then draw",
            "utf-8",
        ),
        ("My game,,,,\n,,,,\n" + CLEAN + "Total,,,5,\n", "utf-8"),
        (
            CLEAN.replace("Pup,Beast,1,3", "BEASTS,,,,\n Pup\u00a0,Beast,1.0,2,\nPup,Beast,1,1"),
            "utf-8",
        ),
        (
            CLEAN.replace("Name,", "ID,Name,").replace("\nP", "\n1,P").replace("\nB", "\n2,B"),
            "utf-8",
        ),
        (CLEAN.replace("Name", "Nom"), "utf-8"),
    ],
)
def test_a_sheet_as_people_save_it_gives_the_same_cards(tmp_path, text, encoding):
    assert cards_in(tmp_path, text, encoding) == cards_in(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Pup,Beast,1\nBolt,Spell,2\n", "no column is headed Name"),
        ("Name,Cost,cost\nPup,1,2\n", "two columns are headed Cost"),
        ("Name,Count,Qty\nPup,1,2\n", "Count and Qty could each be"),
        ("Name,Cost\nPup,1\npup,2\n", "row 3 has another card named pup, as row 2"),
        ("Name,Count\nPup,some\n", 'row 2 has "some" under Count'),
        ("Name,Text\nPup,Bite, then run\n", "row 2 has more cells"),
        ("Name,Cost\n,1\n", "row 2 has nothing to type under Name"),
        ("Name,Qty\n+2,4\n2,4\n", "row 3 has 2, which is typed as row 2's"),
        ("Name,Cost\n", "has no cards"),
        ("", "has no cards"),
    ],
)
def test_an_unclear_sheet_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(FileFaults, match=cause):
        cards_in(tmp_path, text)


def test_every_sheet_of_a_workbook_that_has_names_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Some thoughts"])
    for title, name in [("Beasts", "Pup"), ("Spells", "Bolt")]:
        sheet = book.create_sheet(title)
        sheet.append(["Card", "Cost"])
        sheet.append([name, 1.0])
    book.save(file := tmp_path / "book.xlsx")
    found = [(card.name, card.labels, card.figures) for card in read_cards(file).cards.values()]
    assert found == [
        ("Pup", {"Sheet": "Beasts"}, {"Cost": 1}),
        ("Bolt", {"Sheet": "Spells"}, {"Cost": 1}),
    ]


def test_one_command_leads_to_a_played_turn(tmp_path):
    (tmp_path / "sheet.csv").write_text(CLEAN)
    referee("new-game", "pups", "--cards", "sheet.csv", cwd=tmp_path)
    script = "alice: !new pups\nbob: !join\nalice: !start\n"
    script += "alice: play Pup; end\nbob: !adjust alice life -20\nalice: yes"
    said = referee("play", "--plugins", "pups", stdin=script, cwd=tmp_path).stdout
    assert "alice plays Pup" in said and "bob wins" in said


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("hands = 3", "hands: is not known. Did you mean hand?"),
        ('[cost]\ncolumn = "Price"\ncounter = "life"', 'no column of numbers "Price"'),
        ("[turn-start]\nrefill = { mana = 1 }", 'no counter "mana"'),
        ('[zones.deck]\nstarts-with = "Trap"', 'no type or card "Trap"'),
        ("[zones.row]\nshared = true\ndeal = 3", "cannot be filled from deck"),
        ('[end]\nwin-when-empty = "pocket"', 'no player.s zone "pocket"'),
        ("[counters]\nhand = 7", "hand is a setting"),
        ("seats = [4, 2]", "the fewest and then the most"),
    ],
)
def test_a_fault_in_the_settings_is_named(folder, settings, cause):
    (folder / "game.toml").write_text(settings)
    with pytest.raises(FileFaults, match=cause):
        referee_game_in(folder)


def test_every_line_of_the_new_settings_works_once_it_is_let_in(folder):
    lines = (folder / "game.toml").read_text().splitlines()[2:]
    text = "\n".join(line.removeprefix("# ") for line in lines if "There are always" not in line)
    (folder / "game.toml").write_text(text.replace("Starter", "Beast").replace("Coins", "Cost"))
    assert "market" in referee_game_in(folder).info.rules


def test_a_match_keeps_the_cards_and_settings_that_it_began_with(folder, tmp_path):
    plugins = Plugins.installed([folder])
    hall = Hall(tmp_path / "data", plugins.games())
    hall.start("pups")
    hall.say("alice", "play Pup")
    (folder / "game.toml").write_text("hand = 1\n[counters]\ngold = 3")
    (folder / "cards.csv").write_text("Name\nCat\n")
    hall.games = plugins.games()
    hall.restart()
    assert "alice wins" in hall.say("bob", "!adjust bob life -20")
    assert "plays Pup" in " ".join(replay(hall.store, hall.games, hall.store.match(1)))
    hall.start("pups")
    assert "gold 3" in hall.say("alice", "!sheet")
