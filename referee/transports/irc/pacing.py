"""How soon the next line may be sent, and how soon a failure may be tried again."""

import random
from time import monotonic

BURST = 4


class Allowance:
    """The server's patience: a burst of lines, and then one each interval."""

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._whole_at = 0.0

    def wait(self, lines: int = 1) -> float:
        """Seconds until this many lines could be sent together."""
        return max(0.0, self._whole_at - (BURST - lines) * self._interval - monotonic())

    def spend(self) -> None:
        self._whole_at = max(self._whole_at, monotonic()) + self._interval


class Backoff:
    """Pauses that double for as long as failures keep coming."""

    _CALM = 30
    """Seconds without a failure after which the pauses start afresh."""

    def __init__(self, first: float, longest: float) -> None:
        self._first = self._next = first
        self._longest = longest
        self._retried_at = 0.0

    def pause(self) -> float:
        if monotonic() > self._retried_at + self._CALM:
            self._next = self._first
        # The jitter keeps everyone who lost a server from returning to it at once.
        pause = self._next * random.uniform(0.75, 1)
        self._next = min(self._next * 2, self._longest)
        self._retried_at = monotonic() + pause
        return pause
