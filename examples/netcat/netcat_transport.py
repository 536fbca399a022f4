"""A transport for Referee: one room, on a port of this machine, for `nc localhost PORT`.

The first line that you send is your name. Nobody is asked for a password, so it listens on loopback
only. A line that begins with `/msg` is said in private.
"""

import asyncio
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import structlog
from msgspec import Meta

from referee.transports import (
    Address,
    Incoming,
    Link,
    NetworkError,
    NetworkSettings,
    Person,
    Transport,
    hookimpl,
    plain,
)

ROOM = "hall"


class Netcat(Transport):
    def __init__(self, link: Link, port: int) -> None:
        self._link, self._port = link, port
        self._people: dict[str, asyncio.StreamWriter] = {}

    def is_present(self, room: str, person: str) -> bool:
        return person in self._people

    async def run(self) -> None:
        try:
            server = await asyncio.start_server(self._listen, "127.0.0.1", self._port)
        except OSError as error:
            raise NetworkError(f"Cannot listen on port {self._port}: {error.strerror}.") from error
        structlog.get_logger().info("netcat listening", port=self._port)
        self._link.entered([ROOM], recap=True)
        try:
            while True:
                self._deliver()
                await self._link.changed()
        finally:
            self._link.exited([ROOM])
            server.close()

    def _deliver(self) -> None:
        for to, queue in list(self._link.queues().items()):
            readers = [w for id, w in self._people.items() if id == to.target or not to.private]
            if to.private:  # A secret waits for its owner, whose clock does not wait for them.
                self._link.waits_for_person(to, not readers)
            for message in list(queue) if readers or not to.private else ():
                self._link.begin(message)
                for line in plain(message.document):
                    for reader in readers:
                        reader.write(f"{'(private) ' * to.private}referee: {line}\n".encode())
                self._link.sent(message)

    async def _listen(self, lines: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError, ValueError):  # That is a line over 64 kB.
            name = (await lines.readline()).decode(errors="replace").strip()
            if not name.isalnum() or name.casefold() in {*self._people, "referee"}:
                writer.write(b"Give a name of letters and digits that nobody here has.\n")
                return
            person = Person(self._link.name, name.casefold(), name)
            self._people[person.id] = writer
            try:
                self._deliver()
                async for line in lines:
                    self._hear(person, line.decode(errors="replace").strip())
            finally:
                del self._people[person.id]

    def _hear(self, person: Person, text: str) -> None:
        if text.startswith("/msg "):
            self._link.hear(Incoming(person, None, text.removeprefix("/msg ")))
            return
        for id, reader in self._people.items():
            if id != person.id:
                reader.write(f"{person.name}: {plain([text])[0]}\n".encode())
        self._link.hear(Incoming(person, Address(self._link.name, ROOM), text))


class Settings(NetworkSettings):
    """`[netcat.NAME]` in the configuration."""

    section = "netcat"
    port: Annotated[int, Meta(ge=1, le=65535)]

    def transport(self, link: Link, folder: Path) -> Netcat:
        return Netcat(link, self.port)


@hookimpl
def referee_transports() -> list[type[Settings]]:
    return [Settings]
