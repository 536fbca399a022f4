"""Changes to a block that work whatever kind of block it is."""

from collections.abc import Callable

from msgspec.structs import replace

from referee.core.values.documents import (
    Block,
    Bullets,
    Either,
    Grid,
    Line,
    Span,
    lines_of,
    spans_of,
)
from referee.core.values.text import sentence


def reworded(block: Block, change: Callable[[str], str]) -> Block:
    """Return the block with `change` applied to the text of lines and lists, but not tables."""

    def span(old: Span) -> Span:
        return change(old) if isinstance(old, str) else replace(old, text=change(old.text))

    def line(text: str | Line) -> str | Line:
        return change(text) if isinstance(text, str) else Line(list(map(span, text.spans)))

    match block:
        case str() | Line():
            return line(block)
        case Bullets():
            return Bullets(list(map(line, block.items)), line(block.title), block.joint)
        case Either():
            full = [reworded(each, change) for each in block.full]
            return Either(full, [reworded(each, change) for each in block.brief])
    return block


def labelled(label: str, block: Block) -> Block:
    """Return the block with a label in front, on the same line where it has one."""
    match block:
        case str() | Line():
            return Line([label, *spans_of(block)])
        case Either(brief=[first, *rest]):
            return Either([label, *block.full], [labelled(label, first), *rest])
        case Bullets():
            return Either([label, block], [Line([label, *next(lines_of([block]))])])
    return Either([label, block], [label, block])


def followed_by(block: Block, spans: list[Span]) -> Block:
    """Return the block with `spans` appended: to its last line, or below it in a full layout."""
    *lines, last = [*lines_of([block])] or [[]]
    if last and isinstance(last[-1], str):
        last = [*last[:-1], sentence(last[-1])]
    if isinstance(block, str | Line):
        return Line([*last, *spans])
    brief: list[Block] = [*map(Line, lines), Line([*last, *spans])]
    alone = Line([spans[0].lstrip(), *spans[1:]] if isinstance(spans[0], str) else spans)
    full: list[Block] = [block, alone]
    return Either(full, full if isinstance(block, Grid) else brief)
