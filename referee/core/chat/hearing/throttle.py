"""Turns away people who ask too much, with one notice and then silence."""

from collections import deque
from collections.abc import Callable

import structlog

from referee.core.engine.engine import Engine
from referee.core.values.errors import Refusal
from referee.core.values.messages import Incoming
from referee.core.values.text import safe_name

log = structlog.get_logger()

_MINUTE = 60
_TIDY_ABOVE = 1000


class _Tally:
    """How much of something each person has had in the last minute."""

    def __init__(self, limit: int, wall: Callable[[], float]) -> None:
        self._limit = limit
        self._wall = wall
        self._times: dict[str, deque[float]] = {}

    def is_spent(self, incoming: Incoming) -> bool:
        times = self._times.get(incoming.person.key, deque())
        return 0 < self._limit <= len(times) and times[0] > self._time_of(incoming) - _MINUTE

    def add(self, incoming: Incoming, count: int = 1) -> None:
        now = self._time_of(incoming)
        if len(self._times) > _TIDY_ABOVE:
            self._times = {p: t for p, t in self._times.items() if t and t[-1] > now - _MINUTE}
        self._times.setdefault(incoming.person.key, deque(maxlen=self._limit)).extend([now] * count)

    def _time_of(self, incoming: Incoming) -> float:
        """Return when a message was sent, so that catching up after an outage is no flood."""
        return self._wall() if incoming.at is None else incoming.at


class Throttle:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._limit = engine.settings.limits.commands_per_minute
        self._lines = _Tally(self._limit, engine.time.wall)
        self._slow_readings = _Tally(self._limit, engine.time.wall)
        self._notices = _Tally(1, engine.time.wall)

    def may_read_slowly(self, incoming: Incoming) -> bool:
        """Return whether the sender is still under the rate limit for slow-to-parse lines."""
        return not self._slow_readings.is_spent(incoming)

    def charge_slow_reading(self, incoming: Incoming) -> None:
        self._slow_readings.add(incoming)

    def admits(self, incoming: Incoming) -> bool:
        return not (self._is_shed(incoming) or self._lines.is_spent(incoming))

    def _is_shed(self, incoming: Incoming) -> bool:
        is_full = self._engine.replies.is_full(incoming.origin, of_urgent=True)
        return is_full and not self._engine.matches.seatings(incoming.person, None)

    def refusal(self, incoming: Incoming) -> Refusal:
        """Return the `Refusal` for a rate-limited line: empty if already warned or overloaded."""
        if self._is_shed(incoming):
            self._engine.replies.tell_of_shedding(incoming.origin)
            return Refusal()
        self._engine.health.count("throttled")
        if self._notices.is_spent(incoming):
            return Refusal()
        log.warning(
            "someone is over the limit on commands", person=incoming.person.key, seldom=True
        )
        self._notices.add(incoming)
        return Refusal(
            f"{safe_name(incoming.person.name)}: that is over {self._limit} commands a minute, "
            "counting each line of my answers, so for a moment I will take only your moves."
        )

    def charge(self, incoming: Incoming, lines: int) -> None:
        self._lines.add(incoming, lines)
