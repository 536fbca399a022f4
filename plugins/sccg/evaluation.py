"""How well a side stands, for computer players. Everything is valued in points of damage."""

from collections import defaultdict

from referee import Seat
from sccg import refusals
from sccg.board import Board
from sccg.damage import work_out_hit
from sccg.effects import Shield
from sccg.state import Charge, Fighter, Player
from sccg.traits import Traits
from sccg.turns import MOVES_IN_A_TURN

MOVE = 19.0
"""The worth of a move: about one good attack. So going Super costs two, and `end` is a loss."""
LIFE = 14.0
ITEM_POINT = 2.2
MP = 1.0
SP = 1.3
"""The worth of 1 SP: a little over what it buys as a boost, so the healthy keep it for a kill."""
AP = 2.7
BEST_AP = 2.7
"""The further worth of 1 AP on the character who will make most of a side's attacks."""
PROTECTION = 3.0
"""The worth of a point of armour or thorns, of a resistance or of an immunity."""
KEY_TO_A_SUPER = 10.0
PARALYSED_TURN = 3.5
TURNS_TO_LIVE = 1.7
HEALTHY_HP = 66
CHANCE_TO_FIRE = 0.6
THREAT = 0.5
HEAVIEST_HIT = 50


def evaluate(board: Board, seat: Seat) -> float:
    state, sides = board.state, board.table.sides
    ours = sides[seat]
    worth: dict[str, float] = defaultdict(float)
    fielded: dict[str, list[Fighter]] = defaultdict(list)
    for side, player in zip(sides, state.players, strict=True):
        worth[side] += _held_back(board, player)
        fielded[side] += player.field

    attackers = []
    for side, fighters in fielded.items():
        best_ap = 0
        for fighter, traits in board.with_traits(fighters):
            if fighter.hp:
                ap = traits.ap + fighter.ap_change
                best_ap = max(best_ap, ap)
                worth[side] += _fighter_worth(board, fighter, traits)
                if side != ours and not fighter.paralysis:
                    attackers.append((fighter, ap))
        worth[side] += BEST_AP * best_ap

    lead = worth.pop(ours) - sum(worth.values())
    initiative = MOVE * state.moves_left if state.seat == seat else 0
    return lead + initiative - THREAT * _threat(state.players[seat], attackers)


def distance_to_win(board: Board, seat: Seat) -> float | None:
    """Estimate the enemy HP left after this turn's attacks, or `None` if no win is in reach."""
    state, sides = board.state, board.table.sides
    enemies = [p for side, p in zip(sides, state.players, strict=True) if side != sides[seat]]
    if state.seat != seat or state.round < 2 or any(enemy.reserves for enemy in enemies):
        return None
    hps = [fighter.hp for enemy in enemies for fighter in enemy.field if fighter.hp]
    if max(hps, default=0) > HEAVIEST_HIT * state.moves_left:
        return None
    own = [fighter for fighter in state.players[seat].field if fighter.hp]
    best_ap = max(map(board.ap, own), default=0)
    return sum(hps) - best_ap * state.moves_left - sum(fighter.sp for fighter in own) / 2


def _held_back(board: Board, player: Player) -> float:
    worth = ITEM_POINT * player.item_points
    for name in player.reserves:
        card = board.pool.forms[name]
        worth += LIFE + card.hp + MP * card.mp + SP * card.sp + AP * card.ap - MOVE
    return worth


def _fighter_worth(board: Board, fighter: Fighter, traits: Traits) -> float:
    immunities = len(traits.resistances) - len(traits.weaknesses) + len(set(traits.immunities))
    assets = (
        MP * fighter.mp
        + SP * fighter.sp
        + AP * (traits.ap + fighter.ap_change)
        + sum(empowerment.amount for empowerment in traits.empowerments)
        + PROTECTION * (traits.armour + traits.thorns + immunities)
        + TURNS_TO_LIVE * (traits.hp_each_turn + MP * traits.mp_each_turn)
    )
    form = board.super_of(fighter) if fighter.equipment else None
    if form and form.requires.equipment in fighter.equipment:
        assets += KEY_TO_A_SUPER
    # The wounded may not live to use what they have, so they spend it, and are finished off.
    prospects = min(1.0, 0.5 + 0.5 * fighter.hp / HEALTHY_HP)
    worth = LIFE + fighter.hp + prospects * assets - PARALYSED_TURN * fighter.paralysis
    if poison := fighter.poison:
        worth -= min(fighter.hp, poison.amount * (poison.turns or 2 * TURNS_TO_LIVE))
    for change in fighter.timed_changes:  # It was counted above as if it lasted.
        worth -= (AP + BEST_AP) * change.ap * max(0, 1 - change.turns / (2 * TURNS_TO_LIVE))
    for shield in fighter.shields.values():
        worth += _shield_worth(shield)
    for charge in fighter.charges:
        worth += CHANCE_TO_FIRE * _charge_damage(board, fighter, charge)
    return worth


def _shield_worth(shield: Shield) -> float:
    hits = min(filter(None, [shield.hits, 2 * shield.turns]))
    chance_to_matter = 0.06 if shield.element else 0.75
    return hits * chance_to_matter * (shield.amount or MOVE * shield.percent / 100)


def _charge_damage(board: Board, caster: Fighter, charge: Charge) -> int:
    action = board.action(caster, charge.action)
    return sum(
        min(target.hp, work_out_hit(board, caster, action, charge.boost, target).damage)
        for target in refusals.area_targets(board, caster, action)
        if charge.target in (None, target.id) and not caster.paralysis
    )


def _threat(player: Player, attackers: list[tuple[Fighter, int]]) -> int:
    """Return the most that a turn of basic attacks could do to one of the player's characters."""
    worst = 0
    for fighter in player.field:
        if fighter.hp:
            for attacker, ap in attackers:
                if ap - fighter.defence > worst and refusals.reaches(attacker, fighter):
                    worst = ap - fighter.defence
    return MOVES_IN_A_TURN * worst
