"""The piped table: `alice: text` lines in, and only the replies out."""

from collections.abc import Callable, Iterable, Iterator
from queue import Empty, Queue
from threading import Thread
from typing import TextIO

import structlog
from msgspec.structs import replace

from referee.app import local
from referee.core.referee import Referee
from referee.core.values.documents import plain
from referee.core.values.messages import Incoming
from referee.core.values.text import clean

log = structlog.get_logger()

_PRIVATE = "(private)"


def read_line(line: str) -> Incoming | None:
    """Read `alice: text` or `alice (private): text`, or return `None` for any other line."""
    speaker, colon, text = line.rstrip("\r\n").partition(":")
    name = clean(speaker).strip()
    private = name.lower().endswith(_PRIVATE)
    name = name[: -len(_PRIVATE)].strip() if private else name
    return local.said(name, text.lstrip(), private=private) if colon and name else None


def run(referee: Referee, lines: Iterable[str], out: TextIO) -> None:
    names: dict[str, str] = {}

    def answer() -> None:
        local.catch_up(referee)
        for message in local.replies(referee):
            id = message.to.target
            name = names.get(id, message.about[1] if message.about else id)
            lead = f"[to {name}] " if message.to.private else ""
            out.writelines(f"{lead}{line}\n" for line in plain(message.document))
            out.flush()

    answer()
    for number, line in enumerate(_while_keeping_time(lines, referee, answer), 1):
        if incoming := read_line(line):
            names[incoming.person.id] = incoming.person.name
            answer()
            live = referee.match_of(incoming.person, local.ROOM) if len(names) == 1 else None
            is_alone = live is not None and len(live.match.humans()) == 1
            referee.hear(replace(incoming, addressed=True) if is_alone else incoming)
            answer()
        elif line.strip():
            log.warning("line skipped", line=number, cause="it should begin with a name, as alice:")


def _while_keeping_time(
    lines: Iterable[str], referee: Referee, answer: Callable[[], None]
) -> Iterator[str]:
    """Yield each line as it comes, and between lines answer whatever falls due."""
    waiting: Queue[str | None] = Queue(maxsize=1)

    def read() -> None:
        try:
            for line in lines:
                waiting.put(line)
        finally:
            waiting.put(None)

    Thread(target=read, daemon=True).start()
    while True:
        due = referee.next_tick()
        try:
            line = waiting.get(timeout=due and max(0, due - referee.now()))
        except Empty:
            answer()
            continue
        if line is None:
            return
        yield line
