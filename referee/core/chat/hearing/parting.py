"""Undoes what keyboards and clients do to a message, and parts the commands in it."""

import re
import unicodedata
from collections.abc import Collection
from functools import partial
from string import punctuation

from msgspec.structs import replace

from referee.core.chat.call import FOR_MATCH
from referee.core.grammar.parser import Grammar
from referee.core.match.settings import over
from referee.core.values.messages import Incoming

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = _FULL_WIDTH | str.maketrans("\u3000\u3001\u3002", " ,.")
_ESCAPED = re.compile(rf"\\([{re.escape(punctuation)}])")
_TAKES_LINES = ("deck", "decks", "set")


def within_length(incoming: Incoming, limit: int) -> Incoming:
    """Return the message, cut and marked as unplayable if it is over the limit.

    It is measured as it will be read: one character can stand for eighteen.
    """
    text = incoming.text[: limit + 1]
    text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    if not over(max(len(text), len(incoming.text)), limit):
        return incoming
    too_long = f"A message can have at most {limit} characters."
    return replace(incoming, text=text[:limit], unplayable=too_long)


def is_simple(text: str, prefix: str) -> bool:
    """Return whether the text is one ASCII line with no backslash and no prefix past its start."""
    return text.isascii() and "\\" not in text and "\n" not in text and text.find(prefix, 1) < 0


def is_free_text(text: str, prefix: str, commands: Collection[str], grammar: Grammar) -> bool:
    """Return whether the text is one line whose last move takes free text, to be kept as typed."""
    line = found[2] if (found := FOR_MATCH.fullmatch(text.strip())) else text.strip()
    plain = line.translate(_PLAIN)
    if "\n" in line or (plain.startswith(prefix) and _command_in(plain, prefix, commands)):
        return False
    return any(map(grammar.is_free_text, grammar.chain(line.removeprefix(prefix))[-1:]))


def _command_in(line: str, prefix: str, commands: Collection[str]) -> str:
    word = "".join(line.removeprefix(prefix).lower().split()[:1]).rstrip(".,:!")
    return word if word in commands else ""


def with_plain_punctuation(incoming: Incoming, prefix: str) -> Incoming:
    """Return the message without full-width forms or Markdown's escapes, except in its prefix."""
    text = incoming.text
    kept = prefix if text.startswith(prefix) else ""
    return replace(incoming, text=kept + _ESCAPED.sub(r"\1", text[len(kept) :].translate(_PLAIN)))


def parts_of(incoming: Incoming, prefix: str, commands: Collection[str]) -> list[Incoming]:
    """Split a message into one for each command, and one for each run of other lines.

    `commands` are the first words of all commands.
    """
    text = incoming.text.strip()
    command_in = partial(_command_in, prefix=prefix, commands=commands)
    joint = r";|,? (?:and then|and|then|&&?)(?= )|," if text.startswith(prefix) else ";"
    text = re.sub(rf"(?:{joint}) *(?={re.escape(prefix)}[^\W\d])", "\n", text)
    lines = list(filter(str.strip, text.splitlines()))
    # With no prefix, a line such as `Cards` is a command only if all the others are too.
    are_all_commands = incoming.is_for_us and all(map(command_in, lines))
    parts: list[str] = []
    is_closed = True
    for line in lines:
        is_command = line.lstrip().startswith(prefix) or are_all_commands
        if is_command or is_closed:
            parts.append(line)
            is_closed = is_command and command_in(line.strip()) not in _TAKES_LINES
        else:
            parts[-1] += f"\n{line}"
    return [replace(incoming, text=part) for part in parts] if parts[1:] else [incoming]
