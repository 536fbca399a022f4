"""Reads the text files and spreadsheets that people save, within a limit on their size."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from referee.core.values.text import clean

LARGEST_FILE = 1_000_000
SHEETS = (".csv", ".tsv", ".xlsx", ".ods")

_LARGEST_UNPACKED = 20 * LARGEST_FILE
_MOST_CELLS = 1_000_000
_DELIMITERS = ",;\t|"


class FileFaults(Exception):
    """All that is wrong with some files: one line for each fault, with its file and place."""

    def __init__(self, faults: Iterable[str]) -> None:
        self.faults = [clean(fault) for fault in dict.fromkeys(faults)]
        super().__init__("\n".join(self.faults))


def read_text(path: Path) -> str:
    """Return a UTF-8 or UTF-16 file's text with plain line endings, or raise `FileFaults`."""
    data = _read_bytes(path)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        fault = f"{path}: line {line} is neither UTF-8 nor UTF-16. Save it as UTF-8."
        raise FileFaults([fault]) from error
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise FileFaults([f"{path}: cannot be read: {error.strerror}."]) from error
    if len(data) > LARGEST_FILE:
        raise FileFaults([f"{path}: is over the limit of {LARGEST_FILE:,} bytes. Split it."])
    return data


def read_sheets(path: Path) -> dict[str, list[list[str]]]:
    """Return the rows of each sheet that has any, by its name, or raise `FileFaults`.

    A file of delimited text has one sheet, with no name.
    """
    if path.suffix.lower() in (".csv", ".tsv"):
        sheets = {"": _delimited_rows(path)}
    else:
        sheets = _workbook_sheets(path)
    return {name: rows for name, rows in sheets.items() if any(map(any, rows))}


def _delimited_rows(path: Path) -> list[list[str]]:
    text = read_text(path)
    # The heading is the line to judge by, as cards' texts are full of commas and semicolons.
    top = [line for line in text.splitlines() if line.strip()][:3]
    heading = next((line for line in top if set(line) & set(_DELIMITERS)), "")
    reader = csv.reader(
        io.StringIO(text), delimiter=max(_DELIMITERS, key=heading.count), skipinitialspace=True
    )
    try:
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise FileFaults([f"{path}: line {reader.line_num}: {error}."]) from error
    if text.count('"') % 2 and any(cell.count("\n") for cell in rows[-1]):
        raise FileFaults([f"{path}: row {len(rows)} has a quotation mark that is never closed."])
    return rows


def _workbook_sheets(path: Path) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    data, sheets = io.BytesIO(_read_bytes(path)), {}
    too_large = FileFaults([f"{path}: holds too much for a sheet of cards. Split it."])
    try:
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > _LARGEST_UNPACKED:
            raise too_large
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data.getvalue()))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name)
            if sheet.total_height * sheet.total_width > _MOST_CELLS:
                raise too_large
            rows = sheet.to_python(skip_empty_area=False)
            sheets[name] = [list(map(_cell_text, row)) for row in rows]
    except (CalamineError, zipfile.BadZipFile) as error:
        fault = f"{path}: is not a workbook that I can read. Save it again, with no password."
        raise FileFaults([fault]) from error
    return sheets


def _cell_text(cell: object) -> str:
    is_whole = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if is_whole else str(cell).strip()
