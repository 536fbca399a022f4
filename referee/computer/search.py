"""Computer players. They see their seat's view, and work for any game."""

import math
import time
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

from referee.core.contract.game import Move, Outcome, Prompt, Turn, supplies
from referee.core.contract.results import is_draw, winners
from referee.core.grammar.domains.base import Scope
from referee.core.grammar.parser import scope_of
from referee.core.match.question import Question
from referee.core.match.rulebook import Rulebook
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat

THINKING_TIME = 1.5
"""Seconds. Counts bound the search, so this only bites on a slow machine or a huge table."""

_WIN = 1e9
_MOST_CANDIDATES = 120
_SHORTLIST = 5
_WORLDS = 3
_LONGEST_LINE = 14
_PLAYOUTS = {"normal": 8, "hard": 60}
_LONGEST_PLAYOUT = 300
_rulebook_of = cache(Rulebook)


def choose(question: Question) -> Move | None:
    """`easy` plays at random, `normal` looks one move ahead, and `hard` searches. `None` lets an
    optional prompt go by."""
    prompt, game = question.prompt, question.game
    if prompt.preparing and prompt.default is not None:
        return prompt.default
    thinker = _Thinker(question)
    if prompt.optional and supplies(game, "imagine") and supplies(game, "evaluate"):
        return thinker.improvement()
    if question.level == "easy" or not supplies(game, "imagine"):
        return thinker.any_move()
    moves = thinker.candidates(prompt.moves, thinker.scope)
    if len(moves) < 2:
        return moves[0] if moves else thinker.any_move()
    if not supplies(game, "evaluate"):
        return thinker.by_playouts(moves, _PLAYOUTS[question.level])
    if question.level == "normal":
        return thinker.ranked(thinker.world(), prompt.seat, moves)[0][0]
    return thinker.by_search(moves)


def at_random(question: Question) -> Move | None:
    return None if question.prompt.optional else _Thinker(question).any_move()


