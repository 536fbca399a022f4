import math
import os

import pytest
from hypothesis import settings

from referee.computer import search
from tests.harness.games import sccg_scene, smite2_scene
from tests.harness.hall import Hall

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def unhurried_computers(monkeypatch):
    """So that what they choose does not depend on the speed of the machine."""
    monkeypatch.setattr(search, "THINKING_TIME", math.inf)


def pytest_collection_modifyitems(items):
    for item in items:
        if {"stage", "synapse", "federation", "bridge", "feed", "browser", "site"} & set(
            item.fixturenames
        ) or "networks" in item.path.parts:
            item.add_marker("server")


def pytest_sessionfinish(session):
    """In CI every server is installed, so a skipped test is one that silently did not run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("A skipped test is a failure in CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(params=[sccg_scene, smite2_scene], ids=["sccg", "smite2"])
def scene(request):
    """Makes a match of each shipped game in turn."""
    return request.param


@pytest.fixture
def hall(tmp_path):
    return Hall(tmp_path / "data")
