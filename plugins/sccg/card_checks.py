"""The checks on a card whose keys and values are all well formed, and the point budget."""

import re
from collections.abc import Iterator, Sequence
from math import ceil

from referee import Card, CardFault, Cards
from sccg import effects, passives
from sccg.card_types import Action, Character, Equipment, Form, Item, Power, Spell, Super
from sccg.categories import EXCLUSIVE_CLASSES, Restriction

Faults = Iterator[tuple[str, str]]
"""Pairs of a field and what to do about it."""

_POWER_NAME = re.compile(r"[^\W_][\w .'\u2019&!-]{0,39}")
_NO_SPEED = "Speed never comes back, except by going Super or by a revival. Remove sp."
_TYPICAL_HP = 40
_HITS_IN_A_TURN = 2


def check(cards: Cards) -> Iterator[CardFault]:
    for card in cards:
        for field, message in _card_faults(card, cards):
            yield CardFault(card.name, field, message)


def _card_faults(card: Card, cards: Cards) -> Faults:
    if isinstance(card, Form):
        yield from _form_faults(card, cards)
    if isinstance(card, Character) and card.super:
        yield from _super_faults(card, card.super, cards)
    if isinstance(card, Super):
        yield from _misnamed("requires.equipment", card.requires.equipment, Equipment, cards)
        yield from _misnamed("requires.ally", card.requires.ally, Form, cards)
    if isinstance(card, Action):
        yield from _action_faults(card, cards)
    if isinstance(card, Equipment):
        yield from _restriction_faults("user-must-be", card.user_must_be, cards)
        yield from _passive_faults(card.passives, cards)


def _form_faults(form: Form, cards: Cards) -> Faults:
    alliance = EXCLUSIVE_CLASSES.get(form.class_, form.alliance)
    if alliance != form.alliance:
        yield "class", f"Only {alliance} has the {form.class_} class. Change one or the other."
    if len(form.powers) > 2:
        yield "powers", f"A character has at most 2 powers, not {len(form.powers)}."
    stats, limit = stat_points(form), 120 if isinstance(form, Super) else 100
    powers = sum(power_points(power, form) for power in form.powers)
    if (excess := stats + powers - limit) > 0:
        total = f"Stats ({stats}) and powers ({powers}) total {stats + powers} points"
        yield "points", f"{total}, and the limit is {limit}. Take off {excess}."
    taken = {_letters(name) for name in cards.of(Action)}
    for power in form.powers:
        if not _POWER_NAME.fullmatch(power.name):
            yield "powers", "A power's name is up to 40 letters, digits, spaces and . ' & ! or -."
        elif _letters(power.name) in taken:
            yield "powers", f"{power.name} is also another power, an item or a spell. Rename it."
        taken.add(_letters(power.name))
        for field, message in _action_faults(power, cards):
            yield f"powers.{power.name}.{field}", message
    yield from _passive_faults(form.passives, cards)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _super_faults(character: Character, name: str, cards: Cards) -> Faults:
    if name not in cards.of(Super):
        yield "super", f"There is no Super called {name}. Add it as a [[super]]."
    first = next(other for other in cards.of(Character).values() if other.super == name)
    if first is not character:
        yield "super", f"{name} is already the Super of {first.name}. Give each its own."


def _action_faults(action: Action, cards: Cards) -> Faults:
    yield from _price_faults(action)
    if isinstance(action, Power) and action.element is None:
        yield "element", 'Give the power an element, or element = "defensive".'
    if action.element == "defensive" and action.is_attack:
        yield "element", "An attack cannot be Defensive. Give it an element."
    if action.boostable and (isinstance(action, Item) or not action.damage):
        yield "boostable", "Only a power or a spell that does damage can be boosted."
    if action.charging and (isinstance(action, Item) or not action.is_attack):
        yield "charging", "Only a power or a spell that attacks can charge."
    yield from _restriction_faults("user-must-be", action.user_must_be, cards)
    yield from _restriction_faults("target-must-be", action.target_must_be, cards)
    for message in _effect_faults(action):
        yield "effects", message


def _price_faults(action: Action) -> Faults:
    if isinstance(action, Item):
        for field, amount in (("mp", action.mp), ("sp", action.sp), ("recoil", action.recoil)):
            if amount:
                yield field, "A standard item drains none of its user's stats. Make it a [[spell]]."
    elif not (action.mp or action.sp or action.by_hand):
        kind = "chaotic spell" if isinstance(action, Spell) else "power"
        yield "mp", f"A {kind} costs MP, SP or both. Give it mp or sp."
    if isinstance(action, Power) and action.item_points:
        yield "item-points", "A power costs no item points. Remove item-points."


