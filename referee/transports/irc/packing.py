"""Messages as lines: how far each has come, and which can share the next line."""

from collections import deque
from collections.abc import Sequence
from time import monotonic

from referee.core.values.documents import Bullets, Line, laid_out
from referee.core.values.messages import Outgoing

JOINT = " || "


def is_packable(message: Outgoing) -> bool:
    """Return whether a message may share a line. News may; sheets and listings keep their shape."""
    blocks = list(laid_out(message.document, full=False))
    is_prose = all(isinstance(block, str | Line | Bullets) for block in blocks)
    return message.urgent and is_prose and (len(blocks) == 1 or not message.asked)


class Progress:
    """A message's lines that are still to be sent, and those that are still to be confirmed."""

    def __init__(self, message: Outgoing, lines: list[str]) -> None:
        self.message = message
        self.since = monotonic()
        self.unconfirmed = lines
        self.unsent = deque(self.unconfirmed)
        self.target = ""
        """The nick or channel to which its lines have gone since it was last refused."""
        self.refusals = 0

    def go_back(self) -> None:
        self.unsent, self.target = deque(self.unconfirmed), ""
        self.refusals += 1


def next_line(waiting: Sequence[Progress], most: int, *, pack: bool) -> list[tuple[Progress, str]]:
    """Return the next texts that fit in `most` bytes together, and always at least the first."""
    parts: list[tuple[Progress, str]] = []
    room_left = most + len(JOINT)
    for progress in waiting:
        for text in progress.unsent:
            room_left -= len(JOINT) + len(text.encode())
            can_share = pack and is_packable(progress.message)
            if parts and (room_left < 0 or not can_share):
                return parts
            parts.append((progress, text))
            if not can_share:
                return parts
    return parts
