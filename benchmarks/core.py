"""Measures of the core alone."""

import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import mean, median

from benchmarks.common import GAMES, ROOM, Core, Figure, unpacked
from referee.computer import search
from referee.core.match.coaching import example
from referee.core.match.errands import Question
from referee.core.values.documents import plain
from referee.core.values.messages import Outgoing
from referee.transports.irc.styling import cut, room_for_text
from referee.transports.matrix.rendering import notices

RELEASE = "bda8f56"
CHAT = [
    "Sonic is overrated",
    "I'll pass on that",
    "play nice",
    "lol",
    "brb, making tea",
    "did anyone see the new trailer yesterday?",
    "that was a good move, I should have blocked",
    "gg so far",
    "my internet is terrible today, sorry if I drop out for a bit",
    "how much health does he have left",
    "the end is near",
    "https://example.org/some/page",
]


def conversation(folder: Path) -> Iterator[Figure]:
    """The player on turn chats before every move: the dearest conversation that there is."""
    core = Core(folder)
    for game in GAMES:
        moves, chat = [], []
        while len(moves) < 1000:
            for live in core.moments(core.start(game)):
                on_turn = live.match.players[live.prompts[0].seat].name
                chat += [core.hear(on_turn, line) for line in CHAT]
                core.replies()  # At a block, `I'll pass on that` gets an offer.
                moves.append(core.move(live))
        detail = f"mean; the median is {median(chat) * 1000:.2f}, a move {mean(moves) * 1000:.2f}"
        yield Figure(f"{game}: conversation", mean(chat) * 1000, "ms", detail, at_most=0.3)


def long_match(folder: Path) -> Iterator[Figure]:
    """The same move in a young match and an old one, timed in alternation."""
    core = Core(folder)

    def pass_in(match: int) -> float:
        live = core.referee.engine.matches.read(match)
        if live.prompts[0].preparing or "defensive" in live.prompts[0].text:
            return core.move(live)
        prompt = live.prompts[0]
        # A hit now and then keeps the stalemate rule from ending the match.
        hit = live.match.play.entries % 400 == 399
        text = example(live, prompt, private=False, if_needed=False) if hit else "pass"
        seconds = core.hear(live.match.players[prompt.seat].name, text)
        core.replies()
        return seconds

    def match_at(move: int, players: tuple[str, str]) -> int:
        match = core.start("sccg stalemate=100", players)
        for _ in range(move - 3):
            pass_in(match)
        return match

    young, old = [], []
    for n in range(8):
        pair = match_at(10, (f"a{n}", f"b{n}")), match_at(1000, (f"c{n}", f"d{n}"))
        for _ in range(6):
            young.append(pass_in(pair[0]))
            old.append(pass_in(pair[1]))
    detail = f"{median(old) * 1e6:.0f} us against {median(young) * 1e6:.0f} us"
    yield Figure("move 1,000 / move 10", median(old) / median(young), "x", detail, 1.2)


def lines(folder: Path) -> Iterator[Figure]:
    """People are played by the normal computer player, whose moves do more than random ones."""
    core = Core(folder)
    for game in GAMES:
        room, private, events, sheets = [], [], [], []
        for _ in range(20):
            for live in core.moments(core.start(game)):
                prompt, scope = live.prompts[0], live.scope(live.prompts[0].seat)
                ask = Question(
                    type(live.game), live.game.table, scope["view"], prompt, "normal", core.rng
                )
                name = live.match.players[prompt.seat].name
                core.hear(name, live.grammar.write(search.choose(ask), scope))
                replies = core.replies()
                room.append(sum(_irc_lines(m) for m in replies if m.to == ROOM))
                private.append(sum(_irc_lines(m) for m in replies if m.to != ROOM))
                events.append(sum(len(notices(m.document)) for m in replies if m.to == ROOM))
                core.hear(name, "!sheet")
                sheets.append(_irc_lines(*core.replies()))
        detail = f"{len(room)} moves; and {mean(private):.2f} in private"
        yield Figure(f"{game}: IRC lines a move", mean(room), "lines", detail, 1.3)
        yield Figure(f"{game}: most Matrix events for a move", max(events), "events", "", 1)
        short = (
            f"{mean(size <= 4 for size in sheets):.1%} take at most 4; the longest {max(sheets)}"
        )
        yield Figure(f"{game}: median two-player sheet", median(sheets), "lines", short, 4)


def _irc_lines(message: Outgoing) -> int:
    count = 0
    for line in plain(message.document):
        while line:
            line = cut(line, room_for_text("referee", ROOM.target))[1]
            count += 1
    return count


def story_length(folder: Path) -> Iterator[Figure]:
    """Count what is said for the same moves, in this tree and in the latest release."""
    trees = {"now": f"{Path.cwd()}:{Path.cwd()}/plugins", "release": unpacked(RELEASE, folder)}
    for game, target in zip(GAMES, (60, 80), strict=True):
        said = []
        for name, tree in trees.items():
            command = [sys.executable, "-P", "benchmarks/story_length.py", game]
            command += [str(folder / f"{game}-{name}"), str(folder / f"{game}.json")]
            said.append(
                int(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": tree}))
            )
        what, detail = f"{game}: characters said, against {RELEASE}", "{:,} against {:,}"
        yield Figure(what, 100 * said[0] / said[1], "%", detail.format(*said), at_most=target)


def move_cost(folder: Path) -> Iterator[Figure]:
    """Measure a move in this tree and in the latest release by turns, each in its own process."""
    trees = {"now": f"{Path.cwd()}:{Path.cwd()}/plugins", "release": unpacked(RELEASE, folder)}
    for game in GAMES:
        runs: dict[str, list[tuple[float, ...]]] = {name: [] for name in trees}
        for round, name in product(range(7), trees):
            command = [sys.executable, "-P", "benchmarks/move_cost.py", game]
            command.append(str(folder / f"{game}-{name}-{round}"))
            printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": trees[name]})
            runs[name].append(tuple(map(float, printed.split())))
        now, before = (median(seconds for seconds, _ in runs[name]) for name in trees)
        writes, earlier_writes = (runs[name][0][1] for name in trees)
        what, detail = f"{game}: processor time a move, against {RELEASE}", f"{now * 1e3:.2f} ms"
        yield Figure(what, now / before, "x", detail, at_most=0.65)
        detail = f"{earlier_writes:.2f} in {RELEASE}"
        yield Figure(f"{game}: writes of the match for a move", writes, "", detail, at_most=1)
