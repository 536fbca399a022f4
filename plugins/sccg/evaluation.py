"""How well a side stands, for computer players. Everything is valued in points of damage."""

from referee import Seat
from sccg import passives
from sccg.board import Board
from sccg.kinds import Form
from sccg.state import Fighter

VICTORY = 10_000.0
MOVE = 12.0
LIFE = 12.0
ITEM_POINT = 2.0
MP = 0.6
SP = 0.8
AP = 1.0
BEST_AP = 1.5
THREAT = 0.4


def evaluate(board: Board, seat: Seat) -> float:
    state, sides = board.state, board.table.sides
    if state.over:
        winners = {side for side, player in zip(sides, state.players, strict=True) if player.is_in}
        return VICTORY if winners == {sides[seat]} else -VICTORY
    score = 0.0
    attackers = []
    auras = {}
    for owner, player in enumerate(state.players):
        side = sides[owner]
        if side not in auras:
            auras[side] = board.auras(owner)
        worth = ITEM_POINT * player.item_points
        best_ap = 0
        for fighter in player.field:
            if fighter.hp:
                active = board.passives(fighter, auras[side])
                ap = board.ap(fighter, active)
                best_ap = max(best_ap, ap)
                worth += _fighter_worth(board, fighter, ap, active)
                if side != sides[seat] and not fighter.paralysis:
                    attackers.append((ap, fighter.sp))
        for name in player.reserves:
            worth += _reserve_worth(board.pool.forms[name])
        worth += BEST_AP * best_ap
        score += worth if side == sides[seat] else -worth
    if state.seat == seat:
        score += MOVE * state.moves_left
    return score - THREAT * _threat(state.players[seat].field, attackers)


def _fighter_worth(
    board: Board, fighter: Fighter, ap: int, active: list[passives.Passive]
) -> float:
    assets = MP * fighter.mp + SP * fighter.sp + AP * ap + sum(map(_passive_worth, active))
    worth = LIFE + fighter.hp + assets * min(1.0, 0.5 + fighter.hp / 80) - 3 * fighter.paralysis
    for shield in fighter.shields.values():
        hits = min(shield.hits or 9, 1.5 * shield.turns or 9)
        worth += hits * (2 if shield.element else 9) * shield.percent / 100
    for charge in fighter.charges:
        damage = board.action(fighter, charge.action).damage
        target = charge.target and board.find(charge.target)
        if damage and target:
            worth += 0.8 * min(damage.amount + charge.boost, target.hp)
    return worth


def _reserve_worth(card: Form) -> float:
    return LIFE + card.hp + MP * card.mp + SP * card.sp + AP * card.ap - MOVE


def _passive_worth(passive: passives.Passive) -> float:
    match passive:
        case passives.Armour() | passives.Thorns():
            return 3 * passive.amount
        case passives.Regenerate():
            return 2 * (passive.hp + MP * passive.mp)
        case passives.Resist():
            return passive.percent / 30
        case passives.Steadfast():
            return 3
    return 0


def _threat(field: list[Fighter], attackers: list[tuple[int, int]]) -> float:
    worst = 0
    for fighter in field:
        if fighter.hp:
            reach = [ap for ap, sp in attackers if not fighter.defence or sp > fighter.defence]
            worst = max(worst, 3 * (max(reach, default=0) - fighter.defence))
    return worst
