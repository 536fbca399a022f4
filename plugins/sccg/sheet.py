"""The stat sheet: all that it takes to carry on a match on paper."""

from referee import Document, Piece, Seat, Side, Stat, plural
from sccg.board import Board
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
        fighter.defence and f"defence {fighter.defence}",
        fighter.paralysis and f"paralysed {plural(fighter.paralysis, 'turn')}",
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
