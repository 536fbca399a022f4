"""The search for a win within this turn that no answer and no luck can stop."""

import math
from contextlib import suppress

from referee.computer.thinker import OutOfThought, Situation, Thinker, World
from referee.core.contract.game import Move, Outcome, Prompt, supplies

_WIDTHS = (1, 3, 12, 120)
"""How many moves each pass follows at each step. A win is nearly always among the first few."""
_LONGEST_TURN = 20
_STEPS, _STEPS_UNGUIDED = 2500, 300


def winning_move(thinker: Thinker, moves: list[Move]) -> Move | None:
    """Return the first move of a sure win in this turn, or `None` if none is found in time."""
    search = _Search(thinker)
    if search.is_guided and search.distance(thinker.question.view) is None:
        return None
    thinker.steps = _STEPS if search.is_guided else _STEPS_UNGUIDED
    with suppress(OutOfThought):
        now = thinker.now()
        options = search.nearest_first(now, moves)
        for width in _WIDTHS:
            if move := search.way_through(now, options, width, _LONGEST_TURN):
                return move
    return None


class _Search:
    def __init__(self, thinker: Thinker) -> None:
        self._thinker = thinker
        self.is_guided = supplies(thinker.question.game, "distance_to_win")
        self._options: dict[object, list[tuple[Move, World]]] = {}
        self._failed: set[object] = set()

    def distance(self, view: object) -> float | None:
        game, seat = self._thinker.game, self._thinker.seat
        return game.distance_to_win(view, seat) if self.is_guided else -game.evaluate(view, seat)

    def nearest_first(self, situation: Situation, moves: list[Move]) -> list[tuple[Move, World]]:
        """Return (move, resulting state) for moves that may win this turn, nearest a win first."""
        thinker, found = self._thinker, []
        for move, after in thinker.legal(situation.worlds[0], thinker.seat, moves):
            if (distance := self._distance_in(after)) is not None:
                found.append((distance, move, after))
        return [(move, after) for _, move, after in sorted(found, key=lambda each: each[0])]

    def _distance_in(self, world: World) -> float | None:
        """Return how far off a win is: minus infinity if won, and `None` if hopeless."""
        thinker = self._thinker
        status = thinker.status(world.state)
        if isinstance(status, Outcome):
            return -math.inf if thinker.result(status, thinker.seat) > 0 else None
        if status is None or status.turn != thinker.question.prompt.turn:
            return None
        if status.seat != thinker.seat and not self.is_guided:
            return None
        return self.distance(thinker.game.observe(world.state, thinker.seat))

    def way_through(
        self, situation: Situation, options: list[tuple[Move, World]], width: int, depth: int
    ) -> Move | None:
        """Return the first of the best `width` options that wins within `depth` moves."""
        for move, after in options[:width]:
            if self._wins(situation, move, after, width, depth):
                return move
        return None

    def _wins(self, before: Situation, move: Move, after: World, width: int, depth: int) -> bool:
        situations = self._thinker.outcomes(before, move, after)
        return all(self._is_won(each, width, depth - 1) for each in situations)

    def _is_won(self, situation: Situation, width: int, depth: int) -> bool:
        thinker, world, prompt = self._thinker, situation.worlds[0], situation.status
        distance = self._distance_in(world)
        if not isinstance(prompt, Prompt) or distance is None or not depth:
            return distance == -math.inf
        key = thinker.key(situation)
        if (key, width) in self._failed:
            return False
        self._failed.add((key, width))  # Until shown otherwise, so that it cannot go in circles.
        if prompt.seat == thinker.seat:
            if key not in self._options:
                moves = thinker.moves(prompt, world.state)
                self._options[key] = self.nearest_first(situation, moves)
            is_won = self.way_through(situation, self._options[key], width, depth) is not None
        else:
            answers = thinker.legal(world, prompt.seat, thinker.moves(prompt, world.state))
            is_won = all(self._wins(situation, m, after, width, depth) for m, after in answers)
        if is_won:
            self._failed.remove((key, width))
        return is_won
