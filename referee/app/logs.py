"""Logging to standard error, for people or as JSON. Libraries' logs go the same way."""

import logging
import sys
import time
from collections import Counter
from typing import Any

import structlog
from structlog.typing import EventDict

from referee.core.storage.damage import is_damage

_QUIET_FOR = 3600


class _Seldom:
    """An entry with `seldom=True` is logged once an hour for each network, with how many were
    held back meanwhile. With `seldom="in all"`, its network makes no difference."""

    def __init__(self) -> None:
        self._next: dict[object, float] = {}
        self._held: Counter[object] = Counter()

    def __call__(self, logger: object, level: str, entry: EventDict) -> EventDict:
        if not (seldom := entry.pop("seldom", False)):
            return entry
        kind = entry["event"], entry.get("network") if seldom is True else None
        if time.monotonic() < self._next.get(kind, 0):
            self._held[kind] += 1
            raise structlog.DropEvent
        self._next[kind] = time.monotonic() + _QUIET_FOR
        if held := self._held.pop(kind, 0):
            entry["repeats"] = held
        return entry


def _unless_damage(logger: object, level: str, entry: EventDict) -> EventDict:
    """Drop an error log entry caused by database corruption, which is logged separately."""
    if level in ("error", "exception") and (error := sys.exception()) and is_damage(error):
        raise structlog.DropEvent
    return entry


def configure(level: str, *, json: bool = False) -> None:
    shared: list[Any] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        # As plain text: a rich traceback would show local variables, and so hands and passwords.
        structlog.processors.format_exc_info,
    ]
    renderer: Any = structlog.processors.JSONRenderer()
    if not json:
        renderer = structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
        )
    structlog.configure(
        processors=[_unless_damage, *shared, _Seldom(), renderer],
        wrapper_class=structlog.make_filtering_bound_logger(level.lower()),
        logger_factory=lambda *_: structlog.WriteLogger(sys.stderr),
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=shared)
    )
    # Below WARNING the libraries log raw traffic, passwords included.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)


def leave_to_logging() -> None:
    """Route the log to `logging`, so that an author's tests print it only beside a failure."""
    if not structlog.is_configured():
        structlog.configure(logger_factory=structlog.stdlib.LoggerFactory())
        logging.getLogger("referee").addHandler(logging.NullHandler())
