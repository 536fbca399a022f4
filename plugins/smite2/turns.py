"""A turn's start, its Play Phase and its end."""

from functools import lru_cache

from referee import Seat
from smite2.action import Action, by_age
from smite2.card_types import Item
from smite2.effects import Trigger, Triggered, rules_text
from smite2.pool import Pool
from smite2.selectors import Voice
from smite2.state import InPlay, LastingItem, other, round_of
from smite2.stats import costs
from smite2.triggers import end_boons, resolve


def begin_turn(action: Action) -> None:
    board, seat = action.board, action.board.on_turn
    board.turn += 1
    board.phase = "play"
    board.attacker.spent = 0
    opening = f"Round {round_of(board.turn)}: {action.names[seat]} {action.level_up(seat)}"
    if board.turn == 1:
        action.say(f"{opening}.")
        action.turn.irreversible()
        action.turn_over_location(seat)
    else:
        action.say(f"{opening} and {'draws' if action.draw(seat) else 'has no card to draw'}.")
    action.turn.show_hand(seat)
    for source in _oldest_first(action, "turn-start"):
        _take_effect(action, "turn-start", source)


def play_card(action: Action, seat: Seat, name: str, target: int | None) -> None:
    board, card = action.board, action.pool.playable[name]
    cost = costs(action.pool, board, seat, [name])[name]
    chosen = [unit for unit in board.units() if unit.id == target]
    action.piles[seat].hand.remove(name)
    board.players[seat].spent += cost
    action.turn.tally(seat, "card", name)
    played, powers = _introduction(action.pool, name, cost, action.voice(seat))
    action.introduce(name, f"{action.names[seat]} plays {played}")
    if powers:
        action.say(powers)
    if card.by_hand:
        action.say(card.reminder())
    if isinstance(card, Item):
        item = LastingItem(name, seat, board.new_id())
        action.trigger("played", item, seat, chosen)
        action.trigger_all("item-played", seat, item)
        _keep_or_discard(action, item, card)
    else:
        unit = action.add_unit(seat, name)
        action.trigger("played", unit, seat, chosen)
        action.trigger_all("friend-played", seat, unit)
    resolve(action)


def _keep_or_discard(action: Action, item: LastingItem, card: Item) -> None:
    player = action.board.players[item.owner]
    if isinstance(card.stays, int):
        item.last_turn = action.board.turn + 2 * card.stays
    if card.stays:
        player.items.append(item)
    else:
        player.discards.append(item.card)


@lru_cache(maxsize=1024)
def _introduction(pool: Pool, name: str, cost: int, voice: Voice) -> tuple[str, str]:
    """Return two texts for a played card: its name and price, and its lasting or later effects."""
    card = pool.playable[name]
    price = str(cost)
    if change := cost - card.cost:
        price += f" ({card.cost} {'-' if change < 0 else '+'} {abs(change)})"
    if isinstance(card, Item):
        return f"{card.name} for {price}", card.text(voice) if card.stays else ""
    later = [e for e in card.effects if not (isinstance(e, Triggered) and e.when == "played")]
    powers = f"{card.keyword_text()} {rules_text(later, voice)}".strip()
    return f"{card.name} ({card.atk}/{card.hp}) for {price}", powers


def end_turn(action: Action) -> None:
    board = action.board
    expiring = [item for item in board.attacker.items if item.last_turn == board.turn]
    for source in _oldest_first(action, "turn-end", *expiring):
        _take_effect(action, "turn-end", source)
        if isinstance(source, LastingItem) and source in expiring and not action.is_over:
            _expire(action, source)
    if action.is_over:
        return
    end_boons(action)
    for unit in board.units():
        unit.has_struck = False
        if unit.resting != "stunned" or unit.owner == board.on_turn:
            unit.resting = None
    if any(piles.deck for piles in action.piles):
        board.last_lively_turn = board.turn
    if board.turn - board.last_lively_turn >= 2 * action.options.stalemate:
        board.phase = "over"
    else:
        board.on_turn = other(board.on_turn)
        begin_turn(action)


def _expire(action: Action, item: LastingItem) -> None:
    action.board.attacker.items.remove(item)
    action.board.attacker.discards.append(item.card)
    action.say(f"{item.card} runs out.")
    action.trigger("expires", item, item.owner)
    resolve(action)


def _oldest_first(action: Action, when: Trigger, *also: InPlay) -> list[InPlay]:
    listeners = action.pool.triggered[when]
    in_play = action.board.effect_sources(action.board.on_turn)
    return sorted([card for card in in_play if card.card in listeners or card in also], key=by_age)


def _take_effect(action: Action, when: Trigger, source: InPlay) -> None:
    """Trigger and resolve a card's `when` effects, unless it has left play or the match is over."""
    seat = action.board.on_turn
    if source in action.board.effect_sources(seat) and not action.is_over:
        action.trigger(when, source, seat)
        resolve(action)
