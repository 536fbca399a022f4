"""Rows from a spreadsheet or a Markdown table: which cell is the card, and which the count.

A header row says so. Without one, the card is the cell that names one and the count is the cell
that is a number. IRC turns tabs into spaces, so a row can also be cut around the card's name.
"""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from referee.core.decks.layouts.card_names import CardNames, is_side, section_of
from referee.core.decks.layouts.entries import Entry, read_entry, with_count
from referee.core.values.text import key, quoted

_DELIMITERS = "\t|;,"
_QUOTED = re.compile(r'"[^"]*"')
_COUNT = re.compile(r"[x\u00d7]? ?(\d{1,9})(?:[.,]0+)? ?[x\u00d7]?", re.IGNORECASE)
_NAME_HEADS = ("cardname", "name", "card", "cards", "title", "cardtitle")
_COUNT_HEADS = ("qty", "quantity", "count", "copies", "amount", "qnt", "howmany", "cardcount")
_NUMBER_HEADS = ("#", "no", "n", "nr", "num", "number")
_LONGEST_NAME = 6  # In words.
_MOST_CELLS = 40


class Header(NamedTuple):
    delimiter: str
    width: int
    name: int
    copies: int | None
    number: int | None
    """A column such as `#`, which may hold counts or number the rows."""


def delimiter_of(line: str) -> str:
    """Return the mark between a line's cells, or a space if there is none."""
    unquoted = _QUOTED.sub("", line)
    return next((mark for text in (unquoted, line) for mark in _DELIMITERS if mark in text), " ")


def cells_of(line: str, delimiter: str) -> list[str]:
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in row]


def header_in(line: str) -> Header | None:
    if not any(head in line.lower() for head in _NAME_HEADS):
        return None
    delimiter = delimiter_of(line)
    if delimiter == " ":
        line = re.sub(r"\bcard name\b", "name", line, flags=re.IGNORECASE)
    cells = cells_of(line, delimiter)
    if len(cells) > _MOST_CELLS or any(cell[:1].isdigit() for cell in cells):
        return None
    heads = [key(cell) or cell for cell in cells]
    name, count, number = (
        next((heads.index(head) for head in wanted if head in heads), None)
        for wanted in (_NAME_HEADS, _COUNT_HEADS, _NUMBER_HEADS)
    )
    if name is None or sum(map(bool, cells)) < 2:
        return None
    if delimiter == " " and (count is None or cells[0] == "//"):
        return None
    return Header(delimiter, len(cells), name, count, number)


def row_under(header: Header, line: str, names: CardNames) -> Entry | None:
    """Return the entry in a row, or `None` if the line does not have the header's columns."""
    is_spaced = header.delimiter == " "
    cells = around_names(line, names) if is_spaced else cells_of(line, header.delimiter)
    if is_spaced and len(cells) != header.width:
        return None
    if len(cells) < 2 or len(cells) <= header.name or not cells[header.name]:
        return None
    name = cells[header.name]
    if section_of(name, names) and not names.in_full(key(name)):
        return None
    at = header.number if header.copies is None else header.copies
    cell = cells[at] if at is not None and at < len(cells) else ""
    if at is None and any(map(_COUNT.fullmatch, cells)):
        return row_in(line, cells, names)  # The counts may be under a head that we do not know.
    entry = _entry(line, name, cell, cells, names)
    entry.is_count_blank = header.copies is not None and not cell
    if header.copies is None and entry.card and cell:
        entry.number, entry.count = entry.count, None
    return entry


def row_in(line: str, cells: Sequence[str], names: CardNames) -> Entry | None:
    """Return the entry in a row with no header: a number, a name, and perhaps other cells."""
    counts = [at for at, cell in enumerate(cells) if _COUNT.fullmatch(cell)]
    texts = [at for at, cell in enumerate(cells) if cell and at not in counts]
    if not counts or not texts or len(cells) > _MOST_CELLS:
        return None
    cards = [at for at in texts if names.in_full(key(cells[at]))]
    if any(_is_counted_card(cells[at], names) for at in texts if at not in cards):
        return None
    if len(cards) > 1:
        return Entry(line, fault=f"{quoted(line)} names several cards: put each on a line.")
    name = (cards or texts)[0]
    before = [at for at in counts if at < name]
    count = before[-1] if before else counts[0]
    entry = _entry(line, cells[name], cells[count], cells, names)
    if len(counts) > 1:
        entry.numbers = tuple(int(_digits(cells[at])) for at in counts)
    return entry


def spaced_row_in(line: str, names: CardNames) -> Entry | None:
    entry = row_in(line, around_names(line, names), names)
    if entry is None or not entry.card:
        return None
    entry.has_more_words = True
    return entry


def in_pairs(cells: Sequence[str]) -> list[str] | None:
    """Return `20,Nu Wa,20,Archer` as two entries, or `None` unless counts and names alternate."""
    is_count = [bool(_COUNT.fullmatch(cell)) for cell in cells]
    pairs = len(cells) // 2
    if pairs < 2 or is_count not in ([True, False] * pairs, [False, True] * pairs):
        return None
    return [f"{first} {second}" for first, second in zip(cells[::2], cells[1::2], strict=True)]


def _entry(line: str, name: str, count: str, cells: Sequence[str], names: CardNames) -> Entry:
    entry, count = read_entry(name, names), _digits(count)
    entry.typed = line
    if entry.card and count == "0":
        entry.count = 0  # A sheet of all the cards has this beside those that are not chosen.
    elif entry.card and count:
        entry = with_count(line, [entry.card], count)
    elif count.isdecimal() and len(count) < 4:
        entry.count = int(count)
    entry.is_aside = any(map(is_side, cells))
    return entry


def _digits(cell: str) -> str:
    count = _COUNT.fullmatch(cell)
    return count[1] if count else cell


def _is_counted_card(cell: str, names: CardNames) -> bool:
    return any(map(str.isdigit, cell)) and bool(read_entry(cell, names).card)


def around_names(line: str, names: CardNames) -> list[str]:
    """Return the words of a line, with those of each card's name joined as one."""
    words, cells, at = line.split(), [], 0
    if len(words) > _MOST_CELLS:
        return []
    keys = list(map(key, words))
    while at < len(words):
        ends = range(min(len(words), at + _LONGEST_NAME), at, -1)
        end = next((end for end in ends if names.in_full("".join(keys[at:end]))), at + 1)
        cells.append(" ".join(words[at:end]))
        at = end
    return cells
