"""Checks that a game keeps its secrets. What `imagine` makes up is, by the game's own word, what a
viewer must not learn; and so is who has a hidden prompt."""

import re
from random import Random
from typing import Any

from referee.computer.selfplay import SelfPlay
from referee.core.contract.game import AnyGame, Move, Outcome, Prompt, Turn, supplies
from referee.core.grammar.parser import scope_of
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import plain
from referee.core.values.records import Seat
from referee.testing.faults import GameFault


class Secrets:
    def __init__(self, rulebook: Rulebook) -> None:
        self._can_imagine = rulebook.has_secrets and supplies(rulebook.game, "imagine")
        self._ever_differed = False

    def try_views(self, play: SelfPlay, on_turn: Seat) -> None:
        game = play.game
        for seat in (on_turn, None) if self._can_imagine else ():
            view = game.observe(play.state, seat)
            imagined = play.rulebook.copy(game.imagine(view, play.choices))
            self._ever_differed |= imagined != play.state
            who = "the room" if seat is None else f"seat {seat}"
            if game.observe(imagined, seat) != view:
                raise GameFault(f"the view of {who} leaks something that imagine() changes")
            if _status(game, imagined, seat) != _status(game, play.state, seat):
                raise GameFault(f"status() leaks something that is hidden from {who}")
            if game.timer(imagined) != game.timer(play.state):
                raise GameFault(f"timer() leaks something that is hidden from {who}")

    def try_hidden_move(self, play: SelfPlay, prompt: Prompt, move: Move) -> None:
        """What the room hears may tell only what the room can then see."""
        game, name = play.game, play.game.table.names[prompt.seat]
        said, after = _heard(play, play.state, prompt.seat, move)
        is_named = re.search(rf"\b{re.escape(name)}\b", said)
        if is_named and _shown(game, after) == _shown(game, play.state):
            raise GameFault(f'after a hidden move by {name}, the room hears who it was: "{said}"')
        if not self._can_imagine:
            return
        world = play.rulebook.copy(game.imagine(game.observe(play.state, None), play.choices))
        status = game.status(world)
        for other in () if isinstance(status, Outcome) else status:
            if not other.hidden or type(move) not in other.moves:
                continue
            scope = scope_of(game, world, other.seat)
            if rival := play.rulebook.grammar.draw([type(move)], scope, play.choices):
                rival_said, rival_after = _heard(play, world, other.seat, rival)
                looks_alike = game.observe(rival_after, None) == game.observe(after, None)
                is_over = any(isinstance(game.status(s), Outcome) for s in (after, rival_after))
                if looks_alike and not is_over and rival_said != said:
                    raise GameFault(
                        f'what the room hears depends on a hidden move: "{said}" or "{rival_said}"'
                        ". If it is meant to be known, put it in the room's view"
                    )

    def conclude(self) -> None:
        if self._can_imagine and not self._ever_differed:
            raise GameFault("views leak the whole state: if nothing is hidden, use OpenGame")


def _heard(play: SelfPlay, state: Any, seat: Seat, move: Move) -> tuple[str, Any]:
    after, turn = play.rulebook.copy(state), Turn(seat, lambda: Random(0))
    play.game.apply(after, move, turn)
    return " ".join(turn.said), after


def _shown(game: AnyGame, state: Any) -> object:
    view = game.observe(state, None)
    return plain(game.render(view)), game.stage(view), game.timer(state), _status(game, state, None)


def _status(game: AnyGame, state: Any, seat: Seat | None) -> object:
    status = game.status(state)
    if isinstance(status, Outcome):
        return status
    known = (prompt for prompt in status if not prompt.hidden or prompt.seat == seat)
    return [(p.seat, list(p.moves), p.text, p.closed, p.optional, p.hidden) for p in known]
