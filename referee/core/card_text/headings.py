"""Reads the kind, the class and the figures with which a card or a power begins."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from referee.core.contract.card_english import Mark

_FILLER = re.compile(
    r"(?:(?:card )?type|kind|class|role|tribe|stats|alliance|element) ?:"
    r"|[ \t\n,/|()\[\]:;.*~=&]|-(?!\d)|(?<=[a-z-])-|(?<=[a-z] )\+ ?(?=\d)|(?:and|class)\b",
    re.IGNORECASE,
)
_END = re.compile(r"[ \t]*(?:[)\]]? ?(?:\n|$|\||: |\. |\.$|\.\n|; )| [-/=]+ |[)\]] |/ )")
_MOST_BEFORE_KIND = 4
_LABEL = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)?")
_TEXT_LABEL = re.compile(
    r"(?:[\s|:;.)\]/=]|-(?!\d))*(?:(?:rules? )?(?:text|effects?|abilit(?:y|ies)) ?:\s*)?", re.I
)


class Heading(NamedTuple):
    marks: dict[str, Any]
    label: str
    end: int
    """Where the text after it begins."""
    clash: str = ""
    """A key that it gives twice, with different values."""


class Headings:
    def __init__(self, marks: Sequence[Mark]) -> None:
        self._marks = [
            (re.compile(rf"(?:{mark.pattern})(?![^\W\d_])", re.IGNORECASE), mark) for mark in marks
        ]

    def at(self, text: str, start: int) -> Heading | None:
        """Return the longest heading from `start` that ends as a line or a field does, if any.

        So the first words of `Hunter and Guardian cards cost less` are no part of one.
        """
        marks: dict[str, Any] = {}
        best, place, label, clash, on_kinds_line = None, start, "", "", False
        while place < len(text):
            if found := self._mark_at(text, place):
                mark, value, place = found
                is_on_new_line = best and "\n" in text[best.end - 1 : place]
                if is_on_new_line and mark.field == "kind" and len(marks) > _MOST_BEFORE_KIND:
                    break  # It is the next card's name, such as Super Gull.
                if mark.field and marks.setdefault(mark.field, value) != value:
                    if is_on_new_line:
                        break
                    clash = mark.field
                on_kinds_line = mark.field == "kind"
            elif filler := _FILLER.match(text, place):
                is_field = filler[0].endswith(":") and len(filler[0]) > 1
                on_kinds_line = is_field or (on_kinds_line and filler[0] not in "\n.:|")
                place = filler.end()
                continue
            elif on_kinds_line and not label and (words := self._label_at(text, place)):
                label, place, on_kinds_line = words, place + len(words), False
            elif not label and "kind" not in marks and (words := self._before_kind(text, place)):
                label, place = words, place + len(words)
                continue
            else:
                break
            if marks and _END.match(text, place):
                after = _TEXT_LABEL.match(text, place)
                best = Heading(dict(marks), label, after.end() if after else place, clash)
        return best

    def has_kind(self, text: str) -> bool:
        """Return whether a kind of card is named anywhere in a text."""
        starts = (word.start() for word in re.finditer(r"\b\w", text))
        found = (self._mark_at(text, start) for start in starts)
        return any(each and each[0].field == "kind" for each in found)

    def _before_kind(self, text: str, place: int) -> str:
        """Return a capitalised word that a kind follows, as in `Beast Minion, 4/4`."""
        word = re.compile(r"([A-Z][a-z]+) (?=[A-Z])").match(text, place)
        found = word and text[place - 1] == "\n" and self._mark_at(text, word.end())
        is_label = found and found[0].field == "kind" and re.match(r"\W+\d", text[found[2] :])
        return word[1] if word and is_label else ""

    def _mark_at(self, text: str, place: int) -> tuple[Mark, Any, int] | None:
        matches = ((pattern.match(text, place), mark) for pattern, mark in self._marks)
        found, mark = max(((m, k) for m, k in matches if m), key=_length, default=(None, None))
        if found is None or mark is None:
            return None
        value = mark.value if mark.value is not None else next(filter(None, found.groups()), "")
        is_figure = isinstance(value, str) and value.isdecimal()
        return mark, int(value) if is_figure else value, found.end()

    def _label_at(self, text: str, place: int) -> str:
        """Return one or two words, such as a tribe, that the heading's next mark follows."""
        words = _LABEL.match(text, place)
        if words is None:
            return ""
        for label in dict.fromkeys([words[0].split()[0], words[0]]):
            rest = re.match(r"\)? ?(?:[,/|(\n-] ?)+|\)? (?=\d)", text[place + len(label) :])
            if rest and self._mark_at(text, place + len(label) + rest.end()):
                return label
        return ""


def _length(pair: tuple[re.Match[str], Mark]) -> int:
    return pair[0].end()
