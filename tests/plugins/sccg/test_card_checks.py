"""The rules on cards, as faults in a card file; and the examples of the card reference."""

import re

import pytest

from referee.loading.files import FileFaults
from referee.testing import check_game, load_cards
from sccg import Sccg
from sccg.card_checks import power_points, stat_points
from tests.harness.command import ROOT
from tests.plugins.sccg.tables import FIXTURES

REFERENCE = ROOT / "docs" / "sccg-card-format.md"
HIT = 'target = "enemy", effects = [{ do = "damage", amount = 21 }]'
ZAP = f'name = "Zap", element = "electrical", mp = 4, {HIT}'


def form(kind="character", **changes):
    """A character of 80 points, with these keys changed."""
    keys = {"name": '"Test"', "alliance": '"Yin-Yang"', "class": '"Fire"'}
    keys |= {"hp": 40, "mp": 15, "ap": 10, "sp": 13, "eq": 2}
    keys |= {key.rstrip("_"): value for key, value in changes.items()}
    return f"{kind} = [{{ {', '.join(f'{key} = {value}' for key, value in keys.items())} }}]"


def card(kind, keys):
    return f'{kind} = [{{ name = "Test", {keys} }}]'


def item(target, *effects):
    listed = ", ".join(f"{{ do = {effect} }}" for effect in effects)
    return card("item", f'target = "{target}", effects = [{listed}]')


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "cards.toml"
        path.write_text(f'game = "sccg"\n{text}\n')
        return load_cards(Sccg, path)

    return load


@pytest.mark.parametrize(
    "text",
    [
        form(hp=60),
        form("super", hp=80),
        form(hp=51, powers=f"[{{ {ZAP} }}]"),  # (21 - 4) / 2 is 9 points.
        form(hp=58, powers=f"[{{ {ZAP}, points = 2 }}]"),
        form(class_='"Nature"'),
        form(alliance='"dark collective"', class_='"DEMONIC"'),
        item("dead-ally", '"revive", hp = 1, full-sp = true', '"strengthen", ap = 1'),
    ],
)
def test_sound_cards_load(load, text):
    assert load(text)["Test"].origin == "custom"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (form(hp=61), "101 points, and the limit is 100"),
        (form("super", hp=81), "121 points, and the limit is 120"),
        (form(hp=52, powers=f"[{{ {ZAP} }}]"), r"Stats \(92\) and powers \(9\)"),
        (form(powers=f"[{{ {ZAP}, points = 21 }}]"), "Take off 1"),
        (form(eq=0), "eq: should be a whole number from 1"),
        (form(class_='"Angel"'), "Only Covenant of Light has the Angel class"),
        (form(class_='"earth"'), "class: should be"),
        (form(powers=f"[{{ {ZAP} }}, {{ {ZAP} }}, {{ {ZAP} }}]"), "at most 2 powers"),
        (form(powers=f"[{{ {ZAP.replace('Zap', 'lazor')} }}]"), "Rename it"),
        (form(powers=f"[{{ {ZAP.replace('Zap', 'Zip; Zap')} }}]"), "A power's name"),
        (form(powers=f"[{{ {ZAP.replace('mp = 4', 'mp = 0')} }}]"), "costs MP, SP or both"),
        (form(powers=f"[{{ {ZAP}, item-points = 1 }}]"), "no item points"),
        (form(powers=f'[{{ name = "Zap", mp = 1, {HIT} }}]'), "Give the power an element"),
        (form(powers=f"[{{ {ZAP.replace('electrical', 'defensive')} }}]"), "cannot be Defensive"),
        (form(super='"Hyper Test"'), "Hyper Test"),
        (form(super='"Rewind"'), "no Super called Rewind"),
        (form(super='"Super Sonic"'), "already the Super of Sonic"),
        (form("super", requires='{ equipment = "Lazor" }'), "Name a piece of equipment"),
        (form(passives='[{ do = "bonus", sp = 2 }]'), "Speed never comes back"),
        (form(passives='[{ do = "bonus", ap = 2, while-ally = "Lazor" }]'), "Name a character"),
        (card("equipment", 'passives = [{ do = "regenerate", sp = 1 }]'), "Speed never comes back"),
        (card("equipment", 'passives = [{ do = "bonus" }]'), "a number for hp or ap"),
        (card("equipment", 'user-must-be = { alliance = "Yin-Yang", class = "Angel" }'), "Nobody"),
        (card("item", f"mp = 1, {HIT}"), "drains none"),
        (card("item", f"boostable = true, {HIT}"), "can be boosted"),
        (card("item", f"charging = true, {HIT}"), "can charge"),
        (card("spell", HIT), "costs MP, SP or both"),
        (item("ally", '"heal", sp = 5'), "Speed never comes back"),
        (item("ally"), "at least one effect"),
        (item("ally", '"damage", amount = 1'), "nobody attacks their own side"),
        (item("enemy", '"cure"'), "at your own side"),
        (item("enemy", '"damage", amount = 1', '"damage", amount = 2'), "one attack is one hit"),
        (item("ally", '"revive", hp = 1'), "go together"),
        (item("dead-ally", '"cure"', '"revive", hp = 1'), "Put revive first"),
        (item("ally", '"shield"'), "a number for hits or turns"),
    ],
)
def test_a_faulty_card_is_told_what_is_wrong(load, text, fault):
    with pytest.raises(FileFaults, match=fault):
        load(text)


def test_the_examples_of_the_card_reference_load_and_play(tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", REFERENCE.read_text(), re.DOTALL)
    assert len(examples) == 3
    for number, example in enumerate(examples):
        (tmp_path / f"{number}.toml").write_text(example)
    ray = load_cards(Sccg, tmp_path)["Ray"]
    assert stat_points(ray) + power_points(ray.powers[0], ray) == 86
    check_game(Sccg, matches=3, cards=[tmp_path, FIXTURES])
