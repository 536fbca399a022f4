"""A whole list: its cards, the entries that could not be read, and what was left out.

`parts.py` takes each line by itself. Here is what only the whole list can tell: whether `2.` is a
count, whether an unknown line is a title, and where the sideboard ends. Whatever is guessed about
a line that could be a card is put in `notes`, so that no list is misread in silence.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from referee.core.decks.layouts.card_names import CardNames
from referee.core.decks.layouts.columns import header_in
from referee.core.decks.layouts.entries import Entry
from referee.core.decks.layouts.parts import Cutter, Heading, Part, Remark, TooLong
from referee.core.values.text import did_you_mean, key, listing, plural, quoted, split

MOST_CARDS = 9999
_MOST_QUOTED = 3
_UNDERLINE = re.compile("[=-]{3,}")


class CardList(NamedTuple):
    cards: tuple[str, ...] = ()
    faults: Sequence[str] = ()
    """Sentences about the entries that could not be read."""
    notes: Sequence[str] = ()
    """Sentences about what was left out or guessed."""
    counted: int = 0
    """The number of entries that have a count, whether or not they name a card."""


def read_list(lines: Sequence[str], names: CardNames) -> CardList:
    cutter = Cutter(names)
    try:
        by_line = [parts for line in _with_title_marked(lines) if (parts := cutter.line(line))]
    except TooLong as too_long:
        return CardList(faults=[str(too_long)], counted=1)
    entries = [part for parts in by_line for part in parts if isinstance(part, Entry)]
    notes = [*_settle_more_words(entries), *_settle_columns(entries), *_settle_numbering(entries)]
    parts = list(_with_titles(by_line, names))
    notes += _on_first_line(by_line, parts)
    main, side = _main_and_side(parts, names)
    if sum(map(_copies, main)) > MOST_CARDS:
        return CardList(faults=[f"A list can have at most {MOST_CARDS} cards."], counted=1)
    return CardList(
        tuple(entry.card for entry in main if entry.card for _ in range(_copies(entry))),
        _faults([entry for entry in main if not entry.card], names),
        [*_left_out(parts, side), *notes],
        sum(bool(entry.count or entry.fault) for entry in main),
    )


def spell_list(cards: Iterable[str]) -> str:
    return ", ".join(as_lines(cards))


def as_lines(cards: Iterable[str]) -> list[str]:
    return [f"{count} {name}" for name, count in Counter(cards).items()]


def _with_title_marked(lines: Sequence[str]) -> Iterator[str]:
    """Yield the lines, putting `#` before underlined titles that come before any digit."""
    is_top = True
    for line, below in zip_longest(lines, lines[1:], fillvalue=""):
        is_top = is_top and not any(map(str.isdigit, line))
        is_title = is_top and _UNDERLINE.fullmatch(below) and not header_in(line)
        yield f"# {line}" if is_title else line


def _copies(entry: Entry) -> int:
    return 1 if entry.count is None else entry.count


def _settle_more_words(entries: Sequence[Entry]) -> Iterator[str]:
    """Accept entries with extra words by the name if most have them, and yield a note of it.

    Otherwise they are part of another card's name, so those entries become unread.
    """
    rows = [entry for entry in entries if entry.has_more_words]
    if len(rows) > 1 and 2 * len(rows) > sum(bool(entry.card) for entry in entries):
        yield f"I read {quoted(rows[0].typed)} as {rows[0].card}, and the like for the rest."
        return
    for row in rows:
        row.name, row.card, row.numbers = row.card, "", ()


def _settle_columns(entries: Sequence[Entry]) -> Iterator[str]:
    """Fix counts that were really row numbers, and yield notes on counts that were guessed."""
    rows = [entry for entry in entries if entry.numbers]
    if len(rows) > 1 and all(row.numbers[0] == at for at, row in enumerate(rows, 1)):
        for row in rows:
            row.count = row.numbers[1] if len(row.numbers) == 2 else row.count
    if vague := next((row for row in rows if row.card and len(set(row.numbers)) > 1), None):
        typed = quoted(vague.typed)
        yield f"I took {vague.count} for the count in {typed}; a Qty header says which."
    if blank := next((entry for entry in entries if entry.card and entry.is_count_blank), None):
        yield f"I took an empty count for 1, as in {quoted(blank.typed)}."


def _settle_numbering(entries: Sequence[Entry]) -> Iterator[str]:
    """Set the count of entries like `3. Thor` unless they run 1, 2, 3; yield a note if so set."""
    last, is_numbered, counts = 0, False, []
    for entry in entries:
        if entry.number is None:
            continue
        if entry.number in (1, last + 1) or entry.count is not None:
            last = entry.number
            is_numbered = is_numbered or last > 1
        elif is_numbered and entry.card:
            entry.card, last = "", entry.number
            entry.fault = f"{quoted(entry.typed)} may begin with a count or a line's number."
        else:
            entry.count = entry.number
            counts.append(entry)
    if first := next((entry for entry in counts if entry.card), None):
        yield f"I took {first.count} for the count in {quoted(first.typed)}."


def _with_titles(by_line: Sequence[list[Part]], names: CardNames) -> Iterator[Part]:
    """Yield every line's parts, replacing each line that looks like a title with a `Remark`."""
    is_top = True
    for at, parts in enumerate(by_line):
        later = (part for parts in by_line[at + 1 :] for part in parts)
        unknown = [part for part in parts if isinstance(part, Entry) and not part.card]
        if len(unknown) == len(parts) and _is_title(unknown, later, is_top, names):
            yield Remark(", ".join(entry.typed for entry in unknown), True)
        else:
            is_top = is_top and not any(isinstance(part, Entry) for part in parts)
            yield from parts


