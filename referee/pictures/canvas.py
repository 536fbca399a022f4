"""A strip of SVG as wide as a phone, which is filled from the top down. All text stays text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from referee.core.values.documents import Coloured, Span, Strong, text_of
from referee.core.values.text import clean

WIDTH, MARGIN = 360, 12
FONT = "FiraGO, Roboto, Helvetica, Arial, sans-serif"
# A picture brings its own background, so it looks the same on a light theme and on a dark one.
BACKGROUND, PANEL, TRACK = "#161b24", "#262e3b", "#465064"
INK, FAINT, HIGHLIGHT = "#f3f5f9", "#b3bccb", "#ffd24d"

_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_WORD = re.compile(r"\s*[^\s\u2e80-\ud7ff]{1,20}|\s*\S|\s+")
"""Where a line can break: at a space, within a very long word, or between ideographs."""


class Panel(NamedTuple):
    shapes: str
    height: int

    def svg(self, label: str = "") -> str:
        size = f'width="{WIDTH}" height="{self.height}" viewBox="0 0 {WIDTH} {self.height}"'
        about = f' role="img" aria-label="{_escaped(label)}"' if label else ""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{FONT}"{about}>'
            f'<rect width="100%" height="100%" fill="{BACKGROUND}"/>{self.shapes}</svg>'
        )


def stacked(panels: Sequence[Panel]) -> Panel:
    shapes, top = [], 4
    for panel in panels:
        shapes.append(f'<g transform="translate(0 {top})">{panel.shapes}</g>')
        top += panel.height
    return Panel("".join(shapes), top + 4)


class Canvas:
    def __init__(self, top: int = 4) -> None:
        self.y = top
        self._shapes: list[str] = []

    def panel(self) -> Panel:
        return Panel("".join(self._shapes), self.y + 4)

    def shape(self, tag: str, **attributes: object) -> None:
        self._shapes.append(f"<{tag} {_spelt(attributes)}/>")

    def box(self, top: int) -> None:
        """Put a box behind all that has been drawn from `top` down."""
        size = {"width": WIDTH - MARGIN, "height": self.y - top}
        self.shape("rect", x=MARGIN // 2, y=top, rx=7, fill=PANEL, **size)
        self._shapes.insert(0, self._shapes.pop())

    def label(self, spans: Sequence[Span], x: float, y: float, size: int, **more: object) -> None:
        """Write one line at a place, without moving down."""
        attributes = {"x": x, "y": y, "font_size": size, "fill": INK, **more}
        self._shapes.append(f"<text {_spelt(attributes)}>{''.join(map(_marked, spans))}</text>")

    def write(
        self, spans: Sequence[Span], size: int = 14, *, right: float = 0, **more: object
    ) -> None:
        """Write text on as many lines as it needs, leaving `right` free, and move down."""
        left = MARGIN + 4
        for line in _wrapped(spans, (WIDTH - 2 * left - right) / size):
            self.y += size + 4
            self.label(line, left, self.y - 4, size, **more)


def width_of(text: str) -> float:
    """Return a generous guess at the width of a text, in font sizes, for any usual font."""
    return sum(map(_width_of_letter, text))


def _width_of_letter(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MW@%":
        return 1
    if letter in " iljt.,:;'()|/!":
        return 0.34
    return 0.55 if letter.isascii() and not (letter.isupper() or letter in "mw") else 0.72


def _wrapped(spans: Sequence[Span], room: float) -> Iterator[list[Span]]:
    line: list[Span] = []
    used = 0.0
    for span in spans:
        run, weight = "", 1.1 if isinstance(span, Strong) else 1
        for word in _WORD.findall(text_of(span)):
            if used and used + weight * width_of(word) > room:
                yield [*line, _like(span, run)]
                line, run, used, word = [], "", 0.0, word.lstrip()
            run, used = run + word, used + weight * width_of(word)
        line.append(_like(span, run))
    if used:
        yield line


def _like(span: Span, text: str) -> Span:
    if isinstance(span, Coloured):
        return Coloured(text, span.colour)
    return Strong(text) if isinstance(span, Strong) else text


def _marked(span: Span) -> str:
    text = _escaped(text_of(span))
    if isinstance(span, Strong):
        return f'<tspan font-weight="bold">{text}</tspan>'
    if isinstance(span, Coloured) and span.colour == "grey":
        return f'<tspan fill="{FAINT}">{text}</tspan>'
    return text


def _escaped(text: str) -> str:
    return escape(_NOT_IN_XML.sub("", clean(text)))


def _spelt(attributes: dict[str, object]) -> str:
    values = (round(v, 1) if isinstance(v, float) else v for v in attributes.values())
    names = (name.replace("_", "-") for name in attributes)
    return " ".join(f'{name}="{value}"' for name, value in zip(names, values, strict=True))
