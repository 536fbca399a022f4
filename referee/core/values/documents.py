"""What the referee says, before a transport dresses it. Every string in here is plain text."""

from collections.abc import Sequence

from referee.core.values.records import Record, Seat
from referee.core.values.text import clean


class Strong(Record, tag=True):
    """Words to stress."""

    text: str


class Code(Record, tag=True):
    """Words to type."""

    text: str


Span = str | Strong | Code


class Line(Record, tag=True):
    """One line with some of its words marked. A line with none can be a plain `str`."""

    spans: list[Span]


class Stat(Record):
    """`AP 13`, or with a maximum `HP 36/40`. `bar` asks for a health bar where one can be drawn."""

    label: str
    value: int
    maximum: int | None = None
    bar: bool = False

    def figure(self) -> str:
        return str(self.value) if self.maximum is None else f"{self.value}/{self.maximum}"


class Piece(Record):
    """One row of a stat sheet: `Knuckles HP 36/40 SP 3 defence 9`. `spent` rows are dimmed."""

    name: str
    stats: list[Stat] = []
    notes: list[str] = []
    spent: bool = False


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


Block = str | Line | Side | Grid
Document = Sequence[Block]


def plain(document: Document) -> list[str]:
    """The document as printable lines of text: the layout that IRC gets."""
    return [clean(line) for block in document for line in _block_lines(block)]


def _block_lines(block: Block) -> list[str]:
    match block:
        case str():
            return [block]
        case Line():
            return ["".join(span if isinstance(span, str) else span.text for span in block.spans)]
        case Side():
            parts = [*map(_piece_text, block.pieces), *block.notes]
            return [f"{block.title()}: {' | '.join(parts)}" if parts else block.title()]
        case Grid():
            width = max((len(cell) for row in block.rows for cell in row), default=0)
            return [" ".join(cell.ljust(width) for cell in row).rstrip() for row in block.rows]


def _piece_text(piece: Piece) -> str:
    stats = (f"{stat.label} {stat.figure()}" for stat in piece.stats)
    return " ".join(filter(None, [piece.name, *stats, ", ".join(piece.notes)]))