def _is_title(line: list[Entry], later: Iterator[Part], is_top: bool, names: CardNames) -> bool:
    if any(entry.fault or entry.number or _begins_with_count(entry) for entry in line):
        return False
    below = next((p for p in later if isinstance(p, Entry) and (p.card or not is_top)), None)
    if below is None or not below.card or not (below.count or below.number):
        return False
    has_count = any(entry.count is not None for entry in line)
    if has_count and not (is_top and len(line) == 1 and _is_laid_out_otherwise(line[0], below)):
        return False
    return has_count or not any(names.is_misspelt(key(entry.name)) for entry in line)


def _begins_with_count(entry: Entry) -> bool:
    return entry.count is not None and not split(entry.typed)[0].isalpha()


def _is_laid_out_otherwise(title: Entry, below: Entry) -> bool:
    """Return whether `below` starts with a count, while `title` has no count such as `x2`."""
    return _begins_with_count(below) and split(title.typed)[-2:-1] != ["x"]


def _on_first_line(by_line: Sequence[list[Part]], parts: Sequence[Part]) -> Iterator[str]:
    entries = [part for part in parts if isinstance(part, Entry)]
    if len(entries) < 2 or [entries[0]] not in by_line[:2] or not entries[0].card:
        return
    is_headed = isinstance(parts[0], Heading) and parts[0].section != "main"
    if entries[1].count and not (entries[0].count or entries[0].number or is_headed):
        yield f"I counted {quoted(entries[0].typed)} as a card: a title needs a # before it."


def _main_and_side(parts: Sequence[Part], names: CardNames) -> tuple[list[Entry], list[Entry]]:
    main: list[Entry] = []
    side: list[Entry] = []
    side_began: int | None = None
    has_groups = False
    for at, part in enumerate(parts):
        if isinstance(part, Heading) and part.entry:
            part = part.entry if _heads_nothing(part, parts[at + 1 :], names) else part
        if isinstance(part, Entry):
            (side if part.is_aside or side_began is not None else main).append(part)
        elif isinstance(part, Heading) and part.section == "side":
            side_began, has_groups = len(side), False
        elif isinstance(part, Heading):
            # A sideboard that opens with a group, such as its minions, has the later groups too.
            has_groups = has_groups or side_began == len(side)
            side_began = side_began if has_groups and part.section == "group" else None
    return main, side


def _heads_nothing(heading: Heading, later: Sequence[Part], names: CardNames) -> bool:
    word = next(word for word in split(heading.typed) if word.isalpha())
    if word not in names.kinds:
        return bool(heading.entry and heading.entry.count)
    below = next((part for part in later if isinstance(part, Entry)), None)
    return below is None or names.kind_of.get(below.card) != word


def _left_out(parts: Sequence[Part], side: Sequence[Entry]) -> Iterator[str]:
    items = [f"the sideboard ({plural(sum(map(_copies, side)), 'card')})"] if side else []
    items += [quoted(p.typed) for p in parts if isinstance(p, Remark) and p.is_worth_saying]
    if items:
        yield f"I left out {listing(items, most=_MOST_QUOTED)}."


def _faults(unread: Sequence[Entry], names: CardNames) -> list[str]:
    faults = [
        entry.fault
        or f"There is no card in {quoted(entry.typed)}.{did_you_mean(entry.name, names.all)}"
        for entry in unread[:_MOST_QUOTED]
    ]
    if more := len(unread[_MOST_QUOTED:]):
        faults.append(f"Nor can I read {more} more.")
    return faults
