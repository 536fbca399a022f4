"""What an import costs. `lint-imports` holds who may import whom."""

import sys

import pytest

from tests.harness.command import run


@pytest.mark.parametrize(
    "module", ["referee", "referee.testing.fixtures", "sccg", "smite2", "tabletop"]
)
def test_a_plugin_or_pytest_loads_no_store_and_no_event_loop(module):
    loaded = run(sys.executable, "-c", f"import sys, {module}; print(*sys.modules)").stdout.split()
    assert module in loaded
    assert not {"sqlite3", "asyncio", "structlog", "referee.core.engine"} & set(loaded)


def test_a_chat_table_prints_nothing():
    script = (
        "from referee.testing import ChatTable; from sccg import Sccg; table = ChatTable(Sccg);"
        "table.start('a', 'b'); table.refuse('a', 'pick Sonic'); table.play('a', '!resign')"
    )
    done = run(sys.executable, "-c", script)
    assert done.stdout + done.stderr == ""
