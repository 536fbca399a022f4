"""Lines that are only possibly moves. Each is offered once its writer has been silent a while.

Someone who was only talking goes on talking, and someone who meant a move waits for its answer.
They are kept in memory alone: after a restart the room is told afresh whose move it is.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from referee.core.values.messages import Incoming, Person

SECONDS_OF_SILENCE = 10


@dataclass
class LateOffers:
    wall: Callable[[], float]
    _waiting: dict[str, tuple[float, Incoming]] = field(default_factory=dict)
    """Each writer's line with the time at which it is due, the soonest first."""

    def add(self, incoming: Incoming) -> None:
        self.drop(incoming.person)
        self._waiting[incoming.person.key] = self.wall() + SECONDS_OF_SILENCE, incoming

    def drop(self, person: Person) -> None:
        self._waiting.pop(person.key, None)

    def next_due(self) -> float | None:
        return next((due for due, _ in self._waiting.values()), None)

    def take_due(self) -> Iterator[Incoming]:
        while (due := self.next_due()) is not None and due <= self.wall():
            yield self._waiting.pop(next(iter(self._waiting)))[1]
