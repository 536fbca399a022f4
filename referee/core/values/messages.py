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
    """Whether no account stands behind their id, so that they can have as many as they like."""
    server: str = ""
    """The server that they write from, if it is not the referee's own and can fail by itself."""

    @property
    def is_relayed(self) -> bool:
        """Whether they are known only by the name that a bridge gives them."""
        return self.is_guest and not self.reachable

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
    """The room that it was said in, or `None` in private."""
    text: str
    addressed: bool = False
    """Whether it began with the referee's name, which `text` no longer holds."""
    id: str | None = None
    """Where a network can deliver a message again: the core acts on each id once."""
    at: float | None = None
    """When it was sent, by the network's clock, if that is known."""
    operator: bool = False
    unplayable: str = ""
    """Why it must not be acted on ("Edits are never played."). That is the reply, if the text is
    a move or a command."""
    named: bool = False
    """Whether it began with our name in a way that may be talk ("referee is slow"). It is then
    answered only if it is a command or a move. `text` no longer holds the name."""
    thread: str | None = None
    """The transport's own name for the thread that it was said in."""
    reacts_to: tuple[str, ...] = ()
    """The `questions` of one of our messages, if this is a yes or a no put on it as a reaction."""
    also_known_as: tuple[str, ...] = ()
    """The other ids by which its writer can be banned, such as the mask that they have now."""
    delay: float = 0
    """How many seconds longer than usual it was on its way. That can only count against it."""

    @property
    def is_for_us(self) -> bool:
        """Whether the message is addressed to the referee or sent to it in private."""
        return self.addressed or self.room is None

    @property
    def origin(self) -> Address:
        """The place where an answer goes."""
        return self.room or self.person.address


Kind = Literal["prompt", "vote", "recap", "warning", "hand", "secret", "welcome", "word", "picture"]


TO_MOVE = "move"
"""What stands for a question's id, where a message asks a player for their move."""


class Subject(Record, frozen=True):  # type: ignore[misc]
    """Something in a message that a match's clocks wait for, or that can go out of date."""

    match: int
    kind: Kind


class Attachment(Record):
    """A page of HTML, or a picture in PNG."""

    name: str
    content: bytes
    description: str = ""
    """A picture in words, for those who cannot see it."""
    pixels: tuple[int, int] | None = None
    """A picture's width and height."""


class Outgoing(Record, omit_defaults=True):
    """One reply, kept until its transport has sent it."""

    id: str
    """An id that is never used again, and so is fit for a transaction id."""
    to: Address
    document: list[Block]
    urgent: bool = False
    """A match needs it, so it goes ahead of listings and is never shed."""
    asked: bool = False
    """Whether it answers what its recipient has just said, rather than arriving unbidden."""
    about: tuple[Address, str] | None = None
    """The room to tell if a private message fails, and the recipient's name there."""
    subjects: list[Subject] = []
    perishable: bool = False
    """Whether all of it is a hand, a warning or a recap, which later news can make needless."""
    mentions: list[str] = []
    """The ids of people who must act, and should be notified."""
    quiet: list[str] = []
    """The names in its prose whose owners need not act, and so should not be notified."""
    thread: str | None = None
    questions: list[str] = []
    """The ids of the questions in it, to be handed back with a reaction to it."""
    asks: list[tuple[str, str]] = []
    """The key of each person whom it asks something, with that question's id or `TO_MOVE`."""
    attachment: Attachment | None = None
    """A file to upload, where the network `takes_files`. If that fails, a message that was `asked`
    for says its document instead, and any other is dropped."""

    def ask(self, question: str, people: Iterable[Person]) -> None:
        """Record that the message asks `question` of those `people` that it can reach."""
        for person in people:
            is_their_room = self.to.network == person.network and not self.to.private
            if is_their_room or self.to == person.address:
                self.asks.append((person.key, question))
        if question != TO_MOVE:
            self.questions.append(question)
