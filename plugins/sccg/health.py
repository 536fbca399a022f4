"""Every way that HP and MP change, other than paying for something."""

from referee import Seat, Turn
from sccg.board import Board
from sccg.state import Fighter


def wound(board: Board, fighter: Fighter, damage: int) -> str:
    """Takes HP away, and gives the words for what is left."""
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
    """Gives HP and MP up to their maximums, and the words for it: `5 HP (HP 30/30)`."""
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
    """A new, revived or transformed character starts with this HP, whatever went before."""
    fighter.hp = fighter.lowest_hp = min(hp, board.max_hp(fighter))


def update_hp_bonuses(board: Board, seat: Seat, turn: Turn) -> None:
    """On the seat's side, a new bonus to maximum HP raises HP, and a lost one only caps it."""
    for fighter, traits in board.with_traits(board.allies(seat)):
        change = traits.bonus_hp - fighter.bonus_hp
        fighter.bonus_hp += change
        if change > 0 and fighter.hp:
            fighter.hp += change
            turn.say(f"{board.title(fighter)} gains {change} bonus HP: {board.health(fighter)}.")
        elif change < 0 and fighter.hp:
            left = wound(board, fighter, max(0, fighter.hp - board.max_hp(fighter)))
            turn.say(f"{board.title(fighter)} loses {-change} bonus HP: {left}.")
