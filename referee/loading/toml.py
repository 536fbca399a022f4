"""Reads the TOML that people write, however their editor saved it."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from referee.core.contract.validation import conform
from referee.loading.files import FileFaults, read_text

T = TypeVar("T")

DEEPEST_NESTING = 12

_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^\\]|\\.)*?(?:"""|\Z)'
    r"|'''.*?(?:'''|\Z)"
    r'|"(?:[^"\\\n]|\\.)*"?'
    r"|'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)
_LONG_DOTTED_KEY = re.compile(rf"(?:\.[^.,=\n]*){{{DEEPEST_NESTING}}}")
_MOST_DIGITS = 18
_HUGE_NUMBER = re.compile(rf"(?<![\w.])(?:0[xob]|(?=\d))(?:[\da-fA-F]_?){{{_MOST_DIGITS + 1}}}")
_LINE_NUMBER = re.compile(r"at line (\d+)")


def read_toml(path: Path) -> dict[str, Any]:
    """Parse a TOML file into a dict, or raise `FileFaults` saying what is wrong with it."""
    text = read_text(path)
    try:
        _check_nesting(text)
        _check_numbers(text)
        return _parsed(text)
    except ValueError as error:
        raise FileFaults([f"{path}: {error}."]) from error


def read_record(path: Path, kind: type[T]) -> T:
    """Return a TOML file as a record, or raise `FileFaults` with every key that does not fit."""
    record, faults = conform(read_toml(path), kind)
    if record is None:
        raise FileFaults(f"{path}: {fault.place()}: {fault.message}" for fault in faults)
    return record


def _check_nesting(text: str) -> None:
    """Raise `ValueError` if TOML brackets or dotted keys nest too deeply to parse safely."""
    bare, depth = _STRING_OR_COMMENT.sub("", text), 0
    for bracket in re.findall(r"[\[\]{}]", bare):
        depth += 1 if bracket in "[{" else -1
        if depth > DEEPEST_NESTING:
            break
    if depth > DEEPEST_NESTING or _LONG_DOTTED_KEY.search(bare):
        raise ValueError(f"is nested deeper than the limit of {DEEPEST_NESTING} levels")


def _check_numbers(text: str) -> None:
    bare = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    if found := _HUGE_NUMBER.search(bare):
        line = bare.count("\n", 0, found.start()) + 1
        raise ValueError(
            f"line {line} has a number of over {_MOST_DIGITS} digits, which is too large"
        )


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = _LINE_NUMBER.search(str(error))
        line = text.split("\n")[int(found[1]) - 1] if found else ""
        raise ValueError(f"is not valid TOML: {error}{_advice(line)}") from error


def _advice(line: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return '. Use straight quotes ("), not curly ones'
    if line.startswith("```"):
        return ". Remove the lines of backticks"
    if "\u00a0" in line:
        return ". That line has a no-break space: type a plain one"
    if "\\" in line:
        return ". In a path, write / for \\"
    if re.search(r"=\s*(?:TRUE|True|FALSE|False)\b", line):
        return ". Write true and false in lower case"
    return '. Text needs quotes: name = "Sonic"' if re.search(r"=\s*[^\W\d]", line) else ""
