"""Fetching what has happened: one sync, with its gaps filled."""

import heapq
from collections.abc import Iterable
from typing import Any, NamedTuple

import nio
import structlog

from referee.transports.matrix.client import Client
from referee.transports.matrix.retrying import Refused

log = structlog.get_logger()

_MESSAGES = ["m.room.message", "m.room.encrypted", "m.reaction"]
_STATE = ["m.room.create", "m.room.member", "m.room.encryption", "m.room.tombstone"]
_EVENTS = {"types": _MESSAGES + _STATE}
_NOTHING = {"not_types": ["*"]}
_FILTER = {
    "presence": _NOTHING,
    "account_data": _NOTHING,
    "room": {
        "timeline": _EVENTS | {"limit": 20},
        "state": {"types": _STATE},
        "ephemeral": _NOTHING,
        "account_data": _NOTHING,
    },
}
_PAGE = 50


class RoomEvent(NamedTuple):
    room_id: str
    source: dict[str, Any]


async def upload_filter(client: Client) -> str:
    """Upload the sync filter and return its id, so that it is not validated with every sync."""
    return str((await client.upload_filter(**_FILTER)).filter_id)


async def sync(
    client: Client, filter_id: str, since: str | None, patience: float
) -> nio.SyncResponse:
    """Return a Matrix sync from token `since`, waiting up to `patience` seconds for new events."""
    if not client.next_batch:  # A new client knows no rooms.
        return await client.sync(0, filter_id, since, full_state=True)
    return await client.sync(int(patience * 1000), filter_id, since)


async def messages(client: Client, news: nio.SyncResponse, since: str | None) -> list[RoomEvent]:
    """Return others' messages since the last sync, each room's in order, interleaved by time."""
    if since is None:
        return []  # On the very first run, or after a restore, all of it is history.
    rooms = [
        [
            RoomEvent(room_id, event.source)
            for event in await _timeline(client, room_id, info.timeline, since)
            if event.source["type"] in _MESSAGES and event.sender != client.user_id
        ]
        for room_id, info in news.rooms.join.items()
    ]
    return list(heapq.merge(*rooms, key=lambda event: event.source["origin_server_ts"]))


async def _timeline(
    client: Client, room_id: str, timeline: nio.Timeline, since: str
) -> list[nio.Event]:
    """Return a room's events, oldest first, back to the last sync or to our own arrival."""
    newest_first: list[nio.Event] = []
    page: Iterable[Any] = reversed(timeline.events)
    earlier = timeline.prev_batch if timeline.limited else None
    while True:
        for event in page:
            if _is_arrival(event, client.user_id):
                return newest_first[::-1]
            if isinstance(event, nio.Event):
                newest_first.append(event)
        if earlier is None:
            return newest_first[::-1]
        try:
            answer = await client.room_messages(
                room_id, start=earlier, end=since, limit=_PAGE, message_filter=_EVENTS
            )
        except Refused as refusal:
            log.warning("missed messages cannot be read", room=room_id, cause=str(refusal))
            return newest_first[::-1]
        page, earlier = answer.chunk, answer.end if answer.end != earlier else None


def _is_arrival(event: object, user: str) -> bool:
    if not isinstance(event, nio.RoomMemberEvent) or event.state_key != user:
        return False
    return bool(event.membership == "join" and event.prev_membership != "join")
