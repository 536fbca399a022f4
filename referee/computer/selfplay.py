"""Whole matches with no room and no store, for simulation and for checking a game."""

from collections.abc import Iterator
from random import Random
from typing import Any

import msgspec

from referee.computer import search
from referee.core.contract.game import Move, Outcome, Prompt, Table, Timer, Turn
from referee.core.grammar.parser import scope_of
from referee.core.match.errands import Question
from referee.core.match.record import Level
from referee.core.match.rulebook import Rulebook
from referee.core.match.terms import read_terms
from referee.core.values.errors import Refusal
from referee.core.values.text import plural

LONGEST_MATCH = 20_000

_NAMES = ("alice", "bob", "carol", "dave", "erin", "frank")


class Endless(Exception):
    """Raised when a match has gone on for `LONGEST_MATCH` moves, or can neither move nor end."""


def table_for(rulebook: Rulebook, players: int | None, teams: int, options: str) -> Table[Any]:
    """Return a table of made-up players, dealt in turn into `teams`, or raise `Refusal`."""
    info, (least, most) = rulebook.info, rulebook.info.seats
    players = min(max(least, 2), most) if players is None else players
    if not least <= players <= most:
        raise Refusal(f"{info.title} seats {least} to {most}, not {plural(players, 'player')}.")
    if teams and not (info.teams and 2 <= teams <= players):
        raise Refusal(f"{info.title} cannot put {plural(players, 'player')} in {teams} teams.")
    names = (*_NAMES, *(f"player{seat + 1}" for seat in range(len(_NAMES), players)))[:players]
    sides = tuple(f"team {seat % teams + 1}" for seat in range(players)) if teams else names
    chosen = msgspec.convert(read_terms(rulebook, options).options, info.options)
    return Table(names, sides, chosen, rulebook.cards, 0, rulebook.brought_by_newcomers(players))


class SelfPlay:
    """One seeded match, whose caller makes each move on `state` in place."""

    def __init__(self, rulebook: Rulebook, table: Table[Any], seed: object) -> None:
        self.rulebook = rulebook
        self.game = rulebook.game(table)
        self.rng = Random(f"game {seed}")
        self.choices = Random(f"players {seed}")
        self.deal()

    def deal(self) -> None:
        """Reset the state for a new match, without reseeding the random numbers."""
        self.moves = 0
        self.opening = self.turn(self.game.table.creator)
        self.state = self.game.setup(self.opening)
        self.outcome = Outcome()

    @property
    def is_too_long(self) -> bool:
        return self.moves == LONGEST_MATCH

    def turn(self, seat: int) -> Turn:
        return Turn(seat, lambda: self.rng)

    def steps(self, *, hurried: bool = False) -> Iterator[Prompt | Timer]:
        """Yield the next prompt to answer or timer to end, until the match has an `outcome`.

        A timer ends once every prompt has had its chance; or, if `hurried`, at any time.
        """
        offered: list[Prompt] = []
        while not isinstance(status := self.game.status(self.state), Outcome):
            if self.is_too_long:
                raise Endless(f"a match has not ended after {LONGEST_MATCH} moves")
            self.moves += 1
            timer = self.game.timer(self.state)
            steps: list[Prompt | Timer] = [p for p in status if p not in offered]
            if timer and (hurried or not steps):
                steps.append(timer)
            if not (steps or status):
                raise Endless("status() gave neither a prompt nor an outcome, and no timer runs")
            step = steps[0] if len(steps) == 1 else self.choices.choice(steps or status)
            if isinstance(step, Prompt) and step.optional and steps and not hurried:
                offered.append(step)
            else:
                offered = []
            yield step
        self.outcome = status

    def prompts(self) -> Iterator[Prompt]:
        """Yield each prompt to answer until the match ends, letting timers expire in between."""
        for step in self.steps():
            if isinstance(step, Prompt):
                yield step
            else:
                self.game.time_up(self.state, self.turn(0))

    def random_move(self, prompt: Prompt) -> Move | None:
        scope = scope_of(self.game, self.state, prompt.seat)
        return self.rulebook.grammar.draw(prompt.moves, scope, self.choices)

    def apply(self, prompt: Prompt, move: Move | None) -> Turn:
        turn = self.turn(prompt.seat)
        if move is not None or not prompt.optional:
            self.game.apply(self.state, move, turn)
        return turn

    def question(self, prompt: Prompt, level: Level) -> Question:
        game, view = self.game, self.game.observe(self.state, prompt.seat)
        return Question(type(game), game.table, view, prompt, level, self.choices)

    def computer_move(self, prompt: Prompt, level: Level) -> Move | None:
        """Return a computer player's move, which depends on the seed and never on the clock."""
        return search.choose(self.question(prompt, level), timed=False)
