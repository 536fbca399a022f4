"""Cuts each line of a list into entries, headings and remarks.

A line is tried as a header row, a comment, a row under the header, a heading, a label with its
value, cells, and last as one entry. Cells that are not a row are each read as a line in turn, so
whatever works on several lines works on one, with commas or semicolons between.
"""

import re
from html import unescape
from typing import NamedTuple

from referee.core.decks.layouts import columns
from referee.core.decks.layouts.card_names import CardNames, Section, is_label, is_side, section_of
from referee.core.decks.layouts.entries import LONGEST_ENTRY, Entry, read_entry, without_bullet
from referee.core.values.text import has_words, key

_MOST_PARTS = 300
_MOST_IN_LINE = 120
_DEEPEST = 6

_HEARTHSTONE = re.compile(r"# {0,9}(\d{1,3}x) \(\d{1,2}\)")
_FORGE_SET = re.compile(r"(?<=[a-z])\|[A-Z][A-Z0-9]{1,4}(?:\|\d)?$")
_COMMENT = re.compile(r"#|//|/\*|<!--|%|~~|```|;+ (?!.*;)|https?://")
_LATER_COMMENT = re.compile(r"#(?!\d)|(?<!:)//|/\*|<!--|~~|(?<!\()https?://")
_DECORATED = re.compile(r"[^,;:\t]+:\W*|(\*\*|__|==+|--+)[^*=]+\1\W*|\[[^\[\],]+\]")
_WITH_TOTAL = re.compile(r"[^\d,;\t]+[(\[]\d+(?: cards?)?[)\]]\W*")
_LABELLED = re.compile(r"([^:=,;\t]{1,30})[:=](.*)")
_TAGS = re.compile(r"(?<=[\w)\]*] )(?:\([^()]*\)|\[[^\[\]]*\]|\^[^^]*\^)")
_TAG_WORD = re.compile(r"(?:[(\[]|\w - )([A-Za-z]+)")
_XML = re.compile(r'<(?:[?/]|[a-z_]+>|\w+ [\w:]+=").*')
_ATTRIBUTE = re.compile(r' (\w+)="([^"]*)"')
_COMMENT_ENDS = {"/*": "*/", "<!--": "-->"}
_DECK_CODE = re.compile(r"(?=.*[A-Z]{2})[A-Za-z0-9+/]{16,}=*")
_BETWEEN_ENTRIES = (
    re.compile(r"(?<=\D) (?:(?:and|[+&/]) )?(?=\d+[x\u00d7]? \D)"),
    re.compile(r"(?<=\d) (?:(?:and|[+&/]) )?(?=[^\W\d_]{2})"),
)


class Heading(NamedTuple):
    typed: str
    section: Section
    entry: Entry | None = None
    """The entry that this is if it heads nothing: `Item` may be short for Item Shop."""


class Remark(NamedTuple):
    """A comment, a title or the like."""

    typed: str
    is_worth_saying: bool = False
    """Whether its writer might expect it to count, and so should hear that it is left out."""


Part = Entry | Heading | Remark


class TooLong(Exception):
    """Raised for a list or a line that is over a limit. Its message is the reply."""


def is_surely_listed(line: str, names: CardNames) -> bool:
    """Return whether a line of chat is part of a list, even if it could be a move or command."""
    try:
        parts = Cutter(names).line(line)
    except TooLong:
        return False
    entries = [part for part in parts if isinstance(part, Entry)]
    if not entries:
        return not line.strip().isalpha()  # `cards` is a command.
    return all(e.card and not e.has_more_words for e in entries) and any(e.count for e in entries)


