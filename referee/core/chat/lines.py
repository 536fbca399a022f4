"""What a line of chat can turn out to be."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from referee.core.chat.call import ChatCall
from referee.core.chat.list_kinds import ListKind
from referee.core.chat.questions import Asked
from referee.core.contract.command import Command
from referee.core.grammar.lists.card_list import CardList
from referee.core.grammar.parser import Reading
from referee.core.match.live import LiveMatch
from referee.core.values.records import Seat


class CommandLine(NamedTuple):
    call: ChatCall
    command: Command
    may_be_talk: bool
    """It has our name and no prefix, as has "referee top of the morning"."""


class MoveLine(NamedTuple):
    """From a player in a running match."""

    call: ChatCall
    live: LiveMatch
    seat: Seat
    chain: Sequence[str]
    first: Reading | None
    """Only the first move can be read yet, since each changes what the next means."""
    mistake: str = ""
    """Why none of it can be played."""
    answers: Asked | None = None


class RequestLine(NamedTuple):
    """`undo` or `I resign`, which is offered rather than done."""

    call: ChatCall
    live: LiveMatch
    seat: Seat
    command: str
    confirmed: CommandLine | None = None


class DeclineLine(NamedTuple):
    """A no to what the referee offered."""

    call: ChatCall
    live: LiveMatch
    seat: Seat
    is_secret: bool


class DraftLine(NamedTuple):
    """Part of a deck list that is typed over several messages."""

    call: ChatCall
    entries: Sequence[str]
    begins: bool = False
    ends: bool = False
    cancels: bool = False
    verb: str = ""
    """The `deck` of `deck begin`; empty if the line has only entries."""
    is_counted: bool = True


class ListLine(NamedTuple):
    """A whole list, read and checked."""

    call: ChatCall
    kind: ListKind
    listed: CardList
    faults: Sequence[str]
    wanted_by: int | None = None
    """The match that is asking for it."""
    move: MoveLine | None = None
    """What plays it there, if it has no fault."""
    is_begun: bool = False
    """It came between `deck begin` and `deck done`."""


class DeckLine(NamedTuple):
    """A deck's name or a roster, from someone who is in no match that could take it."""

    call: ChatCall


class AmbiguousLine(NamedTuple):
    """It fits several of its writer's matches."""

    call: ChatCall
    seats: Sequence[tuple[LiveMatch, Seat]]
    is_secret: bool


class UnclearLine(NamedTuple):
    """It is meant for us, but all that we can do is say why not."""

    call: ChatCall
    answer: str


class Conversation(NamedTuple):
    is_counted: bool = False


ChatLine = (
    CommandLine
    | MoveLine
    | RequestLine
    | DeclineLine
    | DraftLine
    | ListLine
    | DeckLine
    | AmbiguousLine
    | UnclearLine
    | Conversation
)


class Heard(Enum):
    """What came of a line."""

    IGNORED = auto()
    ANSWERED = auto()
    REFUSED = auto()
    """Of a chain of moves, those before the refusal were played."""
