"""Long answers, given a page at a time."""

from referee.core.chat.call import ChatCall
from referee.core.values.documents import Block, Document

_IRC_LINE = 400


def reply_at_length(call: ChatCall, document: Document) -> None:
    """Answer with one page, and keep the rest for `!more`."""
    size = call.engine.settings.page_lines * (3 if call.here.private else 1)
    page, rest = _turn_page(list(document), size)
    if rest or unread(call):
        call.keep_note(f"unread {call.here}", rest or None)
    if rest:
        page.append(f"({len(rest)} more: !more)")
    call.reply(*page)


def unread(call: ChatCall) -> list[Block]:
    """The rest of the caller's last long answer here."""
    return call.note(f"unread {call.here}", list[Block]) or []


def _turn_page(document: list[Block], lines: int) -> tuple[list[Block], list[Block]]:
    """Splits after about so many IRC lines, unless a single block is all that would be left."""
    used = 0
    for at, block in enumerate(document):
        used += 1 + (len(block) // _IRC_LINE if isinstance(block, str) else 0)
        if 0 < lines < used and 0 < at < len(document) - 1:
            return document[:at], document[at:]
    return document, []
