"""Telling a relayed line from a later line of somebody else's message.

A relay may name the writer on only the first line of a message. A later line that looks relayed
is then just what its writer typed, and only its timing gives it away.
"""

from dataclasses import dataclass

_SHORTEST_GAP = 2.5
"""Seconds within which a relay may send a message's next line. heisenbridge waits 1.5."""
_BYTES_A_SECOND = 85
"""How fast heisenbridge sends long lines."""


@dataclass
class Burst:
    """The latest run of lines that one bridge has sent to one room."""

    _writer: str | None = None
    _ends_at: float = 0

    def is_in_doubt(self, named: str | None, line: str, now: float) -> bool:
        """Note a line, and return whether it may be from someone other than the person `named`."""
        if self._writer is None or now >= self._ends_at:
            self._writer = named
        self._ends_at = now + _SHORTEST_GAP + len(line.encode()) / _BYTES_A_SECOND
        return self._writer != named
