"""One Matrix account: connecting, keeping up, and connecting again."""

import asyncio
import hashlib
import secrets
from functools import partial
from io import BytesIO
from mimetypes import guess_type
from pathlib import Path
from time import monotonic

import nio
import structlog

from referee.core.values.messages import Person
from referee.transports.backoff import Backoff
from referee.transports.base import Link, NetworkError, Transport
from referee.transports.matrix import federation, sync
from referee.transports.matrix.client import Client
from referee.transports.matrix.device_login import Login
from referee.transports.matrix.direct import DirectRooms
from referee.transports.matrix.encryption import tend_keys
from referee.transports.matrix.inbox import KEY_PATIENCE, Inbox
from referee.transports.matrix.matrix_settings import MatrixSettings
from referee.transports.matrix.reactions import Questions
from referee.transports.matrix.retrying import (
    PAUSES,
    Jobs,
    LoggedOut,
    Refused,
    Unavailable,
    wait_after,
)
from referee.transports.matrix.rooms import Rooms
from referee.transports.matrix.sending import Sender

log = structlog.get_logger()

LONG_POLL = 30.0
POLL_WHILE_BEHIND = 1.0
_ROUND_TRIP = "referee.round_trip"
_LONGEST_WAIT_FOR_KEYS = KEY_PATIENCE + 2


class RoundTrip:
    """A message to our own device. The sync that returns it has every room's earlier events."""

    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self.seconds: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        self._sent_at: float | None = None
        self._back_at: float | None = None

    async def send(self, client: Client) -> None:
        self._sent_at = self._sent_at or monotonic()
        message = nio.ToDeviceMessage(
            _ROUND_TRIP, client.user_id, client.device_id, {"id": self.id}
        )
        await client.to_device(message)

    def note(self, news: nio.SyncResponse, *, is_behind: bool) -> None:
        """Set `seconds` once a handled sync has echoed our ping, or a bit later if `is_behind`."""
        if any(event.source.get("content") == {"id": self.id} for event in news.to_device_events):
            self._back_at = self._back_at or monotonic()
        if not (self._sent_at and self._back_at) or self.seconds.done():
            return
        if not is_behind or monotonic() > self._back_at + _LONGEST_WAIT_FOR_KEYS:
            self.seconds.set_result(self._back_at - self._sent_at)


class MatrixTransport(Transport):
    def __init__(self, settings: MatrixSettings, secret: str, link: Link, folder: Path) -> None:
        self._folder = folder
        self._settings = settings
        self._link = link
        self._login = Login(settings, secret, link)
        self._connection: Connection | None = None
        self._round_trip: RoundTrip | None = None

    async def run(self) -> None:
        backoff = Backoff(*PAUSES)
        while True:
            try:
                await self._serve(backoff)
            except NetworkError:
                raise
            except Exception as error:
                if isinstance(error, LoggedOut):
                    self._login.lost(error)
                await wait_after(error, "connecting", backoff)

    async def round_trip(self) -> float:
        self._round_trip = trip = RoundTrip()
        if self._connection:
            self._connection.make(trip)
        return await trip.seconds

    async def can_hear(self, person: Person) -> bool:
        return self._connection is not None and await self._connection.can_hear(person)

    def is_connected(self) -> bool:
        return self._connection is not None and self._connection.has_synced

    def is_present(self, room: str, person: str) -> bool:
        return self._connection is None or self._connection.is_present(room, person)

    def people(self, room: str) -> list[Person]:
        return self._connection.people(room) if self._connection else []

    def name_of(self, room: str, person: str) -> str | None:
        return self._connection.name_of(room, person) if self._connection else None

    async def _serve(self, backoff: Backoff) -> None:
        client = self._login.new_client()
        try:
            await self._login.log_in(client)
            # First, since a room that is joined while the profile changes may keep the old one.
            await _update_profile(client, self._settings, self._folder, self._link)
            self._connection = Connection(client, self._settings, self._link)
            if self._round_trip and not self._round_trip.seconds.done():
                self._connection.make(self._round_trip)
            await self._connection.catch_up()
            log.info("connected", user=client.user_id, rooms=len(client.rooms))
            while True:
                await self._connection.keep_up()
                backoff.reset()
        finally:
            connection, self._connection = self._connection, None
            if connection:
                await connection.close()
            await client.close()


