"""How long a tournament's next round takes to pair."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import get_args

from benchmarks.common import Core, Figure
from referee.core.storage.tournaments import Tournaments
from referee.core.tournament import rounds
from referee.core.tournament.bracket import MOST_ENTRANTS, Format


def pairing(folder: Path) -> Iterator[Figure]:
    """The slowest round of each format. Starting a Swiss includes loading the library."""
    core, rng = Core(folder), Random(0)
    for id, format in enumerate(get_args(Format), 1):
        core.hear("alice", f"!tournament new sccg format={format}")
        for number in range(MOST_ENTRANTS):
            core.hear(f"p{number}", "!tournament join")
            core.replies()
        whole = core.hear("alice", "!tournament start")
        event, times = Tournaments(core.referee.engine.store).get(id), []
        core.hear("alice", "!tournament cancel")
        while event.undecided():
            for each in event.undecided():
                each.points, each.is_played = rng.choice([(1, 0), (0, 1), (0.5, 0.5)]), True
            start = time.perf_counter()
            event.rounds += filter(None, [rounds.next_round(event, rng)])
            times.append(time.perf_counter() - start)
        detail = f"!tournament start, with its 32 lobbies saved, takes {whole * 1000:.0f} ms"
        yield Figure(f"{format}: pairing a round of 64", max(times) * 1000, "ms", detail, 100)
