"""Reads a designer's spreadsheet, whatever its columns, as one card to a row."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from referee import FileFaults, key, listing, read_sheets
from tabletop.card_types import LARGEST_FIGURE, MOST_CARDS, TableCard

Rows = Sequence[Sequence[str]]

SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods")

_MOST_ROWS, _LONGEST_NAME, _LONGEST_LABEL, _LONGEST_TEXT = 2000, 40, 30, 1000
_NAMES = ("name", "cardname", "card", "cardtitle", "title")
"""The headings of a column of names, the surest first."""
_COUNTS = re.compile(
    r"(?:(?:no|num|number)?(?:of)?(?:copies|cards|indeck))|(?:card)?count|qty|quantity|howmany"
)
_TEXTS = re.compile(r".*(?:text|effect|abilit|rules|descri|does).*")
_UNUSED = re.compile(
    r".*(?:flavou?r|image|artist|filename).*|art(?:work)?|url|link|id|no|lore|(?:design(?:er)?s?)?notes?"
    r"|comments?|"
)
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,3}(?:,\d{3})+|[+-]?\d{1,12})(?:[.,]0{1,2})?")
_COUNT = re.compile(r"x? ?(\d{1,9})(?:[.,]0{1,2})? ?x?", re.IGNORECASE)
_SIGNS = re.compile(r"[+-](?=\d)|\+")
_EMPTY = ("", "-", "\u2013", "\u2014", "n/a")


@dataclass
class Reading:
    """The cards of a file, and what a designer should know of how they were read."""

    cards: dict[str, TableCard] = field(default_factory=dict)
    """The cards by the keys of their names."""
    rows: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def read_cards(path: Path) -> Reading:
    """Return a file's cards, or raise `FileFaults` with all that is wrong or unclear in it."""
    if path.suffix.lower() not in SUFFIXES:
        raise FileFaults([f"{path}: is not a .csv, .tsv, .xlsx or .ods file. Save it as one."])
    sheets = {name: [[*map(_tidied, r)] for r in rows] for name, rows in read_sheets(path).items()}
    named = {name: rows for name, rows in sheets.items() if _row_of_headings(rows) is not None}
    if len(sheets) > 1 and not named:
        raise FileFaults([f"{path}: none of its sheets has a column headed Name."])
    reading = Reading()
    for name, rows in (named or sheets).items():
        place = f"{path}, sheet {name}" if len(sheets) > 1 else str(path)
        _Sheet(reading, place, rows, name if len(named) > 1 else "").read()
    if unread := [name for name in sheets if named and name not in named]:
        reading.notes.append(f"Sheets with no Name column are left out: {listing(unread)}.")
    if reading.faults or not reading.cards:
        raise FileFaults(reading.faults[:20] or [f"{path}: has no cards."])
    reading.notes += _odd_figures(list(reading.cards.values()))
    return reading


def _odd_figures(cards: list[TableCard]) -> list[str]:
    """Return a note for each column of figures in which some card has words instead."""
    notes = []
    for column in dict.fromkeys(column for card in cards for column in card.figures):
        odd = [f"{card.name} ({card.labels[column]})" for card in cards if column in card.labels]
        if odd:
            notes.append(
                f"{column} is no whole number, so counts as 0, for {listing(odd, most=5)}."
            )
    return notes


def _tidied(cell: str) -> str:
    text = unicodedata.normalize("NFC", cell).replace("\u2212", "-")
    text = " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())
    return "" if text.lower() in _EMPTY else text


def _row_of_headings(rows: Rows) -> int | None:
    """Return the first row with a heading for names. A title above a wider one is not that."""
    found = [at for at, row in enumerate(rows[:20]) if set(map(key, row)) & set(_NAMES)]
    return next((at for at in found if sum(map(bool, rows[at])) > 1), next(iter(found), None))


