"""Turns a table's rows into the text of cards."""

import re
from collections.abc import Iterator, Sequence

from referee.core.card_text.headings import Headings
from referee.core.card_text.layout import Unread
from referee.core.values.errors import Refusal
from referee.core.values.text import key, quoted

Rows = Sequence[Sequence[str]]

_NAMES = ("name", "cardname", "card", "title")
_LABELS = ("type", "cardtype", "kind", "class", "role", "tribe", "subtype", "alliance", "element")
_WHOLE = ("stats", "figures", "price")
_TEXTS = re.compile("text|effect|abilit|rule|descr|power|keyword|passive|note")
_IGNORED = re.compile(
    "flavou?r.*|lore|quote|art(ist)?|image|author|designer|id|no|number|set|rarity|count|copies|qty"
    "|game"
)
_EMPTY = ("", "-", "n/a", "none")
_NO_CONTENT = re.compile(r"[-:\s]*|```\w*")


def rows_in(text: str) -> Rows | None:
    """Return the rows of a Markdown table, or of cells pasted with tabs, if the text is one."""
    lines = [line.strip(" ").strip("|") for line in text.splitlines()]
    rows = [[cell.strip(" *") for cell in re.split(r"[\t|]", line)] for line in lines]
    first = next((row for row in rows if row[1:]), [])
    return rows if set(map(key, first)) & set(_NAMES) else None


def cards_of(rows: Rows, headings: Headings) -> Iterator[tuple[int, str | Unread]]:
    """Yield each row's number, and its card as it would be typed, or raise `Refusal`."""
    header = next((at for at, row in enumerate(rows) if set(map(key, row)) & set(_NAMES)), None)
    if header is None:
        raise Refusal("No column is headed Name")
    titles = [title.strip() for title in rows[header]]
    has_text = any(_TEXTS.search(key(title)) for title in titles)
    for number, row in enumerate(rows[header + 1 :], header + 2):
        if any(map(str.strip, row[len(titles) :])):
            cause = "It has more cells than there are columns. Put quotes around a text with commas"
            yield number, Unread(row[0], 0, cause)
            continue
        cells = [
            (title, re.sub(r"^(\d+)\.0+$", r"\1", cell.strip()))
            for title, cell in zip(titles, row, strict=False)
            if cell.strip().lower() not in _EMPTY and not _IGNORED.fullmatch(key(title))
        ]
        if not _NO_CONTENT.fullmatch("".join(cell for _, cell in cells)):
            yield number, _as_typed(cells, headings, has_text)


def _as_typed(cells: Sequence[tuple[str, str]], headings: Headings, has_text: bool) -> str | Unread:
    """Return a row as text. Beside a column of rules text, one of unknown meaning is by hand."""
    name, labels, figures, text, others = "", [], [], [], []
    for title, cell in cells:
        figure = f"{title}: {cell}"
        is_figure = (found := headings.at(figure, 0)) and found.end == len(figure)
        if key(title) in _NAMES and not name:
            name = " ".join(cell.split())
        elif key(title) in _LABELS:
            labels.append(cell)
        elif key(title) in _WHOLE:
            figures.append(cell)
        elif is_figure:
            figures.append(figure)
        elif headings.at(f"{title}: 1", 0) and not _TEXTS.search(key(title)):
            return Unread(name, 0, f"Its {title} should be a whole number, not {quoted(cell)}")
        elif key(title).startswith(("note", "passive")):
            text.append(f"Note: {cell}")
        elif _TEXTS.search(key(title)) or not has_text:
            text.append(cell)
        else:
            others.append(f"{figure}.")
    labels.sort(key=lambda label: not headings.has_kind(label))
    text += ["By hand: " + " ".join(others)] if others else []
    return "\n".join([name or "?", "/".join(labels), " / ".join(figures), *text])
