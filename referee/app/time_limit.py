"""Stops a call that runs for too long, such as a plugin's that loops for ever."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from referee.core.values.errors import Overrun

SECONDS = 5
_TICK = 0.25
_CAN_INTERRUPT = hasattr(signal, "setitimer")  # Windows cannot.


class TimeLimit:
    """For the main thread. It counts ticks, so that a process that was frozen is not blamed."""

    def __init__(self) -> None:
        self._ticks: int | None = None
        if _CAN_INTERRUPT:
            signal.signal(signal.SIGALRM, self._tick)

    @contextmanager
    def __call__(self) -> Iterator[None]:
        if not _CAN_INTERRUPT:
            yield
            return
        self._ticks = 0
        signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
        try:
            yield
        finally:
            self._ticks = None
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _tick(self, *_: object) -> None:
        if self._ticks is not None:
            self._ticks += 1
            if self._ticks * _TICK >= SECONDS:
                self._ticks = 0
                raise Overrun(f"took over {SECONDS} seconds")
