"""The table's game class, which by itself has a standard deck of 52."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from referee import (
    PLAYING_CARDS,
    Card,
    CardEnglish,
    CardFormat,
    CardGame,
    Document,
    GameInfo,
    Move,
    Outcome,
    Prompt,
    Seat,
    Turn,
    Zone,
)
from tabletop import moves
from tabletop.actions import Action
from tabletop.card_types import Setup, TableCard, ZoneRules, setup_of, starting_cards
from tabletop.checks import card_faults
from tabletop.rules_text import rules_of
from tabletop.sheet import sheet
from tabletop.state import Options, State

_HOW = "Type draw, play CARD, discard CARD, move CARD to ZONE or end. !moves and !adjust list more."


def info_for(
    name: str,
    folder: Path,
    setup: Setup,
    cards: Collection[TableCard],
    rules: str,
    english: CardEnglish | None = None,
) -> GameInfo:
    """Return the declaration of a game. Without `english`, it has no sets, decks or market."""
    given = {"card": list(map(_as_written, cards)), "setup": [_as_written(setup)]}
    more: list[type[Move]] = [moves.Buy, moves.BringDeck] if english else []
    kinds: dict[str, type[Card]] = {"card": TableCard, "setup": Setup}
    return GameInfo(
        name=name,
        title=setup.title,
        summary=setup.summary,
        rules=rules_of(setup, rules),
        seats=(setup.seats[0], setup.seats[-1]),
        state=State,
        options=Options,
        moves=[*moves.AT_ANY_TIME, moves.End, *more],
        adjustments=moves.ADJUSTMENTS,
        cards=CardFormat(folder, kinds, card_faults, english=english, given=given),
        manual=True,
    )


def _as_written(part: Any) -> Any:
    """Return a record as a TOML file would give it, where a key with no value is left out."""
    part = msgspec.to_builtins(part)
    if isinstance(part, dict):
        return {name: _as_written(value) for name, value in part.items() if value is not None}
    return list(part) if isinstance(part, tuple) else part


_STANDARD = Setup(
    title="Tabletop",
    summary="A deck of 52, for any game that you know the rules of",
    seats=[1, 8],
    deck="shared",
    counters={"points": 0},
    zones={"deck": ZoneRules(reshuffle="discard")},
)
_STANDARD_CARDS = [
    TableCard(name=name, aliases=aliases, origin="published", labels={"Kind": aliases[-1]})
    for name, aliases in PLAYING_CARDS.items()
]


class Tabletop(CardGame[State]):
    info = info_for("tabletop", Path(__file__).parent, _STANDARD, _STANDARD_CARDS, "")

    @property
    def _setup(self) -> Setup:
        return setup_of(self.table.cards)

    @cached_property
    def zones(self) -> Sequence[Zone]:  # type: ignore[override]
        declared = self._setup.all_zones().items()
        return [Zone(name, z.seen_by or "everyone", bool(z.shared)) for name, z in declared]

    def pack(self) -> Sequence[str]:
        seats, cards = len(self.table.names), self.table.cards
        return [
            name
            for zone in self.zones
            for name in starting_cards(cards, zone.name) * (1 if zone.is_shared else seats)
        ]

    def setup(self, turn: Turn) -> State:
        state = self.laid_out(State())
        state.counters = [dict(self._setup.counters) for _ in state.playing]
        state.turns = [0 for _ in state.playing]
        state.may_bring_deck = [] if state.zone("deck", 0).is_shared else list(state.playing)
        turn.say(_HOW)
        Action(state, self.table, turn).deal()
        return state

    def status(self, state: State) -> Sequence[Prompt] | Outcome:
        if state.ranks is not None:
            is_all_lost = not state.ranks and len(self.table.names) == 1
            return Outcome(winners=[]) if is_all_lost else Outcome([*state.ranks, *state.out[::-1]])
        return [self._prompt(state, seat) for seat in state.playing]

    def _prompt(self, state: State, seat: Seat) -> Prompt:
        cost, kinds = self._setup.cost, list(moves.AT_ANY_TIME)
        kinds += [moves.Buy] if moves.Buy in self.info.moves else []
        kinds += [moves.BringDeck] if seat in state.may_bring_deck else []
        if seat != state.on_turn:
            closed = f"It is {self.table.names[state.on_turn]}'s turn"
            return Prompt(seat, kinds, "{player} may answer", closed=closed, optional=True)
        closed = "You can bring a deck only before your first move, and only if it is not shared"
        means = f", with {cost.counter} {state.counters[seat][cost.counter]}" if cost else ""
        text, number = f"{{player}}'s turn{means}", sum(state.turns)
        return Prompt(seat, [moves.Play, moves.End, *kinds[1:]], text, moves.End(), closed, number)

    def apply(self, state: State, move: Move, turn: Turn) -> None:
        Action(state, self.table, turn).apply(move)

    def adjust(self, state: State, adjustment: Move, turn: Turn) -> None:
        Action(state, self.table, turn).adjust(adjustment)

    def leave(self, state: State, turn: Turn) -> None:
        if turn.seat in state.playing:
            Action(state, self.table, turn).put_out([turn.seat])

    def is_out(self, state: State, seat: Seat) -> bool:
        return seat not in state.playing

    def stage(self, view: State) -> str:
        return f"turn {sum(view.turns)}"

    def render(self, view: State) -> Document:
        return list(sheet(view, self.table))
