"""What passes between a transport and the core."""

from collections.abc import Iterable
from typing import Literal

import msgspec

from referee.core.values.documents import Block
from referee.core.values.records import Record


class Address(Record, frozen=True):  # type: ignore[misc]
    """Where a message goes: a room, or one person in private."""

    network: str
    """The transport's section of the configuration: `irc.libera`."""
    target: str
    """The transport's own name for a room, or for a person if `private`."""
    private: bool = False

    def __str__(self) -> str:
        return f"{self.network}/{self.target}"


class Person(Record):
    """Someone whom a transport vouches for."""

    network: str
    id: str
    """The same for as long as it is the same person, whatever they are called."""
    name: str
    reachable: bool = True
    """Whether private messages can get to them."""
    is_guest: bool = False
    """No account stands behind their id, so they can have as many ids as they like."""

    @property
    def address(self) -> Address:
        return Address(self.network, self.id, private=True)

    @property
    def key(self) -> str:
        return f"{self.network}/{self.id}"


class Incoming(msgspec.Struct, frozen=True):
    """One message, which may hold several lines."""

    person: Person
    room: Address | None
    """`None` if it was said in private."""
    text: str
    addressed: bool = False
    """It began with the referee's name, which `text` no longer holds."""
    id: str | None = None
    """Where a network can deliver a message again: the core acts on each id once."""
    at: float | None = None
    """When it was sent, by the network's clock, if that is known."""
    operator: bool = False
    unplayable: str = ""
    """Why it must not be acted on ("Edits are never played."). That is the reply, if the text is
    a move or a command."""
    named: bool = False
    """It may or may not be meant for us ("referee new sccg", "referee is slow"): it is answered
    only if it is a command or a move. `text` no longer holds our name."""
    thread: str | None = None
    """The transport's own name for the thread that it was said in."""
    reacts_to: tuple[str, ...] = ()
    """It is no message, but a yes or a no to the `questions` of one of ours."""
    also_known_as: tuple[str, ...] = ()
    """Other ids by which its writer can be banned, such as the mask that they have now."""

    @property
    def is_for_us(self) -> bool:
        """Whether it is surely said to the referee, and so is always answered."""
        return self.addressed or self.room is None

    @property
    def origin(self) -> Address:
        """Where an answer goes."""
        return self.room or self.person.address


Kind = Literal["prompt", "vote", "recap", "warning", "hand", "secret", "welcome"]


TO_MOVE = "move"
"""Stands for the id of a question, where a message asks a player for their move."""


class Subject(Record, frozen=True):  # type: ignore[misc]
    """Something in a message that a match's clocks wait for, or that can go out of date."""

    match: int
    kind: Kind


class Attachment(Record):
    """A page of HTML."""

    name: str
    content: bytes


class Outgoing(Record, omit_defaults=True):
    """One reply, kept until its transport has sent it."""

    id: str
    """Unique for ever, and never reused for other content: fit for a transaction id."""
    to: Address
    document: list[Block]
    urgent: bool = False
    """A match needs it, so it goes ahead of listings and is never shed."""
    asked: bool = False
    """It answers what its recipient has just said, rather than arriving unbidden."""
    about: tuple[Address, str] | None = None
    """For a private message: the room to tell if it fails, and the recipient's name there."""
    subjects: list[Subject] = []
    perishable: bool = False
    """All of it is a hand, a warning or a recap, which later news can make needless."""
    mentions: list[str] = []
    """The ids of people who must act, and should be notified."""
    quiet: list[str] = []
    """Names in its prose whose owners need not act, and so should not be notified."""
    thread: str | None = None
    questions: list[str] = []
    """Ids of the votes and offers in it, to be handed back with a reaction to it."""
    asks: list[tuple[str, str]] = []
    """The key of each person whom it asks something, with that question's id or `TO_MOVE`."""
    attachment: Attachment | None = None
    """Only where the network `takes_files`. The document is then what to say if it is refused."""

    def ask(self, question: str, people: Iterable[Person]) -> None:
        """Mark the message as putting a question to those of these people who will read it."""
        for person in people:
            if self.to == person.address or (self.to.network, self.to.private) == (
                person.network,
                False,
            ):
                self.asks.append((person.key, question))
        if question != TO_MOVE:
            self.questions.append(question)
