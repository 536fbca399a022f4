"""A table command, and one person's call on it, as plugins see them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeVar

from referee.core.desk import Desk
from referee.core.documents import Block
from referee.core.messages import Incoming, Person
from referee.core.records import DeclarationError, Refusal

T = TypeVar("T")

_FOR_PLUGINS = "plugin: "  # Keeps them away from our own notes, such as secret decks.
_NAME = re.compile(r"[a-z0-9][a-z0-9-]*")


class Notes:
    """Small things that are kept for one person."""

    def __init__(self, desk: Desk, person: Person) -> None:
        self._store = desk.store
        self._scope = f"person {person.key}"

    def recall(self, key: str, kind: type[T]) -> T | None:
        return self._store.recall(self._scope, key, kind)

    def remember(self, key: str, value: object) -> None:
        self._store.remember(self._scope, key, value)


class Call:
    """What a plugin's command is given. Raise `Refusal` to say no and change nothing."""

    def __init__(self, desk: Desk, incoming: Incoming, text: str) -> None:
        self._desk = desk
        self._incoming = incoming
        self.text = text
        """What follows the command's name."""
        self.name = incoming.person.name
        """The caller's name, as their network shows it."""

    def reply(self, *document: Block) -> None:
        """Answer where the command was typed."""
        self._desk.post(self._incoming.origin, document, asked=True)

    def whisper(self, *document: Block) -> None:
        """Answer in private."""
        room, person = self._incoming.room, self._incoming.person
        if not person.reachable:
            raise Refusal("The answer is private, and I cannot reach you through a bridge.")
        about = (room, person.name) if room else None
        self._desk.post(person.address, document, urgent=True, asked=True, about=about)

    def recall(self, key: str, kind: type[T]) -> T | None:
        """What `remember` last kept for the caller."""
        return Notes(self._desk, self._incoming.person).recall(_FOR_PLUGINS + key, kind)

    def remember(self, key: str, value: object) -> None:
        """Keep a little data for the caller; `None` forgets it. Plugins share the keys."""
        Notes(self._desk, self._incoming.person).remember(_FOR_PLUGINS + key, value)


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

    def __post_init__(self) -> None:
        if not 1 <= len(self.name.split()) <= 2 or not all(self.aliases):
            raise DeclarationError(
                f'The command "{self.usage}" needs a name of one or two lower-case words, '
                "and no empty alias"
            )
