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


def measure(pool: Pool, board: Board) -> dict[int, Stats]:
    """Every unit's stats, by its id."""
    stats = {}
    for unit in board.units():
        card = pool.units[unit.card]
        max_hp = card.hp + unit.extra_hp
        stats[unit.id] = Stats(card.atk + unit.extra_atk, max_hp - unit.damage, max_hp)
    for seat in SEATS:
        for source in board.working_for(seat):
            for aura in pool.auras.get(source.card, ()):
                for unit in pool.fitting(members(aura.to, board, source, seat), aura.only):
                    own = stats[unit.id]
                    own.atk += aura.atk
                    own.hp += aura.hp
                    own.max_hp += aura.hp
    for own in stats.values():
        if own.atk < 0 or own.hp < 0:
            own.atk, own.hp = max(0, own.atk), max(0, own.hp)
    return stats


def dead_units(pool: Pool, board: Board) -> list[Unit]:
    # No aura lowers HP, so the auras matter only to a unit that would be dead without them.
    dying = [u for u in board.units() if u.damage >= pool.units[u.card].hp + u.extra_hp]
    if not dying:
        return []
    stats = measure(pool, board)
    return [unit for unit in dying if not stats[unit.id].hp]


def members(group: Group, board: Board, source: InPlay, seat: Seat) -> list[Unit]:
    """The units in a group, as seen from a card that works for `seat`."""
    match group:
        case "friends":
            return board.players[seat].units
        case "other-friends":
            return [unit for unit in board.players[seat].units if unit is not source]
        case "enemies":
            return board.players[other(seat)].units
        case "all-units":
            return board.units()


def costs(pool: Pool, board: Board, seat: Seat, cards: Iterable[str]) -> dict[str, int]:
    """What each of these cards would cost the seat now."""
    changes = [
        (sign * effect.amount, effect.only)
        for sign, effects, side in ((-1, pool.discounts, seat), (1, pool.surcharges, other(seat)))
        for source in board.working_for(side)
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
