"""Triggered effects: whom they reach, what they do, and the order in which they happen."""

from smite2 import effects
from smite2.action import Action, Queued, by_age, hp_left
from smite2.naming import counted, times
from smite2.state import Unit, other
from smite2.stats import dead_units, is_among

LONGEST_CHAIN = 100


def resolve(action: Action) -> None:
    """Carry out the queued effects, first come first served, and those that they trigger."""
    _remove_dead_units(action)
    for _ in range(LONGEST_CHAIN):
        if not action.queue or action.is_over:
            break
        _perform(action, action.queue.popleft())
        _remove_dead_units(action)
    if action.queue and not action.is_over:
        action.say(f"The chain stops after {LONGEST_CHAIN} effects.")
    action.queue.clear()


def _remove_dead_units(action: Action) -> None:
    # A death can end an aura that kept another unit alive.
    while dead := dead_units(action.pool, action.board):
        names = counted(action.name(unit, dead=True) for unit in dead)
        action.say(f"{names} {'dies' if len(dead) == 1 else 'die'}.")
        _remove(action, dead)


def _remove(action: Action, dead: list[Unit]) -> None:
    for unit in dead:
        player = action.board.players[unit.owner]
        player.units.remove(unit)
        if unit.card in action.pool.playable:
            player.discards.append(unit.card)
    for unit in sorted(dead, key=by_age):
        action.trigger("dies", unit, unit.owner)
        action.trigger_all("friend-dies", unit.owner)


def _perform(action: Action, queued: Queued) -> None:
    effect, source, seat, _ = queued
    if effect.from_level and action.board.players[seat].level < effect.from_level:
        return
    match effect:
        case effects.Damage(to="enemy-structure"):
            _hit_structure(action, queued, effect.amount)
        case effects.Heal(to="own-structure"):
            _repair_structure(action, queued, effect.amount)
        case effects.Aimed():
            if units := _targets(action, queued, effect):
                _affect(action, source.card, effect, units)
        case effects.Summon():
            _summon(action, queued, effect)
        case effects.Draw():
            action.say(f"{source.card}: {action.draw_extra(seat, effect.amount)}.")
        case effects.LevelUp():
            action.say(f"{source.card}: {action.level_up(seat, effect.amount)}.")
        case effects.NewLocation():
            action.turn_over_location(seat)


def _targets(action: Action, queued: Queued, effect: effects.Aimed) -> list[Unit]:
    units = action.pool.fitting(action.board.units(), effect.only)
    match effect.to:
        case "self":
            return [unit for unit in units if unit is queued.source]
        case "friends" | "other-friends" | "enemies" | "all-units" as group:
            return [unit for unit in units if is_among(unit, group, queued.source, queued.seat)]
        case "strongest-enemy" | "weakest-enemy":
            enemies = [unit for unit in units if unit.owner != queued.seat]
            if not enemies:
                return []
            stats = action.stats(enemies)
            if effect.to == "strongest-enemy":
                return [max(enemies, key=lambda unit: stats[unit.id].atk)]
            return [min(enemies, key=lambda unit: stats[unit.id].hp)]
        case _:
            return [unit for unit in units if unit in queued.involved]


def _affect(action: Action, source: str, effect: effects.Aimed, units: list[Unit]) -> None:
    match effect:
        case effects.Damage(amount=amount):
            for unit in units:
                unit.damage += amount
            action.say(f"{source} deals {amount} to {action.health(units)}.")
        case effects.Heal(amount=amount):
            if wounded := [unit for unit in units if unit.damage]:
                for unit in wounded:
                    unit.damage = max(0, unit.damage - amount)
                action.say(f"{source} heals {action.health(wounded)}.")
        case effects.Buff(atk=atk, hp=hp):
            for unit in units:
                unit.extra_atk += atk
                unit.extra_hp += hp
            names = counted(map(action.name, units))
            whom = "itself" if names == source else names
            action.say(f"{source} gives {whom} {effects.stat_changes(atk, hp)}.")
        case effects.Stun():
            for unit in units:
                unit.resting = "stunned"
            action.say(f"{source} stuns {counted(map(action.name, units))}.")
        case effects.Destroy():
            action.say(f"{source} destroys {counted(map(action.name, units))}.")
            _remove(action, units)


def _hit_structure(action: Action, queued: Queued, amount: int) -> None:
    structure = action.board.players[other(queued.seat)].active_structure
    action.damage_structure(structure, amount)
    target = action.structure_name(structure)
    action.say(f"{queued.source.card} deals {amount} to {target}{hp_left(structure)}.")
    if not structure.hp:
        action.destroy_structure(structure)


def _repair_structure(action: Action, queued: Queued, amount: int) -> None:
    structure = action.board.players[queued.seat].active_structure
    if healed := min(amount, structure.max_hp - structure.hp):
        structure.hp += healed
        target = "itself" if queued.source is structure else action.structure_name(structure)
        action.say(f"{queued.source.card} heals {target} by {healed}{hp_left(structure)}.")


def _summon(action: Action, queued: Queued, effect: effects.Summon) -> None:
    source, seat = queued.source.card, queued.seat
    made = min(effect.amount, action.options.board - len(action.board.players[seat].units))
    for _ in range(made):
        action.add_unit(seat, effect.token)
        action.turn.tally(seat, "token", effect.token)
    if made:
        token = action.pool.units[effect.token]
        tokens = times(f"{token.name} ({token.atk}/{token.hp})", made)
        action.say(f"{source} summons {tokens} for {action.names[seat]}.")
    if made < effect.amount:
        lost = times(effect.token, effect.amount - made)
        action.say(f"{action.names[seat]} has no room for {lost}.")
