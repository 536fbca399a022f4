"""One entry of a list: a card and how many, among the marks that other programs add.

An entry is first read as it stands, since a card's name can hold digits or brackets. Only if that
finds no card is it read again without its brackets, and then without its set code.
"""

import re
from collections.abc import Iterator

import msgspec

from referee.core.decks.layouts.card_names import CardNames
from referee.core.values.text import Words, key, listing, quoted, split, squash

MOST_COPIES = 999
LONGEST_ENTRY = 200

_DASH = r"[-\u2010-\u2015\u2212]"
_BULLET = re.compile(rf"(?:(?:{_DASH}|[*+>\u2022\u00b7\u25e6])+\s+|\[[ xX]\]\s+)+")
_NUMBERING = re.compile(r"(\d{1,3})(?:\.\s+|\.(?!\d)|\)\s*)(?=\S)")
_DASH_BEFORE_COUNT = re.compile(rf"(?<=\w){_DASH}(?=\d)|(?<=\S)\s*{_DASH}+\s+(?=\d)")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>|\^[^^]*\^|\*[A-Z]+\*")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_COUNT_IN_BRACKETS = re.compile(r".[x\u00d7]?\s*\d+\s*[x\u00d7]?.", re.IGNORECASE)
_CARD_NUMBER = r"(?![xX]\d)#?[A-Za-z]{0,4}-?\d+[a-z\u2605]?(?:/\d+)?"
_NUMBER_LAST = re.compile(rf"\s{_CARD_NUMBER}$")
_PRINTING_LAST = re.compile(
    rf"\s(?![xX]\d)(?=\d?\d?[A-Z])[A-Z0-9-]{{2,6}}(?: {_CARD_NUMBER})?(?: PH)?$"
    rf"|\s#\d+$|\s\d+/\d+$|\s{_DASH}+\s\D+$"
)
_TIMES = (["x"], ["copies", "of"], ["copy", "of"], ["copies"], ["copy"])


class Entry(msgspec.Struct):
    typed: str
    card: str = ""
    """The card's name, or nothing if the entry could not be read."""
    count: int | None = None
    fault: str = ""
    """The reason why it could not be read, unless that is just an unknown name."""
    name: str = ""
    """The words that stood in the place of a name, if they name no card."""
    number: int | None = None
    """The 3 of `3. Thor`, which only the whole list can tell from a count."""
    numbers: tuple[int, ...] = ()
    """All the numbers in its row, if there are several and no header says which is the count."""
    is_count_blank: bool = False
    is_aside: bool = False
    has_more_words: bool = False
    """Whether other words stand by the name, as in a row whose tabs have become spaces."""


def read_entry(typed: str, names: CardNames) -> Entry:
    if len(typed) > LONGEST_ENTRY:
        return Entry(typed)
    text = without_bullet(typed)
    if (numbering := _NUMBERING.match(text)) and not names.in_full(key(text)):
        entry = _with_marks(typed, text[numbering.end() :], names)
        entry.number = int(numbering[1])
        return entry
    return _with_marks(typed, text, names)


def without_bullet(text: str) -> str:
    """Return the text without a leading bullet or tick box. `-3 Ra` keeps its sign."""
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def with_count(typed: str, found: list[str], count: str | None) -> Entry:
    """Return an entry for the one card `found`, or a faulty one for several or a bad count."""
    if len(found) > 1:
        return Entry(typed, fault=f"{quoted(typed)} could be {listing(found, 'or', 6)}.")
    if count is None:
        return Entry(typed, found[0])
    if count.isdecimal() and len(count) < 4 and 1 <= int(count) <= MOST_COPIES:
        return Entry(typed, found[0], int(count))
    return Entry(typed, fault=f"{quoted(typed)} needs a count from 1 to {MOST_COPIES}.")


def _with_marks(typed: str, text: str, names: CardNames) -> Entry:
    text = _DASH_BEFORE_COUNT.sub(" ", _LINK.sub(r"\1", text))
    if entry := _plain(typed, text, names):
        return entry
    bare = _BRACKETS.sub(lambda group: group[0] if _is_count(group[0]) else " ", text).strip()
    if bare != text and (entry := _plain(typed, bare, names)):
        if re.search(r"[)\]]\s*\d+\s*(?:\*[A-Z]+\*)?$", text) and bare[-1].isdigit():
            return Entry(typed, fault=f"{quoted(typed)} may end in a count or a card's number.")
        return entry
    bare = " ".join(_BRACKETS.sub(" ", _BRACKETS.sub(" ", text)).split())
    tails = [_PRINTING_LAST.search(bare), _NUMBER_LAST.search(bare) if bare != text else None]
    shorter = [bare[: t.start()] for t in tails if t and not names.in_full(key(t[0]))]
    for rest in [bare, *shorter] if bare != text else shorter:
        if (entry := _plain(typed, rest, names)) and (entry.count or entry.fault):
            return entry
    words = split(shorter[0] if shorter else bare or text)
    count, name = min(_readings(words), key=lambda reading: len(reading[1]))
    is_count = count is not None and count.isdecimal() and len(count) < 4
    return Entry(typed, count=int(count or 0) if is_count else None, name=" ".join(name))


def _is_count(brackets: str) -> bool:
    return bool(_COUNT_IN_BRACKETS.fullmatch(brackets))


def _plain(typed: str, text: str, names: CardNames) -> Entry | None:
    for count, words in _readings([word for word in split(text) if word != "+"]):
        name = squash(words)
        found = names.in_full(name) or (names.begun(name) if name else [])
        if found := found or (names.in_full(name.removesuffix("s")) if count else []):
            return with_count(typed, found, count)
    return None


def _readings(words: Words) -> Iterator[tuple[str | None, Words]]:
    """Yield each way to take the words as a count and a name."""
    yield None, words
    if len(words) < 2:
        return
    if words[0][-1].isdigit():
        yield words[0], words[1:]
        for times in _TIMES:
            if list(words[1 : 1 + len(times)]) == times:
                yield words[0], words[1 + len(times) :]
    elif words[0] == "x" and words[1][-1].isdigit():
        yield words[1], words[2:]
    if words[-1][-1].isdigit():
        yield words[-1], words[:-1]
        if words[-2] == "x":
            yield words[-1], words[:-2]
    elif [words[-1]] in _TIMES and words[-2][-1].isdigit():
        yield words[-2], words[:-2]
