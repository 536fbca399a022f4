"""What comes round again when the referee sits on both sides of a bridge."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import structlog

from referee.core.storage.outbox import Outbox
from referee.core.values.documents import plain
from referee.core.values.messages import Address, Incoming
from referee.core.values.text import key

log = structlog.get_logger()

_LONGEST_CROSSING = 30
"""Seconds within which a bridge is taken to pass a line on."""
_MOST_REMEMBERED = 100
_UNMISTAKABLE = 25
"""The length from which the start of one of our own lines is not something that a person typed."""
_ADVICE = "These rooms are bridged, so take the referee out of one of them."


class _Original(NamedTuple):
    incoming: Incoming
    at: float


class Echoes:
    def __init__(self, outbox: Outbox, clock: Callable[[], float]) -> None:
        self._outbox = outbox
        self._clock = clock
        self._originals: deque[_Original] = deque(maxlen=_MOST_REMEMBERED)
        self._reported: set[frozenset[Address]] = set()

    def note(self, incoming: Incoming) -> None:
        """Remember a line that was not ignored, in case a bridge brings it again."""
        if incoming.room is not None:
            self._originals.append(_Original(incoming, self._clock()))

    def is_echo(self, incoming: Incoming) -> bool:
        """Return whether a line was heard, or said by the referee, on another network just now."""
        if incoming.room is None:
            return False
        source = self._take_original(incoming) or next(self._rooms_told(incoming), None)
        if source and (rooms := frozenset([source, incoming.room])) not in self._reported:
            self._reported.add(rooms)
            log.warning("on both sides of a bridge", rooms=sorted(map(str, rooms)), advice=_ADVICE)
        return source is not None

    def _take_original(self, copy: Incoming) -> Address | None:
        """Return the room in which a line was first heard, if this is its one relayed copy."""
        since = self._clock() - _LONGEST_CROSSING
        while self._originals and self._originals[0].at < since:
            self._originals.popleft()
        for original in self._originals:
            if _is_copy(copy, original.incoming):
                self._originals.remove(original)
                return original.incoming.room
        return None

    def _rooms_told(self, copy: Incoming) -> Iterator[Address]:
        """Yield the rooms on other networks in which the referee has lately said a relayed line."""
        text = max(_lines(copy), key=len, default="") if copy.person.is_relayed else ""
        if len(text) < _UNMISTAKABLE:
            return
        for message in self._outbox.latest:
            is_elsewhere = message.to.network != copy.person.network and not message.to.private
            if is_elsewhere and any(key(line).startswith(text) for line in plain(message.document)):
                yield message.to


def _is_copy(copy: Incoming, original: Incoming) -> bool:
    first, second = original.person, copy.person
    if first.network == second.network or first.is_relayed == second.is_relayed:
        return False
    # A relay may add to a name, to tell it from another.
    shorter, longer = sorted([key(first.name), key(second.name)], key=len)
    return longer.startswith(shorter) and not set(_lines(original)).isdisjoint(_lines(copy))


def _lines(incoming: Incoming) -> list[str]:
    """Return a message's lines, to compare. A bridge both joins messages and splits them."""
    return [key(line) for line in incoming.text.splitlines() if key(line)]
