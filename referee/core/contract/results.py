"""What an outcome means for each seat, and a finished match as plugins hear of it."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from referee.core.contract.game import Outcome
from referee.core.values.records import Seat

Verdict = Literal["won", "drew", "lost"]


class Placing(msgspec.Struct, frozen=True):
    name: str
    person: str | None
    """An id that is the same from match to match; `None` for a computer player."""
    side: str
    place: int
    """The player's place, counted from 0."""
    result: Verdict
    gain: int | None = None
    """What the match adds to their lasting score, if the game has one. It can be negative."""


class Result(msgspec.Struct, frozen=True):
    """A finished match, as the `referee_match_finished` hook gets it."""

    match: int
    game: str
    room: str
    rated: bool
    placings: tuple[Placing, ...]


def places(outcome: Outcome, seats: int) -> list[int]:
    """Return each seat's place, counted from 0."""
    groups = outcome.ranks
    if outcome.winners is not None:
        groups = [outcome.winners] if outcome.winners else []
    named = {seat: place for place, group in enumerate(groups) for seat in group}
    return [named.get(seat, len(groups)) for seat in range(seats)]


def winners(outcome: Outcome, sides: Sequence[str]) -> list[Seat]:
    """Return the seats that won: an empty list in a draw, or if all have lost."""
    if outcome.winners is not None:
        return sorted(set(outcome.winners))
    first = [seat for seat, place in enumerate(places(outcome, len(sides))) if place == 0]
    if len({sides[seat] for seat in first}) != 1 or not outcome.ranks:
        return []
    return [seat for seat, side in enumerate(sides) if side == sides[first[0]]]


def is_draw(outcome: Outcome, sides: Sequence[str]) -> bool:
    return outcome.winners is None and not winners(outcome, sides)
