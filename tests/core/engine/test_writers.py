"""Each part of a match has one writer, and a move writes its match once."""

import ast
import re

import pytest

from referee.core.match.clocks import Clock, Clocks
from referee.core.match.record import Lobby, Pace, Play, Series
from tests.harness.command import ROOT
from tests.harness.hall import Hall

CORE = ROOT / "referee/core"
CHANGES = {"append", "pop", "remove", "update", "setdefault", "extend", "clear", "hold", "release"}


def changed_in(file):
    """The source of everything that a file assigns to, or calls a changing method of."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            yield ast.unparse(node)
        elif isinstance(node, ast.Attribute) and node.attr in CHANGES:
            yield ast.unparse(node.value)


@pytest.mark.parametrize(
    ("name", "record", "writer"),
    [
        ("lobby", Lobby, "engine/lobby/"),
        ("play", Play, "match/live.py"),
        ("series", Series, "match/series.py"),
        ("pace", Pace, "match/pacing.py"),
        ("clocks", Clocks, "engine/time/timekeeper.py"),
        ("clock", Clock, "engine/time/timekeeper.py"),
    ],
)
def test_only_its_writer_changes_a_part_of_a_match(name, record, writer):
    field = re.compile(rf"\b{name}\.({'|'.join(record.__struct_fields__)})\b")
    files = [file for file in CORE.rglob("*.py") if any(map(field.search, changed_in(file)))]
    others = [f.name for f in files if not f.relative_to(CORE).as_posix().startswith(writer)]
    assert files and others in ([], ["erasing.py"])  # That works on a store that is not running.


@pytest.mark.parametrize(("game", "move"), [("sccg", "pick random"), ("smite2", "deck random")])
def test_a_move_and_its_delivery_write_the_match_once(game, move):
    hall, statements = Hall(), []
    hall.start(f"{game} clock=1m")
    hall.say("alice", move)
    hall.store.db.set_trace_callback(statements.append)
    hall.say("bob", move)
    assert sum(each.startswith("UPDATE matches") for each in statements) == 1
    assert any(clock.held is None for clock in hall.store.clocks(1).of.values())
