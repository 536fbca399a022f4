"""Triggered effects: whom they reach, what they do, and the order in which they happen."""

from referee import Seat
from smite2 import effects
from smite2.action import Action, Queued, by_age, hp_left
from smite2.effects import FULLY
from smite2.naming import counted, times
from smite2.selectors import ForEach, Provided
from smite2.state import Boon, Building, InPlay, Unit, other
from smite2.stats import count, dead_units, extra_damage, fitting, is_among

LONGEST_CHAIN = 100
_DRAWN_FROM = {"random-enemy": "enemies", "random-friend": "other-friends", "random-own": "friends"}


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
    for unit in action.board.attacker.units:
        if unit.resting == "new" and "haste" in action.keywords(unit):
            unit.resting = None


def _remove_dead_units(action: Action) -> None:
    while action.side_effects:
        action.say(action.side_effects.pop(0))
    # A death can end an aura that kept another unit alive.
    while dead := dead_units(action.pool, action.board):
        action.report_units("", dead, "dies!", dead=True)
        _remove(action, dead)


def _remove(action: Action, dead: list[Unit]) -> None:
    for unit in dead:
        player = action.board.players[unit.owner]
        player.units.remove(unit)
        if unit.card in action.pool.playable:
            player.discards.append(unit.card)
    for unit in sorted(dead, key=by_age):
        action.trigger("dies", unit, unit.owner)
        action.trigger_all("friend-dies", unit.owner, unit)
        action.trigger_all("enemy-dies", other(unit.owner), unit)


def _perform(action: Action, queued: Queued) -> None:
    effect, source, seat, _ = queued
    if not _happens(action, queued):
        return
    for_each = effect.for_each if isinstance(effect, effects.Scaled) else None
    scale = _count(action, queued, for_each) if for_each else 1
    if not scale:
        return
    match effect:
        case effects.Damage(to="enemy-structure" | "own-structure"):
            owner = seat if effect.to == "own-structure" else other(seat)
            _hit_structure(action, source, owner, _damage(action, queued, scale * effect.amount))
        case effects.Heal(to="own-structure"):
            _repair_structure(action, queued, scale * effect.amount)
        case effects.Aimed():
            if units := _targets(action, queued, effect):
                _affect(action, queued, effect, units, scale)
        case effects.ForPlayer():
            seats = {"own": [seat], "enemy": [other(seat)], "both": [seat, other(seat)]}
            for each in seats[effect.player]:
                _do_for(action, each, source.card, effect, scale * effect.amount)
        case effects.Recover():
            _recover(action, queued, effect)
        case effects.NewLocation():
            action.turn_over_location(seat)


def _happens(action: Action, queued: Queued) -> bool:
    effect, source, seat, _ = queued
    if effect.from_level and action.board.players[seat].level < effect.from_level:
        return False
    if effect.provided and not effect.provided.admit(_count(action, queued, effect.provided)):
        return False
    if effect.chance < 100 and action.turn.rng.randrange(100) >= effect.chance:
        action.say(f"{source.card} misses its {effect.chance}% chance.")
        return False
    return True


def _damage(action: Action, queued: Queued, amount: int) -> int:
    return amount + extra_damage(action.pool, action.board, queued.source, queued.seat)


def _do_for(
    action: Action, seat: Seat, source: str, effect: effects.ForPlayer, amount: int
) -> None:
    match effect:
        case effects.Summon():
            _summon(action, source, seat, effect.token, amount)
        case effects.Draw():
            action.report(source, action.names[seat], action.draw_extra(seat, amount))
        case effects.Discard():
            action.report(source, action.names[seat], action.discard(seat, amount))
        case effects.LevelUp():
            action.report(source, action.names[seat], action.level_up(seat, amount))


def _count(action: Action, queued: Queued, what: ForEach | Provided) -> int:
    seat = queued.seat
    if what.of in ("hand", "enemy-hand"):
        return len(action.piles[seat if what.of == "hand" else other(seat)].hand)
    if what.of == "target":  # With no target chosen, nothing was killed.
        return sum(u in queued.involved for u in action.board.units()) if queued.involved else 1
    return count(action.pool, action.board, what, queued.source, seat)


def _targets(action: Action, queued: Queued, effect: effects.Aimed) -> list[Unit]:
    # A chosen unit met its filters as it was chosen, and an earlier effect may have changed it.
    units = action.board.units()
    units = units if effect.is_chosen else fitting(action.pool, action.board, units, effect)
    match effect.to:
        case "self":
            return [unit for unit in units if unit is queued.source]
        case "friends" | "other-friends" | "enemies" | "all-units" | "other-units" as group:
            return [unit for unit in units if is_among(unit, group, queued.source, queued.seat)]
        case "random-enemy" | "random-friend" | "random-own":
            side = _DRAWN_FROM[effect.to]
            units = [unit for unit in units if is_among(unit, side, queued.source, queued.seat)]
            return [action.turn.rng.choice(units)] if units else []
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


