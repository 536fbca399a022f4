"""Run on the first release's code: reads a position, and prints its `hard` player's move."""

import json
import sys
from functools import cache
from random import Random

import msgspec
import structlog

import referee
from referee.computer import choose
from referee.core.grammar import scope_of
from referee.core.questions import Question
from referee.plugins import Plugins

structlog.configure(logger_factory=structlog.ReturnLoggerFactory())  # It finds our transports.
games = Plugins.installed().games()
cards_of = cache(lambda name, cards: games[name].info.cards.decode(cards.encode()))
for line in sys.stdin:
    name, cards, snapshot, seat, seed = json.loads(line)
    rulebook, names = games[name], ("alice", "bob")
    game = rulebook.game(
        referee.Table(names, names, rulebook.info.options(), cards_of(name, cards))
    )
    state = msgspec.msgpack.decode(bytes.fromhex(snapshot), type=rulebook.info.state)
    prompt = next(prompt for prompt in game.status(state) if prompt.seat == seat)
    question = Question(rulebook, game, scope_of(game, state, seat), prompt, "hard", Random(seed))
    print(json.dumps(msgspec.msgpack.encode(choose(question)).hex()), flush=True)
