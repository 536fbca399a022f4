"""A finished match, as plugins and the standings hear of it."""

from typing import Literal

import msgspec

Verdict = Literal["won", "drew", "lost"]


class Placing(msgspec.Struct, frozen=True):
    name: str
    person: str | None
    """An id that is the same from match to match; `None` for a computer player."""
    side: str
    place: int
    """From 0."""
    result: Verdict


class Result(msgspec.Struct, frozen=True):
    """A finished match, as the `referee_match_finished` hook gets it."""

    match: int
    game: str
    room: str
    rated: bool
    placings: tuple[Placing, ...]
