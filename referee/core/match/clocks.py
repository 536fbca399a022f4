"""A match's clocks. They are stored apart from it, since they change without it.

Their times are on the room's own clock, which stands still during an outage.
"""

from typing import Literal

from referee.core.values.records import Record, Seat

Owner = Seat | Literal["vote", "timer"]
"""What a clock is for: a player's move, the open vote, or the game's own countdown."""

_CHECK_AFTER = 60


class Clock(Record, omit_defaults=True):
    """A countdown, which is held until those whom it times have been told of it."""

    due: float = 0
    """When it ends or, while it is held, when to check on what it waits for."""
    held: float | None = None
    """The seconds that it will have once it runs. `None` means that it is running."""
    is_announced: bool = False
    """Whether the room has heard of it, though a hand may still be on its way."""
    warns_at: float | None = None
    """The seconds left at which its player is warned, until they have been."""
    is_secret: bool = False
    """Whether it is for a hidden prompt."""

    def time_left(self, now: float) -> float:
        return self.due - now if self.held is None else self.held

    def alarm(self) -> float:
        """Return the time of its pending warning, or else its expiry; if held, its next check."""
        return self.due - (self.warns_at or 0) if self.held is None else self.due

    def hold(self, seconds: float, now: float, *, is_announced: bool) -> "Clock":
        self.held, self.is_announced, self.due = seconds, is_announced, now + _CHECK_AFTER
        return self

    def release(self, now: float) -> None:
        self.due, self.held = now + self.time_left(now), None


class Wait(Record, omit_defaults=True):
    """How long a match has waited for one player's server."""

    seconds: float = 0
    counted_at: float | None = None
    """When `seconds` was last brought up to date, if their clock is waiting now."""
    told: int = 0
    """1 once the room has been told of this outage, and 2 once it has been told that it may go."""


class Ended(Record):
    """The game's timer that ended last."""

    name: str
    at: float
    unanswered: dict[Seat, list[str]]
    """The names of the moves that each seat might have been typing for it."""


class Clocks(Record, omit_defaults=True):
    """All the times of one match. Only the `Timekeeper` changes them."""

    of: dict[Owner, Clock] = {}
    timer_name: str = ""
    passed: list[Seat] = []
    """The seats that have passed in the open window."""
    ended: Ended | None = None
    totals: dict[Seat, float] = {}
    """What is left of each player's total time, as it stood when their clock last stopped."""
    strikes: dict[Seat, tuple[int, int | None]] = {}
    """How many turns in a row each player has timed out in, and the latest of those turns."""
    closes_at: float | None = None
    """When an idle lobby closes, or an idle match that no clock would end."""
    check_at: float | None = None
    """When next to see whether a lobby's people are still there."""
    moved_at: float = 0
    reminded: dict[Seat, int] = {}
    """The length of the log when each player was last reminded to move."""
    waits: dict[Seat, Wait] = {}
    asked_at: dict[Seat, float] = {}
    """When, by the wall's clock, each player got their prompt from anything but their own move."""

    def is_waiting(self, owner: Owner) -> bool:
        """Return whether a clock is held because its player's server is cut off."""
        wait = self.waits.get(owner) if isinstance(owner, int) else None
        return wait is not None and wait.counted_at is not None
