"""The page of a match or a tournament, as a real browser shows it."""

import gzip
import re
import subprocess
from base64 import b64decode
from random import Random

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Limits, Pages
from referee.pages.making import material_for, page_of
from tests.harness.command import SHORT_MATCH, TO_THE_END, referee
from tests.harness.games import Race
from tests.harness.hall import OTHER
from tests.harness.nights import race_hall, refusal, win
from tests.harness.processes import require
from tests.harness.toys import example

PHONE, DESKTOP = 360, 1280


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = require("chromium", "scripts/test")
    for flag in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "no-proxy-server"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.ChromeService(require("chromedriver", "scripts/test"))
    with webdriver.Chrome(options, service) as driver:
        yield driver


def visit(browser, file, width=DESKTOP, place=""):
    screen = {"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get("about:blank")
    browser.get(file.as_uri() + place)
    if browser.find_elements(By.CSS_SELECTOR, "article:not(.pairing)"):
        wait_for(browser, "nav", "Start")
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def wait_for(browser, selector, text):
    WebDriverWait(browser, 30, 0.02).until(lambda _: text in shown(browser, selector))


def shown(browser, selector="body"):
    return "".join(part.text for part in browser.find_elements(By.CSS_SELECTOR, selector))


def fits(browser):
    page = "document.documentElement"
    return browser.execute_script(f"return {page}.scrollWidth <= {page}.clientWidth")


def written(hall, folder, match=1, tournament=None):
    file = folder / "page.html"
    file.write_bytes(page_of(*material_for(hall.store, hall.games, match, tournament)).content)
    return file


def play_at_random(hall, moves):
    rng = Random(0)
    for _ in range(moves):
        if not (live := hall.referee.engine.matches.read(1)).match.is_open:
            return
        prompt = live.prompts[0]
        scope, name = live.scope(prompt.seat), live.match.players[prompt.seat].name
        hall.say(name, live.grammar.write(live.grammar.draw(prompt.moves, scope, rng), scope))
    hall.say("bob", "!resign")


@pytest.fixture(scope="module")
def short_match(tmp_path_factory):
    folder = tmp_path_factory.mktemp("short")
    referee("play", "--data", folder, stdin=SHORT_MATCH + TO_THE_END)
    referee("replay", 1, "--data", folder, "--html", folder / "match.html")
    return folder / "match.html"


def test_the_keyboard_steps_through_a_match_with_the_sheet_at_each_move(browser, short_match):
    visit(browser, short_match)
    body = browser.find_element(By.TAG_NAME, "body")
    assert "alice wins" in body.text and "The start" in shown(browser, ".step")
    body.send_keys(*[Keys.ARROW_RIGHT] * 5)
    assert "Sonic hits Knuckles for 4" in shown(browser, ".step")
    assert "HP 36/40" in shown(browser, ".step")
    body.send_keys(Keys.ARROW_LEFT)
    assert "HP 36/40" not in shown(browser, ".step")
    body.send_keys(Keys.END, Keys.ARROW_RIGHT)
    assert re.match(r"Step (\d+) of \1", shown(browser, ".step"))
    body.send_keys(Keys.TAB, Keys.TAB)
    browser.switch_to.active_element.send_keys(Keys.ENTER)
    assert "The start" in shown(browser, ".step")


def test_the_chart_shows_the_losers_health_falling(browser, short_match):
    visit(browser, short_match)
    assert shown(browser, ".key") == "alicebob"
    lines = browser.find_elements(By.TAG_NAME, "polyline")
    alice, bob = (
        [float(y) for y in re.findall(r",(\S+)", s.get_attribute("points"))] for s in lines
    )
    assert len(set(alice)) == 1 and bob == sorted(bob) and bob[0] < bob[-1]


def test_the_seed_has_its_hash(browser, short_match):
    visit(browser, short_match)
    command, digest = (code.text for code in browser.find_elements(By.CSS_SELECTOR, "footer code"))
    assert len(digest) == 32 and subprocess.getoutput(command).startswith(digest)


def test_the_address_holds_the_step_and_a_tap_leads_to_one(browser, short_match):
    visit(browser, short_match, place="#4")
    slider = browser.find_element(By.TAG_NAME, "input")
    assert "Step 4 of" in shown(browser, ".step") and slider.get_attribute("value") == "4"
    browser.find_element(By.TAG_NAME, "body").send_keys(Keys.ARROW_RIGHT)
    assert browser.current_url.endswith("#5")
    browser.find_element(By.TAG_NAME, "summary").click()
    browser.find_elements(By.CSS_SELECTOR, "details a")[-1].click()
    wait_for(browser, ".said", "Result: alice wins")
    browser.back()
    wait_for(browser, ".step", "Step 5 of")
    assert slider.get_attribute("value") == "5"
    browser.find_element(By.CLASS_NAME, "chart").click()
    assert abs(int(slider.get_attribute("value")) - int(slider.get_attribute("max")) / 2) <= 0.5


def test_a_player_who_mates_from_behind_ends_on_top(browser, tmp_path):
    hall = race_hall(seed=1)
    hall.games["chess"] = Rulebook(example("chess").Chess)
    hall.restart()
    hall.start("chess")
    for number, move in enumerate("e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1 Bxf7+ Ke7 Nd5#".split()):  # noqa: SIM905
        hall.say(("alice", "bob")[number % 2], move)
    visit(browser, written(hall, tmp_path))
    lines = browser.find_elements(By.TAG_NAME, "polyline")
    alice, bob = (float(line.get_attribute("points").rpartition(",")[2]) for line in lines)
    assert alice < bob and "Bxd1" in shown(browser, ".turning-points")


def test_a_team_is_drawn_in_its_own_colour(browser, tmp_path):
    hall = race_hall(seed=1)
    hall.start("sccg 2v2", ("alice", "bob", "carol", "dave"))
    play_at_random(hall, 60)
    for name in ("alice", "bob"):
        hall.say(name, "!resign")
    visit(browser, written(hall, tmp_path))
    assert shown(browser, ".key") == "team redteam blue"
    lines = browser.find_elements(By.TAG_NAME, "polyline")
    red, blue = ([*map(int, re.findall(r"\d+", s.value_of_css_property("stroke")))] for s in lines)
    assert red[0] > 2 * red[2] and blue[2] > 2 * blue[0]


@pytest.mark.slow
def test_the_page_of_32_players_is_small(tmp_path):
    hall = race_hall(seed=1, limits=Limits(commands_per_minute=0))
    names = [f"player{letter}{number}" for letter in "abcd" for number in range(8)]
    hall.start("sccg", names)
    play_at_random(hall, 870)
    hall.say(names[0], "!cancel 1", operator=True)
    assert hall.store.match(1).play.entries == 871
    assert written(hall, tmp_path).stat().st_size < 3_000_000


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("game", ["sccg", "smite2", "race", "tictactoe", "chess"])
def test_any_game_has_a_page_that_fits(browser, tmp_path, game, width):
    hall = race_hall(seed=1)
    hall.games["tictactoe"] = Rulebook(example("tictactoe").TicTacToe)
    hall.games["chess"] = Rulebook(example("chess").Chess)
    hall.restart()
    hall.start(game)
    play_at_random(hall, 60)
    visit(browser, written(hall, tmp_path), width)
    for key in (Keys.HOME, Keys.END):
        browser.find_element(By.TAG_NAME, "body").send_keys(key)
        assert fits(browser)
    assert browser.find_element(By.CSS_SELECTOR, ".sheet svg").size["height"] > 20


def test_names_and_team_names_stay_text(browser, tmp_path):
    class Loud(Race):
        def render(self, view):
            return ["</p><script>document.title = 'run'</script>", *self.table.sides]

    hall, name, team = race_hall(), "a<img src=x>", 'a"><b>&amp;'
    hall.games["race"] = Rulebook(Loud)
    hall.restart()
    for who, line in [(name, "!new race"), ("bob", f"!join team {team}"), ("bob", "!start")]:
        hall.say(who, line)
    hall.say("bob", "!resign")
    visit(browser, written(hall, tmp_path))
    players = hall.store.match(1).players
    assert "<img" in players[0].name and "<b>" in players[1].team
    assert all(text in shown(browser) for text in (players[0].name, players[1].team, "<script>"))
    assert browser.title == "Race match 1" and not browser.find_elements(
        By.CSS_SELECTOR, "img, b, image"
    )


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("format", ["knockout", "swiss"])
def test_a_finished_tournament_has_its_bracket(browser, tmp_path, format, width):
    hall = race_hall(seed=1)
    hall.say("olga", f"!tournament new race format={format}")
    for _ in range(11):
        hall.say("olga", "!tournament bot easy")
    champion = re.search(r"is over: (\S+)", hall.say("olga", "!tournament start"))[1]
    visit(browser, written(hall, tmp_path, None, 1), width)
    assert f"Result: {champion}" in shown(browser) and fits(browser)
    # Eleven need four rounds either way.
    assert len(browser.find_elements(By.CSS_SELECTOR, "section")) == 4
    assert ("Buchholz: the sum of" in shown(browser)) == (format == "swiss")
    link = browser.find_element(By.PARTIAL_LINK_TEXT, "Match ")
    title = f"Race {link.text.lower()}"
    link.click()
    wait_for(browser, ".step", "The start")
    assert shown(browser, "h1") == title and fits(browser)
    browser.back()
    wait_for(browser, "h1", "Tournament 1")


def test_it_shows_only_what_the_room_saw(tmp_path):
    hall = race_hall(seed=1)
    hall.start("smite2 first=creator location=Mid Lane")
    hall.say("alice", "deck 20 The Minotaur, 20 Book of Thoth", private=True)
    hall.say("bob", "deck 40 Nu Wa", private=True)
    for name in ("alice", "bob") * 5:
        hall.say(name, "end")
    assert "alice plays" in hall.say("alice", "play Minotaur")
    hall.say("bob", "!resign")
    page = written(hall, tmp_path).read_text()
    packed = re.search('data-story="(.*?)"', page)[1]
    page = page.replace(packed, gzip.decompress(b64decode(packed)).decode())
    assert "Minotaur" in page and "Thoth" not in page and "Nu Wa" not in page


def test_export_gives_a_link_where_the_operator_has_set_pages(tmp_path):
    hall = race_hall(pages=Pages(str(tmp_path / "www"), "https://example.org/games/"))
    win(hall, "alice", "bob")
    name = hall.say("carol", "!export").removeprefix("Match 1: https://example.org/games/")
    assert "alice wins" in (tmp_path / "www" / name).read_text()


def test_what_cannot_be_exported_is_refused_with_the_cause(tmp_path):
    hall = race_hall()
    assert "no match here" in refusal(hall, "carol", "!export")
    hall.start("race")
    assert "not over" in refusal(hall, "carol", "!export 1")
    hall.say("bob", "!resign")
    assert "no match 1 here" in refusal(hall, "carol", "!export 1", room=OTHER)
    assert "has not set [pages]" in refusal(hall, "carol", "!export 1")
