"""Tree search over information sets, for a game that can evaluate a position.

Each round goes down the tree by the moves that look best or are least tried, and on to the start of
our next turn by greedy play. Every line is judged there, so all are judged alike. A node takes on
one more move as its visits grow, in the order of the evaluation. Values come back up by minimax,
and by the mean where worlds part. A node with nothing left to try is proven, and is not visited
again; if the root is, the search begins again and looks one turn further.
"""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from referee.computer.thinker import WIN, OutOfThought, Situation, Thinker, World
from referee.core.contract.game import Move, Outcome, Prompt
from referee.core.values.records import Seat

_LONGEST_TURN = 16
_FIRST_TRIED = 5
"""How many moves are tried at the root before any is looked into further."""
_WIDENING = {"ours": 0.6, "theirs": 0.4}
"""The number of moves that a node tries is its visits raised to this power."""
_SURE = WIN / 2
_MOST_TURNS = 6

_Choice = tuple[Move, World]


def _ranked(thinker: Thinker, world: World, seat: Seat, moves: list[Move]) -> list[_Choice]:
    """Return each legal move with the state it leads to, in the order `seat` should try them.

    The best come first, but a move is put back a little for each better one of its kind, as those
    are much alike.
    """
    legal = list(thinker.legal(world, seat, moves))
    legal.sort(key=lambda each: -thinker.worth(each[1].state, seat))
    seen: Counter[type[Move]] = Counter()
    places = []
    for place, (move, _) in enumerate(legal):
        places.append(place + 3 * max(seen[type(move)] - 1, 0))
        seen[type(move)] += 1
    return [each for _, each in sorted(zip(places, legal, strict=True), key=lambda pair: pair[0])]


def best_move(thinker: Thinker, moves: list[Move], steps: int) -> Move | None:
    thinker.steps, now, best = steps, thinker.now(), None
    with suppress(OutOfThought):
        order = _ranked(thinker, now.worlds[0], thinker.seat, moves)
        if not order:
            return None
        best, start = order[0][0], _Progress(0, 0, thinker.question.prompt.turn, False)
        for turns in range(1, _MOST_TURNS + 1):
            tree, root = _Tree(thinker, turns), _Node(now, start, untried=order[::-1])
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
    """How many of our turns have begun since the root."""
    turn: int | None
    have_others_moved: bool


@dataclass
class _Edge:
    move: Move
    nodes: list["_Node"]
    visits: int = 1

    @property
    def value(self) -> float:
        total = sum(len(node.situation.worlds) * node.value for node in self.nodes)
        return total / sum(len(node.situation.worlds) for node in self.nodes)

    @property
    def is_proven(self) -> bool:
        return all(node.is_proven for node in self.nodes)


@dataclass
class _Node:
    situation: Situation
    progress: _Progress
    untried: list[_Choice] | None = None
    """The moves that have no edge yet, with the best last."""
    edges: list[_Edge] = field(default_factory=list)
    value: float = 0
    visits: int = 0
    is_proven: bool = False


class _Tree:
    def __init__(self, thinker: Thinker, turns: int) -> None:
        self._thinker = thinker
        self._turns = turns
        self._known: dict[object, _Node] = {}
        """The nodes made so far, since moves in another order often lead to the same one."""

    def visit(self, node: _Node) -> None:
        thinker, (worlds, prompt), progress = self._thinker, node.situation, node.progress
        thinker.spend()
        is_far_enough = (
            progress.turns == self._turns or progress.depth > _LONGEST_TURN * self._turns
        )
        if isinstance(prompt, Prompt) and node.untried is None and not is_far_enough:
            moves = thinker.moves(prompt, worlds[0].state)
            node.untried = _ranked(thinker, worlds[0], prompt.seat, moves)[::-1]
        if not isinstance(prompt, Prompt) or not (node.untried or node.edges):
            node.value, node.is_proven = thinker.worth(worlds[0].state, thinker.seat), True
            if isinstance(prompt, Outcome):
                node.value *= 1 - progress.depth / 1000  # Prefer an early win, and a late loss.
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
        if node.progress.depth == 0:
            width += _FIRST_TRIED - 1
        if node.untried and (len(node.edges) + 1 <= math.ceil(width) or not open_edges):
            move, first = node.untried[-1]
            situations = self._thinker.outcomes(node.situation, move, first)
            edge = _Edge(move, [self._node(each, node.progress) for each in situations])
            for child in edge.nodes:
                if not (child.visits or child.is_proven):
                    self.visit(child)
            node.untried.pop()
            node.edges.append(edge)
        elif open_edges:
            open_edges.sort(key=lambda edge: -sign * edge.value)
            edge = min(enumerate(open_edges, 1), key=lambda each: each[0] * each[1].visits)[1]
            edge.visits += 1
            for child in edge.nodes:
                if not child.is_proven:
                    self.visit(child)

    def _node(self, situation: Situation, before: _Progress) -> _Node:
        prompt, depth = situation.status, before.depth + 1
        if not isinstance(prompt, Prompt) or prompt.seat != self._thinker.seat:
            progress = _Progress(depth, before.turns, before.turn, True)
        elif before.have_others_moved and (before.turn is None or prompt.turn != before.turn):
            progress = _Progress(depth, before.turns + 1, prompt.turn, False)
        else:
            progress = _Progress(depth, before.turns, before.turn, before.have_others_moved)
        key = self._thinker.key(situation), progress
        return self._known.setdefault(key, _Node(situation, progress))
