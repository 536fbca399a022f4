"""What a network transport is, and what the service gives it to work with."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Protocol, TypeVar

import pluggy

from referee.core.values.messages import Address, Incoming, Outgoing, Person
from referee.core.values.records import Record

T = TypeVar("T")

hookimpl = pluggy.HookimplMarker("referee")


class NetworkError(Exception):
    """Something that only the operator can mend, such as a wrong password. It stops this network,
    and its message is logged as one line. The other networks go on."""


def secret_in(variable: str) -> str:
    """The value of an environment variable that the configuration names."""
    if secret := os.environ.get(variable):
        return secret
    raise NetworkError(f"The environment variable {variable} is not set.")


class Link(Protocol):
    """One network's hold on the referee. A room is named by the transport's own string for it.

    Nothing here raises when the disk is full, except `merge`.
    """

    name: str
    """The network's section of the configuration, `irc.libera`: the `network` of its addresses."""
    folder: Path
    """A private folder for the transport's own files."""
    restore: str
    """It changes whenever the store is restored from a backup. Messages from before then that the
    store has not heard must be skipped, since most were answered once already."""

    def hear(self, incoming: Incoming) -> None:
        """Act on a message. When this returns, whatever it changed is on disk, with its replies."""

    def entered(self, rooms: Iterable[str], *, recap: bool) -> None:
        """The referee is in these rooms and has caught up, so their clocks may run. With `recap`
        it says whose turn it is."""

    def exited(self, rooms: Iterable[str]) -> None:
        """The referee cannot hear these rooms, so their clocks stop."""

    def is_seated(self, person: str) -> bool:
        """Whether the person with this id has a seat in any open match, or is in a tournament."""

    def came_back(self, person: str) -> None:
        """They have joined a room, so remind them of any match that is waiting for them."""

    def announce(self, room: str, text: str) -> None:
        """Queue a line of the transport's own."""

    def queues(self) -> Mapping[Address, Sequence[Outgoing]]:
        """What waits for each room and person, oldest first. It changes as messages come and go."""

    async def changed(self) -> None:
        """Wait until this network's queues may have changed."""

    def is_full(self, address: Address) -> bool:
        """Whether the outbox there is at its limit, so that listings would be shed."""

    def merge(self, messages: Sequence[Outgoing], *, first: bool) -> Outgoing:
        """Durably replace messages for one address and thread by one with a new id, at the front
        of its queue or at the back. None of them may have been tried, even before a restart.
        Raises `StoreError` if the disk is full."""

    def begin(self, message: Outgoing) -> None:
        """Some of it is about to be sent. Until now it could have been withdrawn as out of date."""

    def sent(self, message: Outgoing) -> None:
        """The server has taken all of it, so the clocks that wait for it may run."""

    def abandon(self, message: Outgoing) -> None:
        """It can never be delivered: forget it. Clocks that wait for it go on waiting."""

    def undeliverable(self, message: Outgoing, advice: str) -> None:
        """Tell the room that a private message did not arrive, and how to mend that ("accept my
        invitation"). The message stays queued."""

    def advise(self, message: Outgoing, advice: str) -> None:
        """As `undeliverable`, for a step that is expected of the person and is no failure."""

    def delayed(self, message: Outgoing, advice: str) -> None:
        """As `undeliverable`, for a delay that is the server's doing and not the person's."""

    def waits_for_person(self, to: Address, waits: bool) -> None:
        """Whether only its recipient can now let a private queue move. If so, their clock runs."""

    def recall(self, key: str, kind: type[T]) -> T | None:
        """What `remember` last kept under this key."""

    def remember(self, key: str, value: object) -> None:
        """Keep something that msgspec can encode, in the store. `None` forgets it."""


class Transport(ABC):
    """One connection to one network."""

    @abstractmethod
    async def run(self) -> None:
        """Serve until cancelled, reconnecting as needed, and say goodbye when cancelled."""

    async def round_trip(self) -> float:
        """Return once everything that the server had received before this call has been heard,
        across reconnections if need be. Gives the seconds that the server took to answer."""
        return 0.0

    @abstractmethod
    def is_present(self, room: str, person: str) -> bool:
        """Whether the person with this id is in the room. If in doubt, they are."""

    def people(self, room: str) -> Iterable[Person]:
        """Who is in the room. Without this, only those who have spoken can be challenged."""
        return ()

    def name_of(self, room: str, person: str) -> str | None:
        """Return what the person with this id is called there now.

        Without this, a new name is learnt only when its owner speaks.
        """
        return None

    def is_connected(self) -> bool:
        return True

    def follow_settings(self) -> None:  # noqa: B027
        """Some of the `live_keys` of its settings have just been changed in place."""


class NetworkSettings(Record):
    """One `[section.NAME]` table of the configuration. Return subclasses from the
    `referee_transports` hook."""

    section: ClassVar[str]
    is_roomy: ClassVar[bool] = False
    """Whether a long message costs no more than a short one. If so, a hand comes with the board."""
    takes_files: ClassVar[bool] = False
    """Whether its transport sends an `Outgoing.attachment`."""
    live_keys: ClassVar[tuple[str, ...]] = ()
    """Those that a reload can change while its transport runs."""

    @classmethod
    def from_url(cls, url: str) -> "NetworkSettings | None":
        """Settings for `referee serve URL`, if the URL is of this kind. Raises `Refusal`."""
        return None

    def joined_with(self, other: "NetworkSettings") -> "NetworkSettings | None":
        """Settings that serve both URLs over one connection, if they can share one."""
        return None

    def label(self) -> str:
        """The NAME to use for settings that were made from a URL."""
        return "default"

    def faults(self, folder: Path) -> Iterable[tuple[str, str]]:
        """The key and the cause of each thing that is wrong. Paths are relative to `folder`."""
        return ()

    def oversights(self) -> Iterable[tuple[str, str]]:
        """As `faults`, for what is no reason not to serve."""
        return ()

    def secret_variables(self) -> Iterable[str]:
        """The environment variables that it will need."""
        return ()

    @classmethod
    def forget(cls, folder: Path, person: str) -> None:
        """Erase whatever the transport's own files hold on the person with this id."""

    def room(self, name: str) -> str:
        """The transport's own string for a room as an operator wrote it. Raises `Refusal`."""
        return name

    def transport(self, link: Link, folder: Path) -> Transport:
        """Make the transport, importing its library only now. Raises `NetworkError`, as for a
        password that is not in the environment."""
        raise NotImplementedError
