"""Plugins that are plain files, through the real command line."""

import shutil

import pytest

from tests.harness.command import ROOT, first_quick, referee

SOURCE = (ROOT / "examples/tictactoe/tictactoe.py").read_text()
MATCH = "alice: !new tictactoe\nbob: !join\nalice: !start\nalice: !resign\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my-games").mkdir()
    (tmp_path / "my-games/tictactoe.py").write_text(SOURCE)
    return tmp_path


@pytest.mark.slow
def test_every_command_takes_a_folder(folder):
    def run(*arguments, **how):
        return referee(*arguments, "--plugins", "my-games", cwd=folder, **how).stdout

    assert "tictactoe" in run("games")
    assert "No faults in my-games" in run("check")
    assert "bob wins" in run("play", "--data", "data", stdin=MATCH)
    assert "is verified" in run("replay", 1, "--data", "data")
    report = run("simulate", "tictactoe", "--matches", 4, "--jobs", 2, "--level", "easy", "--json")
    assert '"matches": 4' in report


@pytest.mark.slow
def test_the_configuration_names_them_from_its_own_folder(folder):
    (folder / "referee.toml").write_text('plugins = ["my-games"]\n')
    assert "bob wins" in referee("play", "--config", folder / "referee.toml", stdin=MATCH).stdout
    assert "tictactoe" in referee("games", "--config", folder / "referee.toml").stdout


@pytest.mark.slow
def test_a_file_can_be_named_as_the_library_that_it_imports(folder):
    shutil.copy(ROOT / "examples/chess/chess_game.py", folder / "my-games/chess.py")
    assert "Type moves such as" in referee("games", "--plugins", folder / "my-games").stdout


def test_a_file_as_notepad_saves_it(folder):
    file = folder / "my-games/tictactoe.py"
    file.write_text(SOURCE, encoding="utf-8-sig", newline="\r\n")
    assert "No faults" in referee("check", file).stdout


MOVE = "import referee\n\nclass Go(referee.Move):\n    move: int\n"
FAULTS = [
    ("x = 1\ndef f(:\n", "line 2: SyntaxError"),
    ("\n\nimport absent\n", "line 3: ModuleNotFoundError: No module named 'absent'"),
    ("import sys\nsys.exit(3)\n", "line 2: SystemExit"),
    (MOVE, "line 3: The move Go cannot call a field move"),
    (SOURCE.partition("@")[0], "Nothing offers the game"),
]


@pytest.mark.parametrize(
    ("source", "fault"), first_quick(FAULTS), ids=["syntax", "import", "exit", "field", "hook"]
)
def test_a_fault_names_its_file_and_line_and_the_other_games_go_on(folder, source, fault):
    (folder / "my-games/broken.py").write_text(source)
    report = referee("check", "--plugins", "my-games", cwd=folder, status=1).stdout
    assert "my-games/broken.py: line " in report
    assert fault in report
    played = referee("play", "--plugins", "my-games", cwd=folder, stdin=MATCH)
    assert "bob wins" in played.stdout
    assert "broken.py" in played.stderr


def test_a_path_that_is_not_there_is_named(folder):
    report = referee("check", "--plugins", "my-gmaes", cwd=folder, status=1).stdout
    assert "my-gmaes: There is no such file or folder" in report