def _effect_faults(action: Action) -> Iterator[str]:
    kinds = [type(effect) for effect in action.effects]
    if not (kinds or action.by_hand):
        yield "Give at least one effect, or text to apply by hand as by-hand."
    if kinds and action.target == "anyone":
        yield 'Only a card that is all by hand can have target = "anyone".'
    if len({(type(effect), effect.on) for effect in action.effects}) < len(kinds):
        yield "Give each kind of effect once: one attack is one hit."
    if effects.Revive in kinds[1:]:
        yield "Put revive first: nothing else works on the dead."
    if kinds and (effects.Revive in kinds) != (action.target == "dead-ally"):
        yield 'The effect revive and target = "dead-ally" go together.'
    for effect in action.effects:
        name = type(effect).__name__.lower()
        if effect.on == "user" and isinstance(effect, effects.Damage | effects.Revive):
            yield f"A user cannot {name} itself. For a loss of HP, give the card recoil."
        if isinstance(effect, effects.Drain) and effect.turns and (effect.mp or effect.sp):
            yield "Only lost AP comes back after some turns. Leave out turns, or mp and sp."
        if isinstance(effect, effects.HARMFUL) and effect.on == "target" and not action.is_attack:
            yield f'Aim {name} at "enemy" or "all-enemies": nobody attacks their own side.'
        if isinstance(effect, effects.HELPFUL) and effect.on == "target" and action.is_attack:
            yield f'Aim {name} at your own side, not at "{action.target}".'
        if isinstance(effect, effects.Shield) and effect.amount and effect.element:
            yield "A shield with an amount works on every hit. Leave out element."
        if isinstance(effect, effects.Heal) and effect.sp:
            yield _NO_SPEED
        elif keys := _keys_wanted(effect):
            yield f"Give {name} a number for {keys}."


def _keys_wanted(effect: effects.Effect | passives.Passive) -> str:
    """Return the card-file keys to set on an effect whose amounts are all zero, or else ""."""
    match effect:
        case effects.Damage(amount=0, ap_percent=0, hp_percent=0):
            return "amount, ap-percent or hp-percent"
        case effects.Heal(hp=0, hp_percent=0, mp=0):
            return "hp, hp-percent or mp"
        case effects.Revive(hp=0, hp_percent=0):
            return "hp or hp-percent"
        case effects.Shield(hits=0, turns=0):
            return "hits or turns"
        case effects.Drain(mp=0, ap=0, sp=0):
            return "mp, ap or sp"
        case effects.Strengthen(ap=0):
            return "ap"
        case passives.Bonus(hp=0, ap=0):
            return "hp or ap"
        case passives.Regenerate(hp=0, mp=0):
            return "hp or mp"
    return ""


def _passive_faults(given: Sequence[passives.Passive], cards: Cards) -> Faults:
    for passive in given:
        if isinstance(passive, passives.Bonus | passives.Regenerate) and passive.sp:
            yield "passives", _NO_SPEED
        elif keys := _keys_wanted(passive):
            yield "passives", f"Give {type(passive).__name__.lower()} a number for {keys}."
        yield from _restriction_faults("passives.only", passive.only, cards)
        yield from _misnamed("passives.while-ally", passive.while_ally, Form, cards)


def _restriction_faults(field: str, restriction: Restriction | None, cards: Cards) -> Faults:
    if restriction is None:
        return
    yield from _misnamed(f"{field}.name", restriction.name, Form, cards)
    if restriction.alliance and restriction.class_:
        alliance = EXCLUSIVE_CLASSES.get(restriction.class_, restriction.alliance)
        if alliance != restriction.alliance:
            yield field, f"Nobody fits this: only {alliance} has the {restriction.class_} class."


def _misnamed(field: str, name: str | None, kind: type[Form | Equipment], cards: Cards) -> Faults:
    if name is not None and name not in cards.of(kind):
        wanted = "a character" if kind is Form else "a piece of equipment"
        yield field, f"Name {wanted} here: {name} is not one."


def stat_points(form: Form) -> int:
    return form.hp + form.mp + form.ap + form.sp + form.eq


def power_points(power: Power, owner: Form) -> int:
    """Return the power's `points` if set, or else half its worth less its costs, at least 1."""
    if power.points is not None:
        return power.points
    worth = sum(_worth(effect, owner) * effect.chance // 100 for effect in power.effects)
    if power.is_area:
        worth *= 2
    return max(1, ceil((worth - power.mp - power.sp - power.recoil) / 2))


def _worth(effect: effects.Effect, owner: Form) -> int:
    match effect:
        case effects.Damage():
            shares = owner.ap * effect.ap_percent + _TYPICAL_HP * effect.hp_percent
            amount = (
                (effect.amount + effect.otherwise.amount) // 2
                if effect.otherwise
                else effect.amount
            )
            return (amount + shares // 100) * (100 + effect.leech_percent) // 100
        case effects.Heal():
            return effect.hp + _TYPICAL_HP * effect.hp_percent // 100 + effect.mp
        case effects.Revive():
            hp = effect.hp + _TYPICAL_HP * effect.hp_percent // 100
            return hp + (20 if effect.full_sp else 10)
        case effects.Shield():
            hits = min(filter(None, [effect.hits, effect.turns * _HITS_IN_A_TURN]), default=0)
            if effect.amount:
                return hits * min(effect.amount, 10)
            return hits * (3 if effect.element else 10) * effect.percent // 100
        case effects.Paralyse():
            return 8 * effect.turns
        case effects.Drain():
            return effect.mp + effect.sp + min(effect.turns or 3, 3) * effect.ap
        case effects.Poison():
            return effect.amount * (effect.turns or 3)
        case effects.Strengthen():
            return min(effect.turns or 3, 3) * effect.ap
        case effects.Cure() | effects.Unequip():
            return 5
