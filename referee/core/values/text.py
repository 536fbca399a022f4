"""Text as people type it: cleaning it, cutting it into words, and matching names."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

T = TypeVar("T")
Words = Sequence[str]

SHORTEST_PREFIX = 3
LONGEST_NAME = 30
LONG_LINE = 10
"""The number of letters from which a line is long enough for any kind of typo to be believed."""

_STYLING = re.compile(
    r"\x03(?:\d\d?(?:,\d\d?)?)?"  # IRC colour
    r"|\x04(?:[0-9a-fA-F]{6}(?:,[0-9a-fA-F]{6})?)?"  # IRC hex colour
    r"|\x1b\[[0-9;?]*[a-zA-Z]"  # terminal escape
)
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212, 0x2796], "-") | {0x2BC: "'"}
_WORD = re.compile(r"[^\W\d_]+|(?:-\s*)?(?:\d+(?:\.\d+)?|\.\d+)|[,+]")
_QUESTION_MARKS = frozenset("?\u00bf\u061f\u203d\u2047\u2048\u2049\u2753\u2754\ufe56\uff1f")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def clean(text: str) -> str:
    """Return one printable line, with no styling, control, direction or zero-width characters."""
    if text.isprintable():
        return text
    spaced = (" " if letter.isspace() else letter for letter in _STYLING.sub("", text))
    return "".join(letter for letter in spaced if letter.isprintable())


def split(text: str) -> list[str]:
    """Split text into lower-case, unaccented words, signed or decimal numbers, `,` and `+`."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).translate(_DASHES)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _WORD.findall(text.casefold())


def has_words(text: str) -> bool:
    return bool(_WORD.search(text) if text.isascii() else split(text))


def is_question(text: str) -> bool:
    return not _QUESTION_MARKS.isdisjoint(text)


def squash(words: Words) -> str:
    """Join the words into one string of letters and digits, dropping a leading "the"."""
    if len(words) > 1 and words[0] == "the":
        words = words[1:]
    joined = "".join(words)
    return joined if joined.isalnum() else _NOT_ALPHANUMERIC.sub("", joined)


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    """Return a name without case, accents, spaces, punctuation or a leading "the", to compare."""
    return squash(split(name))


def abbreviates(typed: str, full: str) -> bool:
    if len(typed) < SHORTEST_PREFIX or not full.startswith(typed):
        return False
    cuts_a_number = typed[-1].isdigit() and full[len(typed) :][:1].isdigit()
    return not cuts_a_number


def matching(typed: str, things: Iterable[T], names: Callable[[T], Iterable[str]]) -> list[T]:
    """Return the things with a normalised name equal to `typed` or, if none, starting with it."""
    keys = [(thing, _keys(*names(thing))) for thing in things]
    bare = typed.removeprefix("the")
    whole = [thing for thing, own in keys if typed in own or bare in own]
    return whole or [thing for thing, own in keys if any(abbreviates(typed, full) for full in own)]


@lru_cache(maxsize=8192)
def _keys(*names: str) -> frozenset[str]:
    return frozenset(map(key, names))


def is_slip(typed: str, meant: str, letters_in_line: int) -> bool:
    """Return whether `typed` is a typo for `meant`.

    The shorter the line, the less there is to tell a typo from another word ("play nice",
    "and"), so the fewer kinds of slip count.
    """
    allowed = 2 if len(meant) >= 8 else 1
    if len(meant) < 3 or OSA.distance(typed, meant, score_cutoff=allowed) > allowed:
        return False
    if sorted(typed) == sorted(meant):
        return True
    if len(typed) != len(meant):
        return letters_in_line >= 6
    return len(meant) >= 5 or letters_in_line >= LONG_LINE


def closest(typed: str, names: Iterable[str]) -> str | None:
    """Return the name most similar to `typed`, or `None` if none is similar enough."""
    found = process.extractOne(
        typed, list(names), scorer=fuzz.ratio, processor=key, score_cutoff=65
    )
    return found[0] if found else None


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """Return a sentence that suggests the closest name, to append to an error; or nothing."""
    meant = closest(typed, names)
    return f" Did you mean {meant}?" if meant else ""


def listing(items: Iterable[str], last: str = "and", most: int | None = None) -> str:
    """Return the items as `a, b and c`, cut short after `most` of them."""
    shown = list(items)
    if most is not None and len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most} more"]
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


@lru_cache(maxsize=1024)
def plural(count: int, noun: str) -> str:
    """Return a count with its noun: `1 move`, `2 moves`."""
    if count == 1:
        return f"1 {noun}"
    return f"{count} {noun}{'es' if noun.endswith(('ch', 's', 'x')) else 's'}"


def sentence(text: str) -> str:
    """Return the text with a full stop added, unless it is empty or ends in `.`, `!` or `?`."""
    return text if not text or text[-1] in ".!?" else f"{text}."


def quoted(text: str, most: int = 40) -> str:
    """Return a user's text in quotes, cut to `most` characters, made printable and safe to echo."""
    text = clean(text).strip()
    text = text if len(text) <= most else f"{text[:most]}..."
    # The joiner keeps their `!help` from getting the room's prefix. `clean` takes it out again.
    return f'"{text}"'.replace("!", "!\N{WORD JOINER}")


def safe_name(text: str) -> str:
    """Return a name shortened, minus control codes and leading command symbols. It may be empty."""
    name = " ".join(clean(text).split()).lstrip("!/.@#~$%&?:;,<>+=* ")[:LONGEST_NAME].strip()
    return name if key(name) else ""
