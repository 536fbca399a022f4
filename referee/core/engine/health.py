"""How the referee has been doing since it started. It holds no names and no text."""

from collections import Counter, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import structlog

log = structlog.get_logger()

Event = Literal["moves", "timeouts", "forfeits", "faults", "throttled"]

_LATE_REPLY = 30


@dataclass
class Health:
    """The referee's counts and delays. Whoever runs the networks sets the two functions."""

    started_at: float
    counts: Counter[Event] = field(default_factory=Counter)
    delays: deque[float] = field(default_factory=lambda: deque(maxlen=100))
    """Seconds that the latest replies took to reach the server."""
    connections: Callable[[], Mapping[str, bool]] = dict
    on_reply: Callable[[str, float], None] = lambda network, seconds: None

    def count(self, event: Event) -> None:
        self.counts[event] += 1

    def note_reply(self, network: str, seconds: float) -> None:
        self.delays.append(seconds)
        self.on_reply(network, seconds)
        if seconds > _LATE_REPLY:
            log.warning("replies are late", network=network, seconds=round(seconds), seldom=True)
