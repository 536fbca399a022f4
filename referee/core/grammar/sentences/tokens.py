"""Cuts a line into names, numbers, known words and unknown ones."""

import re
from collections.abc import Iterator, Mapping, Sequence

import msgspec
from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import OSA

from referee.core.grammar.names import Option
from referee.core.grammar.sentences.english import ARROW, Role, is_past, singulars
from referee.core.grammar.sentences.lexicon import Lexicon, Names, words_of
from referee.core.values.records import Seat
from referee.core.values.text import LONG_LINE, Words, is_slip, key

EVERY = 0
"""The count of `all my Archers`."""

_ARROW = re.compile(r"[-=]*>+|[\u2192\u21d2\u27a1\u2794]")
PAUSE = re.compile(r"[.!:]+(?= )|(?<=\D)[/|&]|[/|&](?=\D)| [-\u2013\u2014] (?=\D)")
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
    """What it may stand for. A name with none is a player, and so anything of theirs."""
    owners: frozenset[Seat] | None = None
    tag: int | None = None
    count: int = 1
    is_plural: bool = False
    is_part: bool = False
    """It is only one word of a name, or its first letters."""
    is_typo: bool = False
    is_reflexive: bool = False

    @property
    def is_cut_short(self) -> bool:
        return self.is_part and not any(self.text in words_of(name) for name in self.names)

    @property
    def small_number(self) -> int:
        """Its value as a count or a tag, or 0 if it can be neither."""
        return int(self.text) if self.text.isdecimal() and len(self.text) < 3 else 0

    def means(self, option: Option) -> bool:
        if not self.names:  # What is hidden has no known names, as a number in a hand has not.
            return option.owner in (self.owners or ()) or key(option.name) == key(self.text)
        is_owned = self.owners is None or option.owner in self.owners
        is_this_one = (option.owner is None and option.tag is None) or (
            is_owned and self.tag in (None, option.tag)
        )
        return option.name in self.names and is_this_one

    def among(self, offered: Mapping[str, Sequence[Option]]) -> list[Option]:
        named = (option for name in self.names or offered for option in offered.get(name, ()))
        return list(filter(self.means, named))


def sentence_words(text: str) -> list[str]:
    """An arrow is a word, and whatever parts phrases is a comma."""
    text = _NUMBERING.sub(",", text) if _NUMBERED_LIST.search(text) else text
    text = _TIMES_LAST.sub(r" x \1", text.replace("w/", "w ").replace(" @ ", " at "))
    pieces = _ARROW.split(PAUSE.sub(",", _TIMES_FIRST.sub(r"\1 ", text)))
    return [word for piece in pieces for word in (ARROW, *words_of(piece))][1:]


def tokens_in(words: Words, lexicon: Lexicon, names: Sequence[Names]) -> Iterator[Token]:
    """The longest phrase wins, and at one length a name, unless it is also a keyword."""
    start = 0
    while start < len(words):
        token, length, joined = Token(words[start], Role.UNKNOWN), 1, ""
        for end, word in enumerate(words[start : start + _LONGEST_PHRASE], start + 1):
            if joined and (word in (",", ARROW) or not _may_go_on(joined, lexicon, names)):
                break
            joined += word
            if found := _token(words[start:end], joined, lexicon, names):
                token, length = found, end - start
        yield token
        start += length


def _may_go_on(joined: str, lexicon: Lexicon, names: Sequence[Names]) -> bool:
    return joined in lexicon.beginnings or any(joined in each.beginnings for each in names)


def _token(words: Words, joined: str, lexicon: Lexicon, names: Sequence[Names]) -> Token | None:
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
        if part := tuple(name for each in names for name in each.parts.get(stem, ())):
            return Token(text, Role.NAME, names=part, is_plural=stem != joined, is_part=True)
    return None


def is_talk(tokens: Sequence[Token]) -> bool:
    """A word of talk that the game has no use for, or a verb in the past."""
    return any(
        (token.role is Role.TALK and not token.senses)
        or (token.role is Role.UNKNOWN and is_past(token.text) and not _is_adjective(tokens, at))
        for at, token in enumerate(tokens)
    )


def _is_adjective(tokens: Sequence[Token], at: int) -> bool:
    return at > 0 and tokens[at - 1].text in ("the", "my", "your", "a")


def with_typos_mended(tokens: list[Token], lexicon: Lexicon, names: Sequence[Names]) -> list[Token]:
    known = sorted({v for v in lexicon.verbs if " " not in v}.union(*(n.words for n in names)))
    mends = {t.text: meant(t.text, known) for t in tokens if t.role is Role.UNKNOWN}
    mended = set(filter(None, mends.values()))
    if not mended:
        return tokens
    words = [word for token in tokens for word in (mends.get(token.text) or token.text).split(" ")]
    return [
        token if mended.isdisjoint(token.text.split()) else replace(token, is_typo=True)
        for token in tokens_in(words, lexicon, names)
    ]


def meant(typed: str, known: Sequence[str]) -> str | None:
    near = process.extract(typed, known, scorer=OSA.distance, score_cutoff=2)
    slips = (word for word, *_ in near if word[0] == typed[0] and is_slip(typed, word, LONG_LINE))
    return next(slips, None) if len(typed) > 3 else None
