"""Who is asked for what. This is said in the room, so it is made from the board alone."""

from referee import Outcome, Prompt, Seat, Table, listing, plural
from smite2 import moves
from smite2.decks import starter_decks
from smite2.options import Options
from smite2.pool import pool_of
from smite2.state import Board, other


def status(table: Table[Options], board: Board) -> list[Prompt] | Outcome:
    match board.phase:
        case "play":
            return [_play_phase(board)]
        case "combat":
            return [_block(board) if board.attackers else _combat_phase(board)]
        case "decks":
            return [_deck(table, seat) for seat in board.choosing]
        case "mulligan":
            return [_mulligan(seat) for seat in board.choosing]
        case "over":
            return _outcome(table, board)


def _deck(table: Table[Options], seat: Seat) -> Prompt:
    starters = [deck.name for deck in starter_decks(pool_of(table.cards), table.options.copies)]
    choices = listing([*starters[:8], "random", "your own list (in private)"], "or")
    return Prompt(
        seat,
        (moves.RandomDeck, moves.ChooseDeck),
        f"{{player}} to choose a deck: {choices}",
        default=moves.RandomDeck(),
        closed="Decks come first: say deck random, or deck and a name from !decks.",
        turn=-1,
        preparing=True,
    )


def _mulligan(seat: Seat) -> Prompt:
    return Prompt(
        seat,
        (moves.Keep, moves.Mulligan),
        "{player} to keep or mulligan",
        default=moves.Keep(),
        closed="First settle your opening hand: say keep or mulligan.",
        turn=0,
        preparing=True,
    )


def _play_phase(board: Board) -> Prompt:
    ready = len(board.attacker.ready_units())
    units = f" and {plural(ready, 'unit')} ready" if ready else ""
    return Prompt(
        board.on_turn,
        (moves.Play, moves.AttackStructure, moves.AttackUnit, moves.End),
        f"{{player}} has {board.attacker.budget} to spend{units}",
        default=moves.End(),
        closed="It is your Play Phase: play a card, attack, or say end.",
        turn=board.turn,
    )


def _combat_phase(board: Board) -> Prompt:
    ready = len(board.attacker.ready_units())
    return Prompt(
        board.on_turn,
        (moves.AttackStructure, moves.AttackUnit, moves.End),
        f"{{player}} has {plural(ready, 'unit')} ready" if ready else "{player} to end the turn",
        default=moves.End(),
        closed="Your first attack ended your Play Phase: attack again, or say end.",
        turn=board.turn,
    )


def _block(board: Board) -> Prompt:
    structure = board.defender.active_structure
    return Prompt(
        other(board.on_turn),
        (moves.Block, moves.NoBlock),
        "{player} to block, or to say no block",
        default=moves.NoBlock(),
        closed=f"Your {structure.card} is under attack: block with your units, or say no block.",
        turn=board.turn,
    )


def _outcome(table: Table[Options], board: Board) -> Outcome:
    if board.winner is None:
        rounds = plural(table.options.stalemate, "round")
        return Outcome([], f"The decks are empty, and no structure has hit a new low in {rounds}.")
    loser = other(board.winner)
    titan = board.players[loser].titan
    return Outcome([[board.winner], [loser]], f"{table.names[loser]}'s {titan.card} falls.")
