"""How well a side stands, for computer players. Everything is valued in points of damage."""

from collections import defaultdict

from referee import Seat
from sccg.board import Board
from sccg.state import Fighter, Player
from sccg.traits import Traits
from sccg.turns import MOVES_IN_A_TURN

VICTORY = 10_000.0
MOVE = 12.0
LIFE = 12.0
ITEM_POINT = 2.0
MP = 0.6
SP = 0.8
AP = 1.0
BEST_AP = 1.5
THREAT = 0.4
BURST = 0.0
FRAIL = 0.5
STURDY_HP = 40.0
BENCH = 12.0
PARALYSIS = 3.0
SHIELD = 9.0
ARMOUR = 3.0
REGEN = 2.0
CHARGE = 0.8
SUPER = 0.0
KILL = 0.0


def evaluate(board: Board, seat: Seat) -> float:
    state, sides = board.state, board.table.sides
    ours = sides[seat]
    if state.over:
        left = {side for side, player in zip(sides, state.players, strict=True) if player.is_in}
        return VICTORY if left == {ours} else -VICTORY

    score = MOVE * state.moves_left if state.seat == seat else 0.0
    fielded: dict[str, list[Fighter]] = defaultdict(list)
    for side, player in zip(sides, state.players, strict=True):
        fielded[side] += player.field
        worth = _held_back(board, player)
        score += worth if side == ours else -worth

    attackers = []
    for side, fighters in fielded.items():
        worth, best_ap = 0.0, 0
        for fighter, traits in board.with_traits(fighters):
            if fighter.hp:
                ap = traits.ap + fighter.ap_change
                best_ap = max(best_ap, ap)
                worth += _fighter_worth(board, fighter, traits)
                if side != ours and not fighter.paralysis:
                    attackers.append((ap, fighter.sp))
        worth += BEST_AP * best_ap
        score += worth if side == ours else -worth
    return score - THREAT * _threat(state.players[seat].field, attackers)


def _held_back(board: Board, player: Player) -> float:
    worth = ITEM_POINT * player.item_points
    for name in player.reserves:
        card = board.pool.forms[name]
        worth += LIFE + card.hp + MP * card.mp + SP * card.sp + AP * card.ap - BENCH
    return worth


def _fighter_worth(board: Board, fighter: Fighter, traits: Traits) -> float:
    assets = (
        MP * fighter.mp
        + SP * fighter.sp
        + AP * (traits.ap + fighter.ap_change)
        + ARMOUR * (traits.armour + traits.thorns + traits.is_steadfast + len(traits.resistances))
        + REGEN * (traits.hp_each_turn + MP * traits.mp_each_turn)
    )
    if SUPER and board.super_of(fighter):
        assets += SUPER
    share = min(1.0, FRAIL + (1 - FRAIL) * fighter.hp / STURDY_HP)
    worth = LIFE + fighter.hp + assets * share - PARALYSIS * fighter.paralysis
    for shield in fighter.shields.values():
        hits = min(shield.hits or 9, 1.5 * shield.turns or 9)
        worth += SHIELD * hits * (0.25 if shield.element else 1) * shield.percent / 100
    for charge in fighter.charges:
        action = board.action(fighter, charge.action)
        target = charge.target and board.find(charge.target)
        if action.damage and target:
            worth += CHARGE * min(action.damage.amount + charge.boost, target.hp)
        elif action.damage and action.is_area:
            worth += CHARGE * action.damage.amount * 2.5
    return worth


def _threat(field: list[Fighter], attackers: list[tuple[int, int]]) -> float:
    worst = 0.0
    for fighter in field:
        if fighter.hp:
            for ap, sp in attackers:
                if sp > fighter.defence or not fighter.defence:
                    damage = MOVES_IN_A_TURN * (ap - fighter.defence) + BURST * sp
                    if damage >= fighter.hp:
                        damage += KILL
                    worst = max(worst, damage)
    return worst
