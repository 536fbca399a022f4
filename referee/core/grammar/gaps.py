"""A move that lacks one part, which a bare answer can fill."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from referee.core.values.records import Record


class Gap(Record):
    """A move that lacks one part: what comes before and after that, and what it could be."""

    before: str
    after: str
    choices: list[str]
    """The names that the part could be; empty for an amount."""

    def filled(self, part: str) -> str:
        return " ".join(filter(None, [self.before, part, self.after]))


def joined(parts: Sequence[str]) -> str:
    return " ".join(parts).replace(" ,", ",")


def gap_among(moves: Iterable[Sequence[str]]) -> Gap:
    """Return the gap in which some moves differ. Each is given part by part."""
    versions = list(dict.fromkeys(map(tuple, moves)))
    shortest = min(map(len, versions)) - 1
    before = _shared([version[:shortest] for version in versions])
    if any(version[len(before)] == "," for version in versions):
        before = before[:-1]  # A list is asked for whole.
    after = _shared([version[::-1][: shortest - len(before)] for version in versions])[::-1]
    choices = [joined(version[len(before) : len(version) - len(after)]) for version in versions]
    return Gap(joined(before), joined(after), choices)


def _shared(versions: Sequence[Sequence[str]]) -> list[str]:
    """Return the parts that all the versions begin with."""
    columns = zip(*versions, strict=False)
    return [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns)]
