"""How a match swung: one line for each side, by the best measure that the room's view allows."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

from referee.computer.selfplay import Endless, SelfPlay
from referee.core.contract.game import AnyGame, Outcome, supplies
from referee.core.contract.results import is_draw, winners
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import Layout, Side
from referee.core.values.errors import Refusal
from referee.pictures.panels import colours_of

WIDTH, HEIGHT = 600, 160

_NUMBER = re.compile(r"-?\b\d{1,9}\b")
_MOVES_FOR_PLAYOUTS, _LONGEST_PLAYOUT, _MOST_PLAYOUTS = 40_000, 100, 60


class Moment(NamedTuple):
    game: AnyGame
    view: Callable[[], Any]
    """What makes the room's view again, since those of a long match would fill the memory."""
    sheet: Sequence[Layout]


class Chart(NamedTuple):
    measure: str
    lines: dict[str, str]
    """The points of an SVG polyline for each side."""
    colours: dict[str, str]
    lowest: float
    highest: float
    swings: list[float]
    """How far the lines moved at each step, all together."""


Standing = dict[str, float]


def chart_of(
    rulebook: Rulebook, moments: Sequence[Moment], outcome: Outcome | None, *, with_playouts: bool
) -> Chart | None:
    """Return a chart of the first of health, score, evaluation or odds to vary, or `None`."""
    measures: dict[str, Callable[[Moment], Standing]] = {
        "Health": partial(_totals, _health),
        "Score": partial(_totals, _first_figure),
    }
    if supplies(rulebook.game, "evaluate") and not rulebook.has_secrets:
        measures["The computer's judgement"] = _judgement
    if with_playouts and supplies(rulebook.game, "imagine"):
        tries = min(_MOVES_FOR_PLAYOUTS // _LONGEST_PLAYOUT // len(moments) + 1, _MOST_PLAYOUTS)
        measures["Chance of winning if play were random, %"] = lambda m: _odds(rulebook, m, tries)
    for name, measure in measures.items():
        standings = list(map(measure, moments))
        if len({tuple(standing.items()) for standing in standings if standing}) > 1:
            return _drawn(name, standings, moments[-1].game.table.sides, outcome)
    return None


def _drawn(
    measure: str, standings: list[Standing], sides: Sequence[str], outcome: Outcome | None
) -> Chart:
    values = [value for standing in standings for value in standing.values()]
    lowest, highest = min(0, *values), max(values)
    if outcome:
        standings[-1] = _agreeing(standings[-1], sides, outcome, lowest, highest)
    swings = [0.0] + [
        sum(abs(after[side] - before[side]) for side in before)
        if before.keys() == after.keys()
        else 0
        for before, after in pairwise(standings)
    ]
    points: dict[str, list[str]] = {}
    for step, standing in enumerate(standings):
        for side, value in standing.items():
            x, y = step / (len(standings) - 1), (highest - value) / (highest - lowest or 1)
            points.setdefault(side, []).append(f"{x * WIDTH:.1f},{y * HEIGHT:.1f}")
    lines = {side: " ".join(line) for side, line in points.items()}
    return Chart(measure, lines, colours_of(sides), lowest, highest, swings)


def _agreeing(
    last: Standing, sides: Sequence[str], outcome: Outcome, lowest: float, highest: float
) -> Standing:
    """Return the last standing or, if a loser is not behind in it, the result in its place."""
    won = {sides[seat] for seat in winners(outcome, sides)}
    worst_winner = min((last.get(side, lowest) for side in won), default=math.inf)
    if all(last.get(side, lowest) < worst_winner for side in sides if side not in won):
        return last
    return {side: highest if side in won else lowest for side in sides}


def _totals(figures: Callable[[Side], list[int]], moment: Moment) -> Standing:
    standing: Standing = {}
    sides = moment.game.table.sides
    for part in moment.sheet:
        if isinstance(part, Side) and part.seat in range(len(sides)) and (found := figures(part)):
            standing[sides[part.seat]] = standing.get(sides[part.seat], 0) + sum(found)
    return standing


def _health(side: Side) -> list[int]:
    return [max(stat.value, 0) for piece in side.pieces for stat in piece.stats if stat.bar]


def _first_figure(side: Side) -> list[int]:
    in_summary = map(int, _NUMBER.findall(" ".join(side.summary)))
    return [*in_summary, *(stat.value for piece in side.pieces for stat in piece.stats)][:1]


def _judgement(moment: Moment) -> Standing:
    game, view = moment.game, moment.view()
    return {side: game.evaluate(view, seat) for seat, side in enumerate(game.table.sides)}


def _odds(rulebook: Rulebook, moment: Moment, tries: int) -> Standing:
    sides, wins = moment.game.table.sides, Counter[str]()
    play, view = SelfPlay(rulebook, moment.game.table, 0), moment.view()
    for _ in range(tries):
        play.state, play.moves = rulebook.copy(play.game.imagine(view, play.choices)), 0
        with suppress(Refusal, Endless):
            for prompt in islice(play.prompts(), _LONGEST_PLAYOUT):
                play.apply(prompt, play.random_move(prompt))
        if isinstance(end := play.game.status(play.state), Outcome) and not is_draw(end, sides):
            wins.update({sides[seat] for seat in winners(end, sides)})
    return {side: round(100 * wins[side] / tries) for side in sides}
