"""Cuts a line into names, numbers, known words and unknown ones."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

import msgspec
from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import OSA

from referee.core.grammar.names import Option
from referee.core.grammar.sentences.english import ARROW, Role, ending_of, singulars
from referee.core.grammar.sentences.lexicon import Lexicon, Names, words_of
from referee.core.values.records import Seat
from referee.core.values.text import LONG_LINE, Words, is_slip, key

EVERY = 0
"""The count of `all my Archers`."""

_MARK_PATTERNS = {
    ARROW: r"[-=]*>+|[\u2192\u21d2\u27a1\u2794]",
    ":)": r"(?:(?<!\S)[:;]-?[()DPp3/](?!\S)|[\u2600-\u27bf\U0001f000-\U0001faff]\W{0,2}?)+",
    "...": r"\.{2,}|\u2026",
    "?": r"[?\u00bf\uff1f]+",
    ".": r"[.!;]+(?!\w)",
    ",": r":(?= )|(?<=\D)[/|&]|[/|&](?=\D)|[()\u2014]| [-\u2013] (?=\D)|,(?= )",
    "*": r"\*+",
    '"': r"[\"\u201c\u201d]",
}
_MARKS = list(_MARK_PATTERNS)
_MARK = re.compile("|".join(f"({pattern})" for pattern in _MARK_PATTERNS.values()))
_TIMES_LAST = re.compile(r"\b(\d\d?) ?[x\u00d7](?=\W*$|,| then| and)|\u00d7", re.IGNORECASE)
_TIMES_FIRST = re.compile(r"\b(\d\d?)x (?!\d)", re.IGNORECASE)
_NUMBERING = re.compile(r"(?<!\S)\d[.)](?= )")
_NUMBERED_LIST = re.compile(r"(?<!\S)1[.)] \D+ 2[.)] \D+ 3[.)] ")
_LONGEST_PHRASE = 7


class Token(msgspec.Struct, frozen=True):
    text: str
    role: Role
    senses: frozenset[str] = frozenset()
    names: tuple[str, ...] = ()
    """The names that it may stand for. With none it is a player, and so anything of theirs."""
    owners: frozenset[Seat] | None = None
    tag: int | None = None
    count: int = 1
    is_plural: bool = False
    is_part: bool = False
    """Whether it is only one word of a name, or its first letters."""
    is_typo: bool = False

    @property
    def small_number(self) -> int:
        """The value as a count or a tag, or 0 if it can be neither."""
        return int(self.text) if self.text.isdecimal() and len(self.text) < 3 else 0

    def means(self, option: Option) -> bool:
        if not self.names:  # What is hidden has no known names, as a number in a hand has not.
            return option.owner in (self.owners or ()) or key(option.name) == key(self.text)
        is_owned = self.owners is None or option.owner in self.owners
        is_this_one = (option.owner is None and option.tag is None) or (
            is_owned and self.tag in (None, option.tag)
        )
        return option.name in self.names and is_this_one

    def is_same(self, other: "Token") -> bool:
        return self.text == other.text or not set(self.names).isdisjoint(other.names)

    def among(self, offered: Mapping[str, Sequence[Option]]) -> list[Option]:
        named = (option for name in self.names or offered for option in offered.get(name, ()))
        return list(filter(self.means, named))


def sentence_words(text: str) -> list[str]:
    """Return a line's words, with a word for each arrow, emoji and mark that parts clauses."""
    text = _NUMBERING.sub(",", text) if _NUMBERED_LIST.search(text) else text
    text = _TIMES_LAST.sub(r" x \1", text.replace("w/", "w ").replace(" @ ", " at "))
    text, words, start = _TIMES_FIRST.sub(r"\1 ", text), [], 0
    for mark in _MARK.finditer(text):
        words += [*words_of(text[start : mark.start()]), _MARKS[(mark.lastindex or 1) - 1]]
        start = mark.end()
    return [*words, *words_of(text[start:])]


def tokens_in(
    words: Words, lexicon: Lexicon, names: Sequence[Names], common: Container[str]
) -> Iterator[Token]:
    """Yield the longest phrase at each place; of two as long, the name, unless it is a keyword."""
    start = 0
    while start < len(words):
        token, length, joined = Token(words[start], Role.UNKNOWN), 1, ""
        for end, word in enumerate(words[start : start + _LONGEST_PHRASE], start + 1):
            if joined and (word in _MARKS or not _may_go_on(joined, lexicon, names)):
                break
            joined += word
            if found := _token(words[start:end], joined, lexicon, names, common):
                token, length = found, end - start
        yield token
        start += length


def _may_go_on(joined: str, lexicon: Lexicon, names: Sequence[Names]) -> bool:
    return joined in lexicon.beginnings or any(joined in each.beginnings for each in names)


def _token(
    words: Words, joined: str, lexicon: Lexicon, names: Sequence[Names], common: Container[str]
) -> Token | None:
    text = " ".join(words)
    word = lexicon.word(text, joined)
    senses = word.senses if word else frozenset()
    whole = tuple(name for each in names for name in each.whole.get(joined, ()))
    if len(words) == 1 and text[-1].isdigit():
        return Token(text, Role.NUMBER, senses, whole)
    if whole and senses.isdisjoint(lexicon.keywords):
        return Token(text, Role.NAME, senses, whole)
    if word:
        return Token(text, word.role, senses)
    stems = singulars(joined) if words[-1] != "s" else ()
    if plural := tuple(name for s in stems for each in names for name in each.whole.get(s, ())):
        return Token(text, Role.NAME, names=plural, is_plural=True)
    for stem in (joined, *stems) if len(words) == 1 else ():
        # A `common` word such as `man` is no abbreviation, though it may be one word of a name.
        having = (each for each in names if text not in common or stem in each.words)
        if part := tuple(name for each in having for name in each.parts.get(stem, ())):
            return Token(text, Role.NAME, names=part, is_plural=stem != joined, is_part=True)
    return None


def tokens_with_typos_mended(
    words: Words, lexicon: Lexicon, names: Sequence[Names], common: Container[str]
) -> list[Token]:
    """Return the tokens, taking each rare word that is nearly a name or a verb for that."""
    tokens = list(tokens_in(words, lexicon, names, common))
    rare = {t.text for t in tokens if t.role is Role.UNKNOWN and t.text not in common}
    known = sorted(lexicon.verbs.union(*(each.words for each in names))) if rare else []
    mends = {typed: word for typed in rare if (word := meant(typed, known))}
    if not mends:
        return tokens
    return [
        token
        if set(mends.values()).isdisjoint(token.text.split())
        else replace(token, is_typo=True)
        for token in tokens_in([mends.get(word, word) for word in words], lexicon, names, common)
    ]


def meant(typed: str, known: Sequence[str]) -> str | None:
    """Return the known word that `typed` is a typo for. A past tense is none."""
    if len(typed) < 4 or ending_of(typed) == "ed":
        return None
    near = process.extract(typed, known, scorer=OSA.distance, score_cutoff=2)
    slips = (word for word, *_ in near if word[0] == typed[0] and is_slip(typed, word, LONG_LINE))
    return next((word for word in slips if " " not in word), None)
