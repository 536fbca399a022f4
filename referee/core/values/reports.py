"""What the rules report of a move, and how that is worded: each cause once, with its results."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from referee.core.values.documents import Span, Strong
from referee.core.values.text import listing

_EXCLAMATION = re.compile(r"((?:^|(?<=[.!] ))[^.!?:|]+!(?= |$))")
_SEVERAL = re.compile(r" x\d+$")
_TIMES = {1: "", 2: " twice"}
_PLURALS = {"is": "are", "has": "have", "goes": "go"}


class Report(NamedTuple):
    """A result and its cause or, with no `who`, a whole sentence."""

    cause: str
    who: str = ""
    what: str = ""
    now: str = ""


def worded(reports: Iterable[Report]) -> list[str]:
    """Return a sentence for each cause, and after it one for each result that ends in `!`."""
    sentences: list[str] = []
    for (cause, _), group in groupby(reports, _sentence_of):
        run = list(group)
        alarms = [report for report in run if report.what.endswith("!")]
        clauses = list(_clauses([each for each in run if each.who and each not in alarms]))
        if clauses and cause:
            sentences.append(f"{cause}: {'; '.join(clauses)}.")
        elif clauses:
            sentences += [f"{clause}." for clause in clauses]
        else:
            sentences += [report.cause for report in run if not report.who]
        sentences += map(" ".join, _shared(alarms))
    return sentences


def _sentence_of(report: Report) -> tuple[str, bool]:
    """Return what the reports of one sentence share. Those with no cause are told in order."""
    return report.cause.removesuffix("."), not report.cause and report.what.endswith("!")


def _clauses(results: Sequence[Report]) -> Iterator[str]:
    """Yield a clause for each subject, with all that happened to it."""
    for subject, same in groupby(_shared(results), lambda part: part[0]):
        counts = Counter(rest for _, rest in same)
        first, *others = (rest + _TIMES.get(n, f" {n} times") for rest, n in counts.items())
        verb = f"{first.partition(' ')[0]} "
        yield f"{subject} {listing([first, *(rest.removeprefix(verb) for rest in others)])}"


def _shared(results: Sequence[Report]) -> list[tuple[str, str]]:
    """Return subjects and predicates, with one subject for all to whom the same thing happened."""
    alike: dict[tuple[str, int], list[Report]] = {}
    seen = Counter[tuple[str, str]]()
    for result in results:
        seen[result.who, result.what] += 1
        alike.setdefault((result.what, seen[result.who, result.what]), []).append(result)
    return list(map(_subject_and_predicate, alike.values()))


def _subject_and_predicate(alike: Sequence[Report]) -> tuple[str, str]:
    # In "bob's Amy and Jet", Jet would seem to be bob's too.
    alike = sorted(alike, key=lambda each: "'s " in each.who)
    subject, what = listing(each.who for each in alike), alike[0].what
    if len(alike) > 1 or _SEVERAL.search(subject):
        what = re.sub(r"^\w+", lambda verb: _PLURALS.get(verb[0], verb[0].removesuffix("s")), what)
    first, *others = (each.now for each in alike)
    if not first:
        return subject, what
    label = f"{first.partition(' ')[0]} "
    figures = ", ".join([first, *(now.removeprefix(label) for now in others)])
    if what.endswith(")"):
        return subject, f"{what.removesuffix(')')}; {figures})"
    return subject, f"{what} ({figures})"


def stressed(story: str) -> list[Span]:
    """Return a story in which each sentence that ends in `!` is strong."""
    parts = enumerate(_EXCLAMATION.split(story))
    return [Strong(part) if at % 2 else part for at, part in parts if part]