class _Sheet:
    def __init__(self, reading: Reading, place: str, rows: Rows, label: str) -> None:
        self._reading, self._place, self._rows, self._label = reading, place, rows, label
        top = _row_of_headings(rows)
        self._top = next(at for at, row in enumerate(rows) if any(row)) if top is None else top
        self._headings = list(rows[self._top])
        keys = list(map(key, self._headings))
        first = next(at for at, heading in enumerate(self._headings) if heading)
        self._name_at = next((keys.index(name) for name in _NAMES if name in keys), first)
        self._counts_at = [at for at, heading in enumerate(keys) if _COUNTS.fullmatch(heading)]
        self._is_name_guessed = top is None

    def read(self) -> None:
        reading = self._reading
        if faults := list(self._faults_in_headings()):
            reading.faults += [f"{self._place}: {fault}" for fault in faults]
            return
        if self._is_name_guessed:
            reading.notes.append(f"The column {self._headings[self._name_at]} gives the names.")
        unused = [h for at, h in enumerate(self._headings) if h and self._is_unused(at)]
        reading.notes += [f"Players are not shown {listing(unused)}."] if unused else []
        for number, row in enumerate(self._rows[self._top + 1 :], self._top + 2):
            try:
                self._read_row(number, [*row, *[""] * (len(self._headings) - len(row))])
            except ValueError as error:
                reading.faults.append(f"{self._place}: row {number} {error}.")

    def _is_unused(self, at: int) -> bool:
        return at != self._name_at and bool(_UNUSED.fullmatch(key(self._headings[at])))

    def _faults_in_headings(self) -> Iterator[str]:
        headings = [heading for heading in self._headings if key(heading)]
        below = [row[self._name_at] for row in self._rows[self._top + 1 :] if row[self._name_at :]]
        if self._is_name_guessed and (
            len(headings) < 2
            or any(map(_WHOLE_NUMBER.fullmatch, self._headings))
            or all(_WHOLE_NUMBER.fullmatch(name) for name in below if name)
        ):
            yield "no column is headed Name. Put a row of headings above the cards, with that one."
        keys = list(map(key, headings))
        for heading in dict.fromkeys(h for h in headings if keys.count(key(h)) > 1):
            yield f"two columns are headed {heading}. Rename one."
        if len(self._counts_at) > 1:
            counts = listing(self._headings[at] for at in self._counts_at)
            yield f"{counts} could each be the number of copies. Rename all but one."
        if len(self._rows) > _MOST_ROWS:
            yield f"has more than {_MOST_ROWS:,} rows."

    def _read_row(self, number: int, row: Sequence[str]) -> None:
        """Add the row's card, if it is one. Raise `ValueError` with what is wrong with it."""
        filled, reading = [cell for cell in row if cell], self._reading
        if not filled or list(row) == self._headings:
            return
        if any(row[len(self._headings) :]):
            raise ValueError("has more cells than headings. Put quotes around a text with commas")
        is_title = len(filled) == 1 and len(self._headings) > 2
        is_title = is_title and (filled[0].endswith(":") or filled[0].isupper())
        is_sum = key(filled[0]) in ("total", "totals") and all(map(_COUNT.fullmatch, filled[1:]))
        if is_title or is_sum:
            reading.notes.append(f"Row {number}, {filled[0]}, is taken to be no card.")
            return
        card = self._card_in(row)
        twin = reading.cards.setdefault(key(card.name), card)
        first_row = reading.rows.setdefault(key(card.name), f"row {number}")
        if _SIGNS.findall(twin.name) != _SIGNS.findall(card.name):
            rename = "Spell the sign out, as in Plus 2"
            raise ValueError(
                f"has {card.name}, which is typed as {first_row}'s {twin.name} is. {rename}"
            )
        if (twin.labels, twin.figures, twin.text) != (card.labels, card.figures, card.text):
            raise ValueError(f"has another card named {card.name}, as {first_row} has. Rename one")
        if twin is not card:  # A row that is repeated is another copy.
            twin.count = sum(1 if each.count is None else each.count for each in (twin, card))

    def _card_in(self, row: Sequence[str]) -> TableCard:
        name = " ".join(re.sub(r'[,;?#"]', " ", row[self._name_at]).split())
        if name != row[self._name_at] and key(name):
            self._reading.notes.append(
                f"{row[self._name_at]} is called {name}, to be typed in moves."
            )
        if not key(name):
            raise ValueError(f"has nothing to type under {self._headings[self._name_at]}")
        if len(name) > _LONGEST_NAME:
            raise ValueError(f"has a name of more than {_LONGEST_NAME} characters")
        card, texts = TableCard(name=name, labels={"Sheet": self._label} if self._label else {}), []
        for at, (heading, cell) in enumerate(zip(self._headings, row, strict=False)):
            number = _WHOLE_NUMBER.fullmatch(cell)
            if cell.lower().endswith((".png", ".jpg", ".jpeg")):
                card.art = cell
            if not cell or at == self._name_at or self._is_unused(at) or cell == card.art:
                continue
            if at in self._counts_at:
                card.count = _count_in(heading, cell)
            elif _TEXTS.fullmatch(key(heading)) and not number:
                texts.append(cell)
            elif number and abs(figure := int(number[1].replace(",", ""))) <= LARGEST_FIGURE:
                card.figures[heading] = figure
            elif len(cell) <= _LONGEST_LABEL:
                card.labels[heading] = cell
            else:
                texts.append(f"{heading}: {cell}")
        card.text = " ".join(text if text[-1] in '.!?")' else f"{text}." for text in texts)
        if len(card.text) > _LONGEST_TEXT:
            raise ValueError(f"has more than {_LONGEST_TEXT:,} characters of text")
        return card


def _count_in(heading: str, cell: str) -> int:
    found = _COUNT.fullmatch(cell)
    if not found or int(found[1]) > MOST_CARDS:
        raise ValueError(f'has "{cell}" under {heading}: give a whole number, up to {MOST_CARDS}')
    return int(found[1])
