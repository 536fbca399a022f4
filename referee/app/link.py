"""What a transport is given: the referee, as one network sees it."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from referee.app.service import Service
from referee.core.chat.lines import Heard
from referee.core.engine.tournaments import is_entered
from referee.core.values.messages import Address, Incoming, Outgoing, Person
from referee.core.values.text import sentence

T = TypeVar("T")


class NetworkLink:
    def __init__(self, service: Service, name: str, data: Path) -> None:
        self.name = name
        self.folder = data / quote(name, safe="")
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self._service = service
        self._referee = service.referee
        self._store = service.referee.engine.store
        self._outbox = service.referee.outbox

    def hear(self, incoming: Incoming) -> None:
        if self._referee.hear(incoming) is not Heard.IGNORED:
            asyncio.get_running_loop().call_soon(self._service.notify)  # The reply goes first.

    def entered(self, rooms: Iterable[str], *, recap: bool) -> None:
        self._referee.entered([Address(self.name, room) for room in rooms], recap=recap)
        self._service.notify()

    def exited(self, rooms: Iterable[str]) -> None:
        self._referee.exited([Address(self.name, room) for room in rooms])

    def is_seated(self, person: str) -> bool:
        who = Person(self.name, person, "")
        return bool(self._store.seatings(who.key)) or is_entered(self._referee.engine, who)

    def came_back(self, person: str) -> None:
        if self._referee.came_back(Person(self.name, person, "")):
            self._service.notify()

    def announce(self, room: str, text: str) -> None:
        self._referee.announce(Address(self.name, room), text)
        self._service.notify()

    def queues(self) -> Mapping[Address, Sequence[Outgoing]]:
        return self._outbox.queues(self.name)

    def is_full(self, address: Address) -> bool:
        return self._referee.engine.replies.is_full(address)

    async def changed(self) -> None:
        await self._service.changed()

    def merge(self, messages: Sequence[Outgoing], *, first: bool) -> Outgoing:
        return self._outbox.merge(messages, first=first)

    def begin(self, message: Outgoing) -> None:
        self._outbox.begun.add(message.id)

    def sent(self, message: Outgoing) -> None:
        self._referee.delivery.sent(message)
        self._service.notify()

    def abandon(self, message: Outgoing) -> None:
        self._referee.delivery.abandoned(message)
        self._service.notify()

    def undeliverable(self, message: Outgoing, advice: str) -> None:
        self._tell_room(message, "I cannot reach you in private.", advice)

    def advise(self, message: Outgoing, advice: str) -> None:
        self._referee.delivery.tell_room(message, sentence(advice))
        self._service.notify()

    def delayed(self, message: Outgoing, advice: str) -> None:
        self._tell_room(
            message,
            "the server is holding up my private message to you, and your clock waits.",
            advice,
        )

    def _tell_room(self, message: Outgoing, news: str, advice: str) -> None:
        self.advise(message, f"{news} {advice[:1].upper()}{advice[1:]}")

    def waits_for_person(self, to: Address, waits: bool) -> None:
        self._referee.delivery.waits_for_person(to, waits)
        self._service.notify()

    def recall(self, key: str, kind: type[T]) -> T | None:
        return self._store.recall(f"network {self.name}", key, kind)

    def remember(self, key: str, value: object) -> None:
        self._store.remember(f"network {self.name}", key, value, later=True)
        self._store.flush()
