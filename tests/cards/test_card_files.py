"""Cards in English, from files as editors and spreadsheets save them."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

from referee.app.card_report import understood_in
from referee.loading import config
from referee.loading.checking import findings_in
from referee.loading.files import FileFaults
from referee.loading.plugins import Plugins
from referee.testing import load_cards
from sccg import Sccg
from tests.harness.command import referee
from tests.harness.hall import installed_games

HERE = Path(__file__).parent
SAMPLES = [HERE / "fan-cards-smite2.txt", HERE / "fan-cards-sccg.txt"]
ROWS = [
    ["Name", "Type", "Class", "Cost", "ATK", "HP", "Text", "Flavour"],
    ["Agni", "God", "Mage", 7, 3, 5, "When played, draw a card, then gain 1 level.", "Hot; dry."],
    ["Café Brew", "Item", None, 1, None, None, "Scry 2.", None],
]
MEANT = [
    ("Agni", "God, Mage, cost 7, ATK 3 HP 5. When played: draw 1 card and gain 1 level.", []),
    ("Café Brew", "Item, cost 1.", ["Scry 2."]),
]


def understood(path, faults=None):
    found = list(understood_in([path], installed_games(), "", seen := []))
    assert seen == (faults or [])
    return [(card.name, card.text, card.by_hand) for card in found if not card.faults]


@pytest.mark.parametrize(("sample", "count"), [(SAMPLES[0], 50), (SAMPLES[1], 30)])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "  \n").replace("'", "\u2019").encode(),
        lambda text: text.replace(" - ", " \u2013 ").replace("\n\n", "\n\n---\n\n").encode(),
        lambda text: text.partition("\n")[2].encode(),
    ],
    ids=["windows", "utf-16", "typography", "rules", "no game"],
)
def test_a_sample_reads_the_same_however_it_is_saved(sample, count, save, tmp_path):
    (tmp_path / "cards.txt").write_bytes(save(sample.read_text()))
    assert len(understood(sample)) == count
    assert understood(tmp_path / "cards.txt") == understood(sample)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("above", [[], [["My cards"], []]])
def test_delimited_text(delimiter, above, tmp_path):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([*above, *ROWS, []])
    (tmp_path / "cards.csv").write_bytes(text.getvalue().encode("utf-8-sig"))
    assert understood(tmp_path / "cards.csv") == MEANT


def test_a_workbook_with_a_sheet_of_notes(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["To do: more cards"])
    sheet = workbook.create_sheet("Cards")
    for row in ROWS:
        sheet.append(row)
    workbook.save(tmp_path / "cards.xlsx")
    assert understood(tmp_path / "cards.xlsx") == MEANT


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.xlsx", b"Name,Cost", "is not a workbook"),
        ("a.csv", b"Title of it,Cost\nAgni,3", "No column is headed Name"),
        ("a.csv", b'Name,Text\nAgni,"Draw\nBob,x', "never closed"),
        ("a.txt", "Café".encode("cp1252"), "Save it as UTF-8"),
        ("a.txt", b"game: smyte2\nAgni", "Did you mean smite2?"),
        ("a.txt", b"Some notes.\nAnd more.", "I found no card"),
        ("a.txt", b"x" * 1_000_001, "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    (fault,) = findings_in([tmp_path / name], Plugins.installed()).faults
    assert cause in fault


def test_a_refused_card_stops_neither_the_others_nor_the_referee(tmp_path):
    (tmp_path / "cards").mkdir()
    (tmp_path / "cards" / "README.md").write_text("# Our cards\n\nAsk alice before you add one.\n")
    text = "Agni\nGod/Mage\n3ATK/5HP/7 COST\n\nOdd\nGod/Mage\n3ATK/7 COST\n"
    (tmp_path / "cards" / "new.txt").write_text(text)
    (tmp_path / "referee.toml").write_text('cards = ["cards"]')
    loaded = config.load(tmp_path / "referee.toml", Plugins.installed())
    assert loaded.games["smite2"].cards["Agni"].cost == 7
    (oversight,) = loaded.oversights
    assert 'new.txt: line 5, "Odd": I found no HP' in oversight


def test_the_json_of_referee_cards(tmp_path):
    text = "Agni\nGod/Mage\n3ATK/5HP/7 COST\nTaunt. Scry 2.\n\nOdd\nGod/Mage\n3ATK/7 COST\n"
    (tmp_path / "a.txt").write_text(text)
    (tmp_path / "b.toml").write_text('game = "smite2"\n[[token]]\nname = "Imp"\natk = 1\nhp = 2')
    done = referee("cards", "a.txt", "b.toml", "--json", cwd=tmp_path, status=1)
    imp, agni, odd = json.loads(done.stdout)
    assert imp["text"] == "Token, ATK 1 HP 2."
    assert agni == {
        "name": "Agni",
        "game": "smite2",
        "text": "God, Mage, cost 7, ATK 3 HP 5. Taunt.",
        "by_hand": ["Scry 2."],
        "faults": [],
    }
    assert (odd["text"], len(odd["faults"])) == ("", 1)


def test_a_markdown_table_with_a_column_that_we_do_not_know(tmp_path):
    rows = ["Name|Type|Cost|Text|Upkeep", "--|--|--:|--|--", "Brew|Item|1.0|Draw a card.|2 gold"]
    rows.append("Odd|Item|1,000|Draw a card.|")
    (tmp_path / "cards.md").write_text("\n".join(f"| {row} |" for row in rows))
    brew, odd = understood_in([tmp_path / "cards.md"], installed_games(), "", [])
    assert (brew.text, brew.by_hand) == ("Item, cost 1. Draw 1 card.", ["Upkeep: 2 gold."])
    assert 'line 4, "Odd": Its Cost should be a whole number, not "1,000"' in odd.faults[0]


@pytest.mark.parametrize("spelling", ["E\u0301clair Dash", "\u00c9clair\u00a0Dash"])
def test_a_power_has_its_name_in_the_plain_spelling(tmp_path, spelling):
    (file := tmp_path / "mine.toml").write_text(
        'game = "sccg"\n[[character]]\nname = "Gull"\nalliance = "Yin-Yang"\nclass = "Wind"\n'
        f'hp = 25\nmp = 9\nap = 9\nsp = 9\neq = 1\n[[character.powers]]\nname = "{spelling}"\n'
        'element = "wind"\nmp = 1\ntarget = "enemy"\nby-hand = "It sparkles."\n'
    )
    assert load_cards(Sccg, file)["Gull"].powers[0].name == "\u00c9clair Dash"


def test_a_clash_with_a_built_in_power_is_reported_in_the_authors_file(tmp_path):
    taken = load_cards(Sccg)["Sonic"].powers[0].name
    (file := tmp_path / "mine.toml").write_text(
        f'game = "sccg"\n[[spell]]\nname = "{taken}"\nitem-points = 1\ntarget = "enemy"\n'
        'by-hand = "It sparkles."\n'
    )
    with pytest.raises(FileFaults) as raised:
        load_cards(Sccg, file)
    assert all(fault.startswith(str(file)) for fault in raised.value.faults)
    assert "Sonic" in str(raised.value)
