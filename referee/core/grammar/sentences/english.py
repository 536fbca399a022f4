"""English's small words by what they do, and its other words for common verbs."""

import re
import tomllib
from importlib.resources import files
from typing import Literal

from referee.core.contract.game import Synonyms
from referee.core.values.numerals import with_numerals
from referee.core.values.text import split

Role = (
    Literal["polite", "glue", "remark", "negation", "condition", "unreal", "towards", "with", "for"]
    | Literal["owner", "self", "all", "ordinal", "times", "and", "then", "stop"]
    | Literal["name", "number", "game", "unknown"]
)
"""A kind of word. `english.toml` lists the words of all but the last four kinds."""

PREPOSITIONS = ("towards", "with", "for")
JOINTS = ("and", "then", "stop")
MENTIONS = ("name", "number", "all")
EXCEPTIONS = (" but", " except")


def words_of(text: str) -> list[str]:
    return with_numerals(split(text))


def phrases(listed: str) -> list[str]:
    """Return the phrases of a list that commas part, with their apostrophes and without."""
    both = [*listed.split(","), *listed.replace("'", "").split(",")]
    return [" ".join(words) for phrase in both if (words := words_of(phrase))]


_LISTS = tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))
THESAURUS = {verb: Synonyms(**others) for verb, others in _LISTS["verbs"].items()}
ROLES: dict[str, Role] = {p: role for role, each in _LISTS["roles"].items() for p in phrases(each)}
ROLES.update({**dict.fromkeys(_LISTS["marks"], "stop"), ",": "and", "+": "and", ">": "towards"})
_MARK = re.compile("|".join(f"({pattern})" for pattern in _LISTS["marks"].values()))
_NUMBERED_LIST = re.compile(r"(?<!\S)1[.)] \D+ 2[.)] \D+ 3[.)] ")


def words_and_marks(text: str) -> list[str]:
    """Return a line's words, with a word for each arrow, emoji and mark that parts clauses."""
    text = re.sub(r"(?<!\S)\d[.)](?= )", ",", text) if _NUMBERED_LIST.search(text) else text
    for pattern, spelling in _LISTS["respellings"].items():
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    words, start, marks = [], 0, list(_LISTS["marks"])
    for mark in _MARK.finditer(text):
        words += [*words_of(text[start : mark.start()]), marks[(mark.lastindex or 1) - 1]]
        start = mark.end()
    return [*words, *words_of(text[start:])]
