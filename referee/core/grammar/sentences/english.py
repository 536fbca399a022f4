"""English's small words by what they do, its inflections, and its other words for common verbs."""

import tomllib
from collections.abc import Iterator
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
_RESPELLINGS = {"twice": ["x", "2"], "thrice": ["x", "3"], "okay": ["ok"], "alright": ["ok"]}


def words_of(text: str) -> list[str]:
    return [part for word in with_numerals(split(text)) for part in _RESPELLINGS.get(word, [word])]


def phrases(listed: str) -> list[str]:
    """Return the phrases of a list that commas part, with their apostrophes and without."""
    both = [*listed.split(","), *listed.replace("'", "").split(",")]
    return [" ".join(words) for phrase in both if (words := words_of(phrase))]


_LISTS = tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))
THESAURUS = {verb: Synonyms(**others) for verb, others in _LISTS["verbs"].items()}
ROLES: dict[str, Role] = {p: role for role, each in _LISTS["roles"].items() for p in phrases(each)}
ROLES |= {",": "and", "+": "and", ">": "towards"}
ROLES |= dict.fromkeys([".", "?", "...", "*", '"', ":)"], "stop")


def inflections(verb: str) -> Iterator[str]:
    """Yield `attacks` and `attacking` for `attack`. Some are not words, which does no harm."""
    yield f"{verb}es" if verb.endswith(("s", "h", "x", "z", "o")) else f"{verb}s"
    yield from (f"{verb.removesuffix('y')}ies", f"{verb.removesuffix('e')}ing")
    yield f"{verb}{verb[-1]}ing"


def singulars(noun: str) -> tuple[str, ...]:
    if noun.endswith("es"):
        return noun[:-1], noun[:-2], f"{noun[:-3]}y"
    return (noun[:-1],) if noun.endswith("s") else (noun.replace("men", "man"),)


def ending_of(word: str) -> str:
    """Return the `ing`, `ed`, `ly` or `s` that inflects a word, or nothing."""
    is_inflected = len(word) > 3 and not word.endswith(("eed", "ss"))
    return next((e for e in ("ing", "ed", "ly", "s") if is_inflected and word.endswith(e)), "")
