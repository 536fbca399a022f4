"""The stat sheet that the room sees."""

from collections import Counter
from collections.abc import Hashable

from referee import Bullets, Document, Either, Piece, Seat, Side, Stat, Table
from smite2.effects import rules_text
from smite2.naming import counted, needs_tag, tagged, times
from smite2.pool import Pool, pool_of
from smite2.selectors import naming_nobody, spelt
from smite2.state import SEATS, Board, Building, LastingItem, Options, Unit, round_of
from smite2.stats import Stats, keywords_of, stats_of
from smite2.view import View


def sheet(table: Table[Options], view: View) -> Document:
    stats = stats_of(pool_of(table.cards), view.board, view.board.units())
    sides = [_side(table, view, seat, stats) for seat in SEATS]
    remarks = _remarks(table, view, stats)
    full = Bullets([*_active_structures(table, view.board), *remarks])
    return [*sides, Either([full], [" ".join(remarks)] if remarks else [])]


def _active_structures(table: Table[Options], board: Board) -> list[str]:
    """Return the powers of each side's active structure, once if both are at the same one."""
    cards, voice = pool_of(table.cards).cards, naming_nobody("its owner")
    standing = (p.active_structure.card for p in board.players if p.titan.hp)
    powers = {name: rules_text(cards[name].effects, voice) for name in standing}
    return [f"{name}: {text}" for name, text in powers.items() if text]


def _side(table: Table[Options], view: View, seat: Seat, stats: dict[int, Stats]) -> Side:
    player, sizes = view.board.players[seat], view.sizes[seat]
    pool = pool_of(table.cards)
    alike: dict[Hashable, list[Unit]] = {}
    for unit in player.units:
        alike.setdefault((unit.card, unit.likeness()), []).append(unit)
    return Side(
        seat,
        table.names[seat],
        summary=[f"level {player.level}", f"hand {sizes.hand}", f"deck {sizes.deck}"],
        pieces=[
            *map(_structure, player.structures),
            *(_units(view.board, units, stats[units[0].id], pool) for units in alike.values()),
        ],
        notes=[times(*each) for each in Counter(map(_item, player.items)).items()],
    )


def _structure(structure: Building) -> Piece:
    health, notes = [], []
    if structure.max_hp > 1:
        health.append(Stat("HP", structure.hp, structure.max_hp, bar=True))
    elif not structure.hp:
        notes.append("fallen")
    return Piece(structure.card, health, notes, spent=not structure.hp, group="Structures")


def _units(board: Board, units: list[Unit], stats: Stats, pool: Pool) -> Piece:
    """Return one row for units that are interchangeable."""
    first = units[0]
    keywords = keywords_of(pool, board, first)
    tags = "/".join(f"#{unit.tag}" for unit in units) if needs_tag(board, first) else ""
    notes = [f"x{len(units)}"] if len(units) > 1 else []
    if first.resting:
        notes.append(first.resting)
    if first.is_silenced:
        notes.append("silenced")
    notes += map(spelt, dict.fromkeys(keywords))
    figures = [Stat("ATK", stats.atk), Stat("HP", stats.hp, stats.max_hp, bar=True)]
    return Piece(first.card + tags, figures, notes, spent=first.resting is not None)


def _item(item: LastingItem) -> str:
    if item.last_turn is None:
        return item.card
    return f"{item.card} through round {round_of(item.last_turn)}"


def _remarks(table: Table[Options], view: View, stats: dict[int, Stats]) -> list[str]:
    board, remarks = view.board, []
    if location := board.location:
        text = pool_of(table.cards).locations[location.card].text(naming_nobody())
        remarks.append(
            f"Location: {location.card} ({table.names[location.owner]}'s). {text}".strip()
        )
    in_play = dict.fromkeys(each.card for seat in SEATS for each in board.effect_sources(seat))
    if by_hand := [card for card in in_play if card in table.cards.by_hand]:
        remarks.append(f"By hand: {', '.join(by_hand)} (see !card).")
    if board.attackers:
        attackers = board.attacker.units_by_id(board.attackers)
        names = counted(tagged(board, unit) for unit in attackers)
        damage = sum(stats[unit.id].atk for unit in attackers)
        remarks.append(f"Attacking {board.defender.active_structure.card} for {damage}: {names}.")
    if quiet := max(0, board.turn - 1 - board.last_lively_turn) // 2:
        remarks.append(f"Stalemate: {quiet} of {table.options.stalemate} quiet rounds.")
    return remarks
