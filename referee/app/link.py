"""What a transport is given: the referee, as one network sees it."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast
from urllib.parse import quote

from referee.app.service import Service
from referee.core.referee import Heard
from referee.core.storage.damage import is_damage
from referee.core.storage.runs import latest_restore
from referee.core.values.messages import Address, Incoming, Outgoing, Person
from referee.core.values.text import sentence

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def folder_for(network: str, data: Path) -> Path:
    return data / quote(network, safe="")


def _reporting_damage(method: F) -> F:
    """Wrap a method so that damage to the store stops the referee; a transport would only retry."""

    @wraps(method)
    def call(link: "NetworkLink", *arguments: Any, **named: Any) -> Any:
        try:
            return method(link, *arguments, **named)
        except Exception as error:
            if is_damage(error):
                link.on_damage(error)
            raise

    return cast(F, call)


class NetworkLink:
    """The referee as one transport sees it. `on_damage` must stop the referee."""

    def __init__(
        self, service: Service, name: str, data: Path, on_damage: Callable[[Exception], None]
    ) -> None:
        self.name = name
        self.on_damage = on_damage
        restore = latest_restore(service.referee.store)
        self.restore = restore.id if restore else ""
        self.folder = folder_for(name, data)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self._service = service
        self._referee = service.referee
        self._store = service.referee.store
        self._outbox = service.referee.outbox

    @_reporting_damage
    def hear(self, incoming: Incoming) -> None:
        if self._referee.hear(incoming) is not Heard.IGNORED:
            asyncio.get_running_loop().call_soon(self._service.notify)  # The reply goes first.

    @_reporting_damage
    def entered(self, rooms: Iterable[str], *, recap: bool) -> None:
        self._referee.entered([Address(self.name, room) for room in rooms], recap=recap)
        self._service.notify()

    def exited(self, rooms: Iterable[str]) -> None:
        self._referee.exited([Address(self.name, room) for room in rooms])

    @_reporting_damage
    def is_seated(self, person: str) -> bool:
        return self._referee.is_playing(Person(self.name, person, ""))

    @_reporting_damage
    def words_of(self, person: str) -> Sequence[str]:
        return self._referee.words_of(Person(self.name, person, ""))

    @_reporting_damage
    def came_back(self, person: str) -> None:
        if self._referee.came_back(Person(self.name, person, "")):
            self._service.notify()

    @_reporting_damage
    def announce(self, room: str, text: str, *, private: bool = False) -> None:
        self._referee.announce(Address(self.name, room, private), text)
        self._service.notify()

    def queues(self) -> Mapping[Address, Sequence[Outgoing]]:
        return self._outbox.queues(self.name)

    def is_full(self, address: Address) -> bool:
        return self._referee.is_full(address)

    async def changed(self) -> None:
        await self._service.changed()

    @_reporting_damage
    def merge(self, messages: Sequence[Outgoing], *, first: bool) -> Outgoing:
        return self._outbox.merge(messages, first=first)

    def begin(self, message: Outgoing) -> None:
        self._outbox.begun.add(message.id)

    @_reporting_damage
    def sent(self, message: Outgoing) -> None:
        self._referee.delivery.sent(message)
        self._service.notify()

    @_reporting_damage
    def abandon(self, message: Outgoing) -> None:
        self._referee.delivery.abandoned(message)
        self._service.notify()

    def undeliverable(self, message: Outgoing, advice: str) -> None:
        self._tell_room(message, "I cannot reach you in private.", advice)

    def advise(self, message: Outgoing, advice: str) -> None:
        self._referee.delivery.tell_room(message, sentence(advice))
        self._service.notify()

    def delayed(self, message: Outgoing, advice: str) -> None:
        news = "the server is holding up my private message to you, and your clock waits."
        self._tell_room(message, news, advice)

    def _tell_room(self, message: Outgoing, news: str, advice: str) -> None:
        self.advise(message, f"{news} {advice[:1].upper()}{advice[1:]}")

    def waits_for_person(self, to: Address, waits: bool) -> None:
        self._referee.delivery.waits_for_person(to, waits)
        self._service.notify()

    @_reporting_damage
    def recall(self, key: str, kind: type[T]) -> T | None:
        return self._store.recall(f"network {self.name}", key, kind)

    @_reporting_damage
    def remember(self, key: str, value: object) -> None:
        self._store.remember(f"network {self.name}", key, value, later=True)
        self._store.flush()
