"""ATK, HP and costs as they stand. Continuous effects are worked out here and never stored."""

from collections.abc import Iterable

from msgspec import Struct

from referee import Seat
from smite2.effects import Group
from smite2.pool import Pool
from smite2.state import SEATS, Board, InPlay, Unit, other


class Stats(Struct, gc=False):
    atk: int
    hp: int
    max_hp: int


def stats_of(pool: Pool, board: Board, units: Iterable[Unit]) -> dict[int, Stats]:
    """Return the stats of these units, by their ids."""
    auras = [
        (aura, source, seat)
        for seat in SEATS
        for source in board.effect_sources(seat)
        if source.card in pool.auras
        for aura in pool.auras[source.card]
    ]
    stats = {}
    for unit in units:
        card = pool.units[unit.card]
        atk, max_hp = card.atk + unit.extra_atk, card.hp + unit.extra_hp
        for aura, source, seat in auras:
            if is_among(unit, aura.to, source, seat) and pool.fits(unit.card, aura.only):
                atk += aura.atk
                max_hp += aura.hp
        stats[unit.id] = Stats(max(0, atk), max(0, max_hp - unit.damage), max_hp)
    return stats


def dead_units(pool: Pool, board: Board) -> list[Unit]:
    # No aura lowers HP, so the auras matter only to a unit that would be dead without them.
    dying = [u for u in board.units() if u.damage >= pool.units[u.card].hp + u.extra_hp]
    if not dying:
        return []
    stats = stats_of(pool, board, dying)
    return [unit for unit in dying if not stats[unit.id].hp]


def is_among(unit: Unit, group: Group, source: InPlay, seat: Seat) -> bool:
    """Return whether the unit is in the group, taking `seat` as friendly and `source` as self."""
    match group:
        case "friends":
            return unit.owner == seat
        case "other-friends":
            return unit.owner == seat and unit is not source
        case "enemies":
            return unit.owner != seat
        case "all-units":
            return True


def costs(pool: Pool, board: Board, seat: Seat, cards: Iterable[str]) -> dict[str, int]:
    """Return what each of these cards would cost the seat now."""
    changes = [
        (sign * effect.amount, effect.only)
        for sign, effects, side in ((-1, pool.discounts, seat), (1, pool.surcharges, other(seat)))
        for source in board.effect_sources(side)
        if source.card in effects
        for effect in effects[source.card]
    ]
    prices = {card: pool.playable[card].cost for card in cards}
    if not changes:
        return prices
    return {
        card: max(0, price + sum(change for change, only in changes if pool.fits(card, only)))
        for card, price in prices.items()
    }
