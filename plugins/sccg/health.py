"""Every way that HP and MP change, other than paying for something."""

from referee import Seat, Turn
from sccg.board import Board
from sccg.state import Fighter


def wound(board: Board, fighter: Fighter, damage: int) -> str:
    """Take HP away, clearing statuses on death; return text giving the HP left and any death."""
    fighter.hp = max(0, fighter.hp - damage)
    if fighter.hp < fighter.lowest_hp:
        fighter.lowest_hp = fighter.hp
        board.state.eventful_round = board.state.round
    if fighter.hp:
        return board.health(fighter)
    lost = "".join(f", {charge.action} lost" for charge in fighter.charges)
    fighter.clear_statuses()
    return f"{board.health(fighter)}, dead{lost}"


def restore(board: Board, fighter: Fighter, hp: int = 0, mp: int = 0) -> str:
    """Give HP and MP, up to their maximums. Return the words for the gain: `5 HP (HP 30/30)`."""
    gains = []
    if hp:
        hp = min(hp, board.max_hp(fighter) - fighter.hp)
        fighter.hp += hp
        gains.append(f"{hp} HP (HP {fighter.hp}/{board.max_hp(fighter)})")
    if mp:
        mp = min(mp, board.card(fighter).mp - fighter.mp)
        fighter.mp += mp
        gains.append(f"{mp} MP (MP {fighter.mp}/{board.card(fighter).mp})")
    return " and ".join(gains) or "nothing"


def begin_life(board: Board, fighter: Fighter, hp: int) -> None:
    """Set the HP of a revived or transformed character, and forget its lowest HP so far."""
    fighter.hp = fighter.lowest_hp = min(hp, board.max_hp(fighter))


def update_hp_bonuses(board: Board, seat: Seat, turn: Turn) -> None:
    """Bring the side's bonuses to maximum HP up to date. A gain raises HP; a loss only caps it."""
    for fighter, traits in board.with_traits(board.allies(seat)):
        change = traits.bonus_hp - fighter.bonus_hp
        fighter.bonus_hp += change
        if change > 0 and fighter.hp:
            fighter.hp += change
            turn.say(f"{board.title(fighter)} gains {change} bonus HP: {board.health(fighter)}.")
        elif change < 0 and fighter.hp:
            left = wound(board, fighter, max(0, fighter.hp - board.max_hp(fighter)))
            turn.say(f"{board.title(fighter)} loses {-change} bonus HP: {left}.")
