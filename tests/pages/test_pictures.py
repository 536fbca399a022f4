"""Pictures: what they show, who gets them, and that they never get in the way of play."""

import struct
from xml.etree import ElementTree

import pytest
import resvg_py

from referee import Grid, Piece, Side, Stat
from referee.app import local
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Pages, RoomSettings
from referee.core.values.messages import Address
from referee.pictures.canvas import BACKGROUND, FAINT, HIGHLIGHT, INK, PANEL, WIDTH
from referee.pictures.panels import panel_of
from tests.harness.command import SHORT_MATCH, TO_THE_END, referee
from tests.harness.hall import IRC, MATRIX, Hall, installed_games, private
from tests.harness.toys import example
from tests.harness.web import contrast

SVG = "{http://www.w3.org/2000/svg}"


def hall_with(**settings):
    games = installed_games() | {"chess": Rulebook(example("chess").Chess)}
    return Hall(
        games=games, file_networks=[MATRIX.network], roomy_networks=[MATRIX.network], **settings
    )


def pictures_for(hall, name, text, room=MATRIX, **more):
    hall.hear(name, text, room, **more)
    local.catch_up(hall.referee)
    to = private(name, room) if more.get("private") else room
    found = [message.attachment for message in hall.waiting(to) if message.attachment]
    hall.drain()
    return found


def drawn(block, before=None):
    return ElementTree.fromstring(panel_of(block, ["alice"], before).svg())


def test_only_a_players_own_private_picture_has_their_hand(tmp_path):
    hall = hall_with(pages=Pages(str(tmp_path), "https://example.org"))
    for room in (MATRIX, IRC):
        hall.start("smite2", room=room)
        hall.say("alice", "deck 40 Nu Wa", room, private=True)
        hall.say("bob", "deck 40 Zeus", room, private=True)
    [public] = pictures_for(hall, "alice", "!picture")
    [own] = pictures_for(hall, "alice", "!picture", private=True)
    assert "Nu Wa" in own.description and "Zeus" not in own.description
    assert "Nu Wa" not in public.description and own.pixels[1] > public.pixels[1]
    # A link leads to a public folder, so there it is the same picture wherever it is asked for.
    assert hall.say("alice", "!picture", private=True) == hall.say("carol", "!picture")


@pytest.mark.parametrize(
    ("terms", "of_room", "is_shown"),
    [
        ("", None, True),
        ("", False, False),
        ("pictures=off", True, False),
        ("pictures=on", False, True),
    ],
)
def test_the_match_overrules_the_room_and_the_room_the_game(terms, of_room, is_shown):
    hall = hall_with(rooms={MATRIX: RoomSettings(pictures=of_room)})
    hall.start(f"chess {terms}", room=MATRIX)
    assert len(pictures_for(hall, "alice", "e4")) == is_shown


def test_irc_gets_a_link_only_on_request(tmp_path):
    hall = hall_with(pages=Pages(str(tmp_path), "https://example.org"))
    hall.start("chess")
    assert "https" not in hall.say("alice", "e4")
    name = hall.say("bob", "!picture").removeprefix("Match 1: https://example.org/")
    assert (tmp_path / name).read_bytes()[1:4] == b"PNG"
    assert "has not set [pages]" in hall_with().say("bob", "!picture Sonic")


def test_a_picture_that_is_overtaken_or_behind_a_backlog_is_dropped():
    hall = hall_with()
    hall.start("chess", room=MATRIX)
    hall.hear("alice", "e4", MATRIX)
    local.catch_up(hall.referee)
    [picture] = pictures_for(hall, "bob", "e5")
    assert "alice to move" in picture.description
    for number in range(10):
        hall.referee.announce(Address(MATRIX.network, f"!{number}:test"), "news")
    assert pictures_for(hall, "alice", "Nf3") == []


def test_a_thumb_says_ready_and_a_thumb_down_joins_nothing():
    hall = hall_with()
    hall.say("olga", "!tournament new sccg", MATRIX)
    for name in ("alice", "bob", "carol"):
        hall.say(name, "!tournament join", MATRIX)
    hall.hear("olga", "!tournament start", MATRIX)
    asked = tuple(hall.waiting(MATRIX)[0].questions)
    hall.drain()
    assert hall.say("alice", "yes", MATRIX, reacts_to=asked) == ""  # She has the bye.
    assert "bob is ready" in hall.say("bob", "yes", MATRIX, reacts_to=asked)
    hall.hear("dave", "!new sccg", MATRIX)
    asked = tuple(hall.waiting(MATRIX)[0].questions)
    hall.drain()
    assert hall.say("erin", "no", MATRIX, reacts_to=asked) == ""
    assert hall.say("erin", "yes", MATRIX) == ""
    assert "erin joins" in hall.say("erin", "yes", MATRIX, reacts_to=asked)


