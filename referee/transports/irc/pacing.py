"""How soon the next line may be sent."""

from time import monotonic

BURST = 4


class Allowance:
    """The pace that a server tolerates: a burst of lines, and then one in each interval."""

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._whole_at = 0.0

    def wait(self, lines: int = 1) -> float:
        """Return the seconds until this many lines could be sent together."""
        return max(0.0, self._whole_at - (BURST - lines) * self._interval - monotonic())

    def spend(self) -> None:
        self._whole_at = max(self._whole_at, monotonic()) + self._interval
