"""Configuration and card files, as people write and save them."""

import codecs

import pytest

from referee.core.values.messages import Address
from referee.loading import config
from referee.loading.files import FileFaults
from referee.loading.plugins import Plugins
from referee.loading.toml import read_toml
from referee.testing import load_cards
from sccg import Sccg
from tests.harness.command import ROOT

CARD = """\
game = "sccg"

[[character]]
name = "Tiara Zoë"
alliance = "Yin-Yang"
class = "Water"
hp = 30
mp = 10
ap = 10
sp = 10
eq = 1
passives = [{ do = "steadfast", while-ally = "Super Sonic" }]
"""

NETWORKS = """
[irc.libera]
url = "irc://127.0.0.1:6667"
channels = ["#Cards"]
[matrix.home]
homeserver = "http://127.0.0.1:8008"
user = "@referee:example.org"
password_env = "PASSWORD"
"""


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.toml"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def faults_of(load, *arguments):
    with pytest.raises(FileFaults) as raised:
        load(*arguments)
    return raised.value.faults


@pytest.mark.parametrize(
    "saved",
    [
        CARD.encode("utf-8-sig"),
        CARD.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + CARD.encode("utf-16-be"),
        CARD.encode("utf-16-le"),
        CARD.replace("\n", "\r").encode(),
        CARD.replace('game = "sccg"', "").encode(),
        CARD.replace("[[character]]", "[Character]").replace("hp", "HP").encode(),
        CARD.replace("Yin-Yang", "yin yang").replace("Super Sonic", "SUPER SONIC").encode(),
        CARD.replace("sccg", "SCCG").replace("= 30", '= "30"').replace("= 10", "= 10.0").encode(),
    ],
    ids=["bom", "utf16", "be", "bare16", "cr", "no game", "keys", "values", "numbers"],
)
def test_a_file_reads_the_same_however_it_was_saved(write, saved):
    clean = load_cards(Sccg, write(CARD, "clean.toml"))
    assert clean["Tiara Zoë"].hp == 30
    assert load_cards(Sccg, write(saved)).digest == clean.digest


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CARD.encode("cp1252"), "line 4 is neither UTF-8 nor UTF-16"),
        (CARD.replace('"Water"', "“Water”"), "straight quotes"),
        (CARD.replace('"Water"', "Water"), "Text needs quotes"),
        ("a = " + "[" * 50_000, "nested deeper"),
        ("a." * 50_000 + "b = 1", "nested deeper"),
        ("#" * 1_000_001, "over the limit of 1,000,000 bytes"),
    ],
    ids=["cp1252", "curly", "bare", "brackets", "dots", "size"],
)
def test_a_file_that_cannot_be_read_is_told_why(write, content, cause):
    (fault,) = faults_of(read_toml, write(content))
    assert cause in fault


def test_brackets_in_text_and_comments_are_not_nesting(write):
    assert read_toml(write(f'a = "{"[" * 99}" # {"{" * 99}')) == {"a": "[" * 99}


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("eq =", "eq = 1\nalias =", "alias: is not known. Did you mean aliases?"),
        ("hp = 30", "hp = 30\nHP = 31", "HP: is also given as hp"),
        ("hp = 30", "hp = 30.5", "hp: should be a whole number"),
        ("hp = 30", 'hp = "1.000"', "hp: should be a whole number"),
        ("hp = 30", "hp = true", "hp: should be a whole number"),
        ("hp = 30", "", "hp: is missing"),
        ("hp = 30", "hp = 70", "101"),
        ("Water", "Watter", "Did you mean Water?"),
        ("Super Sonic", "Super Sonik", 'while-ally: there is no card "Super Sonik". Did you mean'),
        ("steadfast", "stedfast", "passives[1].do: should be"),
        ("eq = 1", 'eq = 1\nsuper = "Super Tiara"', 'super: there is no card "Super Tiara"'),
    ],
)
def test_a_cards_fault_names_its_file_card_and_field(write, old, new, fault):
    path = write(CARD.replace(old, new))
    (found,) = faults_of(load_cards, Sccg, path)
    assert found.startswith(f'{path}: character "Tiara Zoë"')
    assert fault in found


def test_every_fault_is_reported_at_once(write):
    body = CARD.partition("\n")[2]
    over_budget = body.replace("Tiara Zoë", "Big One").replace("30", "90")
    nameless = body.replace('name = "Tiara Zoë"', "")
    wrong = body.replace("Tiara Zoë", "Odd").replace("Water", "Ice").replace("mp", "mana")
    clash = body.replace("Tiara Zoë", "Rewind")
    content = CARD + body.upper() + over_budget + nameless + wrong + clash + "[[itme]]\n"
    faults = "\n".join(faults_of(load_cards, Sccg, write(content)))
    for cause in ["already used", "Big One", "number 3", "Ice", "mana", "mp: is missing", "Rewind"]:
        assert cause in faults
    assert "Did you mean item?" in faults


def test_a_configuration_is_read_relative_to_its_file(write, tmp_path):
    write(CARD, "cards.toml")
    text = (
        'DATA = "here"\ncards = "cards.toml"\nlinks = [["IRC.libera/#cards", "matrix.home/!A:b"]]'
    )
    loaded = config.load(write(text + NETWORKS), Plugins.installed())
    assert loaded.data == tmp_path / "here"
    assert [c.origin for game in loaded.games.values() for c in game.cards].count("custom") == 1
    assert loaded.settings.links == [
        [Address("irc.libera", "#cards"), Address("matrix.home", "!A:b")]
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('dta = "x"', "dta: is not known. Did you mean data?"),
        ('prefix = "go"', "prefix: should be a sign"),
        ('data = "C:\\temp"', "data: has a control character"),
        ('data = "~nobody-at-all/x"', "data: "),
        ("clock = 600", "not 600 without quotes"),
        ('[irc]\nurl = "irc://127.0.0.1"', "as [irc.home]"),
        ('clock = "soon"', "clock: should be off or"),
        ('cards = ["nowhere.toml"]', "nowhere.toml: cannot be read"),
        ('links = [["irc.libera/#cards"]]', "two rooms or more"),
        ('links = [["irc.libera/#cards", "irc.oftc/#x"]]', "NETWORK is irc.libera or matrix.home"),
        ('[rooms."irc.libera/#other"]', "not one of this network's channels"),
        ('[rooms."irc.libera/#cards"]\ngames = ["smite"]', "Did you mean smite2?"),
        ('[irc.second]\nchannels = ["#a"]', "irc.second.url: is missing"),
        ('[irc.second]\nurl = "irc://127.0.0.1"\nchannels = ["a b"]', "irc.second.channels: "),
    ],
)
def test_a_configurations_fault_is_one_line_with_its_place(write, text, fault):
    (found,) = faults_of(config.load, write(text + NETWORKS), Plugins.installed())
    assert fault in found


def test_what_the_example_configuration_comments_out_is_valid_too(write, tmp_path):
    lines = (ROOT / "config" / "referee.example.toml").read_text().splitlines()
    keys = [
        line[2:] if line[:2] == "# " and (" = " in line or line[2] == "[") else line
        for line in lines
    ]
    (tmp_path / "my-cards").mkdir()
    loaded = config.load(write("\n".join(keys)), Plugins.installed())
    assert loaded.settings.prefix_in(Address("irc.libera", "#cards")) == "."
