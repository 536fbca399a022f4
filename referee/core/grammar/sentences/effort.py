"""A limit on the work that one line can cause. It counts steps, so a reading never varies."""

_MOST_STEPS = 1000


class TooTangled(Exception):
    """No move that a person would type takes so long to read."""


class Effort:
    def __init__(self) -> None:
        self.steps = 0

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > _MOST_STEPS:
            raise TooTangled
