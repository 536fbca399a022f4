"""A game's rules, written in Markdown, as topics of one-line rulings that can be searched."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from referee.core.values.text import key, matching, split

_ITEM = re.compile(r"(?:[-*]|\d+\.)\s+|\|")
_MARKUP = re.compile(r"\*\*|`|\[([^\]]*)\]\([^)]*\)")
_ABBREVIATION = re.compile(r"\b[A-Z]{2,3}\b")
_TABLE_RULE = re.compile(r"[|\s:-]+")


@cache
def _words_of(ruling: str) -> str:
    return " ".join(["", *split(ruling)])


@cache
def topics(markdown: str) -> Mapping[str, Sequence[str]]:
    """Return the paragraphs and list items under each `##` heading, and under "" those before."""
    found: dict[str, list[str]] = {"": []}
    rulings, continues = found[""], False
    for raw in markdown.splitlines():
        line = _MARKUP.sub(lambda link: link[1] or "", raw).strip()
        if line.startswith("##"):
            rulings = found.setdefault(line.lstrip("# "), [])
        if not line or line.startswith("#") or _TABLE_RULE.fullmatch(line):
            continues = False
        elif continues and not _ITEM.match(line):
            rulings[-1] += f" {line}"
        else:
            rulings.append(line.removeprefix("- ").removeprefix("* ").strip("| "))
            continues = True
    return found


def is_topic(markdown: str, wanted: str) -> bool:
    return key(wanted) in filter(None, map(key, topics(markdown)))


def with_abbreviation(markdown: str, wanted: str) -> list[str]:
    """Return the paragraphs and list items that use `wanted` as a whole abbreviation, like SP."""
    rulings = (ruling for of_topic in topics(markdown).values() for ruling in of_topic)
    return [ruling for ruling in rulings if wanted.upper() in _ABBREVIATION.findall(ruling)]


def search(markdown: str, wanted: str) -> list[str]:
    """Return the rule paragraphs matching a rule number, abbreviation, heading or all the words."""
    by_topic = topics(markdown)
    rulings = [ruling for of_topic in by_topic.values() for ruling in of_topic]
    if wanted.isdecimal():
        return [ruling for ruling in rulings if ruling.startswith(f"{wanted}.")]
    if found := with_abbreviation(markdown, wanted):
        return found
    if named := matching(key(wanted), by_topic, lambda topic: [topic]):
        return [ruling for topic in named for ruling in by_topic[topic]]
    stems = [word[: max(4, len(word) - 3)] for word in dict.fromkeys(split(wanted))]

    def has_all(ruling: str) -> bool:
        return all(f" {stem}" in _words_of(ruling) for stem in stems)

    return list(filter(has_all, rulings))
