"""Which lines a server or bouncer has marked as history, by wrapping them in a batch."""

import re

_MEMBER = re.compile(r"@(?:\S*;)?batch=(?P<name>[^; ]+)")
_BOUNDARY = re.compile(
    r"(?:@\S+ +)?(?::\S+ +)?BATCH +:?(?P<sign>[+-])(?P<name>\S+) *(?P<kind>\S*)", re.IGNORECASE
)
_HISTORY = re.compile("history|playback")
"""The kinds of batch that are history, such as `chathistory`. Others, like `netjoin`, are live."""


class Batches:
    def __init__(self) -> None:
        self._open_history: set[str] = set()

    def is_history(self, line: str) -> bool:
        """Return whether a line is in a batch of history. Call this with every line, in order."""
        member = _MEMBER.match(line)
        is_history = member is not None and member["name"] in self._open_history
        if boundary := _BOUNDARY.match(line):
            if boundary["sign"] == "+" and (is_history or _HISTORY.search(boundary["kind"])):
                self._open_history.add(boundary["name"])
            else:
                self._open_history.discard(boundary["name"])
        return is_history
