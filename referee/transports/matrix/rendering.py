"""A document as the content of events, each with plain text and the HTML that clients allow.

A sheet is no table, since a phone's client makes room in one by breaking words and figures.
"""

import json
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

from referee.core.values.documents import (
    Block,
    Bullets,
    Code,
    Colour,
    Coloured,
    Columns,
    Document,
    Grid,
    Layout,
    Line,
    Piece,
    Side,
    Span,
    Stat,
    Strong,
    health_colour,
    laid_out,
    plain,
    spans_of,
)
from referee.core.values.text import clean

LARGEST = 40_000
"""The most bytes of content in one event. The limit is 65,536 for a whole event, once encrypted."""

_LONGEST_LINE = 1_500  # Characters. One can take 12 bytes in JSON, in each of two bodies.
_BAR_CELLS = 5
_STATS_IN_A_ROW = 2
"""The most stats that fit across a phone beside a bar and a name."""
_LONGEST_UNBROKEN = 24
_DOT = "&nbsp;\N{MIDDLE DOT} "
_EMPTY = "\N{WHITE LARGE SQUARE}\N{VARIATION SELECTOR-16}"
_SQUARES: dict[Colour, str] = {
    "green": "\N{LARGE GREEN SQUARE}",
    "yellow": "\N{LARGE YELLOW SQUARE}",
    "red": "\N{LARGE RED SQUARE}",
}
_COLOURS: dict[Colour, str] = {
    "red": "#d93b3b",
    "yellow": "#c98a00",
    "green": "#2e9e5b",
    "blue": "#3d7fe0",
    "grey": "#7d8794",
}


def notices(
    document: Document, mentions: Sequence[str] = (), thread: str | None = None
) -> list[dict[str, Any]]:
    """Render a document as Matrix message contents, several if too big, always split alike."""
    events = _pages(document)
    if events and mentions:  # Clients keep every notice silent, even one that mentions someone.
        events[-1] |= {"msgtype": "m.text", "m.mentions": {"user_ids": list(mentions)}}
    return in_thread(events, thread)


def for_a_bridge(
    document: Document, mentions: Sequence[str] = (), thread: str | None = None
) -> list[dict[str, Any]]:
    """Render a document as IRC's few plain lines, and as no notice, which a bridge may drop."""
    lines: list[Block] = []
    for block in laid_out(document, full=False):
        rows = plain([block])
        lines += [Line([Code(row)]) for row in rows] if isinstance(block, Grid) else rows
    return [event | {"msgtype": "m.text"} for event in notices(lines, mentions, thread)]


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
    """Return a document's size in bytes as a message. Joined documents never exceed their sum."""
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


def html(document: Document) -> str:
    parts = []
    layout = laid_out(document, full=True)
    for is_text, blocks in groupby(layout, lambda block: isinstance(block, str | Line)):
        rendered = map(_block, blocks)
        parts.append(f"<p>{'<br>'.join(rendered)}</p>" if is_text else "".join(rendered))
    return "".join(parts).replace("</ul><ul>", "")  # Lists with no title run on as one.


def _block(block: Layout) -> str:
    match block:
        case str() | Line():
            return "".join(map(_span, spans_of(block)))
        case Bullets():
            heading = Line([Strong(block.title)]) if isinstance(block.title, str) else block.title
            title = f"<p>{_block(heading)}</p>" if block.title else ""
            items = "".join(f"<li>{_block(item)}</li>" for item in block.items)
            return f"{title}<ul>{items}</ul>" if items else title
        case Side():
            return _side(block)
        case Grid():
            rows = "\n".join(map(_text, plain([block])))
            return f"<pre><code>{rows}</code></pre>"
        case Columns():
            body = "".join(_cells("td", row) for row in block.rows)
            return (
                f"<table><thead>{_cells('th', block.headings)}</thead><tbody>{body}</tbody></table>"
            )