def test_names_stay_text():
    name = '</text><image href="x"/>&\ufffe'
    root = drawn(Side(0, name, pieces=[Piece(name, [Stat("HP", 1, 2, bar=True)])]))
    assert not list(root.iter(f"{SVG}image")) and "<image" in "".join(root.itertext())


def test_health_is_told_by_length_and_figure():
    root = drawn(Side(0, "alice", pieces=[Piece("Amy", [Stat("HP", 10, 40, bar=True)])]))
    track, bar = (float(r.get("width")) for r in root.iter(f"{SVG}rect") if r.get("height") == "10")
    assert bar == track / 4 and "HP 10/40" in "".join(root.itertext())


@pytest.mark.parametrize("ink", [INK, FAINT, HIGHLIGHT])
def test_text_stands_out_from_the_pictures_own_background(ink):
    assert min(contrast(ink, BACKGROUND), contrast(ink, PANEL)) >= 4.5


def test_a_board_has_squares_pieces_and_its_last_move_but_no_squares_under_its_coordinates():
    before = Grid([["2", ".", "x"], ["1", "O", "."], [" ", "a", "b"]])
    root = drawn(Grid([["2", "O", "x"], ["1", ".", "."], [" ", "a", "b"]]), before)
    fills = [rect.get("fill") for rect in root.iter(f"{SVG}rect")][1:]
    assert (len(fills) - fills.count("none"), fills.count("none")) == (4, 2)
    assert len({circle.get("fill") for circle in root.iter(f"{SVG}circle")}) == 2


@pytest.mark.parametrize(
    "names", ["Аня Боб", "太郎 花子", "민수 지우", "علي عمر", "דן גל", "राम लाल"]
)
def test_names_in_other_scripts_are_drawn_and_not_boxes(names):
    # Two names of one length would give the same boxes.
    pictures = set()
    for name in names.split():
        hall = hall_with()
        hall.start("sccg", (name, "bob"), MATRIX)
        pictures.add(pictures_for(hall, "bob", "!picture")[0].content)
    assert len(pictures) == 2


def test_an_operators_art_is_on_its_card_and_a_missing_file_is_named(tmp_path):
    card = (
        '[[item]]\nname = "Feather"\ntarget = "enemy"\nby-hand = "Tickle."\nart = "feather.png"\n'
    )
    (tmp_path / "cards.toml").write_text(f'game = "sccg"\n{card}')
    result = referee("check", tmp_path / "cards.toml", status=1)
    assert "art: there is no file" in result.stdout + result.stderr
    (tmp_path / "referee.toml").write_text('cards = ["cards.toml"]')
    pictures = set()
    for colour in ("red", "blue"):
        art = resvg_py.svg_to_bytes(
            '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', background=colour
        )
        (tmp_path / "feather.png").write_bytes(art)
        said = referee(
            "play",
            "--config",
            "referee.toml",
            stdin="alice: !picture Feather",
            cwd=tmp_path,
        )
        pictures.add((tmp_path / said.stdout.removeprefix("Feather: ").strip()).read_bytes())
    assert len(pictures) == 2


def test_the_terminal_and_replay_write_files(tmp_path):
    said = referee("play", "--data", tmp_path, stdin=f"{SHORT_MATCH}{TO_THE_END}\nbob: !export")
    assert "alice wins" in (tmp_path / said.stdout.rpartition("Match 1: ")[2].strip()).read_text()
    first, last = tmp_path / "first.png", tmp_path / "last.png"
    referee("replay", 1, "--data", tmp_path, "--png", first, "--step", 2)
    referee("replay", 1, "--data", tmp_path, "--png", last)
    assert first.read_bytes() != last.read_bytes()
    assert struct.unpack(">I", last.read_bytes()[16:20])[0] >= WIDTH
    result = referee("replay", 1, "--data", tmp_path, "--png", last, "--step", 999, status=1)
    assert "has steps 0 to" in result.stderr


def test_a_spreadsheet_can_name_art_and_loads_without_it(tmp_path):
    (tmp_path / "sheet.csv").write_text("Name,Cost,Image\nPup,1,pup.png\nWolf,2,gone.png\n")
    referee("new-game", "pups", "--cards", "sheet.csv", cwd=tmp_path)
    art = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    (tmp_path / "pups/pup.png").write_bytes(resvg_py.svg_to_bytes(art, background="red"))
    script = "alice: !picture Pup\nalice: !picture pups Wolf"
    said = referee("play", "--plugins", "pups", stdin=script, cwd=tmp_path).stdout
    files = [tmp_path / line.partition(": ")[2] for line in said.splitlines()]
    pup, wolf = (struct.unpack(">I", file.read_bytes()[20:24])[0] for file in files)
    assert pup > wolf + 200
