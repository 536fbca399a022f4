"""Finds the cards in a text, in the layouts that people post."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from referee.core.card_text.headings import Heading, Headings
from referee.core.contract.card_english import WrittenCard
from referee.core.values.text import clean

_TYPOGRAPHY = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2013\u2014\u2212\u2022\u00b7\u00d7", "''\"\"---||x"
)
_ITALIC_LINE = re.compile(r"([*_](?![*_ ])|~ ?)(.*[.!?]) ?(?:[*_~])")
_MARKDOWN = re.compile(r"^(?:#+ |>+ ?|[-*+|] |\d{1,3}[.)] )+|\*+|`+|(?<!\w)_+|_+(?!\w)|</?[bi]>")
_RULE = re.compile(r"[-=_*~ ]{3,}")
_GAME = re.compile(r"game ?[:=] ?\"?([^\"]+)\"?", re.IGNORECASE)
_NAME_LABEL = re.compile(r"^(?:card )?name ?: ?", re.IGNORECASE)
_AFTER_NAME = re.compile(r"\n+| ?[|(\[] ?| ?/ ?| -+ |: |, |; |\. ")
_POWER_LABEL = re.compile(r"(?:special )?(?:power|ability|move) ?\d? ?[:-] ?", re.IGNORECASE)
_NOTES = re.compile(r"(?:^|(?<=\. ))(?:notes?|passives?)(?: ability)? ?[:-] ?", re.I | re.M)
_SENTENCE_START = re.compile(r"^|(?<=[.!] )|(?<=\| )", re.MULTILINE)
_KIND_FIRST = re.compile(r"[\[(]([\w /]+)[\])] ?(.+)")
_ENDS_A_SENTENCE = re.compile(r" (?![A-Z][a-z]{0,2}\.|(?:[A-Z]\.)+$)\S+\.$")
_BAR_AFTER_SENTENCE = re.compile(r"(?<=[.!]) [/|] ")
_LONGEST_NAME = 80


class Unread(NamedTuple):
    """What seems meant as a card, but has no heading that can be read."""

    name: str
    line: int
    cause: str


def tidied(text: str) -> list[str]:
    """Return a text's lines with no Markdown or typography, and italic lines quoted as flavour."""
    lines = []
    for raw in unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).splitlines():
        line = " ".join(clean(raw.replace("\t", " | ")).split()).strip("| ")
        line = _ITALIC_LINE.sub(r'"\2"', line) if _ITALIC_LINE.fullmatch(line) else line
        lines.append("" if _RULE.fullmatch(line) else _MARKDOWN.sub("", line).strip(" \\"))
    return lines


def game_named(text: str) -> str:
    """Return the game that a text names in its first line, or nothing."""
    found = _GAME.fullmatch(next(filter(None, tidied(text[:500])), ""))
    return found[1].strip() if found else ""


def cards_in(text: str, headings: Headings) -> Iterator[WrittenCard | Unread]:
    """Yield each card. One begins wherever a name has a heading after it."""
    lines = ["" if _GAME.fullmatch(line) else _NAME_LABEL.sub("", line) for line in tidied(text)]
    lines = [_with_name_first(line, headings) for line in lines]
    starts = list(_starts(lines, headings))
    for first, end in pairwise([*starts, len(lines)]):
        block = "\n".join(filter(None, lines[first:end]))
        name, heading = _name_and_heading(block, headings)
        if heading is None:
            cause = "I found no kind or figures after its name"
            yield Unread(lines[first][:_LONGEST_NAME], first + 1, cause)
        elif heading.clash:
            yield Unread(name, first + 1, f"It gives its {heading.clash} twice, and they differ")
        else:
            text = _BAR_AFTER_SENTENCE.sub("\n", block[heading.end :])
            yield WrittenCard(name, first + 1, heading.marks, heading.label, text)


def _with_name_first(line: str, headings: Headings) -> str:
    """Return `[Item] Mint Candy` as `Mint Candy | Item`, and any other line as it is."""
    found = _KIND_FIRST.fullmatch(line)
    return f"{found[2]} | {found[1]}" if found and headings.has_kind(found[1]) else line


def _starts(lines: list[str], headings: Headings) -> Iterator[int]:
    filled = [at for at, line in enumerate(lines) if line]
    inside = -1
    for number, at in enumerate(filled):
        if at <= inside:
            continue
        ahead = filled[number : number + 12]
        block = "\n".join(lines[each] for each in ahead)
        _, heading = _name_and_heading(block, headings)
        is_paragraph = at == 0 or not lines[at - 1]
        if heading and _is_a_cards(heading):
            yield at
            inside = ahead[block[: heading.end].rstrip().count("\n")]
        elif len(filled) == 1 or (
            is_paragraph and _looks_like_a_card(lines[at : at + 2], headings)
        ):
            yield at
            inside = at + 1


def _is_a_cards(heading: Heading) -> bool:
    """Return whether a heading is a card's, and not a power's or a remark such as `Costs 2 MP`."""
    return "kind" in heading.marks or len(heading.marks) > 3


def _looks_like_a_card(lines: list[str], headings: Headings) -> bool:
    """Return whether a paragraph begins as a card does, though its heading cannot be read."""
    first, second = [*lines, ""][:2]
    if second and re.fullmatch(r"[\w ,'&-]{2,50}", first):
        return True
    is_title = not first.endswith((".", "!", '"')) and ": " not in first and len(first.split()) < 12
    return (
        is_title
        and headings.has_kind(f"{first} {second}")
        and bool(re.search(r"\d", first + second))
    )


def _name_and_heading(block: str, headings: Headings) -> tuple[str, Heading | None]:
    """Return the name and the heading that give the most marks. A name is within the first line."""
    first = block.partition("\n")[0]
    cuts = (
        cut for cut in _AFTER_NAME.finditer(block, 1, len(first) + 1) if cut.start() < _LONGEST_NAME
    )
    read = [(block[: cut.start()], headings.at(block, cut.end())) for cut in cuts]
    found = [(name, heading) for name, heading in read if heading and not _is_a_sentence(name)]
    if not found:
        return first, None
    # Of two that give as much, the longer name is right: `Ra, Mage` may be above `God/Mage`.
    name, heading = max(reversed(found), key=lambda each: (not each[1].clash, len(each[1].marks)))
    return name.strip(), heading


def _is_a_sentence(name: str) -> bool:
    return name.startswith('"') or len(name.split()) > 9 or bool(_ENDS_A_SENTENCE.search(name))


def powers_in(text: str, headings: Headings) -> tuple[list[WrittenCard], str]:
    """Return the parts of a text that have a name and a heading of their own, and the rest."""
    text = _POWER_LABEL.sub("", text)
    starts: dict[int, tuple[str, Heading] | int] = {
        m.start(): m.end() for m in _NOTES.finditer(text)
    }
    for start in (found.start() for found in _SENTENCE_START.finditer(text)):
        name, heading = _name_and_heading(text[start:].partition("\n")[0], headings)
        if start not in starts and heading and ". " not in name and not heading.clash:
            starts[start] = name, heading
    powers, notes = [], [text[: min(starts, default=len(text))]]
    for start, end in pairwise([*sorted(starts), len(text)]):
        match starts[start]:
            case (name, heading):
                own = text[start + heading.end : end].strip("| \n")
                powers.append(WrittenCard(name, 0, heading.marks, heading.label, own))
            case int(after):
                notes.append(text[after:end])
    return powers, "\n".join(filter(None, map(str.strip, notes)))
