"""What all built-in commands share: how they are declared, and how a long answer is paged."""

from collections.abc import Callable
from typing import cast

from referee.core.chat.call import ChatCall
from referee.core.contract.command import Call, Command
from referee.core.values.documents import Block, Document, plain

_IRC_LINE = 400


class Commands(list[Command]):
    """A module's commands. The docstring of each is its help."""

    def add(self, usage: str, *aliases: str) -> Callable[[Callable[[ChatCall], None]], Command]:
        def register(run: Callable[[ChatCall], None]) -> Command:
            help = " ".join((run.__doc__ or "").split())
            self.append(Command(usage, help, cast(Callable[[Call], None], run), aliases))
            return self[-1]

        return register


def reply_at_length(call: ChatCall, document: Document) -> None:
    """Answer with one page, and keep the rest for `!more`."""
    size = call.engine.settings.page_lines * (3 if call.here.private else 1)
    is_roomy = call.here.network in call.engine.settings.roomy_networks
    page, rest = _turn_page(list(document), size * (2 if is_roomy else 1))
    if rest or unread(call):
        call.notes.put(f"unread {call.here}", rest or None)
    if rest:
        page.append(f"({len(rest)} more: !more)")
    call.reply(*page)


def unread(call: ChatCall) -> list[Block]:
    """Return the rest of the caller's last long answer here."""
    return call.notes.get(f"unread {call.here}", list[Block]) or []


def _turn_page(document: list[Block], lines: int) -> tuple[list[Block], list[Block]]:
    """Split a document into a first page of about `lines` IRC lines and the remaining blocks."""
    used = 0
    for at, block in enumerate(document):
        used += sum(1 + len(line) // _IRC_LINE for line in plain([block]))
        if 0 < lines < used and 0 < at < len(document) - 1:
            return document[:at], document[at:]
    return document, []
