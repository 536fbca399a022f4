"""Takes the examples out of the manual, so that tests can run them."""

import re
from typing import NamedTuple

_TYPED = re.compile(r"<(?!referee\b)(\w+)( to referee)?> (.*)")
_REPLY = re.compile(r"<referee(?: to (\w+))?> (.*)")


class Transcript(NamedTuple):
    script: str
    """As `referee play` reads it."""
    replies: str
    """As `referee play` prints them."""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def transcripts(page):
    """Each `irc` block of the page."""
    found = []
    for block in blocks(page, "irc"):
        script = replies = ""
        for line in block.splitlines():
            if typed := _TYPED.fullmatch(line):
                script += f"{typed[1]}{' (private)' if typed[2] else ''}: {typed[3]}\n"
            else:
                to, text = _REPLY.fullmatch(line).groups()
                replies += f"[to {to}] {text}\n" if to else f"{text}\n"
        found.append(Transcript(script, replies))
    return found
