"""The passing of turns and rounds, what happens as they start and end, and the end of the match."""

from referee import Outcome, Seat, Turn
from sccg import actions, health, refusals
from sccg.board import Board
from sccg.effects import Poison
from sccg.health import Telling
from sccg.state import Charge, Fighter

MOVES_IN_A_TURN = 3


def advance(board: Board, turn: Turn) -> None:
    """End and start turns as needed until a player has something to decide or the match is over."""
    state = board.state
    while _is_contested(board):
        if not state.round and any(player.is_picking for player in state.players):
            return
        if state.moves_left and state.players[state.seat].is_in:
            return
        _end_turn(board, turn)
        _pass_turn(board)
        if state.round - state.eventful_round > board.table.options.stalemate:
            state.round -= 1
            state.over = True
            return
        _start_turn(board, turn)


def outcome(board: Board) -> Outcome:
    standing, fallen = _standing(board), board.state.fallen[::-1]
    if not standing:
        return Outcome(fallen, "Everyone left is out at once.")
    reason = ""
    if len({board.table.sides[seat] for seat in standing}) > 1:
        rounds = board.table.options.stalemate
        reason = f"Stalemate: no death and no new lowest HP in {rounds} rounds."
    return Outcome([standing, *fallen], reason)


def _standing(board: Board) -> list[Seat]:
    fallen = {seat for group in board.state.fallen for seat in group}
    return [seat for seat in range(len(board.state.players)) if seat not in fallen]


def _is_contested(board: Board) -> bool:
    """Record the sides that have just gone out. Return False if that ends the match."""
    state, sides = board.state, board.table.sides
    seats_in = [seat for seat, player in enumerate(state.players) if player.is_in]
    if len(seats_in) == len(sides):
        return True
    sides_in = {sides[seat] for seat in seats_in}
    out = [seat for seat, side in enumerate(sides) if side not in sides_in]
    if len(out) > sum(map(len, state.fallen)):
        state.fallen.append([seat for seat in _standing(board) if seat in out])
    state.over = len(sides_in) < 2
    return not state.over


def _pass_turn(board: Board) -> None:
    state = board.state
    seats_in = [seat for seat, player in enumerate(state.players) if player.is_in]
    later = [seat for seat in seats_in if seat > state.seat]
    if later and state.round:
        state.seat = later[0]
    else:
        state.round += 1
        state.seat = seats_in[0]
    state.moves_left = 1 if state.round == 1 else MOVES_IN_A_TURN


def _end_turn(board: Board, turn: Turn) -> None:
    for fighter in board.state.players[board.state.seat].field:
        if fighter.paralysis:
            fighter.paralysis -= 1
        if fighter.timed_changes:
            _age_changes(board, fighter, turn)


def _age_changes(board: Board, fighter: Fighter, turn: Turn) -> None:
    for change in fighter.timed_changes:
        change.turns -= 1
        if not change.turns:
            fighter.ap_change -= change.ap
            Telling(board, turn)(fighter, f"loses its {change.ap:+} AP")
    fighter.timed_changes = [change for change in fighter.timed_changes if change.turns]


def _start_turn(board: Board, turn: Turn) -> None:
    seat = board.state.seat
    tell = Telling(board, turn, f"As {board.table.names[seat]}'s turn starts")
    for fighter, traits in board.with_traits(board.allies(seat)):
        if fighter.seat == seat and fighter.hp:
            fighter.defence = 0
            if fighter.shields:
                _age_shields(tell, fighter)
            if traits.hp_each_turn or traits.mp_each_turn:
                health.restore(tell, fighter, traits.hp_each_turn, traits.mp_each_turn)
    for fighter in board.state.players[seat].field:
        if fighter.poison:
            _suffer(tell, fighter, fighter.poison)
    for fighter in board.state.players[seat].field:
        while fighter.charges:
            _fire(board, fighter, fighter.charges.pop(0), turn)


def _suffer(tell: Telling, fighter: Fighter, poison: Poison) -> None:
    health.wound(tell, fighter, poison.amount, f"loses {poison.amount} to poison")
    if not fighter.hp:
        health.end_bonuses_of(tell.board, tell.turn, [fighter])
    elif poison.turns:
        poison.turns -= 1
        fighter.poison = poison if poison.turns else None


def _age_shields(tell: Telling, fighter: Fighter) -> None:
    for source, shield in list(fighter.shields.items()):
        if shield.turns:
            shield.turns -= 1
            if not shield.turns:
                del fighter.shields[source]
                tell(fighter, f"loses {source}")


def _fire(board: Board, caster: Fighter, charge: Charge, turn: Turn) -> None:
    action = board.action(caster, charge.action)
    if charge.target is None:
        targets = refusals.area_targets(board, caster, action)
        obstacle = "" if targets else "nobody is in reach"
    elif target := board.find(charge.target):
        targets, obstacle = [target], refusals.of_target(board, caster, action, target)
    else:
        targets, obstacle = [], f"{charge.target[1]} has left the field"
    if caster.paralysis:
        obstacle = f"{caster.name} is paralysed"
    if obstacle:
        turn.say(f"{action.name} is discarded, as {obstacle}.")
    else:
        tell = Telling(board, turn, f"{board.title(caster)} fires {action.name}")
        turn.say(f"{tell.cause}.")
        actions.take_effect(tell, caster, action, targets, charge.boost)
