"""The stat sheet that the room sees, and the hand that one player sees."""

from collections import Counter
from collections.abc import Hashable

from referee import Document, Piece, Seat, Side, Stat, Table
from smite2.card_types import Item, Playable
from smite2.moves import cards_in_hand
from smite2.naming import counted, needs_tag, tagged, times
from smite2.options import Options
from smite2.pool import Pool, pool_of
from smite2.state import SEATS, Board, Building, LastingItem, Unit, round_of
from smite2.stats import Stats, costs, stats_of
from smite2.view import View

_REMINDER_LENGTH = 330


def sheet(table: Table[Options], view: View) -> Document:
    stats = stats_of(pool_of(table.cards), view.board, view.board.units())
    sides = [_side(table, view, seat, stats) for seat in SEATS]
    remarks = " ".join(_remarks(table, view, stats))
    return [*sides, remarks] if remarks else sides


def _side(table: Table[Options], view: View, seat: Seat, stats: dict[int, Stats]) -> Side:
    player, sizes = view.board.players[seat], view.sizes[seat]
    alike: dict[Hashable, list[Unit]] = {}
    for unit in player.units:
        alike.setdefault((unit.card, unit.likeness()), []).append(unit)
    return Side(
        seat,
        table.names[seat],
        summary=[f"level {player.level}", f"hand {sizes.hand}", f"deck {sizes.deck}"],
        pieces=[
            *map(_structure, player.structures),
            *(_units(view.board, units, stats[units[0].id]) for units in alike.values()),
        ],
        notes=[times(*each) for each in Counter(map(_item, player.items)).items()],
    )


def _structure(structure: Building) -> Piece:
    if structure.max_hp == 1:
        return Piece(
            structure.card, notes=[] if structure.hp else ["fallen"], spent=not structure.hp
        )
    health = Stat("HP", structure.hp, structure.max_hp, bar=True)
    return Piece(structure.card, [health], spent=not structure.hp)


def _units(board: Board, units: list[Unit], stats: Stats) -> Piece:
    """One row for a unit and those that are interchangeable with it."""
    first = units[0]
    tags = "/".join(f"#{unit.tag}" for unit in units) if needs_tag(board, first) else ""
    notes = [f"x{len(units)}"] if len(units) > 1 else []
    if first.resting:
        notes.append(first.resting)
    figures = [Stat("ATK", stats.atk), Stat("HP", stats.hp, stats.max_hp, bar=True)]
    return Piece(first.card + tags, figures, notes, spent=first.resting is not None)


def _item(item: LastingItem) -> str:
    if item.last_turn is None:
        return item.card
    return f"{item.card} through round {round_of(item.last_turn)}"


def _remarks(table: Table[Options], view: View, stats: dict[int, Stats]) -> list[str]:
    board, remarks = view.board, []
    if location := board.location:
        text = pool_of(table.cards).texts[location.card]
        remarks.append(
            f"Location: {location.card} ({table.names[location.owner]}'s). {text}".strip()
        )
    if board.attackers:
        attackers = board.attacker.units_by_id(board.attackers)
        names = counted(tagged(board, unit) for unit in attackers)
        damage = sum(stats[unit.id].atk for unit in attackers)
        remarks.append(f"Attacking {board.defender.active_structure.card} for {damage}: {names}.")
    if quiet := max(0, board.turn - 1 - board.last_lively_turn) // 2:
        remarks.append(f"Stalemate: {quiet} of {table.options.stalemate} quiet rounds.")
    return remarks


def hand(table: Table[Options], view: View, seat: Seat) -> Document:
    """The cards by cost, starred if they can be played now, then what the starred ones do."""
    if not view.own.hand:
        return ["Your hand is empty."]
    pool, board = pool_of(table.cards), view.board
    prices, copies = costs(pool, board, seat, view.own.hand), Counter(view.own.hand)
    cards = [pool.playable[name] for name in sorted(prices, key=lambda name: (prices[name], name))]
    may_play = board.phase == "play" and board.on_turn == seat
    playable = {o.name for o in cards_in_hand(view, seat, table) if may_play and not o.refusal}
    entries = [
        ("*" if card.name in playable else "")
        + times(_entry(card, prices[card.name]), copies[card.name])
        for card in cards
    ]
    key = f" ({board.attacker.budget} to spend, * can be played)" if may_play else ""
    reminder = _reminder(pool, [card for card in reversed(cards) if card.name in playable])
    return [f"Your hand{key}: {' | '.join(entries)}", *filter(None, [reminder])]


def _entry(card: Playable, cost: int) -> str:
    body = "" if isinstance(card, Item) else f", {card.atk}/{card.hp}"
    return f"{card.name} (cost {cost}{body})"


def _reminder(pool: Pool, cards: list[Playable]) -> str:
    """As many of the cards' texts as fit on one line of chat."""
    line = ""
    for card in cards:
        longer = f"{line} | {card.name} - {pool.texts[card.name]}".removeprefix(" | ")
        if card.effects and len(longer) <= _REMINDER_LENGTH:
            line = longer
    return line
