"""The hand that one player sees, and what they can do with it and with their units."""

from collections import Counter
from typing import NamedTuple

from referee import Bullets, Coloured, Document, Either, Line, Seat, Strong, Table
from smite2.card_types import Item
from smite2.moves import cards_in_hand
from smite2.naming import counted, tagged, times
from smite2.pool import pool_of
from smite2.state import Options
from smite2.stats import costs, stats_of
from smite2.view import View

_REMINDER_LENGTH = 330
_PLAYABLE = "\N{BLACK RIGHT-POINTING POINTER} "


class _Held(NamedTuple):
    name: str
    figures: str
    text: str
    is_playable: bool


def hand(table: Table[Options], view: View, seat: Seat) -> Document:
    if not view.own.hand:
        return ["Your hand is empty."]
    board = view.board
    may_play = board.phase == "play" and board.on_turn == seat
    cards = _held(table, view, seat, may_play)

    def title(mark: str) -> str:
        key = f" ({board.attacker.budget} to spend, {mark}can be played)" if may_play else ""
        return f"Your hand{key}"

    full = Bullets([_in_full(card, may_play) for card in cards], title(_PLAYABLE))
    brief = Bullets(list(map(_in_brief, cards)), title("* "))
    reminder = _reminder(cards)
    return [Either([full], [brief, reminder] if reminder else [brief])]


def _held(table: Table[Options], view: View, seat: Seat, may_play: bool) -> list[_Held]:
    """Return each different card in the hand as it is to be shown, the cheapest first."""
    pool, copies = pool_of(table.cards), Counter(view.own.hand)
    prices = costs(pool, view.board, seat, view.own.hand)
    playable = {o.name for o in cards_in_hand(view, seat, table) if may_play and not o.refusal}
    held = []
    for name in sorted(prices, key=lambda name: (prices[name], name)):
        card = pool.playable[name]
        body = "" if isinstance(card, Item) else f", {card.atk}/{card.hp}"
        figures = times(f" (cost {prices[name]}{body})", copies[name])
        held.append(_Held(name, figures, pool.texts[name], name in playable))
    return held


def _in_full(card: _Held, may_play: bool) -> Line:
    rest = f"{card.figures} \N{EN DASH} {card.text}" if card.text else card.figures
    if may_play and not card.is_playable:
        return Line([Coloured(card.name + rest, "grey")])
    return Line([_PLAYABLE if card.is_playable else "", Strong(card.name), rest])


def _in_brief(card: _Held) -> str | Line:
    if card.is_playable:
        return Line(["*", Strong(card.name), card.figures])
    return card.name + card.figures


def _reminder(cards: list[_Held]) -> str:
    """Join the playable cards' texts into one chat line, dropping the first ones until it fits."""
    texts = [f"{card.name} - {card.text}" for card in cards if card.is_playable and card.text]
    while len(" | ".join(texts)) > _REMINDER_LENGTH:
        del texts[0]
    return " | ".join(texts)


def explain_choices(table: Table[Options], view: View, seat: Seat) -> Document:
    board = view.board
    if not board.turn or board.attackers:
        return []
    ready = board.attacker.ready_units()
    if board.on_turn != seat or not ready:
        return hand(table, view, seat)
    stats = stats_of(pool_of(table.cards), board, ready)
    units = counted(f"{tagged(board, unit)} ({stats[unit.id].atk} ATK)" for unit in ready)
    targets = f"{board.defender.active_structure.card}, which can be blocked, or any enemy unit"
    attack = f"{units} can attack {targets}. After an attack you play no more cards."
    return [*hand(table, view, seat), attack]
