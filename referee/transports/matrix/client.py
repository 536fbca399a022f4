"""nio's client, made to raise when a request fails and to survive being killed."""

import json
import logging
import sqlite3
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from contextlib import closing
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import aiohttp
import msgspec
import nio
import structlog
from nio.store import SqliteStore

from referee.transports.matrix.retrying import (
    LoggedOut,
    NeedsProof,
    Refused,
    Throttled,
    Unavailable,
)

log = structlog.get_logger()

# nio's warnings quote the events that they are about.
logging.getLogger("nio").setLevel(logging.CRITICAL)

KEYS = "keys.db"
REQUEST_SECONDS = 120
_PASSING_REFUSALS = {"M_CONSENT_NOT_GIVEN", "M_RESOURCE_LIMIT_EXCEEDED", "M_USER_SUSPENDED"}
MADE_FOR = "referee.made_for"
"""The key, in the creation event of a direct room, that names the person whom it is for."""
_PARTS_OF_A_ROOM = {
    "invite": ["invite_state"],
    "join": ["state", "timeline"],
    "leave": ["state", "timeline"],
}


class _Flow(msgspec.Struct):
    stages: list[str] = []


class _Error(msgspec.Struct):
    errcode: str = ""
    error: str = ""
    retry_after_ms: int | None = None
    soft_logout: bool = False
    # These four are from a request for more proof of who we are.
    flows: list[_Flow] | None = None
    params: dict[str, Any] | None = None
    session: str | None = None
    msg: str = ""


