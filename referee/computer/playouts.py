"""Information-set Monte Carlo tree search, for a game with no evaluation.

Each round imagines a world, goes down the tree by the moves that are legal there, and plays on at
random. Where nothing is hidden and no chance comes in, a result can be proven: a node is won if
any move wins, and settled once all of its moves are.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from referee.computer.thinker import OutOfThought, Thinker, first_required
from referee.core.contract.game import Move, Outcome, Prompt, Turn
from referee.core.grammar.parser import scope_of
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat

_EXPLORATION = 1.0
_LONGEST_PLAYOUT = 300
_WORLDS_FOR_PROOF = 12

_Results = tuple[int, ...]
"""A result for each seat: 1 for a win, 0 for a draw, -1 for a loss."""


@dataclass
class _Node:
    move: Move
    seat: Seat
    """The seat that makes the move."""
    children: dict[tuple[Seat, bytes], "_Node"] = field(default_factory=dict)
    options: list["_Node"] | None = None
    """The node's legal children, if they are the same in every world."""
    visits: int = 0
    chances: int = 0
    """The number of rounds in which the node could have been chosen."""
    total: float = 0
    proof: _Results | None = None

    def promise(self) -> float:
        if self.proof:
            return self.proof[self.seat] * 2
        doubt = math.sqrt(math.log(self.chances) / self.visits)
        return self.total / self.visits + _EXPLORATION * doubt


def best_move(thinker: Thinker, moves: list[Move], steps: int) -> Move:
    thinker.steps, search, root = steps, _Search(thinker), _Node(moves[0], thinker.seat)
    root.options = options = [_Node(move, thinker.seat) for move in moves]
    with suppress(OutOfThought):
        search.try_each(root, thinker.world().state, is_certain=not thinker.rulebook.has_secrets)
        while not root.proof:
            thinker.spend()
            search.play_a_round(root)

    def merit(node: _Node) -> tuple[float, float]:
        is_sure = node.proof and (node.proof[node.seat] or root.proof)
        mean = node.total / (node.visits or 1)
        return node.proof[node.seat] if node.proof and is_sure else 0, node.visits * (1 + mean)

    return max(options, key=merit).move


class _Search:
    def __init__(self, thinker: Thinker) -> None:
        self._thinker, self._game, self._rng = thinker, thinker.game, thinker.rng
        self._seats = range(len(thinker.game.table.names))
        self._was_chance = False
        self._by_outcome: dict[bytes, _Results] = {}

    def play_a_round(self, root: _Node) -> None:
        thinker, path = self._thinker, [root]
        state, prompt = thinker.rulebook.copy(thinker.world().state), thinker.question.prompt
        is_certain, results = not thinker.rulebook.has_secrets, None
        while results is None:
            node = self._chosen(self._options(path[-1], state, prompt, is_certain))
            if node is None:
                results = self._played_out(state)
                break
            path.append(node)
            if not node.proof and not self._apply(state, node.seat, node.move):
                results = tuple(-1 if seat == node.seat else 0 for seat in self._seats)
                break
            is_certain = is_certain and not self._was_chance
            status = None if node.proof or not node.visits else thinker.status(state)
            if isinstance(status, Prompt):
                prompt = status
            else:
                results = node.proof or self._played_out(state)
        for node in reversed(path):
            node.visits += 1
            node.total += results[node.seat]
            self._prove(node)

    def _options(self, node: _Node, state: Any, prompt: Prompt, is_certain: bool) -> list[_Node]:
        if node.options is not None:
            return node.options
        encode, seat = self._thinker.rulebook.encode, prompt.seat
        moves = self._thinker.moves(prompt, state)
        options = [node.children.setdefault((seat, encode(m)), _Node(m, seat)) for m in moves]
        if is_certain:
            node.options = options
            self.try_each(node, state, is_certain=True)
        return options

    def try_each(self, node: _Node, state: Any, *, is_certain: bool) -> None:
        """Try each of the node's moves, and record the result of any sure to end the match."""
        for child in node.options or ():
            after = self._thinker.rulebook.copy(state)
            is_legal = self._apply(after, child.seat, child.move)
            if is_legal and isinstance(end := self._game.status(after), Outcome):
                results = self._results(end)
                if (is_certain and not self._was_chance) or self._always(node, child, results):
                    child.proof = results
        self._prove(node)

    def _always(self, root: _Node, child: _Node, results: _Results) -> bool:
        """Return whether the move always ends sampled games with `results`; False once visited."""
        if root.visits:
            return False
        for _ in range(_WORLDS_FOR_PROOF):
            state = self._thinker.rulebook.copy(self._thinker.world().state)
            self._apply(state, child.seat, child.move)
            end = self._game.status(state)
            if not isinstance(end, Outcome) or self._results(end) != results:
                return False
        return True

    def _chosen(self, options: list[_Node]) -> _Node | None:
        for option in options:
            option.chances += 1
            if option.proof and option.proof[option.seat] > 0:
                return option
        fresh = (option for option in options if not (option.visits or option.proof))
        return next(fresh, None) or max(options, key=_Node.promise, default=None)

    def _prove(self, node: _Node) -> None:
        if node.options and not node.proof:
            seat = node.options[0].seat
            proofs = [child.proof for child in node.options if child.proof]
            best = max(proofs, key=lambda proof: proof[seat], default=None)
            if best and (best[seat] > 0 or len(proofs) == len(node.options)):
                node.proof = best

    def _apply(self, state: Any, seat: Seat, move: Move) -> bool:
        self._thinker.spend()
        turn = Turn(seat, lambda: self._rng)
        try:
            self._game.apply(state, move, turn)
        except Refusal:
            return False
        self._was_chance = not turn.reversible
        return True

    def _results(self, outcome: Outcome) -> _Results:
        if (key := self._thinker.rulebook.encode(outcome)) not in self._by_outcome:
            self._by_outcome[key] = tuple(self._thinker.result(outcome, s) for s in self._seats)
        return self._by_outcome[key]

    def _played_out(self, state: Any) -> _Results:
        """Play on at random and return the results: a draw if it drags on or a move is refused."""
        game, rng, draw = self._game, self._rng, self._thinker.rulebook.grammar.draw
        turns = [Turn(seat, lambda: rng) for seat in self._seats]  # Nobody reads them.
        results, length = (0,) * len(turns), 0
        with suppress(Refusal):
            while length < _LONGEST_PLAYOUT:
                if isinstance(status := game.status(state), Outcome):
                    results = self._results(status)
                    break
                length += 1
                prompt = self._next(state, status)
                if prompt is None:
                    game.time_up(state, turns[0])
                    continue
                scope = scope_of(game, state, prompt.seat)
                if move := draw(prompt.moves, scope, rng) or prompt.default:
                    game.apply(state, move, turns[prompt.seat])
        self._thinker.spend(1 + length)
        return results

    def _next(self, state: Any, prompts: Sequence[Prompt]) -> Prompt | None:
        """Pick the prompt that a simulated game answers next, or `None` to let the timer expire."""
        if prompts and not prompts[0].optional:  # The usual case, kept quick.
            return prompts[0]
        choices = [*prompts, None] if self._game.timer(state) else [*prompts]
        if not choices:
            raise Refusal("Nothing can happen.")
        return first_required(prompts) or self._rng.choice(choices)
