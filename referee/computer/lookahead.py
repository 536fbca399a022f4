"""Tree search over information sets, for a game that can evaluate a position.

Each round goes down the tree by the moves that look best or are least tried, and on to the start of
our next turn by greedy play. Every line is judged there, so all are judged alike. A node takes on
one more move as its visits grow, in the order of the evaluation. Values come back up by minimax,
and by the mean where worlds part. A node with nothing left to try is proven, and is not visited
again; if the root is, the search begins again and looks one turn further.
"""

import math
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from referee.computer.thinker import WIN, OutOfThought, Situation, Thinker, World
from referee.core.contract.game import Move, Outcome, Prompt
from referee.core.values.records import Seat

_LONGEST_TURN = 16
_FIRST_TRIED = 5
"""Moves at the root, before any is looked into further."""
_WIDENING = {"ours": 0.6, "theirs": 0.4}
"""A node tries its visits to this power of moves."""
_SURE = WIN / 2
_MOST_TURNS = 6


def ranked(
    thinker: Thinker, world: World, seat: Seat, moves: Iterable[Move]
) -> list[tuple[Move, World]]:
    """With what they lead to, the best for `seat` first."""
    afters = ((move, thinker.after(world, seat, move)) for move in moves)
    legal = [(move, after) for move, after in afters if after]
    return sorted(legal, key=lambda each: -thinker.worth(each[1].state, seat))


def best_move(thinker: Thinker, moves: list[Move], steps: int) -> Move | None:
    thinker.steps, now, best = steps, thinker.now(), None
    with suppress(OutOfThought):
        order = _varied(ranked(thinker, now.worlds[0], thinker.seat, moves))
        best = order[0][0] if order else None
        for turns in range(1, _MOST_TURNS + 1 if order else 0):
            tree = _Tree(thinker, turns)
            root = _Node(
                now, _Progress(0, 0, thinker.question.prompt.turn, False), untried=order[::-1]
            )
            while not root.is_proven:
                tree.visit(root)
                if turns == 1 or len(root.edges) >= min(len(order), _FIRST_TRIED):
                    best = max(root.edges, key=lambda edge: edge.value).move
            if abs(root.value) > _SURE:
                break
    return best


@dataclass(frozen=True)
class _Progress:
    depth: int
    turns: int
    """Of ours that have begun since the root."""
    turn: int | None
    have_others_moved: bool


@dataclass
class _Edge:
    move: Move
    nodes: list["_Node"]
    visits: int = 1

    @property
    def value(self) -> float:
        weights = [len(node.situation.worlds) for node in self.nodes]
        return sum(w * node.value for w, node in zip(weights, self.nodes, strict=True)) / sum(
            weights
        )

    @property
    def is_proven(self) -> bool:
        return all(node.is_proven for node in self.nodes)


@dataclass
class _Node:
    situation: Situation
    progress: _Progress
    untried: list[tuple[Move, World]] | None = None
    """The best last."""
    edges: list[_Edge] = field(default_factory=list)
    value: float = 0
    visits: int = 0
    is_proven: bool = False


class _Tree:
    def __init__(self, thinker: Thinker, turns: int) -> None:
        self._thinker = thinker
        self._turns = turns
        self._known: dict[object, _Node] = {}
        """Moves in another order often lead to the same node."""

    def visit(self, node: _Node) -> None:
        thinker, (worlds, prompt), progress = self._thinker, node.situation, node.progress
        thinker.spend()
        is_far_enough = (
            progress.turns == self._turns or progress.depth > _LONGEST_TURN * self._turns
        )
        if isinstance(prompt, Prompt) and node.untried is None and not is_far_enough:
            moves = thinker.moves(prompt, worlds[0].state)
            node.untried = _varied(ranked(thinker, worlds[0], prompt.seat, moves))[::-1]
        if not isinstance(prompt, Prompt) or not (node.untried or node.edges):
            worth = thinker.worth(worlds[0].state, thinker.seat)
            sooner = 1 - progress.depth / 1000 * isinstance(prompt, Outcome)
            node.value, node.is_proven = worth * sooner, True
            return
        sign = 1 if thinker.is_ally(prompt.seat) else -1
        self._go_on(node, sign)
        node.visits += 1
        best = max(node.edges, key=lambda edge: sign * edge.value)
        is_decided = best.is_proven and sign * best.value > _SURE
        node.value = best.value
        node.is_proven = is_decided or (not node.untried and all(e.is_proven for e in node.edges))

    def _go_on(self, node: _Node, sign: int) -> None:
        open_edges = [edge for edge in node.edges if not edge.is_proven]
        width = (node.visits + 1) ** _WIDENING["ours" if sign > 0 else "theirs"]
        width += 0 if node.progress.depth else _FIRST_TRIED - 1
        if node.untried and (len(node.edges) + 1 <= math.ceil(width) or not open_edges):
            move, first = node.untried[-1]
            situations = self._thinker.outcomes(node.situation, move, first)
            edge = _Edge(move, [self._node(each, node.progress) for each in situations])
            for child in (child for child in edge.nodes if not (child.visits or child.is_proven)):
                self.visit(child)
            node.untried.pop()
            node.edges.append(edge)
        elif open_edges:
            open_edges.sort(key=lambda edge: -sign * edge.value)
            edge = min(enumerate(open_edges, 1), key=lambda each: each[0] * each[1].visits)[1]
            edge.visits += 1
            for child in (child for child in edge.nodes if not child.is_proven):
                self.visit(child)

    def _node(self, situation: Situation, before: _Progress) -> _Node:
        prompt, depth = situation.status, before.depth + 1
        if not isinstance(prompt, Prompt) or prompt.seat != self._thinker.seat:
            progress = _Progress(depth, before.turns, before.turn, True)
        elif before.have_others_moved and self._is_new_turn(prompt, before):
            progress = _Progress(depth, before.turns + 1, prompt.turn, False)
        else:
            progress = _Progress(depth, before.turns, before.turn, before.have_others_moved)
        key = self._thinker.key(situation), progress
        return self._known.setdefault(key, _Node(situation, progress))

    def _is_new_turn(self, prompt: Prompt, before: _Progress) -> bool:
        return before.turn is None or prompt.turn != before.turn


def _varied(order: list[tuple[Move, World]]) -> list[tuple[Move, World]]:
    """With a move put back a little for each better one of its kind, as those are much alike."""
    seen: Counter[type[Move]] = Counter()
    places = []
    for place, (move, _) in enumerate(order):
        places.append(place + 3 * max(seen[type(move)] - 1, 0))
        seen[type(move)] += 1
    return [each for _, each in sorted(zip(places, order, strict=True), key=lambda pair: pair[0])]
