"""Read receipts, which show a player that a line was seen even if it got no answer."""

from contextlib import suppress
from functools import partial
from urllib.parse import quote

from referee.transports.matrix.client import Client
from referee.transports.matrix.failures import Refused
from referee.transports.matrix.retrying import Jobs


class Receipts:
    def __init__(self, client: Client, jobs: Jobs) -> None:
        self._client = client
        self._jobs = jobs
        self._latest: dict[str, str] = {}

    def note(self, room_id: str, event_id: str) -> None:
        self._latest[room_id] = event_id
        self._jobs.start("marking as read", room_id, partial(self._send, room_id))

    async def _send(self, room_id: str) -> None:
        """Mark a room as read up to its latest event. One receipt covers all that came before."""
        while event_id := self._latest.pop(room_id, None):
            room, event = quote(room_id, safe=""), quote(event_id, safe="")
            with suppress(Refused):
                await self._client.post(f"rooms/{room}/receipt/m.read/{event}", {})
