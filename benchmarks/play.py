"""Random play, against the usual libraries for it."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from subprocess import PIPE, Popen

from tictactoe import TicTacToe

from benchmarks.common import GAMES, PEERS, Figure
from referee.computer.selfplay import SelfPlay, table_for
from referee.core.match.rulebook import Rulebook
from referee.loading.plugins import Plugins

SECONDS = 0.2
ROUNDS = 50
"""Many short ones, so that a machine whose speed drifts treats both sides alike."""


def random_play(folder: Path) -> Iterator[Figure]:
    games = Plugins.installed().games()
    contests = [(Rulebook(TicTacToe), "openspiel", 2), *((games[g], "uno", 0.5) for g in GAMES)]
    for rulebook, peer, target in contests:
        play = SelfPlay(rulebook, table_for(rulebook, 2, 0, ""), 0)
        command = [PEERS / "python", Path(__file__).with_name("peer_play.py"), peer]
        with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
            rounds = [(_ours(play), _theirs(process)) for _ in range(ROUNDS)]
        ratio = median(ours / theirs for ours, theirs in rounds)
        ours, theirs = map(median, zip(*rounds, strict=True))
        what = f"{rulebook.info.name}: random play / {peer}"
        detail = f"{ours:,.0f} against {theirs:,.0f} moves a second"
        yield Figure(what, ratio, "x", detail, at_least=target)


def _ours(play: SelfPlay) -> float:
    """Each move takes a status, a view, a draw from the domains and an apply, with its words."""
    moves, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        for prompt in play.prompts():
            play.apply(prompt, play.random_move(prompt))
        moves += play.moves
        play.deal()
    return moves / spent


def _theirs(peer: Popen[str]) -> float:
    print(SECONDS, file=peer.stdin, flush=True)
    return float(peer.stdout.readline())
