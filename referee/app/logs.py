"""Logging to standard error, for people or as JSON. Libraries' logs go the same way."""

import logging
import sys
from typing import Any

import structlog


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
        processors=[*shared, renderer],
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
    """In someone's tests: print nothing, but let pytest show errors beside a failure."""
    if not structlog.is_configured():
        structlog.configure(logger_factory=structlog.stdlib.LoggerFactory())
        logging.getLogger("referee").addHandler(logging.NullHandler())
