"""The base of all meanings, and the simplest: talk, a plain reply, a sheet and a command."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto

from referee.core.chat.call import ChatCall
from referee.core.contract.command import Command
from referee.core.match.live import LiveMatch
from referee.core.values.documents import Document
from referee.core.values.errors import Refusal


class Heard(Enum):
    """What came of a line."""

    IGNORED = auto()
    POSTPONED = auto()
    """A line that may be answered later, when the referee is ticked."""
    ANSWERED = auto()
    REFUSED = auto()
    """A line that was not done. In a chain, the moves before the refusal were played."""


class Meaning(ABC):
    """What a line turned out to be. Nothing has changed until `act` is called."""

    @abstractmethod
    def act(self) -> Heard:
        """Do what the line asks. A `Refusal` undoes all of it, and is the reply."""

    @property
    def is_free(self) -> bool:
        """Whether the line is exempt from its sender's rate limit on commands."""
        return False

    @property
    def keeps_question(self) -> bool:
        """Whether the sender can still answer our last question with just a word like yes."""
        return False


@dataclass
class Talk(Meaning):
    is_free: bool = True
    keeps_question: bool = False
    may_be_move: bool = False

    def act(self) -> Heard:
        return Heard.POSTPONED if self.may_be_move else Heard.IGNORED


@dataclass
class Misfit(Meaning):
    """A line that is meant for the referee, which can only say why it does nothing."""

    reply: str
    keeps_question: bool = True

    def act(self) -> Heard:
        raise Refusal(self.reply)


@dataclass
class Show(Meaning):
    """A question that part of a match's sheet answers."""

    call: ChatCall
    live: LiveMatch
    document: Document

    def act(self) -> Heard:
        call, match = self.call, self.live.match
        call.reply_for_play(*call.engine.replies.saying_which(match, call.here, self.document))
        return Heard.ANSWERED


@dataclass
class Run(Meaning):
    call: ChatCall
    command: Command

    def act(self) -> Heard:
        call = self.call
        if call.incoming.unplayable:
            raise Refusal(call.incoming.unplayable)
        try:
            self.command.run(call)
        except Refusal:
            is_wordy = sum(map(str.isalpha, call.text.split())) > 2
            if call.incoming.named and not call.prefixed and is_wordy:
                raise Refusal from None  # "referee top of the morning" was talk after all.
            raise
        return Heard.ANSWERED