class Client(nio.AsyncClient):  # type: ignore[misc]
    """A client whose requests succeed or raise `Unavailable` or `Refused`, and are not retried."""

    def __init__(self, homeserver: str, user: str, device: str | None, folder: Path) -> None:
        config = nio.AsyncClientConfig(store=SqliteStore, store_name=KEYS)
        super().__init__(homeserver.rstrip("/"), user, device, str(folder), config)
        self.signing: Callable[[], Awaitable[bool]] | None = None
        """The job that cross-signs the device, or `None` once it has said that this is settled."""
        self.made_for: dict[str, str] = {}
        """The person for whom we made each direct room, whether or not they could be invited."""
        self.unreachable: set[str] = set()
        """The users whose homeservers did not answer the latest request for their keys."""
        self.withheld: list[dict[str, Any]] = []
        """The latest sync's notices of room keys that we will not be given."""

    async def send(
        self,
        method: str,
        path: str,
        data: Any = None,
        headers: dict[str, str] | None = None,
        trace_context: Any = None,
        timeout: float | None = None,
    ) -> aiohttp.ClientResponse:
        limit = aiohttp.ClientTimeout(total=timeout or REQUEST_SECONDS)
        try:
            response: aiohttp.ClientResponse = await super().send(
                method, path, data, headers, trace_context, limit
            )
            body = await response.read()
        except (aiohttp.ClientError, OSError) as error:
            # Other errors may quote the request, headers and all.
            cause = str(error) if isinstance(error, OSError) else ""
            raise Unavailable(cause or type(error).__name__) from None
        if not response.ok:
            raise _failure(response, body)
        return response

    async def parse_body(self, transport_response: aiohttp.ClientResponse) -> Any:
        """Return an answer's JSON, with the empty fields that nio requires and ruma omits."""
        try:
            body = json.loads(await transport_response.read())
        except ValueError:
            return {}  # Not filled in, or a proxy's page would say that a player has no keys.
        match transport_response.url.name, body:
            case "query", dict():
                body.setdefault("device_keys", {})
            case "claim", dict():
                body.setdefault("one_time_keys", {})
            case "messages", dict():
                body.setdefault("chunk", [])
            case "sync", {"rooms": dict(rooms)}:
                for kind, parts in _PARTS_OF_A_ROOM.items():
                    for room, part in product(rooms.get(kind, {}).values(), parts):
                        room.setdefault(part, {}).setdefault("events", [])
        return body

    async def receive_response(self, response: nio.Response) -> None:
        if isinstance(response, nio.ErrorResponse):
            raise Unavailable(f"the homeserver's answer made no sense ({type(response).__name__})")
        if isinstance(response, nio.SyncResponse):
            for info in response.rooms.join.values():
                info.timeline.events = list(map(_with_deprecated_fields, info.timeline.events))
            # The ratchet that opens a room key must not be saved without that key.
            with self.store.database.atomic():
                await self._absorb(response)
        elif isinstance(response, nio.RoomMessagesResponse):  # nio would only decrypt it
            response.chunk = list(map(_with_deprecated_fields, response.chunk))
        else:
            if isinstance(response, nio.KeysQueryResponse):
                # nio would conclude that they have no devices, and never ask again.
                for user in _failed(response.device_keys, response):
                    if not response.device_keys[user]:
                        del response.device_keys[user]
            await super().receive_response(response)

    async def _absorb(self, sync: nio.SyncResponse) -> None:
        """Apply a sync's encryption keys and room state to the client, skipping its messages.

        Left to itself, nio raises on a malformed key from a stranger, and believes a "state
        event" that any member has wrapped in an encrypted message.
        """
        self.withheld = [
            event.source
            for event in sync.to_device_events
            if isinstance(event, nio.UnknownToDeviceEvent) and event.type == "m.room_key.withheld"
        ]
        for event in sync.to_device_events:
            try:
                self.olm.handle_to_device_event(event)
            except Exception as error:
                log.warning("unreadable device message", cause=type(error).__name__)

        joined = {
            room_id: nio.RoomInfo(nio.Timeline([], False, None), state_changes(info), [], [])
            for room_id, info in sync.rooms.join.items()
        }
        rooms = nio.Rooms({}, joined, {})
        await super().receive_response(
            nio.SyncResponse(
                sync.next_batch, rooms, sync.device_key_count, sync.device_list, [], []
            )
        )
        for room_id, info in joined.items():
            self.rooms[room_id].members_synced = True  # members are never loaded lazily
            for event in info.state:
                is_ours = event.source["type"] == "m.room.create" and event.sender == self.user_id
                if is_ours and (user := event.source["content"].get(MADE_FOR)):
                    self.made_for[room_id] = user
        for room_id in (sync.rooms.leave.keys() | sync.rooms.invite.keys()) - joined.keys():
            self.rooms.pop(room_id, None)
            self.made_for.pop(room_id, None)
        # nio overlooks those who share only plain rooms with us, and a count of zero.
        self.olm.add_changed_users(self.olm.tracked_users.intersection(sync.device_list.changed))
        self.olm.uploaded_key_count = sync.device_key_count.signed_curve25519 or 0

    async def keys_upload(self) -> Any:
        """Save one-time keys before publishing them. The other way round, a crash leaves keys on
        the homeserver that we cannot use, under ids that we would try to use again."""
        keys = self.olm.share_keys()
        self.olm.save_account()
        return await self._send(
            nio.KeysUploadResponse, *nio.Api.keys_upload(self.access_token, keys)
        )

    async def query_keys(self, users: Collection[str]) -> None:
        """Fetch these users' keys. Unlike `keys_query`, this waits for no other user's server."""
        request = nio.Api.keys_query(self.access_token, users)
        response = await self._send(nio.KeysQueryResponse, *request)
        self.unreachable.difference_update(users)
        self.unreachable |= _failed(users, response) - response.device_keys.keys()

    async def keys_claim(self, user_set: Mapping[str, Iterable[str]]) -> Any:
        response = await super().keys_claim(user_set)
        self.unreachable |= _failed(user_set, response) - response.one_time_keys.keys()
        return response

    def own_device_keys(self) -> dict[str, Any]:
        """Return this device's ids, algorithms and public keys, built from our local account."""
        keys = self.olm.account.identity_keys
        return {
            "user_id": self.user_id,
            "device_id": self.device_id,
            "algorithms": self.olm._algorithms,
            "keys": {f"{kind}:{self.device_id}": keys[kind] for kind in ("curve25519", "ed25519")},
        }

    async def post(self, path: str, body: object) -> dict[str, Any]:
        """POST JSON to a client API path and return the whole reply, where nio's methods cannot."""
        headers = {
            "Authorization": f"Bearer {self.access_token}",
            "Content-Type": "application/json",
        }
        response = await self.send("POST", f"/_matrix/client/v3/{path}", json.dumps(body), headers)
        try:
            return msgspec.json.decode(await response.read(), type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise Unavailable(f"the homeserver's answer made no sense ({path})") from None

    async def own_devices_with_keys(self) -> set[str]:
        """Fetch the ids of our devices that have keys. Unlike `keys_query`, this needs no store."""
        request = nio.Api.keys_query(self.access_token, [self.user_id])
        response = await self._send(nio.KeysQueryResponse, *request)
        return set(response.device_keys.get(self.user_id, ()))

    async def join_through(self, room_id: str, member: str) -> None:
        """Join by way of a member's homeserver, since ours may never have heard of the room."""
        server = member.partition(":")[2]
        query = urlencode({"via": server, "server_name": server})
        path = f"/_matrix/client/v3/join/{quote(room_id, safe='')}?{query}"
        await self._send(nio.JoinResponse, "POST", path, "{}")

    async def close(self) -> None:
        await super().close()
        if self.store:
            self.store.database.close()


def forget_devices(folder: Path, user: str) -> None:
    """Delete a user's devices from the key store, where nio would only mark them as deleted."""
    if not (folder / KEYS).is_file() or not (folder / KEYS).stat().st_size:
        return
    with closing(sqlite3.connect(folder / KEYS)) as db:
        with db:
            theirs = "SELECT id FROM devicekeys WHERE user_id = ?"
            for table in ("keys", "devicetruststate"):
                db.execute(f"DELETE FROM {table} WHERE device_id IN ({theirs})", (user,))
            db.execute("DELETE FROM devicekeys WHERE user_id = ?", (user,))
        db.execute("VACUUM")


def state_changes(info: nio.RoomInfo) -> list[nio.Event]:
    """Return the state events in one room's part of a sync, oldest first.

    That includes some that nio calls bad, such as the creation of an upgraded room of version 12.
    """
    events = [*info.state, *info.timeline.events]
    return [e for e in events if isinstance(e, nio.Event | nio.BadEvent) and _is_state(e.source)]


def _is_state(source: dict[str, Any]) -> bool:
    # Only members have keys of their own: a tombstone under another key is no tombstone.
    key = source.get("state_key")
    return key is not None if source["type"] == "m.room.member" else key == ""


def _with_deprecated_fields(event: Any) -> Any:
    """Re-parse an encrypted event that nio rejected, with blanks for missing deprecated fields."""
    match event:
        case nio.BadEvent(type="m.room.encrypted", source={"content": dict(content)}):
            blanks = {"sender_key": "", "device_id": ""}
            return nio.Event.parse_event(event.source | {"content": blanks | content})
    return event


def _failed(users: Iterable[str], response: Any) -> set[str]:
    """Return the users whose homeservers are listed in the response's `failures`."""
    return {user for user in users if user.partition(":")[2] in response.failures}


def _failure(response: aiohttp.ClientResponse, body: bytes) -> Exception:
    try:
        error = msgspec.json.decode(body, type=_Error)
    except (msgspec.DecodeError, UnicodeDecodeError):
        error = None
    if response.status == 429:
        header = response.headers.get("Retry-After", "")
        seconds = int(header) if header.isdecimal() else 5
        exact = error and error.retry_after_ms
        return Throttled(max(exact / 1000 if exact else seconds, 0.05))
    if error and error.flows is not None:
        cause = error.error or error.msg or "The homeserver wants more proof than the access token."
        alone = [flow.stages[0] for flow in error.flows if len(flow.stages) == 1]
        return NeedsProof(cause, error.session, {s: (error.params or {}).get(s) for s in alone})
    if response.status == 413:  # Usually a proxy's page, with no error code.
        return Refused("HTTP 413: too large")
    if error is None or not error.errcode:
        return Unavailable(f"HTTP {response.status}, and not from a Matrix homeserver")
    if error.errcode == "M_UNKNOWN_TOKEN":
        return LoggedOut(device_survives=error.soft_logout)
    cause = f"{error.errcode}: {error.error}"
    if response.status >= 500 or response.status == 401 or error.errcode in _PASSING_REFUSALS:
        return Unavailable(cause)
    return Refused(cause)
