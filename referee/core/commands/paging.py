"""Long answers, given a page at a time."""

from referee.core.documents import Block, Document
from referee.core.tablecall import TableCall

_IRC_LINE = 400


def reply_at_length(call: TableCall, document: Document) -> None:
    """Answer with one page, and keep the rest for `!more`."""
    size = call.desk.settings.page_lines * (3 if call.here.private else 1)
    page, rest = _turn_page(list(document), size)
    if rest or unread(call):
        call.notes.remember(f"unread {call.here}", rest or None)
    if rest:
        page.append(f"({len(rest)} more: !more)")
    call.reply(*page)


def unread(call: TableCall) -> list[Block]:
    """The rest of the caller's last long answer here."""
    return call.notes.recall(f"unread {call.here}", list[Block]) or []


def _turn_page(document: list[Block], lines: int) -> tuple[list[Block], list[Block]]:
    """Splits after about so many IRC lines, unless a single block is all that would be left."""
    used = 0
    for at, block in enumerate(document):
        used += 1 + (len(block) // _IRC_LINE if isinstance(block, str) else 0)
        if 0 < lines < used and 0 < at < len(document) - 1:
            return document[:at], document[at:]
    return document, []
