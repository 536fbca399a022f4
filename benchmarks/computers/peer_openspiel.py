"""Run in OpenSpiel's environment: reads the columns played so far, and prints its own."""

import json
import sys
import time

import numpy
import pyspiel
from open_spiel.python.algorithms import mcts

game, rng = pyspiel.load_game("connect_four"), numpy.random.RandomState(0)
# The settings of its own example. It counts simulations, so their rate is measured as it goes.
bot = mcts.MCTSBot(game, 2, 100, mcts.RandomRolloutEvaluator(1, rng), solve=True, random_state=rng)
rate = 1000.0
for line in sys.stdin:
    history, seconds = json.loads(line)
    state = game.new_initial_state()
    for column in history:
        state.apply_action(column)
    bot.max_simulations, start = max(2, int(rate * seconds)), time.monotonic()
    root = bot.mcts_search(state)
    if root.explore_count > 50:
        rate = root.explore_count / (time.monotonic() - start)
    print(root.best_child().action, flush=True)
