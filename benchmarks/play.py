"""Random play, against the usual libraries for it."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from tictactoe import TicTacToe

from benchmarks.common import GAMES, PEERS, Figure
from referee.core.rulebook import Rulebook
from referee.plugins import Plugins
from referee.selfplay import SelfPlay, lay_table

SECONDS = 1.5
ROUNDS = 5


def random_play(folder: Path) -> Iterator[Figure]:
    games = Plugins.installed().games()
    contests = [(Rulebook(TicTacToe), "openspiel", 2), *((games[g], "uno", 0.5) for g in GAMES)]
    for rulebook, peer, target in contests:
        rounds = [(_ours(rulebook), _theirs(peer)) for _ in range(ROUNDS)]
        ours, theirs = map(median, zip(*rounds, strict=True))
        detail = f"{ours:,.0f} against {theirs:,.0f} moves a second"
        yield Figure(
            f"{rulebook.info.name}: random play / {peer}",
            ours / theirs,
            "x",
            detail,
            at_least=target,
        )


def _ours(rulebook: Rulebook) -> float:
    """Each move takes a status, a view, a draw from the domains and an apply, with its words."""
    play = SelfPlay(rulebook, lay_table(rulebook, 2, 0, ""), 0)
    moves, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        for prompt in play.prompts():
            play.apply(prompt, play.random_move(prompt))
        moves += play.moves
        play.deal()
    return moves / spent


def _theirs(peer: str) -> float:
    command = [PEERS / "python", Path(__file__).with_name("peer_play.py"), peer, str(SECONDS)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)
