"""Slow work on a match, in other processes, where it can neither delay nor stop the networks.

A worker starts when there is work and no idle worker, and ends when the referee's end of its pipe
closes, or when its work runs past its time. It loads the plugins for itself.
"""

import asyncio
import faulthandler
import math
import os
import signal
import traceback
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from referee.app import logs
from referee.core.match.record import Entry, Match
from referee.core.match.rulebook import Rulebook
from referee.core.replay import Recording
from referee.loading.plugins import Plugins

T = TypeVar("T")

_TO_START = 30
"""Seconds that a worker has beyond its work's, before it is ended from outside."""
_MOST_SLOW = 4


class WorkerLost(Exception):
    """A worker crashed, or ran past its time."""


class _Packed(NamedTuple):
    """A `Recording` without its game, which the worker has for itself."""

    match: Match
    cards: bytes
    log: list[Entry]


class Workers:
    """Runs work in the order that it came. Slow work leaves one worker for the rest.

    Work that no person waits for queues outside, so a person waits only for what has begun.
    """

    def __init__(self, plugins: Iterable[Path]) -> None:
        self._plugins = tuple(plugins)
        self._quick = asyncio.Semaphore(1)
        slow = min(max(1, (os.cpu_count() or 1) - 1), _MOST_SLOW)
        self._slow = asyncio.Semaphore(slow)
        self._unwatched = {False: asyncio.Semaphore(1), True: asyncio.Semaphore(slow)}
        os.environ["PYTHONSAFEPATH"] = "1"  # No stray file in this folder is taken for a module.

    async def run(
        self,
        work: Callable[..., T],
        *arguments: Any,
        seconds: float,
        is_slow: bool,
        is_awaited: bool = True,
    ) -> T:
        """Return `work(*arguments)` from a subprocess; a crash or timeout is `WorkerLost`."""
        import anyio.to_process  # Many runs never need it.

        job = partial(_in_worker, self._plugins, seconds, work, _packed(list(arguments)))
        outside = nullcontext() if is_awaited else self._unwatched[is_slow]
        worker = self._slow if is_slow else self._quick
        try:
            async with outside, worker, asyncio.timeout(seconds + _TO_START):
                unlimited = anyio.CapacityLimiter(math.inf)
                return await anyio.to_process.run_sync(job, cancellable=True, limiter=unlimited)
        except (anyio.BrokenWorkerProcess, OSError) as error:
            raise WorkerLost(f"a worker crashed, or took over {seconds} seconds") from error


def _packed(value: Any) -> Any:
    if isinstance(value, Recording):
        return _Packed(value.match, value.cards.encoded, value.log)
    return list(map(_packed, value)) if type(value) is list else value


def _unpacked(value: Any, games: dict[str, Rulebook]) -> Any:
    if isinstance(value, _Packed):
        rulebook = games[value.match.game]
        cards = rulebook.pinned(value.match.terms.cards, lambda _: value.cards)
        return Recording(value.match, rulebook, cards, value.log)
    return [_unpacked(each, games) for each in value] if type(value) is list else value


def _in_worker(
    plugins: tuple[Path, ...], seconds: float, work: Callable[..., T], arguments: list[Any]
) -> T:
    games = _set_up(plugins)
    faulthandler.dump_traceback_later(seconds, exit=True)  # It ends even a loop in C.
    try:
        return work(*_unpacked(arguments, games))
    except Exception as error:
        error.add_note(traceback.format_exc())  # A traceback does not cross to another process.
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()


@cache
def _set_up(plugins: tuple[Path, ...]) -> dict[str, Rulebook]:
    logs.configure("error")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    return Plugins.installed(plugins).games()
