import json
import signal
import subprocess
import sys
import tomllib

import pytest

from referee.app.simulation.report import rate
from tests.harness.command import ROOT, SHORT_MATCH, TO_THE_END, first_quick, referee


def test_a_pipe_gets_only_replies_and_marks_the_private_ones():
    script = (
        b"\xef\xbb\xbfAlice: !ping\r\nalice: nice \xff day\nno speaker\n\nBob (private): !ping\n"
    )
    done = referee("play", stdin=script)
    assert done.stdout == "pong\n[to Bob] pong\n"
    assert "line skipped" in done.stderr


@pytest.mark.parametrize(
    ("opponent", "is_answered"), [("alice: !bot", True), ("bob: !join", False)]
)
def test_a_person_alone_at_the_table_is_always_answered(opponent, is_answered):
    script = f"alice: !new sccg\n{opponent}\nalice: !start\nalice: what a lovely day\n"
    assert (
        referee("play", stdin=script).stdout.splitlines()[-1].startswith("alice: ") == is_answered
    )


def test_the_bare_command_says_why_it_skips_a_piped_line():
    assert "should begin with a name" in referee(stdin="!ping\n").stderr


@pytest.mark.slow
def test_the_version_and_the_short_way_to_help():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert referee("--version").stdout == f"referee {version}\n"
    assert "--version" in referee("-h").stdout
    assert "--config" in referee("serve", "-h").stdout


@pytest.mark.slow
def test_a_piped_match_is_flushed_line_by_line_and_survives_a_kill(tmp_path):
    command = [sys.executable, "-m", "referee", "play", "--data", str(tmp_path)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as play:
        for line in SHORT_MATCH.splitlines(keepends=True):
            play.stdin.write(line)
            play.stdin.flush()
            reply = play.stdout.readline()
        assert reply.startswith("Sonic hits Knuckles for 4 (13 AP - 9 defence)")
        assert "another referee" in referee("play", "--data", tmp_path, status=1).stderr
        play.send_signal(signal.SIGKILL)
    assert "2 moves left" in referee("play", "--data", tmp_path, stdin="bob: !turn\n").stdout


@pytest.mark.slow
def test_a_seed_makes_a_match_repeatable():
    script = "a: !new smite2\na: !bot\na: !start\na: deck random\na: end\na: end\n"
    first, again, other = (referee("play", "--seed", s, stdin=script).stdout for s in (1, 1, 2))
    assert first == again != other


def test_the_log_is_json_with_the_room_and_match_bound():
    log = referee("play", "--log-format", "json", "--log-level", "info", stdin=SHORT_MATCH).stderr
    last = json.loads(log.splitlines()[-1])
    assert (last["event"], last["match"], last["room"]) == ("move", 1, "terminal/table")


@pytest.mark.slow
def test_replay_verifies_a_finished_match_from_a_backup(tmp_path):
    data, copy = tmp_path / "data", tmp_path / "copy"
    referee("play", "--data", data, stdin=SHORT_MATCH)
    assert "not over" in referee("replay", 1, "--data", data, status=1).stderr
    assert "alice wins" in referee("play", "--data", data, stdin=TO_THE_END).stdout
    copy.mkdir()
    referee("backup", copy / "referee.db", "--data", data)
    replayed = referee("replay", 1, "--data", copy).stdout
    assert "Sonic hits Knuckles for 4" in replayed
    assert "Match 1 is verified" in replayed
    refused = referee("backup", data / "referee.db", "--data", data, status=1)
    assert "the store itself" in refused.stderr


MISTAKES = [
    (["simulate", "scgg"], "Did you mean sccg?"),
    (["serve"], "either URLs"),
    (["serve", "https://example.org"], "is not a URL such as ircs://"),
    (["serve", "--config", "missing.toml"], "missing.toml: cannot be read"),
    (["replay", "1", "--data", "missing"], "no referee.db there"),
    (["simulate", "sccg", "feild=1"], "Did you mean field?"),
    (["simulate", "sccg", "clock=banana"], 'not "banana"'),
    (["simulate", "smite2", "--players", "3"], "not 3 players"),
    (["new-game", "9 lives!"], "letters, digits and hyphens"),
    (["new-game", "sccg"], "already installed"),
]


@pytest.mark.parametrize(("arguments", "cause"), first_quick(MISTAKES))
def test_a_mistake_gets_one_line_and_leaves_nothing(tmp_path, arguments, cause):
    (line,) = referee(*arguments, cwd=tmp_path, status=1).stderr.splitlines()
    assert cause in line
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_check_takes_configurations_and_cards_together(tmp_path):
    assert "No faults" in referee("check", ROOT / "config" / "referee.example.toml").stdout
    (tmp_path / "referee.toml").write_text("[limits]\ncommands_per_minute = -1\n")
    (tmp_path / "cards.toml").write_text('game = "chess"\n')
    faults = referee("check", "referee.toml", "cards.toml", cwd=tmp_path, status=1).stdout
    assert [line.split(": ")[:2] for line in faults.splitlines()] == [
        ["referee.toml", "limits.commands_per_minute"],
        ["cards.toml", "game"],
    ]


@pytest.mark.slow
def test_a_simulation_is_the_same_on_any_number_of_cores():
    arguments = ["simulate", "sccg", "field=1", "reserves=0", "--matches", 12, "--seed", 3]
    one, two = (referee(*arguments, "--json", "--jobs", jobs).stdout for jobs in (1, 2))
    assert one == two
    report = json.loads(one)
    assert sum(seat["wins"] for seat in report["seats"]) + report["draws"]["wins"] == 12
    assert sum(row["matches"] for row in report["tallies"]["character"].values()) == 24
    assert "Win rate by character" in referee(*arguments).stdout


@pytest.mark.slow
def test_a_search_finds_a_card_that_breaks_the_pool(tmp_path):
    (tmp_path / "cards.toml").write_text(
        'game = "sccg"\n[[character]]\nname = "Bruiser"\nalliance = "Yin-Yang"\nclass = "Fire"\n'
        'hp = 50\nmp = 0\nap = 25\nsp = 24\neq = 1\npassives = [{ do = "armour", amount = 20 }]\n'
    )
    hunt = ["--search-decks", "--generations", 8, "--matches", 20, "--json", "--cards", tmp_path]
    options = ["field=1", "reserves=0", "items=0"]
    best, *_ = json.loads(referee("simulate", "sccg", *options, *hunt).stdout)
    assert best["cards"] == {"Bruiser": 1} and best["wins"]["matches"] == 20


def test_the_interval_is_wilsons():
    # 8 of 10: (0.8 + 0.192 -+ 1.96 * sqrt(0.016 + 0.0096)) / 1.384
    found = rate([True] * 8 + [False] * 2)
    assert (found.low, found.high) == pytest.approx((0.490, 0.943), abs=0.001)
