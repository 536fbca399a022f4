"""A round trip through the homeserver: a message to our own device, which a sync brings back.

The sync that has it also has every room's events from before it.
"""

import asyncio
import secrets
from time import monotonic

import nio

from referee.transports.matrix.client import Client
from referee.transports.matrix.inbox import KEY_PATIENCE

_TYPE = "referee.round_trip"
_LONGEST_WAIT_FOR_KEYS = KEY_PATIENCE + 2


class RoundTrip:
    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self.seconds: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        self._sent_at: float | None = None
        self._back_at: float | None = None

    async def send(self, client: Client) -> None:
        self._sent_at = self._sent_at or monotonic()
        message = nio.ToDeviceMessage(_TYPE, client.user_id, client.device_id, {"id": self.id})
        await client.to_device(message)

    def note(self, news: nio.SyncResponse, *, is_behind: bool) -> None:
        """Finish the trip if a sync has brought it back. Call this once the sync has been heard,
        with `is_behind` if some of it still waits for a key."""
        if any(event.source.get("content") == {"id": self.id} for event in news.to_device_events):
            self._back_at = self._back_at or monotonic()
        if not (self._sent_at and self._back_at) or self.seconds.done():
            return
        if not is_behind or monotonic() > self._back_at + _LONGEST_WAIT_FOR_KEYS:
            self.seconds.set_result(self._back_at - self._sent_at)
