"""Proof that a network was listening, without which nobody on it runs out of time.

An open connection proves nothing: a server can hang for minutes. So the service makes a round trip
over each network whenever `next_check` says. One that began after a deadline and came back promptly
shows that every move made in time has reached us, and only then does the deadline count. One that
is slow shows that players could not be heard, and their rooms get back all the time since the
network was last known to work. While a clock runs, a silent network is checked often enough that a
hang which goes unnoticed costs a twentieth of the time left at most, or `_SHORTEST_PAUSE`.
"""

import math
from collections import deque
from dataclasses import dataclass, field

from referee.core.engine.time.room_time import RoomTime
from referee.core.match.record import Match
from referee.core.match.settings import Settings
from referee.core.storage.store import NEVER, Store
from referee.core.values.messages import Address

_SHORTEST_PAUSE = 3
_SLOW = 1
"""The seconds, beyond twice the network's usual, that make a round trip slow."""
_GRACE = 5
"""Seconds more to give back, as players' clients need a moment to recover too."""


@dataclass
class _Network:
    worked_at: float
    proved_at: float = -math.inf
    check: tuple[float, float] | None = None
    """When the round trip under way began, and since when time is lost if it is slow."""
    round_trips: deque[float] = field(default_factory=lambda: deque([0.0], maxlen=5))
    waiting: set[Address] = field(default_factory=set)
    """The rooms with a deadline that waits for proof."""


class Listening:
    """A network that is not watched, such as the terminal, is taken to be always listening."""

    def __init__(self, store: Store, settings: Settings, time: RoomTime) -> None:
        self._store = store
        self._settings = settings
        self._time = time
        self._networks: dict[str, _Network] = {}

    def watch(self, name: str) -> None:
        self._networks[name] = _Network(self._time.wall())

    def worked(self, name: str) -> None:
        """Note that something has just come from a network."""
        if name in self._networks:
            self._networks[name].worked_at = self._time.wall()

    def proved_until(self, room: Address) -> float:
        """Return the time on the room's clock up to which its networks are known to have worked."""
        wall = min((network.proved_at for network in self._of(room)), default=math.inf)
        return self._time.from_wall(room, wall)

    def wait_for_proof(self, match: Match) -> None:
        self._store.set_due(match.id, NEVER)
        for network in self._of(match.room):
            network.waiting.add(match.room)

    def pause(self) -> float | None:
        """Return the seconds allowed between network checks, or `None` with no deadline pending."""
        due = self._store.next_due()
        return due and max(_SHORTEST_PAUSE, (due[1] - self._time.wall()) / 20)

    def next_check(self, name: str) -> float | None:
        network, pause = self._networks[name], self.pause()
        return self._time.wall() if network.waiting else pause and network.worked_at + pause

    def check_begun(self, name: str) -> None:
        network, now = self._networks[name], self._time.wall()
        # With nothing due it may have gone unchecked for days, which cost nobody anything.
        since = max(network.worked_at, now - 2 * (self.pause() or _SHORTEST_PAUSE))
        network.check = now, since - _GRACE

    def in_doubt_since(self, name: str) -> float | None:
        network = self._networks.get(name)
        return network.check[1] if network and network.check else None

    def check_overdue(self, name: str) -> None:
        self._time.stop(name, self.in_doubt_since(name))
        self._store.flush()

    def check_answered(self, name: str, seconds: float) -> bool:
        """Record a ping's reply and return whether it was prompt. If slow, refund the lost time."""
        network = self._networks[name]
        assert network.check
        is_prompt = seconds <= _SLOW + 2 * min(network.round_trips)
        if is_prompt:
            network.proved_at = network.check[0]
        else:
            self._time.stop(name, network.check[1])
        self._time.resume(name)
        network.round_trips.append(seconds)
        network.check, network.worked_at = None, self._time.wall()
        while network.waiting:
            self._store.wake_matches(network.waiting.pop())
        self._store.flush()
        return is_prompt

    def _of(self, room: Address) -> list[_Network]:
        names = () if room.private else (each.network for each in self._settings.linked(room))
        return [self._networks[name] for name in names if name in self._networks]
