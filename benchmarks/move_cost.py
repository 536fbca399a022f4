"""Prints what a move costs, with a clock on and its delivery included, in the tree that it runs in.

It uses only what the latest release's benchmarks have too, so that both can be measured alike.
"""

import sys
import time
from pathlib import Path

from benchmarks.common import Core, random_line
from referee.app import logs

MOVES = 400


def cost(game: str, folder: Path) -> tuple[float, float]:
    """Return the processor's seconds for a move, and how often that writes its match."""
    core, seconds, moves = Core(folder), 0.0, 0
    db = core.referee.engine.store.db
    db.executescript(
        "CREATE TEMP TABLE writes (n); INSERT INTO writes VALUES (0);"
        "CREATE TEMP TRIGGER counting AFTER UPDATE OF record ON matches"
        " BEGIN UPDATE writes SET n = n + 1; END"
    )
    writes = 0
    while moves < MOVES:
        for live in core.moments(core.start(game)):
            line = random_line(live, core.rng)
            (before,) = db.execute("SELECT n FROM writes").fetchone()
            began = time.process_time()
            core.hear(*line)
            core.replies()
            seconds, moves = seconds + time.process_time() - began, moves + 1
            writes += db.execute("SELECT n FROM writes").fetchone()[0] - before
    return seconds / moves, writes / moves


if __name__ == "__main__":
    logs.configure("error")
    print(*cost(sys.argv[1], Path(sys.argv[2])))
