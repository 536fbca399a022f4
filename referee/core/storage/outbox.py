"""Replies that are waiting to be sent: on disk so that they survive, and in memory to be quick."""

import os
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from referee.core.storage.store import Store
from referee.core.values.messages import Address, Outgoing


def new_id() -> str:
    return os.urandom(12).hex()


class Outbox:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._queues: dict[str, dict[Address, list[Outgoing]]] = {}
        self.add(store.outgoing())

    def add(self, messages: Iterable[Outgoing]) -> None:
        """Queue messages. Those that are to survive a restart are in the store already."""
        for message in messages:
            queues = self._queues.setdefault(message.to.network, {})
            queues.setdefault(message.to, []).append(message)

    def queues(self, network: str) -> Mapping[Address, Sequence[Outgoing]]:
        """What waits for each room and person, oldest first. No queue is empty."""
        return self._queues.get(network, {})

    def waiting(self, address: Address) -> int:
        return len(self.queues(address.network).get(address, ()))

    def remove(self, message: Outgoing) -> None:
        queues = self._queues[message.to.network]
        queues[message.to] = [m for m in queues.get(message.to, ()) if m.id != message.id]
        if not queues[message.to]:
            del queues[message.to]
        self._store.drop_outgoing(message.id)

    def merge(self, messages: Sequence[Outgoing]) -> Outgoing:
        """Replace messages for one address by one with a new id, in the place of the first."""
        first = messages[0]
        document = [block for message in messages for block in message.document]
        merged = msgspec.structs.replace(first, id=new_id(), document=document)
        self._store.replace_outgoing([message.id for message in messages], merged)
        gone = {message.id for message in messages[1:]}
        queue = self._queues[first.to.network][first.to]
        queue[:] = [merged if m.id == first.id else m for m in queue if m.id not in gone]
        return merged
