"""ATK, HP and costs as they stand. Continuous effects are worked out here and never stored."""

from collections.abc import Iterable

from msgspec import Struct

from referee import Seat
from smite2.effects import Aimed, Aura, Discount
from smite2.pool import Pool
from smite2.selectors import ForEach, Keyword, Provided
from smite2.state import SEATS, Board, InPlay, Unit, other


class Stats(Struct, gc=False):
    atk: int
    hp: int
    max_hp: int


def stats_of(pool: Pool, board: Board, units: Iterable[Unit]) -> dict[int, Stats]:
    """Return the stats of these units, by their ids."""
    auras = _auras(pool, board)
    stats = {}
    for unit in units:
        card = pool.units[unit.card]
        atk, max_hp = card.atk + unit.extra_atk, card.hp + unit.extra_hp
        for aura, source, seat, scale in auras:
            if is_among(unit, aura.to, source, seat) and pool.fits(unit.card, aura.only):
                atk += scale * aura.atk
                max_hp += scale * aura.hp
        stats[unit.id] = Stats(max(0, atk), max(0, max_hp - unit.damage), max(0, max_hp))
    return stats


def _auras(pool: Pool, board: Board) -> list[tuple[Aura, InPlay, Seat, int]]:
    """Return each aura that holds now, with its card, its player and what it is multiplied by."""
    return [
        (aura, source, seat, scale)
        for seat in SEATS
        for source in board.effect_sources(seat)
        if source.card in pool.auras
        for aura in pool.auras[source.card]
        if (scale := _scale(pool, board, aura, source, seat))
    ]


def _scale(pool: Pool, board: Board, aura: Aura, source: InPlay, seat: Seat) -> int:
    if aura.from_level and board.players[seat].level < aura.from_level:
        return 0
    if aura.provided and not aura.provided.admit(count(pool, board, aura.provided, source, seat)):
        return 0
    return count(pool, board, aura.for_each, source, seat) if aura.for_each else 1


def count(pool: Pool, board: Board, what: ForEach | Provided, source: InPlay, seat: Seat) -> int:
    """Return how many there are of something that the board shows."""
    if what.of == "own-damage":
        return source.damage if isinstance(source, Unit) else 0
    if what.of == "discards":
        return sum(pool.fits(card, what.only) for card in board.players[seat].discards if card)
    return sum(is_among(u, what.of, source, seat) for u in pool.fitting(board.units(), what.only))


def keywords_of(pool: Pool, board: Board, unit: Unit) -> tuple[Keyword, ...]:
    """Return a unit's own keywords, and those that auras give it."""
    if not pool.has_keyword_auras:
        return unit.keywords
    given = (
        keyword
        for aura, source, seat, _ in _auras(pool, board)
        if is_among(unit, aura.to, source, seat) and pool.fits(unit.card, aura.only)
        for keyword in aura.keywords
    )
    return (*unit.keywords, *given)


def extra_damage(pool: Pool, board: Board, source: InPlay, seat: Seat) -> int:
    """Return how much more an item's effects deal, for its player's cards that empower it."""
    if not (pool.empowerments and pool.fits(source.card, "Item")):
        return 0
    held = (e for card in board.effect_sources(seat) for e in pool.empowerments.get(card.card, ()))
    return sum(effect.amount for effect in held if pool.fits(source.card, effect.only))


def fitting(pool: Pool, board: Board, units: list[Unit], effect: Aimed) -> list[Unit]:
    """Return those of the units that pass an effect's filters."""
    units, where = pool.fitting(units, effect.only), effect.where
    if where is None:
        return units
    stats = stats_of(pool, board, units)

    def figure(unit: Unit) -> int:
        cost = pool.playable[unit.card].cost if unit.card in pool.playable else 0
        own = stats[unit.id]
        return {"atk": own.atk, "hp": own.hp, "cost": cost, "damage": unit.damage}[where.stat]

    return [unit for unit in units if where.admit(figure(unit))]


def dead_units(pool: Pool, board: Board) -> list[Unit]:
    # No aura lowers HP, so the auras matter only to a unit that would be dead without them.
    dying = [u for u in board.units() if u.damage >= pool.units[u.card].hp + u.extra_hp]
    if not dying:
        return []
    stats = stats_of(pool, board, dying)
    return [unit for unit in dying if not stats[unit.id].hp]


def is_among(unit: Unit, group: str, source: InPlay, seat: Seat) -> bool:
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
        case "other-units":
            return unit is not source
    return group == "self" and unit is source


def costs(pool: Pool, board: Board, seat: Seat, cards: Iterable[str]) -> dict[str, int]:
    """Return what each of these cards would cost the seat now."""
    changes = [
        (-effect.amount if isinstance(effect, Discount) else effect.amount, effect.only)
        for side, whose in ((seat, "own"), (other(seat), "enemy"))
        for source in board.effect_sources(side)
        if source.card in pool.prices
        for effect in pool.prices[source.card]
        if effect.player in (whose, "both")
    ]
    prices = {card: pool.playable[card].cost for card in cards}
    if not changes:
        return prices
    return {
        card: max(0, price + sum(change for change, only in changes if pool.fits(card, only)))
        for card, price in prices.items()
    }
