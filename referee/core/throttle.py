"""Turns away people who ask too much, with one notice and then silence."""

from collections import deque

from referee.core.desk import Desk
from referee.core.match import safe_name
from referee.core.messages import Address, Incoming
from referee.core.settings import over

_MINUTE = 60
_TIDY_ABOVE = 1000


class Throttle:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._recent: dict[str, deque[float]] = {}
        self._warned: dict[str, float] = {}
        self._full: set[Address] = set()
        self._latest: Incoming | None = None
        self._admitted = False

    def admits(self, incoming: Incoming) -> bool:
        """Count a message, once however often it is asked about, and say whether to act on it."""
        if incoming is not self._latest:
            self._latest = incoming
            self._admitted = self._has_room(incoming.origin) and self._is_within_rate(incoming)
        return self._admitted

    def _has_room(self, origin: Address) -> bool:
        if not self._desk.is_full(origin):
            if not self._desk.outbox.waiting(origin):
                self._full.discard(origin)
            return True
        if origin not in self._full:
            self._full.add(origin)
            self._desk.say_unsaved(
                origin,
                "I am behind with my replies, and ignore moves and commands until I catch up.",
            )
        return False

    def _is_within_rate(self, incoming: Incoming) -> bool:
        limit = self._desk.settings.limits.commands_per_minute
        if not limit:
            return True
        # By the message's own time, so that catching up after an outage is no flood.
        now = self._desk.time.wall() if incoming.at is None else incoming.at
        person = incoming.person
        if len(self._recent) > _TIDY_ABOVE:
            self._recent = {p: t for p, t in self._recent.items() if t[-1] > now - _MINUTE}
            self._warned = {p: at for p, at in self._warned.items() if at > now - _MINUTE}
        times = self._recent.setdefault(person.key, deque())
        while times and times[0] <= now - _MINUTE:
            times.popleft()
        if not over(len(times) + 1, limit):
            times.append(now)
            return True
        if self._warned.get(person.key, now - _MINUTE) <= now - _MINUTE:
            self._warned[person.key] = now
            notice = f"that is over {limit} commands a minute, so I will ignore you for a moment."
            self._desk.post(incoming.origin, [f"{safe_name(person.name)}: {notice}"], asked=True)
        return False
