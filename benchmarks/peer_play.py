"""Run in the peers' environment: plays for each number of seconds read, and prints its rate."""

import random
import sys
import time
from collections.abc import Callable


def openspiel() -> Callable[[], int]:
    import open_spiel.python.games.tic_tac_toe  # noqa: F401
    import pyspiel

    game = pyspiel.load_game("python_tic_tac_toe")

    def match() -> int:
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1
        return moves

    return match


def uno() -> Callable[[], int]:
    import rlcard

    environment = rlcard.make("uno", config={"seed": 0})

    def match() -> int:
        (state, _), moves = environment.reset(), 0
        while not environment.is_over():
            state, _ = environment.step(random.choice(list(state["legal_actions"])))
            moves += 1
        return moves

    return match


random.seed(0)
match = {"openspiel": openspiel, "uno": uno}[sys.argv[1]]()
for seconds in map(float, sys.stdin):
    moves, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        moves += match()
    print(moves / spent, flush=True)
