"""A program that was written against a release works with this one."""

import hashlib
import shutil
import sys
from pathlib import Path

import pytest

from tests.harness.command import run
from tests.release.surface import facts

HERE = Path(__file__).parent
FROZEN = HERE / "frozen"


@pytest.mark.parametrize("release", sorted(HERE.glob("surface-*.txt")), ids=lambda file: file.stem)
def test_names_signatures_commands_and_keys_are_all_still_there(release):
    assert set(release.read_text().splitlines()) - set(facts()) == set()


@pytest.mark.parametrize("plugin", ["tictactoe", "goofspiel", "stones"])
def test_a_released_plugin_passes_its_own_tests(plugin, tmp_path):
    folder = shutil.copytree(FROZEN / plugin, tmp_path / plugin)
    assert " passed" in run(sys.executable, "-m", "pytest", cwd=folder).stdout


def test_the_released_plugins_are_never_edited():
    for line in (FROZEN / "SHA256SUMS").read_text().splitlines():
        digest, name = line.split()
        assert hashlib.sha256((FROZEN / name).read_bytes()).hexdigest() == digest, name
