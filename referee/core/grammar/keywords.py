"""Finds a game's keywords in a line, and the ways to lay the line over the syntax of its moves.

This needs no match and is cheap, so most conversation gets no further.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import msgspec

from referee.core.grammar.syntax import Form, Keyword, Pattern, Shape
from referee.core.values.text import (
    LONG_LINE,
    SHORTEST_PREFIX,
    Words,
    is_question,
    is_slip,
    key,
    split,
)

MOST_SHAPES = 12  # Per pattern, so that a line of nothing but verbs is read quickly too.
_LONGEST_KEYWORD = 3  # In words: "speed-defend" is typed as one or two.
_LONGEST_FIELD = 24
_CHUNK = re.compile(r"\S+")
_MOST_WITH_A_TYPO = 3
"""The most chunks in a line of free text with a misspelt keyword. Free text fits almost anything,
so in a longer line a near miss is only another word."""
QUOTED_OR_FOREIGN = re.compile(r"\s*(?:[>/@~$%&<]|#(?!\d+\W*$)|[!.]+\w)")
_MOST_FREE_WORDS = 60


def is_readable(text: str, words: Words) -> bool:
    """Return whether a line is its writer's own, and short enough to be read as a sentence."""
    return len(words) <= _MOST_FREE_WORDS and not QUOTED_OR_FOREIGN.match(text)


class _Occurrence(msgspec.Struct):
    start: int
    end: int
    typo: bool


class Scan(msgspec.Struct):
    """A line cut into words, with the places where it has the game's keywords."""

    text: str
    words: Words
    letters: int
    occurrences: dict[Keyword, list[_Occurrence]]
    patterns: Sequence[tuple[Form, Pattern]]
    """The patterns whose keywords are all in the line."""
    cut: Callable[[str], Words]
    """The function that cut the line into words, which also cuts the parts around free text."""

    def has_shape(self) -> bool:
        """Return whether the line's keywords are placed as some move's syntax requires."""
        return any(next(self.shapes(form, pattern), None) for form, pattern in self.patterns)

    def fills(self, form: Form) -> bool:
        """Return whether the line has the form's keywords, well spelt, and words in every slot."""
        return any(
            not shape.typo and all(shape.slots.values())
            for other, pattern in self.patterns
            if other is form
            for shape in self.shapes(form, pattern)
        )

    def is_free_text(self) -> bool:
        """Return whether the first pattern that the line fits, well spelt, has free text in it."""
        if not any(form.texts for form, _ in self.patterns):
            return False
        for form, pattern in self.patterns:
            if any(not shape.typo for shape in islice(self.shapes(form, pattern), MOST_SHAPES)):
                return not form.texts.isdisjoint(pattern)
        return False

    def shapes(self, form: Form, pattern: Pattern) -> Iterator[Shape]:
        """Yield each way to divide the line among the pattern's slots, even with some empty."""
        if form.texts.isdisjoint(pattern):
            return self._shapes(form, pattern, 0)
        return _TextLayout(self.text, form, self.cut).shapes(pattern, 0)

    def _shapes(self, form: Form, pattern: Pattern, at: int) -> Iterator[Shape]:
        words = self.words
        if not pattern:
            if at == len(words):
                yield Shape({}, typo=False)
            return
        part, rest = pattern[0], pattern[1:]
        if isinstance(part, Keyword):
            after_comma = at + 1 if form.fields and words[at : at + 1] == [","] else at
            for occurrence in self.occurrences[part]:
                if occurrence.start == after_comma:
                    for shape in self._shapes(form, rest, occurrence.end):
                        yield Shape(shape.slots, shape.typo or occurrence.typo)
            return
        for end in self._slot_ends(at, rest):
            if at <= end <= at + form.field_named[part].domain.most_words:
                for shape in self._shapes(form, rest, end):
                    yield Shape({part: _trimmed(words[at:end]), **shape.slots}, shape.typo)

    def _slot_ends(self, start: int, rest: Pattern) -> Collection[int]:
        if not rest:
            return [len(self.words)]
        if isinstance(rest[0], Keyword):
            return sorted({occurrence.start for occurrence in self.occurrences[rest[0]]})
        return range(start + 1, len(self.words))