class Cutter:
    """Cuts the lines of one list into parts. It remembers the header row, so use one for each."""

    def __init__(self, names: CardNames) -> None:
        self._names = names
        self._header: columns.Header | None = None
        self._are_cards: dict[str, bool] = {}
        self._comment_end = ""
        self._left = _MOST_PARTS
        self._depth = 0

    def line(self, line: str) -> list[Part]:
        """Split a line of a deck list into cards, headings and remarks, tracking open comments."""
        if self._comment_end:
            self._comment_end = "" if self._comment_end in line else self._comment_end
            return [self._remark(line)]
        for start, end in _COMMENT_ENDS.items():
            if line.lstrip().startswith(start) and end not in line:
                self._comment_end = end
        return self._element(line.strip()) if _XML.match(line.strip()) else self._parts(line)

    def _element(self, text: str) -> list[Part]:
        """Read Cockatrice's XML, such as `<zone name="side">` or `<card number="2" name="Ra"/>`."""
        given = {name.lower(): unescape(value) for name, value in _ATTRIBUTE.findall(text)}
        name, count = given.get("name", ""), given.get("number") or given.get("quantity")
        if name and count:
            entry = read_entry(f"{count} {name}", self._names)
            entry.is_aside = given.get("sideboard") == "true"
            return [entry]
        section = section_of(name, self._names)
        return [Heading(text, section) if section else Remark(text)]

    def _parts(self, line: str) -> list[Part]:
        if not any(map(str.isalnum, line)):
            return []
        self._left -= 1
        if self._left < 0:
            raise TooLong(f"A list can have at most {_MOST_PARTS} lines.")
        if self._depth >= _DEEPEST:
            return [Entry(line.strip())]
        self._depth += 1
        parts = self._cut(line)
        self._depth -= 1
        return parts

    def _cut(self, line: str) -> list[Part]:
        text = _FORGE_SET.sub("", _HEARTHSTONE.sub(r"\1", line.strip()))
        if header := self._header_in(line):
            self._header = header
            return [Heading(text, "group")]
        if _COMMENT.match(without_bullet(text)):
            section = section_of(text, self._names)
            return [Heading(text, section) if section else self._remark(text)]
        row = self._header and columns.row_under(self._header, line, self._names)
        if row and (row.card or not self._is_card(text)):
            return [row]
        text = _TAGS.sub(lambda tags: re.sub("[,;#]", " ", tags[0]), text)
        mark = _LATER_COMMENT.search(text)
        if mark and mark[0] not in read_entry(text, self._names).card:
            return [*self._parts(text[: mark.start()]), self._remark(text[mark.start() :])]
        return self._labelled(text) or self._cells(text) or self._single(text)

    def _header_in(self, line: str) -> columns.Header | None:
        header = columns.header_in(line)
        cells = columns.cells_of(line, header.delimiter) if header else []
        has_rows = header and header.delimiter == ";" and any("," in cell for cell in cells)
        return None if has_rows or any(self._names.in_full(key(c)) for c in cells) else header

    def _is_card(self, text: str) -> bool:
        if text not in self._are_cards:
            self._are_cards[text] = bool(read_entry(text, self._names).card)
        return self._are_cards[text]

    def _is_card_list(self, text: str) -> bool:
        pieces = list(filter(has_words, text.split(",")))
        return 1 < len(pieces) <= _MOST_IN_LINE and all(map(self._is_card, pieces))

    def _remark(self, text: str) -> Remark:
        cells = re.split("[,;]", text.lstrip("#/*<!-%~; "), maxsplit=3)
        return Remark(text, any(map(self._is_card, cells)))

    def _labelled(self, text: str) -> list[Part]:
        """Read a line such as `SB: 2 Thor`, `Locations: Arena, Jungle` or `Author: alice`."""
        if text.startswith("Name ") and not self._is_card(text):  # Arena has no colon here.
            return [Remark(text, self._is_card(text.removeprefix("Name ")))]
        found = _LABELLED.fullmatch(text)
        if not found or not any(map(str.isalpha, found[2])) or self._is_card(text):
            return []
        label, value = found[1], found[2].strip()
        section = section_of(label, self._names)
        first = read_entry(value.split(",")[0], self._names)
        is_list = first.count or first.number or self._is_card_list(value)
        if is_label(label) and not (section and is_list):
            return [Remark(text, self._is_card(value))]
        if section is None:
            return []
        parts = self._parts(value)
        if key(label) != "sb":
            return [Heading(label, section), *parts]
        for part in parts:
            if isinstance(part, Entry):
                part.is_aside = True
        return parts

    def _cells(self, text: str) -> list[Part]:
        delimiter = columns.delimiter_of(text)
        if delimiter == " " or delimiter in read_entry(text, self._names).card:
            return []
        if delimiter != "," and self._is_card_list(text):  # As in `20 | Ra, 20 | Thor`.
            delimiter = ","
        cells = [cell for cell in columns.cells_of(text, delimiter) if cell]
        if cells == [text]:
            return []
        if len(cells) > _MOST_IN_LINE:
            raise TooLong(f"A line can have at most {_MOST_IN_LINE} entries.")
        if len(text) < LONGEST_ENTRY and (total := self._total_row(text, cells)):
            return [total]
        pairs = columns.in_pairs(cells)
        row = columns.row_in(text, cells, self._names)
        if row and not (pairs and not row.card):
            return [row]
        return [part for cell in pairs or cells for part in self._parts(cell)] or [Remark(text)]

    def _total_row(self, text: str, cells: list[str]) -> Heading | None:
        words = [cell for cell in cells if not cell.isdecimal()]
        if len(words) > 1 or len(words) == len(cells) or any(map(self._is_card, words)):
            return None
        section = section_of(words[0], self._names) if words else "group"
        return Heading(text, section) if section else None

    def _single(self, text: str) -> list[Part]:
        if len(text) > LONGEST_ENTRY:
            is_code = _DECK_CODE.fullmatch(text)
            return [Remark(text)] if is_code else self._run_together(text) or [Entry(text)]
        names, entry = self._names, read_entry(text, self._names)
        is_whole_name = entry.card and key(entry.card) in key(text)
        is_decorated = _DECORATED.fullmatch(text)
        if (section := section_of(text, names)) and (is_decorated or not is_whole_name):
            is_bare = entry.card and text.replace(" ", "").isalnum() and text[-1] not in "sS"
            return [Heading(text, section, entry if is_bare else None)]
        if is_decorated and entry.count is None and not entry.fault:
            return [Heading(text, "group") if not entry.card else Remark(text, True)]
        if entry.card or entry.fault:
            tags = _TAG_WORD.findall(text)
            entry.is_aside = any(is_side(tag) and tag not in entry.card for tag in tags)
            return [entry]
        if _DECK_CODE.fullmatch(text):
            return [Remark(text)]
        if _WITH_TOTAL.fullmatch(text) and not names.is_misspelt(key(entry.name)):
            return [Remark(text, True)]
        return self._run_together(text) or [columns.spaced_row_in(text, names) or entry]

    def _run_together(self, text: str) -> list[Part]:
        """Read `20 Nu Wa 20 Archer`, which is how some clients join the lines of a paste."""
        for joint in _BETWEEN_ENTRIES:
            pieces = joint.split(text)
            if 1 < len(pieces) <= _MOST_IN_LINE and all(map(self._is_card, pieces)):
                entries = [read_entry(piece, self._names) for piece in pieces]
                if all(entry.count for entry in entries):
                    return list(entries)
        return []
