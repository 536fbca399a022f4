"""Replies that are waiting to be sent: on disk so that they survive, and in memory to be quick."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from referee.core.storage.store import Store
from referee.core.values.messages import Address, Kind, Outgoing

_MOST_REMEMBERED = 20


def new_id() -> str:
    return os.urandom(12).hex()


class Outbox:
    def __init__(self, store: Store, wall: Callable[[], float]) -> None:
        self._store = store
        self._wall = wall
        self._since: dict[str, float] = {}
        self._queues: dict[str, dict[Address, list[Outgoing]]] = {}
        self.begun: set[str] = set()
        """The ids of messages that a transport has started on."""
        self.latest: deque[Outgoing] = deque(maxlen=_MOST_REMEMBERED)
        """The messages that were queued last, whether or not they have been sent since."""
        self.add(store.outgoing())

    def add(self, messages: Iterable[Outgoing]) -> None:
        """Queue messages in memory only; the caller stores any that must survive a restart."""
        for message in messages:
            queues = self._queues.setdefault(message.to.network, {})
            queues.setdefault(message.to, []).append(message)
            self._since[message.id] = self._wall()
            self.latest.append(message)

    def age(self, message: Outgoing) -> float:
        return self._wall() - self._since.get(message.id, self._wall())

    def count(self, network: str) -> int:
        return sum(map(len, self.queues(network).values()))

    def queues(self, network: str) -> Mapping[Address, Sequence[Outgoing]]:
        """Return what waits for each room and person, oldest first. No queue is empty."""
        return self._queues.get(network, {})

    def waiting(self, address: Address) -> Sequence[Outgoing]:
        return self.queues(address.network).get(address, ())

    def untouched(self, address: Address) -> list[Outgoing]:
        return [message for message in self.waiting(address) if message.id not in self.begun]

    def on_their_way(self, address: Address, within: float) -> list[Outgoing]:
        """Return messages to `address` that are being sent and at most `within` seconds old."""
        return [m for m in self.waiting(address) if m.id in self.begun and self.age(m) <= within]

    def has(self, address: Address, match: int, kinds: Collection[Kind]) -> bool:
        subjects = (subject for message in self.waiting(address) for subject in message.subjects)
        return any(subject.match == match and subject.kind in kinds for subject in subjects)

    def remove(self, message: Outgoing) -> None:
        """Take a message out of its queue, and out of the store with the next commit."""
        queues = self._queues[message.to.network]
        queues[message.to] = [m for m in self.waiting(message.to) if m.id != message.id]
        if not queues[message.to]:
            del queues[message.to]
        self.begun.discard(message.id)
        self._since.pop(message.id, None)
        self._store.drop_outgoing(message.id)

    def merge(self, messages: Sequence[Outgoing], *, first: bool) -> Outgoing:
        """Join queued messages into a new one, queued first or last, and return it."""
        head = messages[0]
        merged = Outgoing(new_id(), head.to, [], about=head.about, thread=head.thread)
        for message in messages:
            merged.document += message.document
            merged.urgent |= message.urgent
            merged.asked |= message.asked
            merged.subjects += message.subjects
            merged.questions += message.questions
            merged.asks += message.asks
            merged.mentions += [id for id in message.mentions if id not in merged.mentions]
        gone = [message.id for message in messages]
        self._store.replace_outgoing(gone, merged, first=first)
        rest = [message for message in self.waiting(merged.to) if message.id not in gone]
        self._queues[merged.to.network][merged.to] = [merged, *rest] if first else [*rest, merged]
        self.begun.difference_update(gone)
        self._since[merged.id] = min(self._since.pop(id, self._wall()) for id in gone)
        return merged
