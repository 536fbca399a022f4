"""The Combat Phase: attacks on units, attacks on structures, and blocks."""

from collections.abc import Sequence

from smite2.action import Action, hp_left
from smite2.naming import counted, tagged
from smite2.state import Building, Unit
from smite2.stats import Stats
from smite2.triggers import resolve


def attack_unit(action: Action, attacker_id: int, target_id: int) -> None:
    board = action.board
    [attacker] = board.attacker.units_by_id([attacker_id])
    [target] = board.defender.units_by_id([target_id])
    stats = action.stats([attacker, target])
    board.phase = "combat"
    name = tagged(board, attacker)
    action.note_attack(attacker)
    action.say(f"{name} hits {_strike(action, attacker, target, stats)}.")
    if action.options.strike_back and stats[target.id].atk:
        action.say(f"{target.card} strikes back at {_strike(action, target, attacker, stats)}.")
    action.trigger("attacks", attacker, attacker.owner, [target], target)
    action.trigger("attacked", target, target.owner, [attacker])
    resolve(action)


def _strike(action: Action, striker: Unit, target: Unit, stats: dict[int, Stats]) -> str:
    atk, before = stats[striker.id].atk, stats[target.id]
    dealt = action.hurt(target, atk, [striker])
    action.steal_life(striker, dealt)
    hp = max(0, before.hp - dealt)
    return f"{action.name(target, dead=not hp)} for {atk}: HP {hp}/{before.max_hp}"


def attack_structure(action: Action, attacker_ids: Sequence[int]) -> None:
    board = action.board
    board.phase = "combat"
    board.attackers = list(attacker_ids)
    if all("cannot-block" in unit.keywords for unit in board.defender.units):
        answer_attack(action, ())
        return
    attackers = board.attacker.units_by_id(board.attackers)
    structure = board.defender.active_structure
    target = action.structure_name(structure)
    health = f" (HP {structure.hp}/{structure.max_hp})" if structure.max_hp > 1 else ""
    damage = sum(stats.atk for stats in action.stats(attackers).values())
    action.say(f"{_units_who(action, attackers, 'attack')} {target}{health} with {damage} ATK.")


def answer_attack(action: Action, blocker_ids: Sequence[int]) -> None:
    """Carry out the pending attack on a structure, with these blockers taking the damage first."""
    board = action.board
    structure = board.defender.active_structure
    attackers = board.attacker.units_by_id(board.attackers)
    blockers = board.defender.units_by_id(blocker_ids)
    stats = action.stats(attackers + blockers)
    shield = sum(stats[unit.id].hp for unit in blockers)

    strikers: list[Unit] = []
    damage = 0
    for attacker in attackers:
        if damage < shield + structure.hp:
            strikers.append(attacker)
            damage += stats[attacker.id].atk
    unused = attackers[len(strikers) :]
    board.attackers = []

    blocked = _absorb(action, blockers, strikers, stats)
    action.damage_structure(structure, damage - blocked)
    _tell_strike(action, strikers, structure, damage, blocked)
    for striker in strikers:
        action.note_attack(striker)
        action.steal_life(striker, stats[striker.id].atk)
        action.trigger("attacks", striker, striker.owner, cause=structure)
    action.trigger("attacked", structure, structure.owner, strikers)
    if not structure.hp:
        action.destroy_structure(structure)
    if unused and not action.is_over:
        action.say(f"{_units_who(action, unused, 'stay')} ready.")
    resolve(action)


def _absorb(
    action: Action, blockers: list[Unit], strikers: list[Unit], stats: dict[int, Stats]
) -> int:
    """Have each blocker in turn take what it can of the damage. Return how much they stopped."""
    left = damage = sum(stats[striker.id].atk for striker in strikers)
    by_amount: dict[int, list[Unit]] = {}
    for blocker in blockers:
        if absorbed := min(left, stats[blocker.id].hp):
            action.hurt(blocker, absorbed, strikers)
            action.trigger("blocks", blocker, blocker.owner, strikers)
            left -= absorbed
            by_amount.setdefault(absorbed, []).append(blocker)
    for absorbed, units in by_amount.items():
        action.report_health("", units, f"blocks {absorbed}")
    return damage - left


def _tell_strike(
    action: Action, strikers: list[Unit], structure: Building, damage: int, blocked: int
) -> None:
    target = action.structure_name(structure)
    if blocked == damage:
        action.say(f"Nothing reaches {target}.")
        return
    party = _units_who(action, strikers, "hit")
    action.say(f"{party} {target} for {damage - blocked}{hp_left(structure)}.")


def _units_who(action: Action, units: list[Unit], verb: str) -> str:
    """Return the units with a verb that agrees: `Thor hits`, `Thor and Clay Soldier x2 hit`."""
    if len(units) == 1:
        return f"{tagged(action.board, units[0])} {verb}s"
    return f"{counted(unit.card for unit in units)} {verb}"
