"""Computer players. They see their seat's view, and work for any game."""

from contextlib import suppress

from referee.computer import finishing, lookahead, playouts
from referee.computer.thinker import OutOfThought, Thinker
from referee.core.contract.game import Move, supplies
from referee.core.match.errands import Question

THINKING_TIME = 1.5
"""The seconds that a timed search may take. Its count of steps usually ends it sooner."""

_STEPS_OF_LOOKAHEAD = 4000
_STEPS_OF_PLAYOUTS = {"easy": 150, "normal": 2500, "hard": 30_000}
_GLANCED_AT = 3


def choose(question: Question, *, timed: bool = True) -> Move | None:
    """Return a computer player's move, or `None` to let an optional prompt go by.

    Every search stops after a fixed count of steps. A `timed` one also stops after `THINKING_TIME`,
    so only an untimed one is sure to give the same move on every machine.
    """
    prompt, game = question.prompt, question.game
    if prompt.preparing and prompt.default is not None:
        return prompt.default
    thinker = Thinker(question, THINKING_TIME if timed else None)
    moves = thinker.own_moves() if supplies(game, "imagine") else []
    if prompt.optional and moves and supplies(game, "evaluate"):
        return _improvement(thinker, moves)
    if len(moves) < 2:
        return moves[0] if moves else _any_move(thinker)
    if not supplies(game, "evaluate"):
        return playouts.best_move(thinker, moves, _STEPS_OF_PLAYOUTS[question.level])
    if question.level == "easy":
        return _greediest(thinker, _noticed_by_a_beginner(thinker, moves))
    greediest = _greediest(thinker, moves)
    best = finishing.winning_move(thinker, moves)
    if best is None and question.level == "hard":
        best = lookahead.best_move(thinker, moves, _STEPS_OF_LOOKAHEAD)
    return best or greediest


def at_random(question: Question) -> Move | None:
    return None if question.prompt.optional else _any_move(Thinker(question))


def _any_move(thinker: Thinker) -> Move | None:
    prompt = thinker.question.prompt
    move = thinker.rulebook.grammar.draw(prompt.moves, thinker.scope, thinker.rng) or prompt.default
    if move is None and not prompt.optional:
        raise RuntimeError(f"seat {prompt.seat} is asked for a move, but none is legal")
    return move


def _worths(thinker: Thinker, moves: list[Move]) -> list[tuple[float, Move]]:
    """Return (score, move) for each legal move, stopping early if steps or time run out."""
    world, seat, found = thinker.world(), thinker.seat, []
    with suppress(OutOfThought):
        for move, after in thinker.legal(world, seat, moves):
            found.append((thinker.worth(after.state, seat), move))
    return found


def _greediest(thinker: Thinker, moves: list[Move]) -> Move:
    return max(_worths(thinker, moves), key=lambda each: each[0], default=(0, moves[0]))[1]


def _improvement(thinker: Thinker, moves: list[Move]) -> Move | None:
    """Return the best move, or `None` if it is no better than making none.

    Each is judged as the running timer ends, since an answer may pay off only then.
    """
    world, seat = thinker.world(), thinker.seat
    options: list[tuple[float, Move | None]] = [
        (thinker.worth(thinker.at_close(world), seat), None)
    ]
    with suppress(OutOfThought):
        for move, after in thinker.legal(world, seat, moves):
            options.append((thinker.worth(thinker.at_close(after), seat), move))
    return max(options, key=lambda each: each[0])[1]


def _noticed_by_a_beginner(thinker: Thinker, moves: list[Move]) -> list[Move]:
    """Return one move of the type that the prompt lists earliest, plus the first few of `moves`."""
    kinds = thinker.question.prompt.moves
    obvious = min(moves, key=lambda move: kinds.index(type(move)))
    return [obvious, *moves[: _GLANCED_AT - 1]]