class _TextLayout:
    """Lays a line over a pattern that has free text in it.

    Other patterns are laid over words, from which case and punctuation are gone. Here the line is
    cut only at its spaces, so that the text between two keywords or fields is just as it was typed.
    """

    def __init__(self, text: str, form: Form, cut: Callable[[str], Words]) -> None:
        self._text, self._form, self._cut = text, form, cut
        self._chunks = list(_CHUNK.finditer(text))
        self._dead_ends: set[tuple[int, int]] = set()

    def shapes(self, pattern: Pattern, at: int) -> Iterator[Shape]:
        """Yield each way to fit the words from `at` to the pattern. Last slots may be empty."""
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
        """Yield (end index, slot words, is a typo) for each match of `pattern[0]` from `at`."""
        part, last = pattern[0], len(self._chunks)
        if part in self._form.texts:
            earliest = at + 1 if pattern[1:] else max(at + 1, last)  # A last part takes the rest.
            for end in range(last, earliest - 1, -1):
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


class Scanner:
    def __init__(self, forms: Iterable[Form]) -> None:
        self._patterns = [
            (form, pattern, {part for part in pattern if isinstance(part, Keyword)})
            for form in forms
            for pattern in form.patterns
        ]
        # Text with no verb fits any line, so it is tried last.
        self._patterns.sort(key=lambda each: bool(each[0].texts) and not each[2])
        self._by_initial: dict[str, dict[str, list[Keyword]]] = {}
        for keyword in sorted({word for _, _, needed in self._patterns for word in needed}):
            for each in keyword.keys:
                self._by_initial.setdefault(each[0], {}).setdefault(each, []).append(keyword)
        self._longest = {first: max(map(len, keys)) for first, keys in self._by_initial.items()}
        self._patterns_with = lru_cache(maxsize=1024)(self._find_patterns_with)
        self._keywords_like = lru_cache(maxsize=4096)(self._find_keywords_like)

    def scan(
        self, text: str, words: Words | None = None, cut: Callable[[str], Words] = split
    ) -> Scan | None:
        """Find move keywords in `text` (or pre-split `words`); return `None` if no move fits."""
        if QUOTED_OR_FOREIGN.match(text):
            return None
        words = list(cut(text) if words is None else words)
        while words and words[-1] in (",", "please", "pls"):
            words.pop()
        line = Scan(text, words, sum(map(len, words)), {}, (), cut)
        for start, word in enumerate(words):
            if word[0] in self._by_initial:
                self._find_keywords_at(line, start)
        line.patterns = self._patterns_with(frozenset(line.occurrences))
        return line if words and line.patterns else None

    def _find_keywords_at(self, line: Scan, start: int) -> None:
        typed, letters = "", min(line.letters, LONG_LINE)
        for end, word in enumerate(line.words[start : start + _LONGEST_KEYWORD], start + 1):
            if word == ",":
                return
            typed += word
            for keyword, typo in self._keywords_like(typed, letters):
                line.occurrences.setdefault(keyword, []).append(_Occurrence(start, end, typo))
            if len(typed) > self._longest[typed[0]]:
                return

    def _find_keywords_like(self, typed: str, letters: int) -> list[tuple[Keyword, bool]]:
        return [
            (keyword, typed != meant)
            for meant, keywords in self._by_initial[typed[0]].items()
            if len(meant) >= len(typed) - 1 and (typed == meant or _nearly(typed, meant, letters))
            for keyword in keywords
        ]

    def _find_patterns_with(self, keywords: frozenset[Keyword]) -> list[tuple[Form, Pattern]]:
        return [(form, pattern) for form, pattern, needed in self._patterns if keywords >= needed]


def _nearly(typed: str, keyword: str, letters_in_line: int) -> bool:
    if len(typed) < SHORTEST_PREFIX:
        return False
    # A verb that is cut short is never played, but in a long enough line it is worth a hint.
    cut_short = keyword.startswith(typed) and letters_in_line >= LONG_LINE
    return cut_short or is_slip(typed, keyword, letters_in_line)


def _trimmed(words: Words) -> Words:
    while words and words[0] == ",":
        words = words[1:]
    while words and words[-1] == ",":
        words = words[:-1]
    return words
