"""SCCG as the referee sees it."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import msgpack

from referee import (
    CardFormat,
    Document,
    GameInfo,
    Move,
    OpenGame,
    Outcome,
    Prompt,
    Refusal,
    Seat,
    Turn,
    listing,
    plural,
)
from sccg import adjustments, moves, rules, sheet, turns
from sccg.board import Board
from sccg.card_checks import check
from sccg.card_types import Character, Equipment, Item, Spell, Super
from sccg.english import ENGLISH
from sccg.evaluation import distance_to_win, evaluate
from sccg.state import Options, Player, State
from sccg.tutorial import TUTORIAL
from sccg.words import SEARCH_WORDS, SYNONYMS

_HERE = Path(__file__).parent


class Sccg(OpenGame[State]):
    info = GameInfo(
        name="sccg",
        title="SCCG",
        summary="The SoaH City Card Game: Sonic characters fight it out, as in an old RPG.",
        rules=(_HERE / "rules.md").read_text(encoding="utf-8"),
        state=State,
        moves=(*moves.PICKS, *moves.PLAYS),
        seats=(2, 32),
        teams=True,
        options=Options,
        cards=CardFormat(
            folder=_HERE / "cards",
            kinds={
                "character": Character,
                "super": Super,
                "item": Item,
                "spell": Spell,
                "equipment": Equipment,
            },
            check=check,
            search_words=SEARCH_WORDS,
            english=ENGLISH,
        ),
        synonyms=SYNONYMS,
        tutorial=TUTORIAL,
        adjustments=adjustments.ADJUSTMENTS,
    )

    def setup(self, turn: Turn) -> State:
        wanted, known = moves.roster_size(self.table), len(self.table.cards.of(Character))
        if wanted > known:
            raise Refusal(f"A roster of {wanted} needs more characters than the {known} there are.")
        names = listing(self.table.cards.of(Character), most=6)
        turn.say(f"The characters are {names}: !cards characters compares them.")
        return State([Player(self.table.options.items) for _ in self.table.names])

    def status(self, state: State) -> Sequence[Prompt] | Outcome:
        if state.over:
            return turns.outcome(Board(state, self.table))
        if state.round:
            return [_turn_prompt(state, self.table.sides)]
        return [self._pick_prompt(seat) for seat, one in enumerate(state.players) if one.is_picking]

    def _pick_prompt(self, seat: Seat) -> Prompt:
        options = self.table.options
        text = f"{{player}} to pick {plural(moves.roster_size(self.table), 'character')}"
        if options.reserves:
            text += f" ({options.field} for the field, then {options.reserves} in reserve)"
        closed = "Everyone picks their characters first."
        return Prompt(seat, moves.PICKS, text, moves.PickRandom(), closed, turn=0, preparing=True)

    def apply(self, state: State, move: Move, turn: Turn) -> None:
        rules.play(Board(state, self.table), move, turn)

    def adjust(self, state: State, adjustment: Move, turn: Turn) -> None:
        adjustments.adjust(Board(state, self.table), adjustment, turn)

    def leave(self, state: State, turn: Turn) -> None:
        rules.resign(Board(state, self.table), turn)

    def is_out(self, state: State, seat: Seat) -> bool:
        return any(seat in group for group in state.fallen)

    def render(self, view: State) -> Document:
        return sheet.sheet(Board(view, self.table))

    def stage(self, view: State) -> str:
        return sheet.stage(Board(view, self.table))

    def explain_choices(self, view: State, seat: Seat) -> Document:
        return sheet.explain_choices(Board(view, self.table), seat)

    def is_good_example(self, view: State, seat: Seat, move: Move) -> bool:
        """Return whether the move, tried out on a copy, would draw no warning."""
        turn = Turn(seat)
        self.apply(msgpack.decode(msgpack.encode(view), type=State), move, turn)
        return not turn.advice

    def evaluate(self, view: State, seat: Seat) -> float:
        return evaluate(Board(view, self.table), seat)

    def distance_to_win(self, view: State, seat: Seat) -> float | None:
        return distance_to_win(Board(view, self.table), seat)


def _turn_prompt(state: State, sides: Sequence[str]) -> Prompt:
    seat, player = state.seat, state.players[state.seat]
    if state.round == 1:
        text = "{player} has 1 defensive move"
        closed = "Round 1 is one defensive move: speed-defend, equip, or cast a Defensive power."
        return Prompt(seat, moves.OPENINGS, text, moves.Pass(), closed, state.round)
    text = f"{{player}} has {plural(state.moves_left, 'move')} left"
    if not player.has_living:
        first_reserve = moves.Replace(player.field[0].character, player.reserves[0])
        closed = "Your field is empty, so replace a dead character first."
        text += " and must replace first"
        return Prompt(seat, (moves.Replace,), text, first_reserve, closed, state.round)
    kinds: tuple[type[Move], ...] = moves.PLAYS
    if not any(one.has_living for at, one in enumerate(state.players) if sides[at] != sides[seat]):
        text += ", and with no enemy on the field can recover 5 HP or MP with each"
        kinds = (moves.Recover, *(kind for kind in kinds if kind is not moves.Recover))
    return Prompt(seat, kinds, text, moves.End(), "The picks are over.", state.round)
