"""The hand that one player sees, and what they can do with it and with their units."""

from collections import Counter
from typing import NamedTuple

from referee import Block, Bullets, Coloured, Document, Either, Line, Seat, Strong, Table
from smite2.card_types import Item
from smite2.moves import cards_in_hand
from smite2.naming import counted, tagged, times
from smite2.pool import pool_of
from smite2.state import Options
from smite2.stats import costs, stats_of
from smite2.view import View


class _Held(NamedTuple):
    name: str
    figures: str
    text: str
    is_playable: bool
    is_fresh: bool
    """Whether it was drawn last, or can only just be paid for, so that its text is news."""

    def line(self, *, with_text: bool) -> Line:
        rest = f"{self.figures} - {self.text}" if self.text and with_text else self.figures
        return Line([Strong(self.name), rest])


def hand(table: Table[Options], view: View, seat: Seat, *, with_texts: bool = False) -> Document:
    """Return the cards that can be played, and then the rest. In brief, only news has its text."""
    if not view.own.hand:
        return ["Your hand is empty."]
    board = view.board
    may_play = board.phase == "play" and board.on_turn == seat
    cards = _held(table, view, seat, may_play)
    first = [card for card in cards if card.is_playable] or cards
    rest = [card for card in cards if card not in first]
    title = "Your hand"
    if may_play:
        what = "can play" if first[0].is_playable else "has nothing to play"
        title = f"Your hand {what}, with {board.attacker.budget} to spend"
    full: list[Block] = [Bullets([card.line(with_text=True) for card in first], title)]
    brief = [card.line(with_text=with_texts or card.is_fresh) for card in first]
    if rest:
        texts = (f"{card.name}{card.figures} - {card.text}".removesuffix(" - ") for card in rest)
        full.append(Bullets([Line([Coloured(text, "grey")]) for text in texts], "Not now"))
        brief.append(Line([f"Not now: {', '.join(card.name + card.figures for card in rest)}"]))
    return [Either(full, [Bullets([*brief], title)])]


def _held(table: Table[Options], view: View, seat: Seat, may_play: bool) -> list[_Held]:
    """Return each different card in the hand as it is to be shown, the cheapest first."""
    pool, copies = pool_of(table.cards), Counter(view.own.hand)
    prices = costs(pool, view.board, seat, view.own.hand)
    playable = {o.name for o in cards_in_hand(view, seat, table) if may_play and not o.refusal}
    held = []
    for name in sorted(prices, key=lambda name: (prices[name], name)):
        card = pool.playable[name]
        body = "" if isinstance(card, Item) else f" {card.atk}/{card.hp}"
        figures = f"{times(body, copies[name])} for {prices[name]}"
        is_news = name == view.own.hand[-1] or prices[name] >= view.board.attacker.budget - 1
        is_playable = name in playable
        held.append(_Held(name, figures, pool.texts[name], is_playable, is_playable and is_news))
    return held


def explain_choices(table: Table[Options], view: View, seat: Seat) -> Document:
    board = view.board
    if not board.turn or board.attackers:
        return []
    ready, cards = board.attacker.ready_units(), hand(table, view, seat, with_texts=True)
    if board.on_turn != seat or not ready:
        return cards
    stats = stats_of(pool_of(table.cards), board, ready)
    units = counted(f"{tagged(board, unit)} ({stats[unit.id].atk} ATK)" for unit in ready)
    targets = f"{board.defender.active_structure.card}, which can be blocked, or any enemy unit"
    return [*cards, f"{units} can attack {targets}. After an attack you play no more cards."]
