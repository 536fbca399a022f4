"""Stops a call that runs for too long, such as a plugin's that loops for ever."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from referee.core.values.errors import Overrun

SECONDS = 5
_TICK = 0.5
_CAN_INTERRUPT = hasattr(signal, "setitimer")  # Windows cannot.


class TimeLimit:
    """A context that raises `Overrun` in the main thread if what it encloses takes too long.

    It counts ticks, so that a process that was frozen is not blamed. Setting the timer is slow, so
    that is left to run until a tick finds nothing being timed.
    """

    def __init__(self) -> None:
        self._ticks: int | None = None
        self._is_ticking = False
        if _CAN_INTERRUPT:
            signal.signal(signal.SIGALRM, self._tick)

    @contextmanager
    def __call__(self) -> Iterator[None]:
        self._ticks = 0
        try:
            self._set_ticking(True)
            yield
        finally:
            self._ticks = None

    def close(self) -> None:
        self._set_ticking(False)

    def _set_ticking(self, is_ticking: bool) -> None:
        if _CAN_INTERRUPT and is_ticking != self._is_ticking:
            self._is_ticking = is_ticking
            signal.setitimer(signal.ITIMER_REAL, _TICK if is_ticking else 0, _TICK)

    def _tick(self, *_: object) -> None:
        if self._ticks is None:
            self.close()
            return
        self._ticks += 1
        if self._ticks * _TICK > SECONDS:
            self._ticks = 0
            raise Overrun(f"took over {SECONDS} seconds")
