"""The arithmetic of one hit, with its working."""

import msgspec

from sccg.board import Board
from sccg.card_types import Action, Power
from sccg.effects import Damage, Otherwise, Shield
from sccg.state import Fighter
from sccg.traits import Traits


class Hit(msgspec.Struct):
    damage: int
    working: str
    """The damage and how it came about: `4 (13 AP - 9 defence)`, or just `19`."""
    is_blocked: bool
    """Whether a shield or a resistance stopped all of the hit, and so its other effects too."""
    traits: Traits
    """The target's traits, as they were before anyone fell to the same attack."""


def work_out_hit(
    board: Board, attacker: Fighter, action: Action, boost: int, target: Fighter
) -> Hit:
    """Work out one hit: add, then subtract, then take percentages, and round once at the end."""
    traits = board.traits(target)
    percentages = _percentages(action, target, traits)
    is_blocked = any(change == -100 for change, _ in percentages)
    damage = action.damage
    if damage is None:
        return Hit(0, "", is_blocked, traits)

    if damage.otherwise and _fits(board, target, damage.otherwise):
        damage = msgspec.structs.replace(damage, amount=damage.otherwise.amount)
    hundredths, working = _base(board, attacker, action, damage, target)
    additions = [(boost, "boost"), (-target.defence, "defence"), (-traits.armour, "armour")]
    additions += [
        (-each.amount, "shield") for each in target.shields.values() if covers(each, action)
    ]
    if isinstance(action, Power):
        bonuses = board.traits(attacker).empowerments
        additions += [(b.amount, "bonus") for b in bonuses if b.element in (None, action.element)]
    for change, cause in additions:
        if change:
            hundredths += 100 * change
            working += f" {'+' if change > 0 else '-'} {abs(change)} {cause}"

    numerator, denominator = max(0, hundredths), 100
    for change, cause in percentages:
        numerator, denominator = numerator * (100 + change), denominator * 100
        working += f", {change:+}% {cause}"
    if numerator % denominator:
        working += ", rounded up" if damage.round_up else ", rounded down"
    total = divide(numerator, denominator, damage.round_up)
    if working in (_printed(action, damage), f"{total} AP"):
        return Hit(total, str(total), is_blocked, traits)
    return Hit(total, f"{total} ({working})", is_blocked, traits)


def _fits(board: Board, target: Fighter, case: Otherwise) -> bool:
    most = board.max_hp(target)
    by_health = {"below-half": 2 * target.hp < most, "full": target.hp == most, None: True}
    return by_health[case.health] and board.card(target).fits(case.target, target.character)


def divide(numerator: int, denominator: int, round_up: bool = False) -> int:
    quotient, remainder = divmod(numerator, denominator)
    return quotient + 1 if round_up and remainder else quotient


def covers(shield: Shield, action: Action) -> bool:
    return shield.element in (None, action.element)


def _base(
    board: Board, attacker: Fighter, action: Action, damage: Damage, target: Fighter
) -> tuple[int, str]:
    """Return the unmodified damage in hundredths of a point, and text showing how it adds up."""
    hundredths, terms = 100 * damage.amount, []
    if damage.amount:
        terms.append(_printed(action, damage))
    if damage.ap_percent:
        ap = board.ap(attacker)
        hundredths += damage.ap_percent * ap
        terms.append(f"{ap} AP" if damage.ap_percent == 100 else f"{damage.ap_percent}% of {ap} AP")
    if damage.hp_percent:
        hundredths += damage.hp_percent * target.hp
        terms.append(f"{damage.hp_percent}% of {target.hp} HP")
    return hundredths, " + ".join(terms)


def _printed(action: Action, damage: Damage) -> str:
    return f"{damage.amount} {action.element or 'base'}"


def _percentages(action: Action, target: Fighter, traits: Traits) -> list[tuple[int, str]]:
    changes = []
    for weakness in traits.weaknesses:
        if weakness.element == action.element:
            changes.append((weakness.percent, "weakness"))
    for resistance in traits.resistances:
        if resistance.element == action.element:
            changes.append((-resistance.percent, "resistance"))
    for shield in target.shields.values():
        if covers(shield, action) and not shield.amount:
            changes.append((-shield.percent, "shield"))
    return changes
