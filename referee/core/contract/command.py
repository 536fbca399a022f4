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
    """One use of a plugin's command. The command raises `Refusal` to say no and change nothing."""

    text: str
    """The text that follows the command's name."""
    name: str
    """The caller's name, as their network shows it."""

    @property
    def view(self) -> Any:
        """What the caller may see of their current or latest match in any game, or `None`."""
        return None

    @property
    def table(self) -> Table[Any] | None:
        """The players, options and cards of the caller's current or latest match, or `None`."""
        return None

    @property
    def outcome(self) -> Outcome | None:
        """The outcome of the caller's current or latest match, if it has ended."""
        return None

    @abstractmethod
    def reply(self, *document: Block) -> None:
        """Answer where the command was typed."""

    @abstractmethod
    def whisper(self, *document: Block) -> None:
        """Answer in private."""

    @abstractmethod
    def recall(self, key: str, kind: type[T]) -> T | None:
        """Return what `remember` last kept for the caller under this key."""

    @abstractmethod
    def remember(self, key: str, value: object) -> None:
        """Keep a little data for the caller; `None` forgets it. Plugins share the keys."""


@dataclass(frozen=True)
class Command:
    """A chat command, as a plugin returns it from the `referee_commands` hook."""

    usage: str
    """The command's name, then any arguments in capitals or brackets: `roll [SIDES]`."""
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