class Connection:
    """The state that lasts only while syncs succeed. It starts from what is on disk, so coming back
    from an outage is the same as starting after a crash."""

    def __init__(self, client: Client, settings: MatrixSettings, link: Link) -> None:
        self._client = client
        self._link = link
        self._jobs = Jobs()
        self._rooms = Rooms(client, self._jobs, settings, link)
        direct = DirectRooms(client, self._jobs, self._rooms, settings, link)
        questions = Questions(settings.user, link)
        self._sender = Sender(client, self._jobs, self._rooms, direct, questions, link)
        self._inbox = Inbox(
            client, self._jobs, self._rooms, self._sender, questions, settings, link
        )
        self._round_trip: RoundTrip | None = None
        self._filter_id = ""
        self.has_synced = False
        self._game_rooms: set[str] = set()
        self._entered: set[str] = set()

    async def catch_up(self) -> None:
        if self._client.should_upload_keys:
            await self._client.keys_upload()  # before joining anything, or nobody could write to us
        self._filter_id = await sync.upload_filter(self._client)
        await self.keep_up()
        self.has_synced = True
        self._jobs.start("watching", "the outbox", self._watch_outbox)

    async def keep_up(self) -> None:
        """Wait for one sync, then update rooms, start pending sends and handle the new messages."""
        client, since = self._client, self._inbox.token
        patience = POLL_WHILE_BEHIND if self._inbox.rooms_behind() else LONG_POLL
        news = await sync.sync(client, self._filter_id, since, patience)
        if since is None:
            self._rooms.find_direct_rooms(news)
        if rooms_changed := self._rooms.update(news):
            self._game_rooms = self._rooms.game_rooms()
        self._sender.dispatch(rooms_changed=rooms_changed or bool(news.device_list.changed))
        events = await sync.messages(client, news, since)
        self._inbox.receive(events, news.next_batch, new_keys=bool(news.to_device_events))
        self._report_presence()
        if self._round_trip:
            self._round_trip.note(news, is_behind=bool(self._inbox.rooms_behind()))
        self._jobs.start("tending", "keys", partial(tend_keys, client))

    def make(self, trip: RoundTrip) -> None:
        self._round_trip = trip
        self._jobs.start("making round trip", trip.id, partial(trip.send, self._client))

    async def can_hear(self, person: Person) -> bool:
        return await federation.answers(self._client, person.id)

    def is_present(self, room: str, person: str) -> bool:
        current = self._rooms.current(room)
        # Someone behind a bridge is `@bot:server <name>`, and is here as long as the bot is.
        user = person.partition(" ")[0]
        return current is None or self._rooms.has_joined(user, current.room_id)

    def people(self, room: str) -> list[Person]:
        if (current := self._rooms.current(room)) is None:
            return []
        return [
            self._rooms.person(user, current.room_id)
            for user, member in current.users.items()
            if user != self._client.user_id and not member.invited
        ]

    def name_of(self, room: str, person: str) -> str | None:
        current = self._rooms.current(room)
        return self._rooms.display_name(person, current.room_id) if current else None

    async def close(self) -> None:
        self._link.exited(self._entered)
        await self._jobs.stop()

    async def _watch_outbox(self) -> None:
        while True:
            self._sender.dispatch()
            await self._link.changed()

    def _report_presence(self) -> None:
        if gone := self._entered - self._game_rooms:
            self._entered -= gone
            self._link.exited(gone)
        if caught_up := self._game_rooms - self._entered - self._inbox.rooms_behind():
            self._entered |= caught_up
            self._link.entered(caught_up, recap=False)


async def _update_profile(
    client: Client, settings: MatrixSettings, folder: Path, link: Link
) -> None:
    """Set the display name and avatar where they differ, since a change is announced in every room.
    A failure must not hold up play, so it is logged and left for the next connection."""
    if not (settings.display_name or settings.avatar):
        return
    try:
        profile = await client.get_profile()
        if settings.display_name not in (None, profile.displayname):
            await client.set_displayname(settings.display_name)
        if settings.avatar:
            address = await _upload_avatar(client, folder / settings.avatar, link)
            if address != profile.avatar_url:
                await client.set_avatar(address)
    except (Refused, Unavailable, OSError) as error:
        log.warning("cannot set the profile", cause=str(error))


async def _upload_avatar(client: Client, file: Path, link: Link) -> str:
    image = file.read_bytes()
    key = f"{client.user_id}/avatar/{hashlib.sha256(image).hexdigest()}"
    if not (address := link.recall(key, str)):
        answer, _ = await client.upload(BytesIO(image), guess_type(file)[0], filesize=len(image))
        address = str(answer.content_uri)
        link.remember(key, address)
    return address
