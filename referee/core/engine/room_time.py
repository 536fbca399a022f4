"""Each room's own time, which stands still while the referee is down or out of the room.

Deadlines are kept in that time, so an outage moves all of them without touching any match.
"""

from collections.abc import Callable, Iterable

from referee.core.match.settings import Settings
from referee.core.storage.store import Store
from referee.core.values.messages import Address

HEARTBEAT = 60.0


class RoomTime:
    def __init__(self, store: Store, settings: Settings, clock: Callable[[], float]) -> None:
        self._store = store
        self._settings = settings
        self.wall = clock
        self._present: set[Address] = set()
        self._rooms: dict[Address, tuple[float, float | None]] = {}
        self.alive = store.recall("referee", "alive", float) or clock()
        self._down_since = self.alive
        store.stop_room_clocks(self.alive)

    def now(self, room: Address) -> float:
        lost, away_since = self._room(room)
        return (self.wall() if away_since is None else away_since) - lost

    def to_wall(self, room: Address, time: float | None) -> float | None:
        """The earliest that the room's clock can show this time."""
        return None if time is None else time + self._room(room)[0]

    def is_running(self, room: Address) -> bool:
        return room.private or self._present.issuperset(self._settings.linked(room))

    def entered(self, rooms: Iterable[Address]) -> None:
        for room in rooms:
            self._present.add(room)
            for member in self._settings.linked(room) if self.is_running(room) else ():
                lost, away_since = self._room(member)
                away = 0 if away_since is None else max(0, self.wall() - away_since)
                self._set(member, lost + away, None)
                self._store.wake_matches(member)
        self.note_alive()

    def exited(self, rooms: Iterable[Address]) -> None:
        for room in rooms:
            for member in self._settings.linked(room) if self.is_running(room) else ():
                self._set(member, self._room(member)[0], self.wall())
            self._present.discard(room)

    def next_heartbeat(self, due: float) -> float:
        """When next to record that we are running. After a crash, all time since the last record is
        given back, so players gain at most a minute, or 1% of the time that they had left."""
        return self.alive + max(HEARTBEAT, (due - self.alive) / 100)

    def note_alive(self, *, unless_within: float = 0) -> None:
        if self.wall() - self.alive >= unless_within:
            self.alive = self.wall()
            self._store.remember("referee", "alive", float(self.alive), later=True)

    def _room(self, room: Address) -> tuple[float, float | None]:
        if room not in self._rooms:
            self._rooms[room] = self._store.room_clock(room, self._down_since) or (0.0, None)
        return self._rooms[room]

    def _set(self, room: Address, lost: float, away_since: float | None) -> None:
        self._rooms[room] = lost, away_since
        self._store.set_room_clock(room, lost, away_since)