def _cells(tag: str, texts: list[str]) -> str:
    """Return a table's row, which is still a line of words in a client that drops table tags."""
    cells = f" </{tag}><{tag}>".join(map(_text, texts))
    return f"<tr><{tag}>{cells}<br></{tag}></tr>"


def _span(span: Span) -> str:
    if isinstance(span, str):
        return _text(span)
    if isinstance(span, Coloured):
        return _coloured(_text(span.text), span.colour)
    tag = "code" if isinstance(span, Code) else "strong"
    return f"<{tag}>{_text(span.text)}</{tag}>"


def _side(side: Side) -> str:
    summary = f" ({', '.join(map(_unbroken, side.summary))})" if side.summary else ""
    rows = [f"<strong>{_text(side.name)}</strong>{summary}"]
    for group in dict.fromkeys(piece.group for piece in side.pieces if piece.group):
        members = (_in_a_group(piece) for piece in side.pieces if piece.group == group)
        rows.append(f"<em>{_text(group)}:</em> {_DOT.join(members)}")
    main = [_row(piece) for piece in side.pieces if not piece.group]
    main += [f"<em>{_text(note)}</em>" for note in side.notes]
    paragraphs = [rows, main] if len(rows) > 1 and main else [rows + main]
    return "".join(f"<p>{'<br>'.join(each)}</p>" for each in paragraphs)


def _row(piece: Piece) -> str:
    """Return HTML for a game piece's health bar, name, stats and notes, on one or two lines."""
    health, name = _health(piece), _unbroken(piece.name)
    first = [_bar(health.share() or 0)] if health else []
    first.append(_coloured(name, "grey") if piece.spent else f"<strong>{name}</strong>")
    is_long = len(piece.stats) > _STATS_IN_A_ROW
    first += [_stat(stat) for stat in piece.stats if stat is health or not is_long]
    rest = [_stat(stat) for stat in piece.stats if stat is not health and is_long]
    if piece.notes:
        rest.append(f"<em>{', '.join(map(_unbroken, piece.notes))}</em>")
    return ("<br>" if is_long else " ").join(filter(None, [" ".join(first), _DOT.join(rest)]))


def _in_a_group(piece: Piece) -> str:
    """Return compact HTML for a game piece: struck out if spent, with a coloured square if hurt."""
    if piece.spent:
        return f"<del>{_unbroken(piece.name)}</del>"
    words = [_unbroken(piece.name), *map(_stat, piece.stats), *map(_unbroken, piece.notes)]
    shares = (stat.share() for stat in piece.stats)
    if hurt := next((share for share in shares if share and share < 1), None):
        words.insert(0, _SQUARES[health_colour(hurt)])
    return "&nbsp;".join(words)


def _health(piece: Piece) -> Stat | None:
    return next((stat for stat in piece.stats if stat.share() is not None), None)


def _stat(stat: Stat) -> str:
    return f"{_unbroken(stat.label)}&nbsp;{stat.figure()}"


def _bar(share: float) -> str:
    """Return a health bar of emoji, which keep their colour in every client. It is full only when
    whole and empty only at nothing, so that a scratch and a last point both show."""
    filled = min(max(round(share * _BAR_CELLS), 1), _BAR_CELLS - 1)
    if not 0 < share < 1:
        filled = _BAR_CELLS if share else 0
    return _SQUARES[health_colour(share)] * filled + _EMPTY * (_BAR_CELLS - filled)


def _coloured(markup: str, colour: Colour) -> str:
    """Wrap markup in a colour, by two attributes because some clients know only one of them."""
    return f'<font color="{_COLOURS[colour]}" data-mx-color="{_COLOURS[colour]}">{markup}</font>'


def _unbroken(text: str) -> str:
    return _text(text).replace(" ", "&nbsp;") if len(text) <= _LONGEST_UNBROKEN else _text(text)


def _text(text: str) -> str:
    return escape(clean(text), quote=False)