def _affect(
    action: Action, queued: Queued, effect: effects.Aimed, units: list[Unit], scale: int
) -> None:
    source = queued.source.card
    match effect:
        case effects.Damage(amount=amount):
            amount = _damage(action, queued, scale * amount)
            dealt = sum(action.hurt(unit, amount, [queued.source]) for unit in units)
            action.steal_life(queued.source, dealt)
            action.report_health(source, units, f"takes {amount}")
        case effects.Heal(amount=amount):
            if wounded := [unit for unit in units if unit.damage]:
                for unit in wounded:
                    unit.damage = 0 if amount == FULLY else max(0, unit.damage - scale * amount)
                action.report_health(source, wounded, "heals")
        case effects.Buff():
            _buff(action, queued, effect, units, scale)
        case effects.Stun():
            for unit in units:
                unit.resting = "stunned"
            action.report_units(source, units, "is stunned")
        case effects.Destroy():
            action.report_units(source, units, f"is destroyed by {source}!")
            _remove(action, units)
        case effects.Return():
            action.report_units(source, units, "returns to hand")
            for unit in units:
                action.return_to_hand(unit)
        case effects.Silence():
            for unit in units:
                unit.damage = max(0, unit.damage - max(0, unit.extra_hp))
                unit.extra_atk = unit.extra_hp = 0
                unit.keywords, unit.boons, unit.is_silenced = (), (), True
            action.report_units(source, units, "is silenced")
        case effects.Steal():
            taken = units[: action.room_for(queued.seat)]
            names = counted(map(action.name, taken)) or "nobody, as there is no room"
            for unit in taken:
                action.hand_over(unit)
            action.report(source, action.names[queued.seat], f"takes control of {names}")


def _buff(
    action: Action, queued: Queued, effect: effects.Buff, units: list[Unit], scale: int
) -> None:
    board, source = action.board, queued.source.card
    atk, hp = scale * effect.atk, scale * effect.hp
    is_enemys_turn_next = effect.until == "next-turn" and board.on_turn == queued.seat
    for unit in units:
        new = tuple(keyword for keyword in effect.keywords if keyword not in unit.keywords)
        unit.extra_atk += atk
        unit.extra_hp += hp
        unit.keywords += new
        if effect.until:
            unit.boons += (Boon(board.turn + is_enemys_turn_next, atk, hp, new),)
    gains = effects.gains(atk, hp, effect.keywords) + effect.span(action.voice(queued.seat))
    action.report_units("" if units == [queued.source] else source, units, f"gets {gains}")


def end_boons(action: Action) -> None:
    """Take away what units had until the end of this turn. That never kills one."""
    for unit in action.board.units():
        for boon in unit.boons:
            if boon.last_turn <= action.board.turn:
                unit.extra_atk -= boon.atk
                unit.extra_hp -= boon.hp
                unit.damage = max(0, unit.damage - max(0, boon.hp))
                unit.keywords = tuple(each for each in unit.keywords if each not in boon.keywords)
        if unit.boons:
            unit.boons = tuple(boon for boon in unit.boons if boon.last_turn > action.board.turn)


def _recover(action: Action, queued: Queued, effect: effects.Recover) -> None:
    seat, discards = queued.seat, action.board.players[queued.seat].discards
    cards = [card for card in discards if card and action.pool.fits(card, effect.only)]
    if queued.source.card in cards and effect.when in ("played", "dies", "expires"):
        cards.remove(queued.source.card)  # It has only just been put there itself.
    if taken := action.turn.rng.sample(cards, min(effect.amount, len(cards))):
        for card in taken:
            discards.remove(card)
        action.piles[seat].hand += taken
        action.turn.show_hand(seat)
        action.report(queued.source.card, action.names[seat], f"takes back {counted(taken)}")


def _hit_structure(action: Action, source: InPlay, owner: Seat, amount: int) -> None:
    structure = action.board.players[owner].active_structure
    action.damage_structure(structure, amount)
    target = action.structure_name(structure)
    action.report(source.card, target, f"takes {amount}", _health_of(structure))
    if not structure.hp:
        action.destroy_structure(structure)
    if owner != source.owner:
        action.steal_life(source, amount)


def _repair_structure(action: Action, queued: Queued, amount: int) -> None:
    structure = action.board.players[queued.seat].active_structure
    if healed := min(amount, structure.max_hp - structure.hp):
        structure.hp += healed
        cause, name = queued.source.card, action.structure_name(structure)
        cause = "" if queued.source is structure else cause
        action.report(cause, name, f"heals {healed}", _health_of(structure))


def _health_of(structure: Building) -> str:
    return hp_left(structure).removeprefix(": ")


def _summon(action: Action, source: str, seat: Seat, name: str, amount: int) -> None:
    made = min(amount, action.room_for(seat))
    for _ in range(made):
        action.add_unit(seat, name)
        action.turn.tally(seat, "token", name)
    if made:
        token = action.pool.units[name]
        tokens = times(f"{token.name} ({token.atk}/{token.hp})", made)
        action.report(source, action.names[seat], f"gets {tokens}")
        if token.by_hand:
            action.say(token.reminder())
    if made < amount:
        lost = times(name, amount - made)
        action.report(source, action.names[seat], f"has no room for {lost}")
