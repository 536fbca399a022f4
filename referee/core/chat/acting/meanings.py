"""The base of all meanings, and the three simplest: talk, a plain reply and a command."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto

from referee.core.chat.call import ChatCall
from referee.core.contract.command import Command
from referee.core.values.errors import Refusal


class Heard(Enum):
    """What came of a line."""

    IGNORED = auto()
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

    def act(self) -> Heard:
        return Heard.IGNORED


@dataclass
class Misfit(Meaning):
    """A line that is meant for the referee, which can only say why it does nothing."""

    reply: str
    keeps_question: bool = True

    def act(self) -> Heard:
        raise Refusal(self.reply)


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
