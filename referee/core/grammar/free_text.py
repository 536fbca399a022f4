"""Lays a line over a pattern that has free text in it.

Other patterns are laid over words, from which case and punctuation are gone. Here the line is cut
only at its spaces, so that the text between two keywords or fields is just as it was typed.
"""

import re
from collections.abc import Callable, Iterator

from referee.core.grammar.syntax import Form, Keyword, Pattern, Shape
from referee.core.values.text import Words, is_question, is_slip, key

_CHUNK = re.compile(r"\S+")
_LONGEST_KEYWORD = 3
_LONGEST_FIELD = 24
_MOST_WITH_A_TYPO = 3
"""Chunks. Free text fits almost anything, so in a longer line a near miss is only another word."""


def shapes(text: str, form: Form, pattern: Pattern, cut: Callable[[str], Words]) -> Iterator[Shape]:
    """Each way that the line can fill the pattern. Its last slots may be left empty."""
    return _Layout(text, form, cut).shapes(pattern, 0)


class _Layout:
    def __init__(self, text: str, form: Form, cut: Callable[[str], Words]) -> None:
        self._text, self._form, self._cut = text, form, cut
        self._chunks = list(_CHUNK.finditer(text))
        self._dead_ends: set[tuple[int, int]] = set()

    def shapes(self, pattern: Pattern, at: int) -> Iterator[Shape]:
        if at == len(self._chunks) and not any(isinstance(part, Keyword) for part in pattern):
            yield Shape({str(name): [] for name in pattern}, typo=False)
        elif pattern and (len(pattern), at) not in self._dead_ends:
            self._dead_ends.add((len(pattern), at))
            for end, slots, typo in self._first_parts(pattern, at):
                for shape in self.shapes(pattern[1:], end):
                    self._dead_ends.discard((len(pattern), at))
                    yield Shape(slots | shape.slots, typo or shape.typo)

    def _first_parts(
        self, pattern: Pattern, at: int
    ) -> Iterator[tuple[int, dict[str, Words], bool]]:
        """Where the first part could end, with its slot's words, and whether it is misspelt."""
        part, last = pattern[0], len(self._chunks)
        if part in self._form.texts:
            for end in range(last, at if pattern[1:] else max(at, last - 1), -1):
                yield end, {str(part): [self._between(at, end)]}, False
            return
        most = _LONGEST_KEYWORD if isinstance(part, Keyword) else _LONGEST_FIELD
        for end in range(at + 1, min(last, at + most) + 1):
            typed = self._between(at, end)
            if is_question(typed):
                return
            if isinstance(part, str):
                if words := self._cut(typed.rstrip(",")):
                    yield end, {part: words}, False
            elif not (key(self._chunks[end - 1][0]) or typed == "+"):
                return  # Punctuation after a keyword begins the text.
            elif (key(typed) or typed) in part.keys:
                yield end, {}, False
            elif last <= _MOST_WITH_A_TYPO and end == at + 1 and self._is_typo(typed, part):
                yield end, {}, True

    def _is_typo(self, typed: str, keyword: Keyword) -> bool:
        return any(is_slip(key(typed), meant, len(self._text)) for meant in keyword.keys)

    def _between(self, at: int, end: int) -> str:
        return self._text[self._chunks[at].start() : self._chunks[end - 1].end()]
