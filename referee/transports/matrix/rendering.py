"""A document as the content of events, each with plain text and HTML."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from referee.core.values.documents import Block, Document, laid_out, plain
from referee.transports.matrix.markup import html

LARGEST = 40_000
"""The most bytes of content in one event. The limit is 65,536 for a whole event, once encrypted."""

_LONGEST_LINE = 1_500  # Characters. One can take 12 bytes in JSON, in each of two bodies.


def notices(
    document: Document, mentions: Sequence[str] = (), thread: str | None = None
) -> list[dict[str, Any]]:
    """Return a document as one event, or several if it is too big, always split the same way."""
    events = _pages(document)
    if events and mentions:  # Clients keep every notice silent, even one that mentions someone.
        events[-1] |= {"msgtype": "m.text", "m.mentions": {"user_ids": list(mentions)}}
    return in_thread(events, thread)


def in_thread(events: list[dict[str, Any]], thread: str | None) -> list[dict[str, Any]]:
    if not thread:
        return events
    relation = {
        "rel_type": "m.thread",
        "event_id": thread,
        "is_falling_back": True,  # A client without threads shows it as a reply.
        "m.in_reply_to": {"event_id": thread},
    }
    return [event | {"m.relates_to": relation} for event in events]


def _pages(document: Document) -> list[dict[str, Any]]:
    if size(document) <= LARGEST:
        return [_notice(document)] if any(plain(document, full=True)) else []
    pages: list[list[Block]] = []
    room_left = 0
    for block in _small_blocks(document):
        needed = size([block])
        if needed > room_left:
            pages.append([])
            room_left = LARGEST
        pages[-1].append(block)
        room_left -= needed
    return [_notice(page) for page in pages]


def size(document: Document) -> int:
    """Return a document's bytes as an event. Joining documents never adds to their total size."""
    return len(json.dumps(_notice(document)))


def _notice(document: Document) -> dict[str, Any]:
    return {
        "msgtype": "m.notice",
        "body": _without_pings("\n".join(plain(document, full=True))),
        "format": "org.matrix.custom.html",
        "formatted_body": _without_pings(html(document)),
        # Present and empty: no name in the text mentions anyone.
        "m.mentions": {},
    }


def _without_pings(text: str) -> str:
    """Break `@room` with an invisible character, since older clients and bridges act on it."""
    return text.replace("@room", "@\N{WORD JOINER}room")


def _small_blocks(document: Document) -> Iterator[Block]:
    for block in laid_out(document, full=True):
        if size([block]) <= LARGEST:
            yield block
            continue
        for line in plain([block], full=True):
            yield from (line[at : at + _LONGEST_LINE] for at in range(0, len(line), _LONGEST_LINE))
