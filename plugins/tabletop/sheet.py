"""The table as the room sees it."""

from collections.abc import Iterator

from referee import Block, Bullets, Copy, Piece, Side, Stat, Table, Zone
from tabletop.card_types import Setup, TableCard, setup_of
from tabletop.state import TAPPED, TOKEN, Options, State


def sheet(view: State, table: Table[Options]) -> Iterator[Block]:
    setup = setup_of(table.cards)
    for seat, name in enumerate(table.names):
        own = [zone for zone in view.zones if zone.owner == seat]
        summary = [] if seat in view.playing else ["out"]
        summary += [f"{counter} {amount}" for counter, amount in view.counters[seat].items()]
        pieces = [p for z in own if _is_laid_out(z, setup) for p in _pieces(z, table, setup)]
        yield Side(seat, name, [*summary, *_stacks(own, setup)], pieces)
    shared = [zone for zone in view.zones if zone.is_shared]
    for zone in (zone for zone in shared if _is_laid_out(zone, setup)):
        lines = [_in_a_line(piece) for piece in _pieces(zone, table, setup)]
        yield Bullets([*lines] or ["empty"], zone.name.capitalize())
    if stacks := _stacks(shared, setup):
        yield f"Shared: {', '.join(stacks)}"


def _is_laid_out(zone: Zone, setup: Setup) -> bool:
    return setup.all_zones()[zone.name].is_laid_out


def _stacks(zones: list[Zone], setup: Setup) -> list[str]:
    """Return the size of each zone that is not laid out, with its top card if that is face up."""
    stacks = []
    for zone in (zone for zone in zones if not _is_laid_out(zone, setup)):
        top = zone.cards[-1].name if zone.cards else ""
        if zone.cards or zone.name in ("hand", "deck"):
            stacks.append(f"{zone.name} {len(zone.cards)}" + (f" with {top} on top" if top else ""))
    return stacks


def _pieces(zone: Zone, table: Table[Options], setup: Setup) -> Iterator[Piece]:
    """Yield a piece for each set of like cards. Namesakes that differ are shown with numbers."""
    alike: dict[object, list[Copy]] = {}
    for card in zone.cards:
        alike.setdefault((card.name or card.number, *sorted(card.marks.items())), []).append(card)
    names = [cards[0].name for cards in alike.values()]
    for card, *twins in alike.values():
        known = table.cards.of(TableCard).get(card.name)
        figures = dict(known.figures) if known else {}
        if setup.cost and not zone.is_shared:  # It has been paid.
            figures = {c: n for c, n in figures.items() if c.lower() != setup.cost.column.lower()}
        for mark, change in card.marks.items():
            if mark not in (TAPPED, TOKEN):
                printed = known.figures.get(mark, 0) if known else 0
                figures[mark] = printed + change
        name = card.name or "face-down card"
        name += f"#{card.number}" if names.count(card.name) > 1 else ""
        notes = [f"x{len(twins) + 1}"] if twins else []
        notes += [mark for mark in (TOKEN, TAPPED) if mark in card.marks]
        is_usual = zone.name == "table" or zone.is_shared
        notes += [] if is_usual else [f"in {zone.name}"]
        stats = [Stat(column, figure) for column, figure in figures.items()]
        yield Piece(name, stats, notes, spent=TAPPED in card.marks)


def _in_a_line(piece: Piece) -> str:
    facts = [*(f"{stat.label} {stat.value}" for stat in piece.stats), *piece.notes]
    return f"{piece.name} ({', '.join(facts)})" if facts else piece.name
