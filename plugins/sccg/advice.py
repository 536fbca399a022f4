"""What a player can do just now, with costs and effects."""

from collections.abc import Iterable

from referee import Block, Bullets, Document, Either, Line, Seat, Strong, plural
from sccg import eligibility, refusals
from sccg.board import Board
from sccg.card_types import Action, Equipment, Power
from sccg.state import Fighter


def explain_choices(board: Board, seat: Seat) -> Document:
    player = board.state.players[seat]
    living = [fighter for fighter in player.field if fighter.hp]
    if not living:
        return []
    actions = f"Items and spells, by their item points (you have {player.item_points})"
    return [
        *(_powers(board, fighter) for fighter in living),
        *_shared(actions, _actions(board, living)),
        *_shared("Equipment", _equipment(board, living)),
    ]


def _powers(board: Board, fighter: Fighter) -> Block:
    is_opening = board.state.round == 1
    may_attack = not (is_opening or refusals.of_attacking(board, fighter))
    choices = {f"attack: {board.ap(fighter)} damage, boostable": may_attack}
    for power in board.card(fighter).powers:
        choices[f"{power.name} {power.rules_text()}"] = _is_usable(board, fighter, power)
    if form := board.super_of(fighter):
        may_go_super = not (is_opening or refusals.of_going_super(board, fighter))
        choices[f"{form.name} (2 moves){form.condition()}"] = may_go_super
    title = Line([Strong(fighter.name), f" (MP {fighter.mp}, SP {fighter.sp})"])
    return Bullets([text if may else f"{text} (not now)" for text, may in choices.items()], title)


def _actions(board: Board, living: Iterable[Fighter]) -> dict[str, tuple[str, str]]:
    """Return the price and the text of each item and spell that one of the fighters can use."""
    usable: list[Action] = []
    for one in living:
        points = board.state.players[one.seat].item_points
        for eligible in (eligibility.items, eligibility.powers_and_spells):
            cards = eligible(board.pool, one.name, one.character, points).usable
            usable += [card for card in cards if _is_usable(board, one, card)]
    return {
        card.name: (f" {card.item_points}", f" {card.rules_text()}")
        for card in usable
        if not isinstance(card, Power)
    }


def _is_usable(board: Board, user: Fighter, action: Action) -> bool:
    has_target = bool(refusals.area_targets(board, user, action))
    return has_target and not refusals.of_action(board, user, action)


def _equipment(board: Board, living: Iterable[Fighter]) -> dict[str, tuple[str, str]]:
    usable: list[Equipment] = []
    for one in living:
        free = board.card(one).eq - board.slots_used(one)
        cards = eligibility.equipment(board.pool, one.name, one.character).usable
        usable += [card for card in cards if not refusals.of_equipping(board, one, card, free)]
    return {it.name: ("", f" ({plural(it.slots, 'slot')}): {it.rules_text()}") for it in usable}


def _shared(title: str, cards: dict[str, tuple[str, str]]) -> list[Block]:
    heading = Line([Strong(title)])
    full = Bullets([name + text for name, (_, text) in cards.items()], heading)
    brief = Bullets([name + price for name, (price, _) in cards.items()], heading, ", ")
    return [Either([full], [brief])] if cards else []
