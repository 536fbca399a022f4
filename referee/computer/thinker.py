"""What every kind of search needs: imagined worlds, their moves, and a budget."""

import time
from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import msgspec

from referee.core.contract.game import Move, Outcome, Prompt, Turn
from referee.core.contract.results import is_draw, winners
from referee.core.grammar.parser import scope_of
from referee.core.match.errands import Question
from referee.core.match.rulebook import Rulebook
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat

WIN = 1e9

_MOST_CANDIDATES = 120
_MOST_ENUMERATED = 10_000
_WORLDS = 3
_MOST_TIMERS = 3
_rulebook_of = cache(Rulebook)


class OutOfThought(Exception):
    """Raised to end a search whose steps are spent or whose time is up."""


class World(NamedTuple):
    """One way that things could be, with the luck that it has in store."""

    state: Any
    luck: float


class Situation(NamedTuple):
    """Worlds that whoever is to move cannot tell apart, and so must answer with one move."""

    worlds: list[World]
    status: Prompt | Outcome | None
    """The prompt that must be answered, the outcome, or `None` if nobody has to move."""


class Thinker:
    """The tools and the budget for answering one question. It never sees the true state.

    `steps` is how many more moves it may try. With `seconds`, it has a time limit as well.
    """

    def __init__(self, question: Question, seconds: float | None = None) -> None:
        self.question, self.rng, self.seat = question, question.rng, question.prompt.seat
        self.rulebook = _rulebook_of(question.game)
        self.game = question.game(question.table)
        self.scope = {"view": question.view, "seat": self.seat, "table": question.table}
        self.steps = _MOST_CANDIDATES
        self._barred = question.barred | question.table.cards.by_hand
        self._stop = None if seconds is None else time.monotonic() + seconds

    def spend(self, steps: int = 1) -> None:
        """Use up steps; raise `OutOfThought` if out of steps or time. Open loops must call this."""
        self.steps -= steps
        if self.steps < 0 or (self._stop is not None and time.monotonic() > self._stop):
            raise OutOfThought

    def world(self) -> World:
        return World(self.game.imagine(self.question.view, self.rng), self.rng.random())

    def now(self) -> Situation:
        return Situation([self.world() for _ in range(_WORLDS)], self.question.prompt)

    def own_moves(self) -> list[Move]:
        return self._candidates(self.question.prompt, self.scope)

    def moves(self, prompt: Prompt, state: Any) -> list[Move]:
        return self._candidates(prompt, scope_of(self.game, state, prompt.seat))

    def _candidates(self, prompt: Prompt, scope: dict[str, Any]) -> list[Move]:
        """Return the legal moves, or a sample if they are many, shuffled so ties fall fairly."""
        by_kind = [self._moves_of_kind(kind, scope) for kind in prompt.moves]
        if barred := self._barred:
            allowed = [[m for m in each if not names_any(m, barred)] for each in by_kind]
            by_kind = allowed if any(allowed) else by_kind
        moves: list[Move] = []
        for done, of_kind in enumerate(sorted(by_kind, key=len)):
            share = (_MOST_CANDIDATES - len(moves)) // (len(by_kind) - done)
            moves += of_kind if len(of_kind) <= share else self.rng.sample(of_kind, share)
        self.rng.shuffle(moves)
        return moves

    def _moves_of_kind(self, kind: type[Move], scope: dict[str, Any]) -> list[Move]:
        """Return the legal moves of one kind, or a random few if there are too many to list."""
        form = self.rulebook.grammar.forms[kind]
        moves = list(islice(form.moves(scope, self.rng), _MOST_ENUMERATED))
        if len(moves) < _MOST_ENUMERATED:
            return moves
        drawn = (form.draw(dict(scope), self.rng) for _ in range(_MOST_CANDIDATES))
        return [move for move in drawn if move is not None]

    def after(self, world: World, seat: Seat, move: Move) -> World | None:
        """Return the world after a move, or `None` if the game refuses it. This costs a step."""
        self.spend()
        state, luck = self.rulebook.copy(world.state), world.luck

        def new_rng() -> Random:
            nonlocal luck
            rng = Random(luck)
            luck = rng.random()
            return rng

        try:
            self.game.apply(state, move, Turn(seat, new_rng))
        except Refusal:
            return None
        return World(state, luck)

    def at_close(self, world: World) -> Any:
        """Return the state once the timer has ended, and any few that follow it at once."""
        state = self.rulebook.copy(world.state)
        for ended in range(_MOST_TIMERS):
            status = self.status(state)
            if isinstance(status, Outcome) or (status and ended) or not self.game.timer(state):
                break
            self.game.time_up(state, Turn(0, lambda: Random(world.luck)))
        return state

    def legal(self, world: World, seat: Seat, moves: list[Move]) -> Iterator[tuple[Move, World]]:
        """Yield each move that the game accepts, with the world that it leads to."""
        for move in moves:
            if after := self.after(world, seat, move):
                yield move, after

    def outcomes(self, situation: Situation, move: Move, first: World) -> list[Situation]:
        """Apply a move in each sampled state, grouping like results; `first` is the first one's."""
        assert isinstance(situation.status, Prompt)
        head, *others = situation.worlds
        if first.luck == head.luck and not self.rulebook.has_secrets:  # No chance came into it.
            worlds = [first, *(World(first.state, other.luck) for other in others)]
            return [Situation(worlds, self.status(first.state))]
        afters = (self.after(other, situation.status.seat, move) for other in others)
        found: list[tuple[Any, Situation]] = []
        for world in (first, *filter(None, afters)):
            status = self.status(world.state)
            viewer = status.seat if isinstance(status, Prompt) else self.seat
            view = self.game.observe(world.state, viewer)
            alike = [each for seen, each in found if seen == view and each.status == status]
            if alike:
                alike[0].worlds.append(world)
            else:
                found.append((view, Situation([world], status)))
        return [each for _, each in found]

    def status(self, state: Any) -> Prompt | Outcome | None:
        status = self.game.status(state)
        return status if isinstance(status, Outcome) else first_required(status)

    def key(self, situation: Situation) -> tuple[bytes, ...]:
        states = {id(world.state): world.state for world in situation.worlds}
        return tuple(map(self.rulebook.encode, states.values()))

    def worth(self, state: Any, seat: Seat) -> float:
        status = self.game.status(state)
        if isinstance(status, Outcome):
            return WIN * self.result(status, seat)
        return self.game.evaluate(self.game.observe(state, seat), seat)

    def result(self, outcome: Outcome, seat: Seat) -> int:
        """Return 1 if the seat has won, 0 for a draw, and -1 if it has lost."""
        sides = self.game.table.sides
        if is_draw(outcome, sides):
            return 0
        return 1 if seat in winners(outcome, sides) else -1

    def is_ally(self, seat: Seat) -> bool:
        return self.game.table.sides[seat] == self.game.table.sides[self.seat]


def first_required(prompts: Sequence[Prompt]) -> Prompt | None:
    return next((prompt for prompt in prompts if not prompt.optional), None)


def names_any(move: Move, cards: Container[str]) -> bool:
    return any(isinstance(part, str) and part in cards for part in msgspec.structs.astuple(move))
