"""A finished match, as plugins and the standings hear of it."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from referee.core.contract import Outcome, places, winners
from referee.core.match import Match


class Placing(msgspec.Struct, frozen=True):
    name: str
    person: str | None
    """An id that is the same from match to match; `None` for a computer player."""
    side: str
    place: int
    """From 0."""
    result: Literal["won", "drew", "lost"]


class Result(msgspec.Struct, frozen=True):
    """A finished match, as the `referee_match_finished` hook gets it."""

    match: int
    game: str
    room: str
    rated: bool
    placings: tuple[Placing, ...]


def result_of(match: Match, outcome: Outcome, sides: Sequence[str]) -> Result:
    won = winners(outcome, sides)
    placings = []
    for seat, place in enumerate(places(outcome, len(sides))):
        player = match.players[seat]
        drew = not won and place == 0 and not player.left
        placings.append(
            Placing(
                player.name,
                player.person.key if player.is_human else None,
                sides[seat],
                place,
                "won" if seat in won else "drew" if drew else "lost",
            )
        )
    return Result(match.id, match.game, str(match.room), match.rated, tuple(placings))
