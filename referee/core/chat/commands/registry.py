"""How a module declares its built-in commands."""

from collections.abc import Callable
from typing import cast

from referee.core.chat.call import ChatCall
from referee.core.contract.command import Call, Command


class Commands(list[Command]):
    """A module's commands. The docstring of each is its help."""

    def add(self, usage: str, *aliases: str) -> Callable[[Callable[[ChatCall], None]], Command]:
        def register(run: Callable[[ChatCall], None]) -> Command:
            help = " ".join((run.__doc__ or "").split())
            self.append(Command(usage, help, cast(Callable[[Call], None], run), aliases))
            return self[-1]

        return register
