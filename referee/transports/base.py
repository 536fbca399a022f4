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
    """A fault that only the operator can mend, such as a wrong password. It stops this network, and
    its message is logged as one line. The other networks go on."""


def secret_in(variable: str) -> str:
    """Return the value of an environment variable. Raise `NetworkError` if it is unset or empty."""
    if secret := os.environ.get(variable):
        return secret
    raise NetworkError(f"The environment variable {variable} is not set.")


class Link(Protocol):
    """The referee as one network sees it. A room is named by the transport's own string for it.

    No method raises when the disk is full, except `merge`.
    """

    name: str
    """The network's section of the configuration, `irc.libera`: the `network` of its addresses."""
    folder: Path
    """A private folder for the transport's own files."""
    restore: str
    """An id that changes whenever the store is restored from a backup. Messages from before then
    that the store has not heard must be skipped, since most were answered once already."""

    def hear(self, incoming: Incoming) -> None:
        """Pass a message to the referee, which saves its effects and replies before returning."""

    def entered(self, rooms: Iterable[str], *, recap: bool) -> None:
        """Start the clocks of rooms that the referee is in and has caught up with. With `recap`,
        the referee also says whose turn it is."""

    def exited(self, rooms: Iterable[str]) -> None:
        """Stop the clocks of rooms that the referee can no longer hear."""

    def is_seated(self, person: str) -> bool:
        """Return whether the person with this id has a seat in an open match or a tournament."""

    def words_of(self, person: str) -> Sequence[str]:
        """Return the words that a guest was given, in matches with secrets. Once such a guest has
        left, give their id to nobody until they say one in private."""

    def came_back(self, person: str) -> None:
        """Remind a person who has joined a room of any match that is waiting for them."""

    def announce(self, room: str, text: str, *, private: bool = False) -> None:
        """Queue the transport's own `text` for a room or, if `private`, for a person's id."""

    def queues(self) -> Mapping[Address, Sequence[Outgoing]]:
        """Return a live view of the messages that wait for each room and person, oldest first."""

    async def changed(self) -> None:
        """Wait until this network's queues may have changed."""

    def is_full(self, address: Address) -> bool:
        """Return whether an address's queue is at its limit, so non-urgent replies are dropped."""

    def merge(self, messages: Sequence[Outgoing], *, first: bool) -> Outgoing:
        """Durably replace messages for one address and thread by one with a new id, and return it.

        It goes to the front of its queue if `first`, and otherwise to the back. None of the
        messages may have been tried, even before a restart. Raise `StoreError` if the disk is full.
        """

    def begin(self, message: Outgoing) -> None:
        """Mark a message as about to be sent, so that it is no longer withdrawn as out of date."""

    def sent(self, message: Outgoing) -> None:
        """Remove a fully sent message from its queue, so game clocks waiting for it can run."""

    def abandon(self, message: Outgoing) -> None:
        """Drop a message that can never be delivered. Clocks that wait for it go on waiting."""

    def undeliverable(self, message: Outgoing, advice: str) -> None:
        """Tell the room that a private message did not arrive, and how to mend that ("accept my
        invitation"). The message stays queued."""

    def advise(self, message: Outgoing, advice: str) -> None:
        """Tell a private message's recipient, in the game's room, what to do to receive it."""

    def delayed(self, message: Outgoing, advice: str) -> None:
        """Tell the room that the server is holding up a private message, and how to hasten it."""

    def waits_for_person(self, to: Address, waits: bool) -> None:
        """Set whether only the person at `to` can unblock their queue. If so, their clock runs."""

    def recall(self, key: str, kind: type[T]) -> T | None:
        """Return what `remember` last kept under this key, or `None`."""

    def remember(self, key: str, value: object) -> None:
        """Keep a value that msgspec can encode in the store, or with `None` forget the key."""


class NetworkNotes(Protocol):
    """Everything that one network's transport has kept with `Link.remember`."""

    def keys(self) -> list[str]: ...

    def recall(self, key: str, kind: type[T]) -> T | None: ...

    def remember(self, key: str, value: object) -> None: ...


class Transport(ABC):
    """One connection to one network."""

    @abstractmethod
    async def run(self) -> None:
        """Serve until cancelled, reconnecting as needed, and say goodbye when cancelled."""

    async def round_trip(self) -> float:
        """Wait until all that the server had received before this call has been heard, across
        reconnections if need be. Return the seconds that the server took to answer."""
        return 0.0

    async def can_hear(self, person: Person) -> bool:
        """Return whether the person's `server` answers just now. Give up within some seconds."""
        return True

    @abstractmethod
    def is_present(self, room: str, person: str) -> bool:
        """Return whether the person with this id is in the room. If in doubt, return true."""

    def people(self, room: str) -> Iterable[Person]:
        """Return who is in the room. Without this, only those who have spoken can be challenged."""
        return ()

    def name_of(self, room: str, person: str) -> str | None:
        """Return what the person with this id is called there now.

        Without this, a new name is learnt only when its owner speaks.
        """
        return None

    def is_connected(self) -> bool:
        return True

    def follow_settings(self) -> None:  # noqa: B027
        """Apply the settings named in `live_keys` after some of them are changed in place."""


class NetworkSettings(Record):
    """One `[section.NAME]` table of the configuration. Return subclasses from the
    `referee_transports` hook."""

    section: ClassVar[str]
    is_roomy: ClassVar[bool] = False
    """Whether a long message costs no more than a short one. If so, a hand comes with the board."""
    takes_files: ClassVar[bool] = False
    """Whether the transport sends an `Outgoing.attachment`."""
    live_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that a reload can change while the transport runs."""

    @classmethod
    def from_url(cls, url: str) -> "NetworkSettings | None":
        """Return settings for `referee serve URL`, or `None` if the URL is for another kind of
        network. Raise `Refusal` if it is of this kind but malformed."""
        return None

    def joined_with(self, other: "NetworkSettings") -> "NetworkSettings | None":
        """Return these settings merged with `other`, or `None` if they need two connections."""
        return None

    def label(self) -> str:
        """Return the network's name (`libera` in `irc.libera`) for settings made from a URL."""
        return "default"

    def faults(self, folder: Path) -> Iterable[tuple[str, str]]:
        """Yield (key, reason) for each invalid setting. Paths are relative to `folder`."""
        return ()

    def oversights(self) -> Iterable[tuple[str, str]]:
        """Yield (key, reason) for each setting that is probably a mistake, but is not fatal."""
        return ()

    def secret_variables(self) -> Iterable[str]:
        """Yield the names of the environment variables that the transport will need."""
        return ()

    @classmethod
    def forget(cls, folder: Path, person: str) -> None:
        """Erase whatever the transport's own files hold on the person with this id."""

    @classmethod
    def forget_notes(cls, notes: NetworkNotes, person: str) -> None:
        """Erase whatever the transport's notes in the store hold on the person with this id."""

    def room(self, name: str) -> str:
        """Convert a room name typed by an operator to the transport's id, or raise `Refusal`."""
        return name

    def transport(self, link: Link, folder: Path) -> Transport:
        """Make the transport, importing its library only now. Raise `NetworkError` if that cannot
        be done, as when a password is not in the environment."""
        raise NotImplementedError
