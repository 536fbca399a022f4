"""Turns away people who ask too much, with one notice and then silence."""

from collections import deque

from referee.core.engine.engine import Engine
from referee.core.values.messages import Address, Incoming
from referee.core.values.text import safe_name

_MINUTE = 60
_TIDY_ABOVE = 1000


class Throttle:
    def __init__(self, engine: Engine) -> None:
        self._replies = engine.replies
        self._wall = engine.time.wall
        self._limit = engine.settings.limits.commands_per_minute
        self._recent: dict[str, deque[float]] = {}
        self._warned: dict[str, float] = {}
        self._full: set[Address] = set()

    def is_over_limit(self, incoming: Incoming) -> bool:
        times = self._recent.get(incoming.person.key, deque())
        return 0 < self._limit <= len(times) and times[0] > self._time_of(incoming) - _MINUTE

    def admits(self, incoming: Incoming) -> bool:
        """Count a message, and say whether to act on it."""
        if not self._has_room(incoming.origin):
            return False
        now, person = self._time_of(incoming), incoming.person
        if len(self._recent) > _TIDY_ABOVE:
            self._recent = {p: t for p, t in self._recent.items() if t[-1] > now - _MINUTE}
            self._warned = {p: at for p, at in self._warned.items() if at > now - _MINUTE}
        if not self.is_over_limit(incoming):
            self._recent.setdefault(person.key, deque(maxlen=self._limit or 1)).append(now)
            return True
        if self._warned.get(person.key, now - _MINUTE) <= now - _MINUTE:
            self._warned[person.key] = now
            notice = (
                f"that is over {self._limit} commands a minute, so I will ignore you for a moment."
            )
            self._replies.post(incoming.origin, [f"{safe_name(person.name)}: {notice}"], asked=True)
        return False

    def _time_of(self, incoming: Incoming) -> float:
        """The message's own, so that catching up after an outage is no flood."""
        return self._wall() if incoming.at is None else incoming.at

    def _has_room(self, origin: Address) -> bool:
        if not self._replies.is_full(origin):
            if self._replies.is_empty(origin):
                self._full.discard(origin)
            return True
        if origin not in self._full:
            self._full.add(origin)
            notice = "I am behind with my replies, and ignore moves and commands until I catch up."
            self._replies.post_unsaved(origin, notice)
        return False
