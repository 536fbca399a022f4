"""A chat command, and one person's use of it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, TypeVar

from referee.core.contract.game import Outcome, Table
from referee.core.values.documents import Block
from referee.core.values.errors import DeclarationError

T = TypeVar("T")

_NAME = re.compile(r"[a-z0-9][a-z0-9-]*")


class Call(ABC):
    """What a plugin's command is given. Raise `Refusal` to say no and change nothing."""

    text: str
    """What follows the command's name."""
    name: str
    """The caller's name, as their network shows it."""

    @property
    def view(self) -> Any:
        """The caller's view of their current or latest match, of any game; `None` without one."""
        return None

    @property
    def table(self) -> Table[Any] | None:
        """That match's table."""
        return None

    @property
    def outcome(self) -> Outcome | None:
        """How that match ended, if it has."""
        return None

    @abstractmethod
    def reply(self, *document: Block) -> None:
        """Answer where the command was typed."""

    @abstractmethod
    def whisper(self, *document: Block) -> None:
        """Answer in private."""

    @abstractmethod
    def recall(self, key: str, kind: type[T]) -> T | None:
        """What `remember` last kept for the caller."""

    @abstractmethod
    def remember(self, key: str, value: object) -> None:
        """Keep a little data for the caller; `None` forgets it. Plugins share the keys."""


@dataclass(frozen=True)
class Command:
    """Return these from the `referee_commands` hook."""

    usage: str
    """Its name, then any arguments in capitals or brackets: `roll [SIDES]`."""
    help: str
    run: Callable[[Call], None]
    aliases: Sequence[str] = ()

    @property
    def name(self) -> str:
        return " ".join(takewhile(_NAME.fullmatch, self.usage.split()))

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    def __post_init__(self) -> None:
        if not 1 <= len(self.name.split()) <= 2 or not all(self.aliases):
            raise DeclarationError(
                f'The command "{self.usage}" needs a name of one or two lower-case words, '
                "and no empty alias"
            )
