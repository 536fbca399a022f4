"""Each room's own time, which stands still while its players cannot play.

That is while the referee is down, out of the room or stopped for a cause such as a hung network.
Deadlines are kept in that time, so an outage moves all of them without touching any match.
"""

from collections.abc import Callable, Collection, Iterable

import structlog

from referee.core.match.settings import Settings
from referee.core.storage.store import NEVER, Store
from referee.core.values.messages import Address

log = structlog.get_logger()

HEARTBEAT = 60.0
SLACK = 0.001
"""The seconds by which converting between the wall's time and a room's can be out."""
FULL_DISK, FROZEN = "a full disk", "a frozen process"
"""The causes that stop every room. A network's name stops the rooms that depend on it."""
_LATE = 1
"""The seconds by which waking late shows that the process was not running."""


class RoomTime:
    def __init__(self, store: Store, settings: Settings, clock: Callable[[], float]) -> None:
        self._store = store
        self._settings = settings
        self.wall = clock
        self.present: set[Address] = set()
        self._stopped: set[str] = set()
        self._running_since: dict[Address, float] = {}
        self._rooms: dict[Address, tuple[float, float | None]] = {}
        self._outages: dict[Address, tuple[float, float]] = {}
        self._sleep: tuple[float, float] | None = None
        self.alive = store.recall("referee", "alive", float) or clock()
        self._down_since = self.alive
        store.stop_room_clocks(self.alive)

    def now(self, room: Address) -> float:
        self.allow_for_freeze()
        lost, stopped_at = self._room(room)
        return (self.wall() if stopped_at is None else stopped_at) - lost

    def to_wall(self, room: Address, time: float | None) -> float | None:
        """Convert a time on the room's pausable clock to the earliest real time it can fall at."""
        return None if time is None else time + self._room(room)[0]

    def from_wall(self, room: Address, time: float) -> float:
        return time - self._room(room)[0]

    def is_running(self, room: Address) -> bool:
        rooms = self._settings.linked(room)
        causes = (FULL_DISK, FROZEN, *(each.network for each in rooms))
        return room.private or (self.present.issuperset(rooms) and self._stopped.isdisjoint(causes))

    def latest_outage(self, room: Address) -> tuple[float, float]:
        """Return when, by the wall's clock, the room's time last stopped and went on again."""
        return self._outages.get(room, (0, 0))

    def entered(self, rooms: Collection[Address]) -> None:
        self.present.update(rooms)
        self._update(rooms)
        self.note_alive()

    def exited(self, rooms: Collection[Address], since: float | None = None) -> None:
        self.allow_for_freeze()
        self.present.difference_update(rooms)
        self._update(rooms, since)

    def note_new_links(self) -> None:
        self._update(self.present)

    def stop(self, cause: str, since: float | None = None) -> None:
        """Pause the clocks of the rooms that `cause` affects, backdated to `since` if given."""
        self.allow_for_freeze()
        self._stopped.add(cause)
        self._update(self.present, since)

    def resume(self, cause: str) -> None:
        if cause in self._stopped:
            self._stopped.remove(cause)
            self._update(self.present)

    def expect_to_wake(self, at: float) -> None:
        self._sleep = self.wall(), at

    def allow_for_freeze(self) -> bool:
        """Give players back any time for which the process was frozen. Return whether it was.

        This must come before any clock is read, since lines that arrived meanwhile are handled
        before the overdue timer.
        """
        if self._sleep is None or self.wall() <= self._sleep[1] + _LATE:
            return False
        (since, wake_at), self._sleep = self._sleep, None
        if self._store.next_due():  # Otherwise nobody was kept waiting.
            log.warning("the process was frozen", seconds=round(self.wall() - wake_at))
        self.stop(FROZEN, since)
        self.resume(FROZEN)
        return True

    def _update(self, rooms: Iterable[Address], since: float | None = None) -> None:
        now = self.wall()
        for room in {member for each in rooms for member in self._settings.linked(each)}:
            lost, stopped_at = self._room(room)
            if self.is_running(room) and room not in self._running_since:
                self._running_since[room] = now
                away = 0 if stopped_at is None else now - stopped_at
                self._set(room, lost + away, None)
                self._outages[room] = (now - away, now) if away else self.latest_outage(room)
                # If the wall's clock was put back meanwhile, every stored alarm is too late.
                self._store.wake_matches(room, NEVER if away >= 0 else 0)
            elif not self.is_running(room) and room in self._running_since:
                self._set(room, lost, max(self._running_since.pop(room), since or now))

    def _set(self, room: Address, lost: float, stopped_at: float | None) -> None:
        self._rooms[room] = lost, stopped_at
        self._store.set_room_clock(room, lost, stopped_at)

    def next_heartbeat(self, due: float) -> float:
        """Return when next to record that the referee is running.

        After a crash, all time since the last record is given back, so players gain at most a
        minute, or 1% of the time that they had left.
        """
        return self.alive + max(HEARTBEAT, (due - self.alive) / 100)

    def note_alive(self, *, unless_within: float = 0) -> None:
        if self.wall() - self.alive >= unless_within:
            self.alive = self.wall()
            self._store.remember("referee", "alive", float(self.alive), later=True)

    def _room(self, room: Address) -> tuple[float, float | None]:
        if room not in self._rooms:
            self._rooms[room] = self._store.room_clock(room, self._down_since) or (0.0, None)
        return self._rooms[room]
