"""What the referee says, before a transport dresses it. Every string in here is plain text."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from referee.core.values.records import Record, Seat
from referee.core.values.text import clean

Colour = Literal["red", "yellow", "green", "blue", "grey"]


class Strong(Record, tag=True):
    """Words to stress."""

    text: str


class Code(Record, tag=True):
    """Words to type."""

    text: str


class Coloured(Record, tag=True):
    """Words in a colour. Many clients drop colour, so the words must be enough."""

    text: str
    colour: Colour

    def __post_init__(self) -> None:
        if self.colour not in get_args(Colour):
            raise ValueError(f"{self.colour!r} is not one of the colours {get_args(Colour)}")


Span = str | Strong | Code | Coloured


class Line(Record, tag=True):
    """One line with some of its words marked. A line with none can be a plain `str`."""

    spans: list[Span]


class Bullets(Record, tag=True):
    """A list. Where lines are scarce it is run together: `title: one | two`. One with no title
    goes on from the list before it."""

    items: list[str | Line]
    title: str | Line = ""
    joint: str = " | "
    """The text between the items, where they are run together."""


class Stat(Record):
    """A figure: `AP 13`, or with a maximum `HP 36/40`. `bar` asks for a health bar, if possible."""

    label: str
    value: int
    maximum: int | None = None
    bar: bool = False

    def figure(self) -> str:
        return str(self.value) if self.maximum is None else f"{self.value}/{self.maximum}"

    def share(self) -> float | None:
        """Return the share of health that is left, from 0 to 1, or `None` if this is not health."""
        if not (self.bar and self.maximum and self.maximum > 0):
            return None
        return min(max(self.value / self.maximum, 0), 1)


def health_colour(share: float) -> Colour:
    return "green" if share > 0.5 else "yellow" if share > 0.25 else "red"


class Piece(Record):
    """One row of a stat sheet: `Knuckles HP 36/40 SP 3 defence 9`. `spent` rows are dimmed."""

    name: str
    stats: list[Stat] = []
    notes: list[str] = []
    spent: bool = False
    group: str = ""
    """A heading, such as `Structures`, that sets it apart from the main pieces."""


class Side(Record, tag=True):
    """One player's part of a stat sheet: `alice (items 10): piece | piece | note`."""

    seat: Seat
    name: str
    summary: list[str] = []
    pieces: list[Piece] = []
    notes: list[str] = []

    def title(self) -> str:
        return f"{self.name} ({', '.join(self.summary)})" if self.summary else self.name


class Grid(Record, tag=True):
    """A board: rows of short cells, drawn in aligned columns."""

    rows: list[list[str]]


class Columns(Record, tag=True):
    """A narrow table with a row of headings. It is for the `full` side of an `Either`."""

    headings: list[str]
    rows: list[list[str]]


class Either(Record, tag=True):
    """Two ways to say one thing: `full` where space is cheap, and `brief` on IRC and in pipes."""

    full: "list[Block]"
    brief: "list[Block]"


Block = str | Line | Bullets | Side | Grid | Columns | Either
Document = Sequence[Block]
Layout = str | Line | Bullets | Side | Grid | Columns
"""Any block but an `Either`."""


def laid_out(document: Document, *, full: bool) -> Iterator[Layout]:
    for block in document:
        if isinstance(block, Either):
            yield from laid_out(block.full if full else block.brief, full=full)
        else:
            yield block


def spans_of(text: str | Line) -> list[Span]:
    return text.spans if isinstance(text, Line) else [text]


def text_of(span: Span) -> str:
    return span if isinstance(span, str) else span.text


def plain(document: Document, *, full: bool = False) -> list[str]:
    """Return the document as printable lines of text."""
    return [clean("".join(map(text_of, line))) for line in lines_of(document, full=full)]


def lines_of(document: Document, *, full: bool = False) -> Iterator[list[Span]]:
    """Yield each line of the document as spans, with its lists and tables flattened to text."""
    for block in laid_out(document, full=full):
        match block:
            case str() | Line():
                yield spans_of(block)
            case Bullets():
                yield from _list_lines(block, full)
            case Side():
                parts = [*map(_piece_spans, block.pieces), *map(spans_of, block.notes)]
                yield _run_together([block.title()], parts, " | ")
            case Grid():
                width = max((len(cell) for row in block.rows for cell in row), default=0)
                for row in block.rows:
                    yield [" ".join(cell.ljust(width) for cell in row).rstrip()]
            case Columns():
                for row in (block.headings, *block.rows):
                    yield ["  ".join(row)]


def _list_lines(bullets: Bullets, full: bool) -> list[list[Span]]:
    title, items = spans_of(bullets.title), list(map(spans_of, bullets.items))
    if not full:
        return [_run_together(title if bullets.title else [], items, bullets.joint)]
    lines: list[list[Span]] = [["- ", *item] for item in items]
    return [title, *lines] if bullets.title else lines


def _run_together(title: list[Span], parts: list[list[Span]], joint: str) -> list[Span]:
    rest = [span for part in parts for span in (joint, *part)][1:]
    return [*title, ": ", *rest] if title and rest else title or rest


def _piece_spans(piece: Piece) -> list[Span]:
    """Return one line with a piece's name, stats and notes, colouring only low health."""
    spans: list[Span] = [piece.name] if piece.name else []
    for stat in piece.stats:
        share, figure = stat.share(), stat.figure()
        is_low = share is not None and 0 < share <= 0.5
        spans.append(f" {stat.label} " if spans else f"{stat.label} ")
        spans.append(Coloured(figure, health_colour(share or 0)) if is_low else figure)
    if notes := ", ".join(piece.notes):
        spans.append(f" {notes}" if spans else notes)
    return spans
