"""The point budget: what a character's stats and powers add up to."""

from math import ceil

from sccg import effects
from sccg.card_types import Form, Power, Super

_TYPICAL_HP = 40
_HITS_IN_A_TURN = 2


def limit(form: Form) -> int:
    return 120 if isinstance(form, Super) else 100


def stat_points(form: Form) -> int:
    return form.hp + form.mp + form.ap + form.sp + form.eq


def power_points(power: Power, owner: Form) -> int:
    """Half of what the power is worth beyond its price, unless its card says otherwise."""
    if power.points is not None:
        return power.points
    worth = sum(_worth(effect, owner) for effect in power.effects)
    if power.is_area:
        worth *= 2
    return max(1, ceil((worth - power.mp - power.sp - power.recoil) / 2))


def _worth(effect: effects.Effect, owner: Form) -> int:
    match effect:
        case effects.Damage():
            shares = owner.ap * effect.ap_percent + _TYPICAL_HP * effect.hp_percent
            return (effect.amount + shares // 100) * (100 + effect.leech_percent) // 100
        case effects.Heal():
            return effect.hp + _TYPICAL_HP * effect.hp_percent // 100 + effect.mp
        case effects.Revive():
            return 10 + effect.hp + _TYPICAL_HP * effect.hp_percent // 100 + 10 * effect.full_sp
        case effects.Shield():
            hits = min(filter(None, [effect.hits, effect.turns * _HITS_IN_A_TURN]), default=0)
            return hits * (3 if effect.element else 10) * effect.percent // 100
        case effects.Paralyse():
            return 8 * effect.turns
        case effects.Drain():
            return effect.mp + effect.sp + 3 * effect.ap
        case effects.Strengthen():
            return 3 * effect.ap
        case effects.Cure() | effects.Unequip():
            return 5
