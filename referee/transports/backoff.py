"""Pauses between attempts at something that keeps failing."""

import random
from time import monotonic


class Backoff:
    """A series of pauses that double for as long as failures keep coming."""

    _CALM = 30
    """Seconds without a failure after which the pauses start afresh."""

    def __init__(self, first: float, longest: float) -> None:
        self._first = self._next = first
        self._longest = longest
        self._retried_at = 0.0

    def reset(self) -> None:
        self._next = self._first

    def pause(self) -> float:
        if monotonic() > self._retried_at + self._CALM:
            self.reset()
        # The jitter keeps everyone who lost a server from returning to it at once.
        pause = self._next * random.uniform(0.75, 1)
        self._next = min(self._next * 2, self._longest)
        self._retried_at = monotonic() + pause
        return pause
