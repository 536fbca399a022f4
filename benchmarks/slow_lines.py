"""A fuzzer that looks for the line that takes longest to answer."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.common import GAMES, Core, Figure
from referee.core.match.settings import Limits

LINES = 4000
ODDITIES = ["\ufdfa", "\u3316", "\u0301", "\ud55c", "\u00df", "\u200b", "\x03", "\\", "!", "#", "@"]
JOINTS = [
    "",
    " ",
    " ",
    ", ",
    "; ",
    "\n",
    " and ",
    " then ",
    "\t",
    "-",
    "=",
    "(",
    '"',
    "|",
    " x",
    "'s ",
]


def slow_lines(folder: Path) -> Iterator[Figure]:
    """Each is a few pieces, repeated up to the longest line allowed, and may begin with a command.
    A slow one is timed again, and the lesser time counts, to leave out first uses and the disk."""
    core, rng = Core(folder), Random(0)
    commands = [f"!{name} " for command in core.referee.commands for name in command.names]
    for game in GAMES:
        rulebook = core.referee.engine.games[game]
        moves = [move.example for move in rulebook.info.moves]
        words = [*" ".join(moves).split(), *moves, *(card.name for card in rulebook.cards)]
        slowest, worst, match = 0.0, "", 0
        for number in range(LINES):
            if not match or not core.referee.engine.store.match(match).is_open or number % 200 == 0:
                match = core.start(game, (f"a{game}{number}", f"b{game}{number}"))
            live = core.referee.engine.matches.read(match)
            name = live.match.players[live.prompts[0].seat if live.prompts else 0].name
            pools = [words, words, ODDITIES, ["1", "9" * 6, "a", "the", "my", "4x", "1."], commands]
            pieces = [rng.choice(rng.choice(pools)) for _ in range(rng.choice([1, 2, 3, 40]))]
            body = "".join(piece + rng.choice(JOINTS) for piece in pieces)
            lead = rng.choice(["", "deck ", rng.choice(moves), *rng.sample(commands, 2)])
            line = (lead + body * 2000)[: rng.choice([110, 390, Limits().line_length])]
            room = rng.choice([live.match.room, None])
            seconds = core.hear(name, line, room)
            if (
                seconds > slowest
                and (seconds := min(seconds, core.hear(name, line, room))) > slowest
            ):
                slowest, worst = seconds, line
            core.replies()
            if number % 10 == 0 and (live := core.referee.engine.matches.read(match)).prompts:
                core.move(live)
        detail = f"of {LINES}: {worst[:60]!a}, {len(worst)} characters"
        yield Figure(f"{game}: the slowest line", slowest * 1000, "ms", detail, 50)
