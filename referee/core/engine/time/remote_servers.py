"""Whether the players on other servers, such as other Matrix homeservers, can be heard.

Our own server may be well while theirs is not. So while a remote player's clock runs, the service
probes their server whenever `next_probe` says. A failed probe shows that they are cut off. They
still count as such for a while after it answers again, since servers that have failed to deliver a
message pause before they retry. Only the probes count here, and never a remote timestamp.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from referee.core.engine.time.room_time import RoomTime
from referee.core.storage.store import NEVER, Store
from referee.core.values.messages import Address, Person

_SHORTEST_PAUSE, _LONGEST_PAUSE_WHILE_DOWN = 3, 60
_IN_TRANSIT = 5
"""The seconds that a move may take to come from a server that answers at once."""
_LONGEST_RETRY = 90
"""Synapse pauses for up to four times as long as it has been failing, but never for longer."""


@dataclass
class _Server:
    person: Person
    """One of its people, whom a probe asks about."""
    probed_at: float
    heard_at: float = 0
    """When the latest probe that it answered began."""
    is_being_probed: bool = False
    down_at: float | None = None
    """When the first of the probes that it has failed since then began."""
    cut_off_since: float = 0
    cut_off_until: float = 0
    round_trips: deque[float] = field(default_factory=lambda: deque([0.0], maxlen=5))
    deadlines: dict[int, float] = field(default_factory=dict)
    """The matches that time one of its people, each with the earliest end of that clock."""

    def heard_until(self) -> float:
        return self.heard_at - _retry_after(max(self.round_trips))

    def next_probe(self) -> float:
        if self.down_at is not None:
            pause = min((self.probed_at - self.down_at) / 20, _LONGEST_PAUSE_WHILE_DOWN)
        else:
            pause = (min(self.deadlines.values()) - self.probed_at) / 20
        return self.probed_at + max(pause, _SHORTEST_PAUSE)


class RemoteServers:
    """All its times are the wall's. It is kept in memory: a match that falls due reports again."""

    def __init__(self, store: Store, time: RoomTime) -> None:
        self._store = store
        self._time = time
        self._servers: dict[tuple[str, str], _Server] = {}

    def watch(self, person: Person, match: int, seconds: float) -> None:
        """Probe a person's server, if it is remote, and wake the match when that matters to it."""
        if person.server:
            server, deadline = self._of(person), self._time.wall() + seconds
            server.deadlines[match] = min(deadline, server.deadlines.get(match, deadline))

    def sleep(self, match: int) -> None:
        """Put off all that is due in a match, until the next probe of a server that it watches."""
        self._store.set_due(match, NEVER)

    def cut_off_since(self, person: Person, room: Address) -> float | None:
        """Return since when messages to and from a remote person may be held up, if they may be."""
        server, (away_since, back_at) = self._of(person), self._time.latest_outage(room)
        if server.down_at is not None or self._time.wall() < server.cut_off_until:
            return server.cut_off_since
        # It may have been our own server that was away, and theirs that failed to deliver.
        is_catching_up = self._time.wall() < back_at + _retry_after(back_at - away_since)
        return back_at if is_catching_up else None

    def heard_until(self, person: Person) -> float:
        """Return the time up to which everything that a person typed has reached our server."""
        return self._of(person).heard_until() if person.server else math.inf

    def next_probe(self, network: str) -> float | None:
        return min((server.next_probe() for server in self._idle(network)), default=None)

    def begin_probes(self, network: str) -> Iterator[Person]:
        """Yield a person for each server that is due a probe. Each must then be `probed`."""
        for server in self._idle(network):
            if server.next_probe() <= self._time.wall():
                server.is_being_probed, server.probed_at = True, self._time.wall()
                yield server.person

    def probed(self, person: Person, *, has_answered: bool) -> None:
        server, now = self._of(person), self._time.wall()
        was_cut_off = server.down_at is not None or server.heard_at < server.cut_off_until
        if has_answered:
            if server.down_at is not None:
                server.cut_off_until = now + _retry_after(now - server.cut_off_since)
            server.round_trips.append(now - server.probed_at)
            server.heard_at, server.down_at = server.probed_at, None
        else:
            server.cut_off_since = server.cut_off_since if was_cut_off else server.heard_at
            server.down_at = server.down_at or server.probed_at
        server.is_being_probed = False
        for match, deadline in list(server.deadlines.items()):
            if was_cut_off or not has_answered or deadline <= now:
                del server.deadlines[match]
                self._store.wake_match(match)
        self._store.flush()

    def _of(self, person: Person) -> _Server:
        new = _Server(person, self._time.wall())
        return self._servers.setdefault((person.network, person.server), new)

    def _idle(self, network: str) -> list[_Server]:
        watched = (each for each in self._servers.values() if each.person.network == network)
        return [server for server in watched if server.deadlines and not server.is_being_probed]


def _retry_after(failing_for: float) -> float:
    return min(_IN_TRANSIT + 4 * failing_for, _LONGEST_RETRY)
