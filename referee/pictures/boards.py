"""Draws a `Grid` as squares and pieces, or places a game's own drawing of its board."""

from collections.abc import Callable, Sequence
from itertools import pairwise, zip_longest
from urllib.parse import quote
from xml.etree import ElementTree

from referee.core.values.documents import Grid, Strong
from referee.pictures.canvas import FAINT, MARGIN, WIDTH, Canvas, Panel, width_of

_LARGEST_SQUARE = 72
_SQUARES, _MARK = ("#e9d8b4", "#c9a674"), "#1650c8"
_LIGHT, _DARK = "#ffffff", "#1c1c1c"
_EMPTY = "._-+\N{MIDDLE DOT} "
_DARK_PIECES = ("X", "#", "\N{BLACK CIRCLE}")


def board(grid: Grid, before: Grid | None) -> Panel:
    """Return a board on which the squares that differ from `before` are ringed."""
    rows, earlier = _squared(grid), _squared(before or grid)
    columns = len(rows[0]) if rows else 0
    if not columns:
        return Panel("", 0)
    size = min((WIDTH - 2 * MARGIN) / columns, _LARGEST_SQUARE)
    canvas, left = Canvas(), (WIDTH - size * columns) / 2
    label_rows, label_columns = _coordinates(rows)
    is_comparable = [len(row) for row in rows] == [len(row) for row in earlier]
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            x, y = left + across * size, canvas.y + down * size
            if down in label_rows or across in label_columns:
                _letter(canvas, cell * cell.isalnum(), x, y, size, 0.42, FAINT)
                continue
            canvas.shape(
                "rect", x=x, y=y, width=size, height=size, fill=_SQUARES[(down + across) % 2]
            )
            _piece(canvas, cell, x, y, size)
            if is_comparable and cell != earlier[down][across]:
                inside = {"x": x + 2, "y": y + 2, "width": size - 4, "height": size - 4}
                canvas.shape("rect", fill="none", stroke=_MARK, stroke_width=3, **inside)
    canvas.y += round(size * len(rows))
    return canvas.panel()


def _squared(grid: Grid) -> list[list[str]]:
    columns = zip_longest(*grid.rows, fillvalue="")
    return [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]


def _coordinates(rows: list[list[str]]) -> tuple[set[int], set[int]]:
    """Return the edge rows and columns that name the squares: by letters and by numbers."""
    columns = list(zip(*rows, strict=True))
    for across, down in ((str.isalpha, str.isdecimal), (str.isdecimal, str.isalpha)):
        label_rows = {at for at in (0, len(rows) - 1) if _counts(rows[at], across)}
        label_columns = {at for at in (0, len(columns) - 1) if _counts(columns[at], down)}
        if label_rows and label_columns:
            return label_rows, label_columns
    return set(), set()


def _counts(cells: Sequence[str], is_label: Callable[[str], bool]) -> bool:
    """Return whether the cells, but for the corners, count up or down. Go leaves out a letter."""
    values = [int(cell) if cell.isdecimal() else ord(cell[0]) for cell in cells if is_label(cell)]
    steps = {after - before for before, after in pairwise(values)}
    return len(values) >= max(2, len(cells) - 2) and (steps <= {1, 2} or steps <= {-1, -2})


def _piece(canvas: Canvas, cell: str, x: float, y: float, size: float) -> None:
    """Draw a short mark as a counter, dark or light, and a number or a word as it is."""
    if not cell.strip(_EMPTY):
        return
    if cell.isdecimal() or len(cell) > 2:
        _letter(canvas, cell, x, y, size, 0.36, _DARK)
        return
    face, ink = (_DARK, _LIGHT) if cell.islower() or cell in _DARK_PIECES else (_LIGHT, _DARK)
    middle = {"cx": x + size / 2, "cy": y + size / 2}
    canvas.shape("circle", r=size * 0.39, fill=face, stroke=_DARK, **middle)
    _letter(canvas, cell, x, y, size, 0.46, ink)


def _letter(
    canvas: Canvas, text: str, x: float, y: float, size: float, share: float, fill: str
) -> None:
    height = max(4, round(size * min(share, 0.85 / (width_of(text) or 1))))
    baseline = y + size / 2 + height * 0.35
    canvas.label([Strong(text)], x + size / 2, baseline, height, fill=fill, text_anchor="middle")


def own_drawing(svg: str) -> Panel:
    """Return a game's SVG at full width. As an image within ours, it can run and load nothing."""
    root = ElementTree.fromstring(svg)
    box = root.get("viewBox", f"{root.get('width')} {root.get('height')}")
    width, height = map(float, box.replace(",", " ").split()[-2:])
    canvas, room = Canvas(), WIDTH - MARGIN
    size = {"width": room, "height": round(room * height / width)}
    source = f"data:image/svg+xml,{quote(svg, safe=' =/:,')}"
    canvas.shape("image", href=source, x=MARGIN // 2, y=canvas.y, **size)
    canvas.y += size["height"]
    return canvas.panel()
