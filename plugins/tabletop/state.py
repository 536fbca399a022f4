"""What changes in a match at the table."""

from typing import Annotated

from msgspec import Meta

from referee import CardState, Record, Seat

TAPPED, TOKEN, COUNTERS = "tapped", "token", "counters"
"""The marks that are no column's. Any other mark is a change to the figure of that column."""


class Options(Record):
    hand: Annotated[int, Meta(ge=0, le=50, description="cards dealt to each player")] | None = None


class State(CardState):
    counters: list[dict[str, int]] = []
    turns: list[int] = []
    """How many turns each seat has begun."""
    may_bring_deck: list[Seat] = []
    """The seats that have a deck of their own, and have not yet moved."""
    out: list[list[Seat]] = []
    """The seats that have lost, in groups, the first to go first."""
    ranks: list[list[Seat]] | None = None
    """The order of the seats that were still playing at the end."""
