"""What a user installs, in a fresh environment and away from this checkout."""

import shutil
import sys

import pytest

from tests.docs.pages import blocks, transcripts
from tests.harness.command import ROOT, SHORT_MATCH, TO_THE_END, run

pytestmark = pytest.mark.slow


class Installation:
    def __init__(self, folder):
        self.folder, self.bin = folder, folder / "environment" / "bin"
        run(sys.executable, "-m", "venv", folder / "environment")

    def __call__(self, program, *arguments, **how):
        return run(self.bin / program, *arguments, cwd=self.folder, **how).stdout

    def install(self, *what):
        self("pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt", *what)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    installation = Installation(folder)
    installation.install(*folder.glob("*.whl"), "pytest")
    return installation


def plays_both_games(installed):
    smite2 = "a: !new smite2\na: !bot\na: !start\na: deck random\na: !rules block\n"
    said = installed("referee", "play", stdin=SHORT_MATCH + TO_THE_END + smite2)
    assert "alice wins" in said
    assert "[to a] Your hand" in said
    assert str(installed.folder) in installed("python", "-c", "import sccg; print(sccg)")


def test_the_wheel_plays(installed):
    plays_both_games(installed)


def test_the_wheel_makes_a_page(installed):
    installed("referee", "play", "--data", "paged", stdin=SHORT_MATCH + TO_THE_END)
    installed("referee", "replay", 1, "--data", "paged", "--html", "match.html")
    assert "alice wins" in (installed.folder / "match.html").read_text()


def test_an_install_from_git_plays(installed):
    installed.install("--force-reinstall", "--no-deps", f"git+file://{ROOT}")
    try:
        plays_both_games(installed)
    finally:  # The other tests are of the working tree, not of the last commit.
        installed.install("--force-reinstall", "--no-deps", *installed.folder.glob("*.whl"))


def passes_its_tests_as_an_outside_package(installed, example):
    source = shutil.copytree(ROOT / "examples" / example, installed.folder / "source" / example)
    installed.install(source)
    (module,) = (file for file in source.glob("*.py") if not file.match("test_*"))
    module.unlink()
    assert "passed" in installed("pytest", "-W", "error", source)


@pytest.mark.parametrize(
    ("game", "level"),
    [
        *((game, "hard") for game in ("tictactoe", "goofspiel", "werewolf", "inkling")),
        ("eights", "normal"),
        ("trivia", "easy"),
        ("chess", "easy"),
    ],
)
def test_an_example_game_installs_passes_its_tests_and_is_simulated(installed, game, level):
    passes_its_tests_as_an_outside_package(installed, game)
    assert game in installed("referee", "games")
    assert "4 matches" in installed("referee", "simulate", game, "--matches", 4, "--level", level)


def test_the_example_transport_installs_and_passes_its_tests(installed):
    passes_its_tests_as_an_outside_package(installed, "netcat")


def test_tic_tac_toe_takes_at_most_fifty_lines():
    lines = (ROOT / "examples" / "tictactoe" / "tictactoe.py").read_text().splitlines()
    assert sum(bool(line.strip()) for line in lines) <= 50


def test_the_tutorial_word_for_word(installed):
    page = ROOT / "docs" / "writing-a-game.md"
    create, simulate = blocks(page, "sh")
    shell = ["env", f"PATH={installed.bin}:/usr/bin:/bin", "bash", "-ec"]
    assert "3 passed" in run(*shell, create, cwd=installed.folder).stdout
    as_written, as_changed = transcripts(page)
    assert installed("referee", "play", stdin=as_written.script) == as_written.replies

    source = installed.folder / "stones" / "stones.py"
    for change in blocks(page, "diff"):
        lines = change.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        assert old in source.read_text()
        source.write_text(source.read_text().replace(old, new))
    assert installed("referee", "play", stdin=as_changed.script) == as_changed.replies
    assert "Win rate" in run(*shell, simulate, cwd=installed.folder).stdout


def test_a_new_game_gets_what_its_author_did_not_write(installed):
    installed("referee", "new-game", "My-Game")
    installed.install("./My-Game")
    lines = ["!new my-game clock=2m", "!bot hard", "!start", "!help take", "tkae 2", "take 2"]
    said = installed("referee", "play", "--data", "d", stdin="".join(f"a: {x}\n" for x in lines))
    for part in ["2m a move", "Take up to three", "Did you mean: take 2", "Robo takes"]:
        assert part in said
    assert "Robo wins" in installed("referee", "play", "--data", "d", stdin="a: !resign\n")
    assert "is verified" in installed("referee", "replay", 1, "--data", "d")


def test_a_plugin_that_fails_to_import_is_reported_and_skipped(installed):
    installed("referee", "new-game", "broken")
    (installed.folder / "broken" / "broken.py").write_text("import no_such_module\n")
    installed.install("./broken")
    listed = installed("referee", "games")
    installed("pip", "uninstall", "--yes", "referee-broken")
    assert "The plugin broken failed to load: ModuleNotFoundError" in listed
    assert "sccg" in listed


def test_the_card_guide_word_for_word(installed):
    page = ROOT / "docs" / "writing-cards.md"
    configuration, cards = blocks(page, "toml")
    (installed.folder / "my-cards").mkdir()
    (installed.folder / "my-cards" / "cards.toml").write_text(cards)
    (installed.folder / "referee.toml").write_text(configuration)
    assert "No faults" in installed("referee", "check", "my-cards/cards.toml")
    for transcript in transcripts(page):
        said = installed("referee", "play", "--config", "referee.toml", stdin=transcript.script)
        assert said == transcript.replies
    (installed.folder / "my-cards" / "cards.toml").write_text(cards.replace("heal", "haal"))
    (fault,) = blocks(page, "text")
    assert installed("referee", "check", "my-cards/cards.toml", status=1) == fault