class _Thinker:
    def __init__(self, question: Question) -> None:
        self._question = question
        self._rulebook = _rulebook_of(question.game)
        self._game = question.game(question.table)
        self._grammar = self._rulebook.grammar
        self._rng = question.rng
        self._seat = question.prompt.seat
        self.scope = {"view": question.view, "seat": self._seat, "table": question.table}
        self._stop = time.monotonic() + THINKING_TIME

    def any_move(self) -> Move | None:
        prompt = self._question.prompt
        move = self._grammar.draw(prompt.moves, self.scope, self._rng) or prompt.default
        if move is None and not prompt.optional:
            raise RuntimeError(f"seat {self._seat} is asked for a move, but none is legal")
        return move

    def improvement(self) -> Move | None:
        """The best move, if it is better than none."""
        world, seat = self.world(), self._seat
        moves = self.candidates(self._question.prompt.moves, self.scope)
        for move, after in self.ranked(world, seat, moves)[:1]:
            if after is not None and self.worth(after, seat) > self.worth(world, seat):
                return move
        return None

    def world(self) -> Any:
        """One way that things could be, given what the seat knows."""
        return self._game.imagine(self._question.view, self._rng)

    def candidates(self, kinds: Sequence[type[Move]], scope: Scope) -> list[Move]:
        """Legal moves in random order, so that ties fall fairly; a sample if they are many."""
        by_kind = [list(self._grammar.forms[kind].moves(scope, self._rng)) for kind in kinds]
        moves: list[Move] = []
        for left, of_kind in enumerate(sorted(by_kind, key=len), -len(by_kind)):
            share = (_MOST_CANDIDATES - len(moves)) // -left
            moves += of_kind if len(of_kind) <= share else self._rng.sample(of_kind, share)
        self._rng.shuffle(moves)
        return moves

    def after(self, state: Any, seat: Seat, move: Move) -> Any:
        """The state that a move leads to; `None` if the game refuses it after all."""
        state = self._rulebook.copy(state)
        try:
            self._game.apply(state, move, Turn(seat, lambda: self._rng))
        except Refusal:
            return None
        return state

    def worth(self, state: Any, seat: Seat) -> float:
        status = self._game.status(state)
        if isinstance(status, Outcome):
            return _WIN * self._result(status, seat)
        return self._game.evaluate(self._game.observe(state, seat), seat)

    def _result(self, outcome: Outcome, seat: Seat) -> int:
        sides = self._game.table.sides
        return 0 if is_draw(outcome, sides) else 1 if seat in winners(outcome, sides) else -1

    def ranked(self, state: Any, seat: Seat, moves: Sequence[Move]) -> list[tuple[Move, Any]]:
        """Moves with the states that they lead to, the best for `seat` first."""
        judged = []
        for move in moves:
            after = self.after(state, seat, move)
            judged.append((-math.inf if after is None else self.worth(after, seat), move, after))
            if time.monotonic() > self._stop:
                break
        judged.sort(key=lambda judgement: judgement[0], reverse=True)
        return [(move, after) for _, move, after in judged]

    def by_search(self, moves: Sequence[Move]) -> Move:
        """Plays out the likeliest moves, to the end of the others' reply, in imagined worlds."""
        shortlist = _varied([move for move, _ in self.ranked(self.world(), self._seat, moves)])
        totals = [0.0] * len(shortlist)
        for _ in range(_WORLDS if self._rulebook.has_secrets else 1):
            world, luck = self.world(), self._rng.random()
            scores = []
            for move in shortlist:
                self._rng = Random(luck)  # The same luck for every move, so only the move differs.
                scores.append(self._line(self.after(world, self._seat, move)))
                if time.monotonic() > self._stop:
                    return shortlist[totals.index(max(totals))]
            totals = [total + score for total, score in zip(totals, scores, strict=True)]
        return shortlist[totals.index(max(totals))]

    def _line(self, state: Any) -> float:
        """What a state is worth once everyone has played greedily until our next turn."""
        if state is None:
            return -math.inf
        now, others_moved = self._question.prompt.turn, False
        for depth in range(_LONGEST_LINE):
            status = self._game.status(state)
            if isinstance(status, Outcome):
                return (_WIN - depth * _WIN / 1000) * self._result(status, self._seat)
            prompt = _first_required(status)
            if prompt is None:
                break
            if prompt.seat == self._seat and others_moved and (now is None or prompt.turn != now):
                break
            others_moved |= prompt.seat != self._seat
            moves = self.candidates(prompt.moves, scope_of(self._game, state, prompt.seat))
            best = self.ranked(state, prompt.seat, moves)[0][1] if moves else None
            if best is None:
                break
            state = best
        return self.worth(state, self._seat)

    def by_playouts(self, moves: Sequence[Move], rounds: int) -> Move:
        """For a game with no evaluation: the move that most often wins when the rest is random."""
        totals = [0.0] * len(moves)
        for _ in range(rounds):
            world = self.world()
            for at, move in enumerate(moves):
                totals[at] += self._playout(self.after(world, self._seat, move))
                if time.monotonic() > self._stop:
                    return moves[totals.index(max(totals))]
        return moves[totals.index(max(totals))]

    def _playout(self, state: Any) -> float:
        """Random play to the end. The sooner a result, the surer it is to be the move's doing."""
        if state is None:
            return -math.inf
        for depth in range(_LONGEST_PLAYOUT):
            status = self._game.status(state)
            if isinstance(status, Outcome):
                return self._result(status, self._seat) * (1 + 8 / (1 + depth) ** 2)
            try:
                self._step_at_random(state, status)
            except Refusal:
                break
        return 0.0

    def _step_at_random(self, state: Any, prompts: Sequence[Prompt]) -> None:
        game, rng = self._game, self._rng
        timer = [None] if game.timer(state) else []
        prompt = _first_required(prompts) or rng.choice([*prompts, *timer] or [None])
        if prompt is None:
            if timer:
                game.time_up(state, Turn(0, lambda: rng))
            return
        scope = scope_of(game, state, prompt.seat)
        if move := self._grammar.draw(prompt.moves, scope, rng) or prompt.default:
            game.apply(state, move, Turn(prompt.seat, lambda: rng))


def _first_required(prompts: Sequence[Prompt]) -> Prompt | None:
    return next((prompt for prompt in prompts if not prompt.optional), None)


def _varied(ranked: Sequence[Move]) -> list[Move]:
    """The best few moves, with no more than two of a kind while other kinds wait."""
    taken: dict[type[Move], int] = {}
    first: list[Move] = []
    rest: list[Move] = []
    for move in ranked:
        taken[type(move)] = taken.get(type(move), 0) + 1
        (first if taken[type(move)] <= 2 else rest).append(move)
    return (first + rest)[:_SHORTLIST]
