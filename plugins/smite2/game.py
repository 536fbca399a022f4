"""The game as the referee sees it, and who is asked for what in each phase."""

from pathlib import Path
from random import Random

from referee import (
    CardFormat,
    Deck,
    Document,
    Game,
    GameInfo,
    Move,
    Outcome,
    Prompt,
    Seat,
    Table,
    Turn,
    listing,
    plural,
)
from smite2 import adjustments, card_types, combat, evaluation, hand, moves, opening, sheet, turns
from smite2.action import Action
from smite2.card_checks import card_faults
from smite2.decks import starter_decks
from smite2.english import ENGLISH
from smite2.pool import pool_of
from smite2.state import Board, Options, State, other, round_of
from smite2.tutorial import TUTORIAL
from smite2.view import View, imagine, observe
from smite2.words import SYNONYMS

_HERE = Path(__file__).parent


class Smite2(Game[State, View]):
    info = GameInfo(
        name="smite2",
        title="Smite 2",
        summary="Play Gods, Minions and Items from a secret hand, and break through to the Titan.",
        rules=(_HERE / "rules.md").read_text(encoding="utf-8"),
        state=State,
        moves=moves.MOVES,
        options=Options,
        cards=CardFormat(
            folder=_HERE / "cards",
            kinds={
                "god": card_types.God,
                "minion": card_types.Minion,
                "token": card_types.Token,
                "item": card_types.Item,
                "location": card_types.Location,
                "structure": card_types.Structure,
                "deck": Deck,
            },
            check=card_faults,
            search_words={"attack": ["atk"], "health": ["hp"]},
            english=ENGLISH,
        ),
        synonyms=SYNONYMS,
        tutorial=TUTORIAL,
        adjustments=adjustments.ADJUSTMENTS,
    )

    def setup(self, turn: Turn) -> State:
        state = opening.first_state(self.table)
        names = listing(structure.card for structure in state.board.players[0].structures)
        turn.say(f"To win, destroy the enemy's {names}, in that order (see !cards structures).")
        return state

    def status(self, state: State) -> list[Prompt] | Outcome:
        board = state.board  # Prompts are said in the room, so no pile may bear on them.
        match board.phase:
            case "play":
                return [_play_phase(board)]
            case "combat":
                return [_block(board) if board.attackers else _combat_phase(board)]
            case "decks":
                return [_deck(self.table, seat) for seat in board.choosing]
            case "mulligan":
                return [_mulligan(seat) for seat in board.choosing]
            case "over":
                return _outcome(self.table, board)

    def apply(self, state: State, move: Move, turn: Turn) -> None:
        action = Action(self.table, state, turn)
        match move:
            case moves.Play():
                turns.play_card(action, turn.seat, move.card, move.target)
            case moves.AttackUnit():
                combat.attack_unit(action, move.attacker, move.unit)
            case moves.AttackStructure():
                combat.attack_structure(action, move.attackers)
            case moves.Block():
                combat.answer_attack(action, move.blockers)
            case moves.NoBlock():
                combat.answer_attack(action, ())
            case moves.End():
                turns.end_turn(action)
            case moves.ChooseDeck():
                opening.choose_deck(action, turn.seat, move.cards)
            case moves.RandomDeck():
                opening.choose_random_deck(action, turn.seat, move.around)
            case moves.Keep():
                opening.keep_hand(action, turn.seat)
            case moves.Mulligan():
                opening.mulligan(action, turn.seat)

    def adjust(self, state: State, adjustment: Move, turn: Turn) -> None:
        adjustments.adjust(Action(self.table, state, turn), adjustment)

    def observe(self, state: State, seat: Seat | None) -> View:
        return observe(state, seat)

    def render(self, view: View) -> Document:
        return sheet.sheet(self.table, view)

    def stage(self, view: View) -> str:
        board = view.board
        if not board.turn:
            return ""
        return f"round {round_of(board.turn)}{', Combat Phase' if board.phase == 'combat' else ''}"

    def hand(self, view: View, seat: Seat) -> Document:
        return hand.hand(self.table, view, seat)

    def explain_choices(self, view: View, seat: Seat) -> Document:
        return hand.explain_choices(self.table, view, seat)

    def imagine(self, view: View, rng: Random) -> State:
        return imagine(pool_of(self.table.cards), view, rng)

    def evaluate(self, view: View, seat: Seat) -> float:
        return evaluation.evaluate(self.table, view, seat)

    def distance_to_win(self, view: View, seat: Seat) -> float | None:
        return evaluation.distance_to_win(self.table, view, seat)


def _deck(table: Table[Options], seat: Seat) -> Prompt:
    starters = [deck.name for deck in starter_decks(pool_of(table.cards), table.options.copies)]
    has_set = any(card.from_set for card in table.cards)
    random = "random (which has the set's cards)" if has_set else "random"
    choices = listing([*starters[:8], random, "your own list (in private)"], "or")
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
        "{player} to block, or say no block",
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
    return Outcome([[board.winner], [loser]], f"{table.names[loser]}'s {titan.card} falls!")
