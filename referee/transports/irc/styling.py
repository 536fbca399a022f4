"""A document as IRC's lines: fitted to their bytes, styled, and highlighting nobody."""

import re
from collections.abc import Collection
from typing import NamedTuple

from referee.core.values.documents import Colour, Coloured, Span, Strong, lines_of, text_of
from referee.core.values.messages import Outgoing
from referee.core.values.text import clean

BOLD = "\x02"

_LINE = 512
_BOTS_PREFIXES = tuple("!.@~$%&`")
_LONGEST_USERHOST = 20 + len("@") + 64
_RESET = "\x0f"
_COLOURS: dict[Colour, str] = {
    "red": "\x0304",
    "yellow": "\x0307",  # Orange, since yellow cannot be read on white.
    "green": "\x0303",
    "blue": "\x0312",
    "grey": "\x0314",
}
_CODE = re.compile(r"[\x02\x0f]|\x03\d\d")


def room_for_text(nick: str, target: str) -> int:
    """Return how many bytes of a PRIVMSG's text survive once the server has put our mask in front.

    This allows for the longest mask, because a server can change our host without saying so.
    """
    return _LINE - _LONGEST_USERHOST - len(f":{nick}! PRIVMSG {target} :\r\n".encode())


def cut(text: str, most: int) -> tuple[str, str]:
    """Split text into a head of at most `most` bytes and the rest, at a space if possible."""
    head, rest = _cut(text, most)
    return head, (BOLD + rest if rest and head.count(BOLD) % 2 else as_no_command(rest))


def as_no_command(line: str) -> str:
    """Return the line, with a zero-width space in front if it starts like a bot command (`!op`)."""
    return f"\N{ZERO WIDTH SPACE}{line}" if line.lstrip().startswith(_BOTS_PREFIXES) else line


def count_pieces(text: str, most: int) -> int:
    count = 0
    while text:
        count, text = count + 1, cut(text, most)[1]
    return count


def _cut(text: str, most: int) -> tuple[str, str]:
    encoded = text.encode()
    if len(encoded) <= most:
        return text, ""
    fitting = len(encoded[:most].decode(errors="ignore"))
    for separator in (" | ", " "):
        # A break in the first half would waste more of a line than it is worth.
        place = text.rfind(separator, fitting // 2, fitting + len(separator))
        if place > 0:
            return text[:place], text[place + len(separator) :]
    return text[:fitting], text[fitting:]


class Style(NamedTuple):
    bold: bool
    colour: bool
    quiet_nicks: bool


def styled_lines(message: Outgoing, style: Style, most: int) -> list[str]:
    """Return a message's lines with IRC styling, left off any line that it would split further."""
    quiet = message.quiet if style.quiet_nicks else ()
    lines = []
    for spans in lines_of(message.document):
        line = as_no_command("".join([_span(span, style, quiet) for span in spans]))
        if len(line.encode()) > most:
            bare = as_no_command("".join([clean(text_of(span)) for span in spans]))
            line = line if count_pieces(line, most) <= count_pieces(bare, most) else bare
        if without_codes(line).strip():
            lines.append(line)
    return lines


def without_codes(text: str) -> str:
    return _CODE.sub("", text)


def _span(span: Span, style: Style, quiet: Collection[str]) -> str:
    text = clean(text_of(span))
    if isinstance(span, str):
        return _quieted(text, quiet)
    if isinstance(span, Strong) and text.endswith("!"):  # A death is part of the story too.
        text = _quieted(text, quiet)
    if isinstance(span, Coloured):
        # After a colour's number, a comma and a digit would be read as its background.
        gap = BOLD + BOLD if text.startswith(",") else ""
        return f"{_COLOURS[span.colour]}{gap}{text}{_RESET}" if style.colour and text else text
    return f"{BOLD}{text}{BOLD}" if style.bold and text else text


def _quieted(text: str, nicks: Collection[str]) -> str:
    """Break these nicks with a zero-width space, so that they highlight nobody. A formatting code
    would not do, since clients take those out before they look for a nick."""
    for nick in nicks:
        if len(nick) > 1 and nick in text:
            text = re.sub(rf"(?<!\w){re.escape(nick)}(?!\w)", _broken, text)
    return text


def _broken(nick: re.Match[str]) -> str:
    return f"{nick[0][0]}\N{ZERO WIDTH SPACE}{nick[0][1:]}"
