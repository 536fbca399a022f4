"""Sharing the account's one rate limit among rooms.

Until the homeserver says to wait, everyone sends at once. From then on, destinations go one at a
time in the order in which they began to wait, until none is left waiting.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from time import monotonic

import structlog

from referee.core.values.messages import Address, Outgoing
from referee.transports.matrix.retrying import Throttled

log = structlog.get_logger()

_LONGEST_TURN = 5
"""Seconds after which the next destination goes too, so that one slow room holds up no other."""
_HANDS_WAIT, _LISTINGS_WAIT = 120, 180
"""Extra seconds that a destination waits if it has only hands, or only listings. A player needs
both the room's news and their hand, so nobody moves later for hearing the room's first."""


class Turns:
    def __init__(self, queue_for: Callable[[Address], Sequence[Outgoing]]) -> None:
        self._queue_for = queue_for
        self._since: dict[Address, float] = {}
        self._waiting: dict[Address, asyncio.Future[None]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._limited_until = 0.0

    @asynccontextmanager
    async def take(self, to: Address) -> AsyncIterator[None]:
        """Wait for `to`'s turn to send. Swallow a `Throttled` in the block, keeping its place."""
        since = self._since.pop(to, monotonic())
        if self._timer:
            self._since[to] = since
            self._waiting[to] = asyncio.get_running_loop().create_future()
            await self._waiting[to]
            del self._since[to]
        try:
            yield
        except Throttled as limit:
            log.info("rate limited", doing=f"sending to {to}", seconds=limit.seconds)
            advice = "have its administrator lift the referee's rate limit"
            log.warning("the homeserver is throttling replies", advice=advice, seldom=True)
            self._since[to], self._limited_until = since, monotonic() + limit.seconds
            self._plan(limit.seconds)
        finally:
            if self._timer and monotonic() >= self._limited_until:
                self._plan(0)

    def _plan(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._let_one_go)

    def _let_one_go(self) -> None:
        self._timer = None
        if waiting := [to for to, turn in self._waiting.items() if not turn.done()]:
            first = min(waiting, key=lambda to: self._since[to] + self._extra_wait(to))
            self._waiting.pop(first).set_result(None)
            self._plan(_LONGEST_TURN)

    def _extra_wait(self, to: Address) -> float:
        play = [message for message in self._queue_for(to) if message.urgent]
        if not play:
            return _LISTINGS_WAIT
        return _HANDS_WAIT if to.private and not any(message.asked for message in play) else 0
