"""Draws each block of a document, and the face of a card."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from referee.core.match.errands import Face
from referee.core.values.documents import (
    Bullets,
    Coloured,
    Grid,
    Layout,
    Piece,
    Side,
    Span,
    Stat,
    Strong,
    lines_of,
    spans_of,
)
from referee.pictures.boards import board
from referee.pictures.canvas import (
    FAINT,
    HIGHLIGHT,
    INK,
    MARGIN,
    TRACK,
    WIDTH,
    Canvas,
    Panel,
    width_of,
)

COLOURS = {
    "blue": "#3d8bf2", "gold": "#d99a00", "green": "#21a06b", "pink": "#d465c4",
    "red": "#ef4f4f", "grey": "#8791a0", "white": "#c9ced6", "black": "#5b616b",
}  # fmt: skip
_BAR, _RIGHT = 84, WIDTH - MARGIN - 4
_HEALTHY, _HURT = "#6cc3ff", "#ff9d3c"
_ART = 200


def colours_of(sides: Sequence[str]) -> dict[str, str]:
    """Return the name of each side's colour: its own, if it is named after one."""
    own = {side: side.removeprefix("team ").lower() for side in sides}
    free = [colour for colour in COLOURS if colour not in own.values()] or list(COLOURS)
    others = [side for side, name in own.items() if name not in COLOURS]
    return own | {side: free[at % len(free)] for at, side in enumerate(others)}


def panel_of(block: Layout, sides: Sequence[str], before: Grid | None = None) -> Panel:
    """Return a block drawn. A board is compared with the one `before` it, to mark the last move."""
    if isinstance(block, Grid):
        return board(block, before)
    canvas = Canvas()
    if isinstance(block, Side):
        is_seated = block.seat in range(len(sides))
        _side(canvas, block, colours_of(sides)[sides[block.seat]] if is_seated else "grey")
    elif isinstance(block, Bullets):
        _list(canvas, block)
    else:
        for line in lines_of([block], full=True):
            canvas.write(line, 15)
    return canvas.panel()


def _side(canvas: Canvas, side: Side, colour: str) -> None:
    top, group = canvas.y, ""
    canvas.y += 6
    canvas.write([Strong(side.name), _faint(f" {', '.join(side.summary)}")], 16)
    for piece in side.pieces:
        canvas.y += 4
        if piece.group != group:
            canvas.shape(
                "rect", x=MARGIN + 4, y=canvas.y, width=_RIGHT - MARGIN - 4, height=1, fill=TRACK
            )
            canvas.y += 4
        group = piece.group
        _piece(canvas, piece)
    for note in side.notes:
        canvas.y += 2
        canvas.write([_faint(note)], 13)
    canvas.y += 8
    height = canvas.y - top
    canvas.shape("rect", x=MARGIN // 2, y=top, width=4, height=height, rx=2, fill=COLOURS[colour])
    canvas.box(top)


def _piece(canvas: Canvas, piece: Piece) -> None:
    health = next((stat for stat in piece.stats if stat.share() is not None), None)
    taken = _health(canvas, health) if health else 0
    is_dead = health is not None and health.value <= 0
    style = {"text_decoration": "line-through"} if is_dead else {}
    name = Strong(piece.name or "\N{NO-BREAK SPACE}" * bool(health))
    canvas.write([name], 15, right=taken, fill=FAINT if piece.spent else INK, **style)
    figures = [f"{stat.label} {stat.figure()}" for stat in piece.stats if stat is not health]
    line, notes = "" if is_dead else " \N{MIDDLE DOT} ".join(figures), ", ".join(piece.notes)
    if line and notes and 13 * width_of(f"{line} {notes}") < _RIGHT - 2 * MARGIN:
        canvas.write([_faint(line), f" {notes}"], 13, fill=HIGHLIGHT)
    else:
        canvas.write([_faint(line)], 13)
        canvas.write([notes], 13, fill=HIGHLIGHT)


def _health(canvas: Canvas, stat: Stat) -> float:
    """Draw a bar and its figure at the right of the next line, and return the width they take."""
    share, left, y = stat.share() or 0, _RIGHT - _BAR, canvas.y + 5
    canvas.shape("rect", x=left, y=y, width=_BAR, height=10, rx=3, fill=TRACK)
    if share:
        fill = _HEALTHY if share > 0.5 else _HURT
        canvas.shape("rect", x=left, y=y, width=max(3, _BAR * share), height=10, rx=3, fill=fill)
    figure = f"{stat.label} {stat.figure()}"
    canvas.label([figure], left - 6, y + 10, 14, text_anchor="end")
    return _BAR + 10 + 14 * width_of(figure)


def _list(canvas: Canvas, bullets: Bullets) -> None:
    """Draw each item in a box of its own, as the cards of a hand are."""
    canvas.write(spans_of(bullets.title), 15, font_weight="bold")
    for item in bullets.items:
        top = canvas.y + 4
        canvas.y += 9
        canvas.write(spans_of(item), 13)
        canvas.y += 5
        canvas.box(top)


def card_face(face: Face) -> Panel:
    canvas = Canvas(16)
    canvas.write([Strong(face.name)], 24)
    canvas.write([_faint(face.kind)], 14)
    canvas.y += 8
    if (art := Path(face.art)).is_file():
        source = (
            f"data:image/{art.suffix[1:].lower()};base64,{b64encode(art.read_bytes()).decode()}"
        )
        place = {"x": MARGIN + 4, "y": canvas.y, "width": _RIGHT - MARGIN - 4, "height": _ART}
        canvas.shape("image", href=source, preserveAspectRatio="xMidYMid slice", **place)
        canvas.y += _ART
    else:
        canvas.shape(
            "rect", x=MARGIN + 4, y=canvas.y, width=_RIGHT - MARGIN - 4, height=2, fill=HIGHLIGHT
        )
    for line in face.lines:
        canvas.y += 8
        canvas.write([line], 16)
    canvas.y += 16
    canvas.write([_faint(face.origin)], 12)
    canvas.y += 10
    frame = {"x": 6, "y": 6, "width": WIDTH - 12, "height": canvas.y - 6}
    canvas.shape("rect", rx=7, fill="none", stroke=HIGHLIGHT, stroke_width=2, **frame)
    canvas.box(6)
    return canvas.panel()


def _faint(text: str) -> Span:
    return Coloured(text, "grey")
