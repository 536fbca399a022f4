"""What the rules forbid. Each function gives the reason against something, or "" if it is legal."""

from referee import listing, plural
from sccg.board import Board
from sccg.card_types import Action, Equipment, Power
from sccg.state import Fighter

SUPER_MOVES = 2


def of_acting(board: Board, fighter: Fighter) -> str:
    return "" if fighter.hp else f"{fighter.name} is dead"


def of_attacking(board: Board, fighter: Fighter) -> str:
    if fighter.paralysis:
        return f"{fighter.name} is paralysed for {plural(fighter.paralysis, 'turn')}: no attacks"
    return of_acting(board, fighter)


def of_defending(board: Board, fighter: Fighter) -> str:
    return of_acting(board, fighter) or ("" if fighter.sp else f"{fighter.name} has no SP left")


def of_action(board: Board, user: Fighter, action: Action) -> str:
    """Return why the user cannot use the action now on any target, or "" if it can."""
    if board.state.round == 1 and not (isinstance(action, Power) and action.element == "defensive"):
        return f"Round 1 is for defensive moves, and {action.name} is not a Defensive power"
    if user.paralysis and action.is_attack:
        return of_attacking(board, user)
    if action.name in board.state.players[user.seat].used:
        return f"You have already used {action.name}, and it works once per player"
    if action.name in user.spells_cast:
        return f"{user.name} has already cast {action.name}, and it works once per character"
    if action.mp > user.mp:
        return f"{action.name} costs {action.mp} MP, and {user.name} has {user.mp}"
    if action.sp > user.sp:
        return f"{action.name} costs {action.sp} SP, and {user.name} has {user.sp}"
    return _of_area(board, user, action) if action.is_area else ""


def _of_area(board: Board, user: Fighter, action: Action) -> str:
    reasons = []
    for target in _aimed_at(board, user, action):
        if not (reason := of_target(board, user, action, target)):
            return ""
        reasons.append(reason)
    return f"{action.name} would affect nobody: {listing(dict.fromkeys(reasons), most=2)}"


def _aimed_at(board: Board, user: Fighter, action: Action) -> list[Fighter]:
    """Return the fighters on the side that the action is meant for."""
    return board.enemies(user.seat) if action.is_attack else board.allies(user.seat)


def area_targets(board: Board, user: Fighter, action: Action) -> list[Fighter]:
    return [
        one for one in _aimed_at(board, user, action) if not of_target(board, user, action, one)
    ]


def reaches(attacker: Fighter, target: Fighter) -> bool:
    return not target.defence or attacker.sp > target.defence


def of_target(board: Board, user: Fighter, action: Action, target: Fighter) -> str:
    if action.target == "anyone":  # Its players know whom it may be aimed at.
        return ""
    if action.is_attack:
        if board.are_allies(user, target):
            return f"{target.name} is on your own side"
    elif action.target == "self" and target is not user:
        return f"{action.name} only works on its user"
    elif action.target == "own" and target.seat != user.seat:
        return f"{action.name} only works on your own characters"
    elif not board.are_allies(user, target):
        return f"{action.name} only works on your own side"
    if action.target == "dead-ally":
        if target.hp:
            return f"{target.name} is not dead"
    elif not target.hp:
        return f"{target.name} is dead"
    wanted = action.target_must_be
    if wanted and not board.card(target).fits(wanted, target.character):
        return f"{action.name} only works on {wanted.describe()}"
    if action.is_attack and not reaches(user, target):
        return (
            f"{target.name} is out of reach: {user.name} has {user.sp} SP"
            f" and needs more than {target.defence}"
        )
    return ""


def of_equipping(board: Board, wearer: Fighter, equipment: Equipment, free_slots: int) -> str:
    """Return why the equipment cannot be put on now (already used, too few slots), or ""."""
    if equipment.name in board.state.players[wearer.seat].used:
        return f"You have already used {equipment.name}, and it works once per player"
    if equipment.slots > free_slots:
        slots = plural(equipment.slots, "slot")
        return f"{equipment.name} takes {slots}, and {wearer.name} has {max(0, free_slots)} free"
    return ""


def of_unequipping(board: Board, fighter: Fighter) -> str:
    return of_acting(board, fighter) if fighter.equipment else f"{fighter.name} has no equipment"


def of_going_super(board: Board, fighter: Fighter) -> str:
    if not fighter.hp:
        return of_acting(board, fighter)
    form = board.super_of(fighter)
    if form is None:
        is_super = fighter.name != fighter.character
        return f"{fighter.name} {'is already Super' if is_super else 'has no Super form'}"
    if board.state.moves_left < SUPER_MOVES:
        return f"Going Super takes {SUPER_MOVES} moves, and you have {board.state.moves_left} left"
    needs = form.requires
    is_met = (
        (needs.equipment is None or needs.equipment in fighter.equipment)
        and (needs.ally is None or board.has_ally(fighter, needs.ally))
        and (needs.hp_at_most is None or fighter.hp <= needs.hp_at_most)
        and (needs.from_round is None or board.state.round >= needs.from_round)
    )
    return "" if is_met else f"{form.name} needs {needs.describe()}"


def of_replacing(board: Board, fighter: Fighter) -> str:
    if fighter.hp:
        return f"{fighter.name} is alive, and only the dead are replaced"
    return "" if board.state.players[fighter.seat].reserves else "You have no reserves left"


def of_recovering(board: Board, fighter: Fighter) -> str:
    for enemy in board.enemies(fighter.seat):
        if enemy.hp:
            return f"You can recover only while no enemy is on the field, and {enemy.name} lives"
    return of_acting(board, fighter)
