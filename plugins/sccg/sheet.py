"""What players read: the stat sheet, and what they can do now with its costs and effects."""

from collections.abc import Iterable

from referee import Block, Bullets, Document, Either, Line, Piece, Seat, Side, Stat, Strong, plural
from sccg import eligibility, refusals
from sccg.board import Board
from sccg.card_types import Action, Equipment, Power
from sccg.state import Charge, Fighter


def sheet(board: Board) -> Document:
    return [_side(board, seat) for seat in range(len(board.state.players))]


def stage(board: Board) -> str:
    state = board.state
    if not state.round:
        return "picking"
    # Round 1 is always quiet, so a count of one would be noise.
    quiet = state.round - 1 - state.eventful_round
    if quiet < 2 or state.over:
        return f"round {state.round}"
    return f"round {state.round} ({quiet} of {board.table.options.stalemate} to a stalemate)"


def _side(board: Board, seat: Seat) -> Side:
    player, name, team = board.state.players[seat], board.table.names[seat], board.table.sides[seat]
    summary = [f"items {player.item_points}"]
    if team != name:
        summary.append(team)
    if not player.is_in:
        summary.append("resigned" if player.resigned else "out")
    notes = ["yet to pick"] if player.is_picking else []
    if player.reserves:
        notes.append(f"reserves {', '.join(player.reserves)}")
    worn = {card for fighter in player.field for card in fighter.equipment}
    if used := [card for card in player.used if card not in worn and not player.resigned]:
        notes.append(f"used {', '.join(used)}")
    return Side(seat, name, summary, [_piece(board, fighter) for fighter in player.field], notes)


def _piece(board: Board, fighter: Fighter) -> Piece:
    card = board.card(fighter)
    stats = [
        Stat("HP", fighter.hp, board.max_hp(fighter), bar=True),
        Stat("MP", fighter.mp, card.mp),
        Stat("AP", board.ap(fighter)),
        Stat("SP", fighter.sp),
        Stat("EQ", board.slots_used(fighter), card.eq),
    ]
    notes = (
        not fighter.hp and "dead",
        (card.by_hand or not board.table.cards.by_hand.isdisjoint(fighter.equipment)) and "by hand",
        fighter.defence and f"defence {fighter.defence}",
        fighter.paralysis and f"paralysed {plural(fighter.paralysis, 'turn')}",
        fighter.poison and f"poisoned {fighter.poison.amount}",
        fighter.ap_change and f"{fighter.ap_change:+} AP",
        *(f"{source} ({shield.duration()})" for source, shield in fighter.shields.items()),
        *(_charge(board, fighter, charge) for charge in fighter.charges),
        fighter.equipment and f"wears {' + '.join(fighter.equipment)}",
        fighter.spells_cast and f"has cast {' + '.join(fighter.spells_cast)}",
    )
    return Piece(fighter.name, stats, [note for note in notes if note], spent=not fighter.hp)


def _charge(board: Board, caster: Fighter, charge: Charge) -> str:
    text = f"charging {charge.action}"
    if charge.target:
        target = board.find(charge.target)
        text += f" at {board.target_title(caster, target) if target else 'nobody'}"
    return f"{text} boost {charge.boost}" if charge.boost else text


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
