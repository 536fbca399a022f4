"""Every way that HP and MP change, other than paying for something."""

from referee import Seat, Turn, listing
from sccg.board import Board
from sccg.state import Fighter


class Telling:
    """Reports results of one cause, naming each character as the room knows it."""

    def __init__(self, board: Board, turn: Turn, cause: str = "") -> None:
        self.board, self.turn, self.cause = board, turn, cause

    def __call__(self, fighter: Fighter, what: str, now: str = "") -> None:
        self.turn.report(self.cause, self.board.title(fighter), what, now)


def wound(tell: Telling, fighter: Fighter, damage: int, what: str) -> None:
    """Take HP away, and report it as `what`, unless that is empty. A death clears all statuses."""
    fighter.hp = max(0, fighter.hp - damage)
    if fighter.hp < fighter.lowest_hp:
        fighter.lowest_hp = fighter.hp
        tell.board.state.eventful_round = tell.board.state.round
    if what:
        tell(fighter, what, tell.board.health(fighter))
    if not fighter.hp:
        lost = listing(charge.action for charge in fighter.charges)
        tell(fighter, f"dies, with {lost} unfired!" if lost else "dies!")
        fighter.clear_statuses()


def restore(tell: Telling, fighter: Fighter, hp: int = 0, mp: int = 0) -> None:
    """Give HP and MP, up to their maximums, and report any gain."""
    most_mp = tell.board.card(fighter).mp
    hp, mp = min(hp, tell.board.max_hp(fighter) - fighter.hp), min(mp, most_mp - fighter.mp)
    fighter.hp += hp
    fighter.mp += mp
    if hp:
        tell(fighter, f"regains {hp} HP", f"{fighter.hp}/{tell.board.max_hp(fighter)}")
    if mp:
        tell(fighter, f"regains {mp} MP", f"{fighter.mp}/{most_mp}")


def begin_life(board: Board, fighter: Fighter, hp: int) -> None:
    """Set the HP of a revived or transformed character, and forget its lowest HP so far."""
    fighter.hp = fighter.lowest_hp = min(hp, board.max_hp(fighter))


def update_hp_bonuses(tell: Telling, seat: Seat) -> None:
    """Bring the side's bonuses to maximum HP up to date. A gain raises HP; a loss only caps it."""
    board = tell.board
    for fighter, traits in board.with_traits(board.allies(seat)):
        change = traits.bonus_hp - fighter.bonus_hp
        fighter.bonus_hp += change
        if change > 0 and fighter.hp:
            fighter.hp += change
            tell(fighter, f"gains {change} HP", f"{fighter.hp}/{board.max_hp(fighter)}")
        elif change < 0 and fighter.hp:
            excess = max(0, fighter.hp - board.max_hp(fighter))
            wound(tell, fighter, excess, f"loses {-change} max HP")


def end_bonuses_of(board: Board, turn: Turn, dead: list[Fighter]) -> None:
    """Update the bonuses of the side that some of its characters have just died from."""
    worn = [
        name for one in dead for name in one.equipment if name in board.pool.equipment_giving_hp
    ]
    texts = [f"{name} ({board.pool.equipment[name].rules_text()})" for name in worn]
    cause = f"Without {listing(texts or [one.name for one in dead])}"
    update_hp_bonuses(Telling(board, turn, cause), dead[0].seat)
