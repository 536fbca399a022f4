"""A document as the content of events: plain text, and HTML that clients allow."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

from referee.core.values.documents import (
    Block,
    Code,
    Document,
    Grid,
    Line,
    Piece,
    Side,
    Span,
    Stat,
    plain,
)
from referee.core.values.text import clean

LARGEST = 40_000
"""Bytes of content in one event. The limit is 65,536 for a whole event, after encryption."""

BAR_CELLS = 8
_LONGEST_LINE = 1_500  # Characters. One can take 12 bytes in JSON, in each of two bodies.
_GREEN, _AMBER, _RED, _GREY = "#2e9e5b", "#c98a00", "#d93b3b", "#8d97a5"


def notices(document: Document, mentions: Sequence[str] = ()) -> list[dict[str, Any]]:
    """One event, unless that would be too big. The same document always splits the same way."""
    events = _pages(document)
    if events and mentions:  # Clients keep every notice silent, even one that mentions someone.
        events[-1] |= {"msgtype": "m.text", "m.mentions": {"user_ids": list(mentions)}}
    return events


def _pages(document: Document) -> list[dict[str, Any]]:
    if size(document) <= LARGEST:
        return [_notice(document)] if any(plain(document)) else []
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
    """Documents joined together are never bigger than the sum of their sizes."""
    return len(json.dumps(_notice(document)))


def html(document: Document) -> str:
    parts = []
    for is_text, blocks in groupby(document, lambda block: isinstance(block, str | Line)):
        rendered = map(_block, blocks)
        parts.append(f"<p>{'<br>'.join(rendered)}</p>" if is_text else "".join(rendered))
    return "".join(parts)


def _notice(document: Document) -> dict[str, Any]:
    return {
        "msgtype": "m.notice",
        "body": _without_pings("\n".join(plain(document))),
        "format": "org.matrix.custom.html",
        "formatted_body": _without_pings(html(document)),
        # Present and empty: no name in the text mentions anyone.
        "m.mentions": {},
    }


def _without_pings(text: str) -> str:
    """Older clients and bridges act on the bare word."""
    return text.replace("@room", "@\N{WORD JOINER}room")


def _small_blocks(document: Document) -> Iterator[Block]:
    for block in document:
        if size([block]) <= LARGEST:
            yield block
            continue
        for line in plain([block]):
            yield from (line[at : at + _LONGEST_LINE] for at in range(0, len(line), _LONGEST_LINE))


def _block(block: Block) -> str:
    match block:
        case str():
            return _text(block)
        case Line():
            return "".join(map(_span, block.spans))
        case Side():
            return _side(block)
        case Grid():
            rows = "\n".join(map(_text, plain([block])))
            return f"<pre><code>{rows}</code></pre>"


def _span(span: Span) -> str:
    if isinstance(span, str):
        return _text(span)
    tag = "code" if isinstance(span, Code) else "strong"
    return f"<{tag}>{_text(span.text)}</{tag}>"


def _side(side: Side) -> str:
    summary = f" ({_text(', '.join(side.summary))})" if side.summary else ""
    notes = "".join(f" · {_text(note)}" for note in side.notes)
    heading = f"<p><strong>{_text(side.name)}</strong>{summary}{notes}</p>"
    if not side.pieces:
        return heading
    labels = _columns(side.pieces)
    has_notes = any(piece.notes for piece in side.pieces)
    rows = "".join(_row(piece, labels, has_notes) for piece in side.pieces)
    return f"{heading}<table>{rows}</table>"


def _columns(pieces: list[Piece]) -> list[str]:
    """Every stat's label, in the order that the fullest row has them."""
    fullest_first = sorted(pieces, key=lambda piece: -len(piece.stats))
    return list(dict.fromkeys(stat.label for piece in fullest_first for stat in piece.stats))


def _row(piece: Piece, labels: list[str], has_notes: bool) -> str:
    """Each cell carries its own label, for the clients that flatten tables into lines."""
    name = _text(piece.name)
    cells = [_coloured(name, _GREY) if piece.spent else f"<strong>{name}</strong>"]
    for label in labels:
        stats = " ".join(_stat(stat) for stat in piece.stats if stat.label == label)
        cells.append(_coloured(stats, _GREY) if piece.spent else stats)
    if has_notes:
        notes = _text(", ".join(piece.notes))
        cells.append(notes and f"<em>{notes}</em>")
    # Few clients pad cells, and no style may be sent.
    return "<tr>" + "".join(f"<td>{cell}\N{EN SPACE}</td>" for cell in cells) + "</tr>"


def _stat(stat: Stat) -> str:
    figure = f"{_text(stat.label)}&nbsp;{stat.figure()}"
    if not (stat.bar and stat.maximum and stat.maximum > 0):
        return figure
    return f"{_bar(stat.value / stat.maximum)}&nbsp;{figure}"


def _bar(share: float) -> str:
    """Full only when whole and empty only at nothing, so a scratch and a last point both show."""
    filled = min(max(round(share * BAR_CELLS), 1), BAR_CELLS - 1)
    if not 0 < share < 1:
        filled = BAR_CELLS if share >= 1 else 0
    colour = _GREEN if share > 0.5 else _AMBER if share > 0.25 else _RED
    return _coloured("■" * filled, colour) + _coloured("□" * (BAR_CELLS - filled), _GREY)


def _coloured(markup: str, colour: str) -> str:
    return markup and f'<span data-mx-color="{colour}">{markup}</span>'


def _text(text: str) -> str:
    return escape(clean(text), quote=False)
