"""Whether a win that is there this turn is taken, by a search that shares nothing with theirs."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

from benchmarks.computers.duels import rulebook_of
from referee import Outcome, Turn
from referee.computer.selfplay import SelfPlay, table_for
from referee.core.contract.results import is_draw, winners
from referee.core.grammar.parser import scope_of
from referee.core.match.record import Level

_MOST_POSITIONS = 15_000
_LAST_TURNS = 3
_OTHER_ORDERS = 3


def _can_win(play: SelfPlay, start: Any) -> bool:
    """Every move that the domains offer is tried, against every block. It plays no card that has
    yet to be drawn, and gives up at `_MOST_POSITIONS`."""
    game, rulebook, seen = play.game, play.rulebook, {}
    (first,) = game.status(start)
    hand = start.piles[first.seat].hand if rulebook.has_secrets else None

    def wins(state: Any) -> bool:
        status = game.status(state)
        if isinstance(status, Outcome):
            return not is_draw(status, game.table.sides) and first.seat in winners(
                status, game.table.sides
            )
        (prompt,) = status
        is_ours = prompt.seat == first.seat
        if prompt.turn != first.turn or not (is_ours or hand is not None):
            return False
        if (key := rulebook.encode(state)) not in seen and len(seen) < _MOST_POSITIONS:
            scope = scope_of(game, state, prompt.seat)
            forms = (rulebook.grammar.forms[kind] for kind in prompt.moves)
            moves = [move for form in forms for move in form.moves(scope, play.choices)]
            seen[key] = (any if is_ours else all)(wins(after(state, prompt.seat, m)) for m in moves)
        return seen.get(key, False)

    def after(state: Any, seat: int, move: Any) -> Any:
        state = rulebook.copy(state)
        held = None if hand is None else len(state.piles[first.seat].hand) - hasattr(move, "card")
        game.apply(state, move, Turn(seat))
        if held is not None and game.status(state) and state.board.turn == first.turn:
            del state.piles[first.seat].hand[held:]
        seen.setdefault(len(seen), False)
        return state

    return wins(start)


def _can_surely_win(play: SelfPlay, start: Any) -> bool:
    """Whatever the order of the face-down cards, so that a lucky location does not count."""
    (first,) = play.game.status(start)
    view = play.game.observe(start, first.seat)
    others = (play.game.imagine(view, play.choices) for _ in range(_OTHER_ORDERS))
    return _can_win(play, start) and all(_can_win(play, other) for other in others)


def _chances(game: str, level: Level, number: int) -> list[bool]:
    """For each of the last turns of a match that had a win in it, whether the level takes it."""
    rulebook = rulebook_of(game)
    play, starts, last = SelfPlay(rulebook, table_for(rulebook, 2, 0, ""), number), [], None
    for prompt in play.prompts():
        turn = (prompt.turn, play.state.board.on_turn if rulebook.has_secrets else prompt.seat)
        starts += [rulebook.copy(play.state)] * (turn != last and not prompt.preparing)
        last = turn
        play.apply(prompt, play.computer_move(prompt, "easy" if number % 2 else "normal"))
    taken = []
    for start in (each for each in starts[-_LAST_TURNS:] if _can_surely_win(play, each)):
        play.state, (first,) = rulebook.copy(start), play.game.status(start)
        for prompt in play.prompts():
            if prompt.turn != first.turn or not (prompt.seat == first.seat or rulebook.has_secrets):
                taken.append(False)
                break
            play.apply(prompt, play.computer_move(prompt, level))
        else:
            taken.append(first.seat in winners(play.outcome, play.game.table.sides))
    return taken


def missed_wins(game: str, level: Level, matches: int) -> str:
    with ProcessPoolExecutor() as pool:
        taken = [
            each
            for found in pool.map(partial(_chances, game, level), range(matches))
            for each in found
        ]
    return f"{game}: {level} takes {sum(taken)} of {len(taken)} wins that are there this turn"
