"""Documents in colour. Colour only repeats what the text says."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from referee.core.values.documents import (
    Bullets,
    Code,
    Coloured,
    Columns,
    Document,
    Grid,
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
    text_of,
)
from referee.core.values.text import clean

_BAR_CELLS = 10
_SIDE_COLOURS = ("cyan", "magenta", "yellow", "green", "blue", "red")


def render(document: Document) -> Iterator[RenderableType]:
    layout = laid_out(document, full=True)
    for are_sides, blocks in groupby(layout, lambda block: isinstance(block, Side)):
        if are_sides:
            yield from _sheet([block for block in blocks if isinstance(block, Side)])
            continue
        for block in blocks:
            if isinstance(block, Bullets):
                yield from _list(block)
            elif isinstance(block, Grid):
                yield Text("\n".join(plain([block])), "bold")
            elif isinstance(block, Columns):
                yield _table(block)
            elif not isinstance(block, Side):
                yield _line(block)


def _line(line: str | Line) -> Text:
    return Text.assemble(*((clean(text_of(span)), _style(span)) for span in spans_of(line)))


def _style(span: Span) -> str:
    if isinstance(span, Coloured):
        return "dim" if span.colour == "grey" else span.colour
    return "bold" if isinstance(span, Strong) else "cyan" if isinstance(span, Code) else ""


def _list(bullets: Bullets) -> Iterator[RenderableType]:
    if bullets.title:
        yield _line(bullets.title)
    rows = Table.grid(padding=(0, 1))
    for item in bullets.items:
        rows.add_row(" \N{BULLET}", _line(item))
    if bullets.items:
        yield rows


def _table(columns: Columns) -> Table:
    table = Table(*columns.headings, box=box.SIMPLE_HEAD, show_edge=False)
    for row in columns.rows:
        table.add_row(*(Text(clean(cell)) for cell in row))
    return table


def _sheet(sides: Sequence[Side]) -> Iterator[RenderableType]:
    """Yield each side's title, table of pieces and notes, with columns aligned across sides."""
    stats = [stat for side in sides for piece in side.pieces for stat in piece.stats]
    labels = list(dict.fromkeys(stat.label for stat in sorted(stats, key=lambda s: not s.bar)))
    widths = {
        label: max(len(stat.figure()) for stat in stats if stat.label == label) for label in labels
    }
    names = max((len(piece.name) for side in sides for piece in side.pieces), default=0)
    for side in sides:
        colour = _SIDE_COLOURS[side.seat % len(_SIDE_COLOURS)]
        yield Text(clean(side.title()), f"bold {colour}")
        table = Table(box=box.SIMPLE, show_header=False, show_edge=False, padding=(0, 0, 0, 1))
        table.add_column(min_width=names, no_wrap=True)
        for label in labels:
            bar = any(stat.bar for stat in stats if stat.label == label) * (_BAR_CELLS + 1)
            table.add_column(min_width=len(label) + 1 + widths[label] + bar, no_wrap=True)
        table.add_column(style="italic")
        for piece in side.pieces:
            table.add_row(*_cells(piece, labels, widths), style="dim" if piece.spent else "")
        if side.pieces:
            yield table
        if side.notes:
            yield Text(clean(f" {' | '.join(side.notes)}"), "dim")


def _cells(piece: Piece, labels: Sequence[str], widths: dict[str, int]) -> Iterator[Text]:
    by_label = {stat.label: stat for stat in piece.stats}
    yield Text(clean(piece.name))
    for label in labels:
        stat = by_label.get(label)
        if stat is None:
            yield Text()
        else:
            figure = stat.figure().rjust(widths[label])
            yield Text.assemble((f"{clean(label)} ", "dim"), figure, _bar(stat))
    yield Text(clean(", ".join(piece.notes)))


def _bar(stat: Stat) -> Text:
    share = stat.share()
    if share is None:
        return Text()
    full, colour = max(round(share * _BAR_CELLS), share > 0), health_colour(share)
    return Text.assemble(" ", ("\u25a0" * full, colour), ("\u00b7" * (_BAR_CELLS - full), "dim"))
