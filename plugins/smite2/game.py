"""The game as the referee sees it."""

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
    Turn,
    listing,
)
from smite2 import card_types, combat, evaluation, hand, moves, opening, prompts, sheet, turns
from smite2.action import Action
from smite2.card_checks import card_faults
from smite2.finishing import distance_to_win
from smite2.options import Options
from smite2.pool import pool_of
from smite2.state import State, round_of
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
        ),
        synonyms=SYNONYMS,
        tutorial=TUTORIAL,
    )

    def setup(self, turn: Turn) -> State:
        state = opening.first_state(self.table)
        names = listing(structure.card for structure in state.board.players[0].structures)
        turn.say(f"To win, destroy the enemy's {names}, in that order (see !cards structures).")
        return state

    def status(self, state: State) -> list[Prompt] | Outcome:
        return prompts.status(self.table, state.board)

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
                opening.choose_random_deck(action, turn.seat)
            case moves.Keep():
                opening.keep_hand(action, turn.seat)
            case moves.Mulligan():
                opening.mulligan(action, turn.seat)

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
        return distance_to_win(self.table, view, seat)
