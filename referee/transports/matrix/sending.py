"""Emptying the outbox: each reply once, as one event, with one task for each destination."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

import nio
import structlog

from referee.core.values.errors import StoreError
from referee.core.values.messages import Address, Attachment, Outgoing
from referee.transports.base import Link
from referee.transports.matrix.client import Client
from referee.transports.matrix.direct import DirectRooms
from referee.transports.matrix.encryption import share_room_key
from referee.transports.matrix.reactions import Questions
from referee.transports.matrix.rendering import LARGEST, for_a_bridge, in_thread, notices, size
from referee.transports.matrix.retrying import Jobs, Refused, Throttled, Unavailable
from referee.transports.matrix.rooms import Rooms
from referee.transports.matrix.turns import Turns
from referee.transports.matrix.uploads import upload

log = structlog.get_logger()

_PROBE = "referee.probe"
"""The type of an empty event, which clients do not show."""
_APOLOGY = "The server would not take one of my messages. Ask again for anything that you missed."
_ATTEMPTS = ("event", "event", "probe", "event", "event", "probe", "event", "event", "apology")
"""What is sent in turn while an event fails. No error tells an outage from an event that will never
pass, so one is given up only if its room takes everything else. Otherwise this starts again."""


@dataclass
class Sender:
    """The sender of one account's queues.

    A message's id is its transaction id, so the homeserver ignores a second attempt. For the same
    reason, a message that may have arrived is never merged into another.
    """

    _client: Client
    _jobs: Jobs
    _rooms: Rooms
    _direct: DirectRooms
    _questions: Questions
    _link: Link

    def __post_init__(self) -> None:
        self._lost_threads: set[str] = set()
        # For each message that may have arrived, how many of its events surely did. Only the
        # first text of a queue is ever sent, so only that can have been tried before.
        texts = ([m for m in queue if not m.attachment] for queue in self._link.queues().values())
        self._tried = {queue[0].id: 0 for queue in texts if queue}
        self._turns = Turns(lambda to: self._link.queues().get(to, ()))
        self._direct.on_can_invite = partial(self.dispatch, rooms_changed=True)
        self._sharing: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._uploads: dict[str, list[dict[str, Any]]] = {}
        self._attempts: dict[tuple[str, str], int] = {}
        self._room_changes = 0
        self._stuck_at: dict[Address, tuple[int, str]] = {}

    def dispatch(self, *, rooms_changed: bool = False) -> None:
        """Start a sending job for each non-empty queue, unless it is stuck and nothing is new."""
        if rooms_changed:
            self._room_changes += 1
        queues = self._link.queues()
        files = {m.id: m for queue in queues.values() for m in queue if m.attachment}
        self._uploads = {id: events for id, events in self._uploads.items() if id in files}
        for id, message in files.items():
            if message.attachment and id not in self._uploads:
                upload_it = partial(self._upload, message, message.attachment)
                self._jobs.start("uploading", id, upload_it)
        for to in queues:
            if self._worth_trying(to):
                self._jobs.start("sending to", to, partial(self._empty_queue, to))

    def _worth_trying(self, to: Address) -> tuple[int, str] | None:
        """Return a queue's (room change count, last message id), or `None` if empty or stuck."""
        queue = self._ready(to)
        circumstances = (self._room_changes, queue[-1].id) if queue else None
        return None if circumstances == self._stuck_at.get(to) else circumstances

    async def _empty_queue(self, to: Address) -> None:
        send_next = self._send_to_person if to.private else self._send_to_room
        while circumstances := self._worth_trying(to):
            self._stuck_at.pop(to, None)
            # Inviting someone is under another limit, and so needs no turn.
            if to.private and await self._direct.room_for(to) is None:
                self._stuck_at[to] = circumstances
                continue
            if to.private and self._direct.drop_needless_welcome(to):
                continue
            async with self._turns.take(to):
                if not await send_next(to):
                    self._stuck_at[to] = circumstances

    async def _send_to_room(self, to: Address) -> bool:
        """Send a room's next event, or drop what cannot be sent. Return false if it must wait."""
        room = self._rooms.current(to.target)
        if room is None and self._rooms.is_expected(to.target):
            return False
        if room is None:
            self._drop(to, "the referee is not in the room")
            return True
        try:
            if room.encrypted:
                await self._share_key(room)
            await self._send_event(to, room)
        except Refused as refusal:
            if await self._was_just_upgraded(room):
                return False
            self._drop(to, str(refusal))
        return True

    async def _send_to_person(self, to: Address) -> bool:
        user = to.target
        room = await self._direct.room_for(to)
        if room is None:
            return False
        try:
            if not await self._direct.is_private(room, user):
                return False  # The next sync will say who came or went.
            if room.encrypted:
                await self._share_key(room)
            if self._direct.holds_nobody_else(room, user):
                await self._send_event(to, room)
                self._direct.reached(user)
        except Refused as refusal:
            self._direct.give_up_on(room, refusal)
        return True

    async def _upload(self, message: Outgoing, file: Attachment) -> None:
        """Upload a message's file, while the rest of its queue goes on.

        If that fails though the homeserver answers, whoever asked gets the message's text instead.
        """
        to = message.to
        room = await self._direct.room_for(to) if to.private else self._rooms.current(to.target)
        if room is None:
            if to.private or self._rooms.is_expected(to.target):
                return
            self._uploads[message.id] = []  # It is then dropped as any other reply would be.
        else:
            try:
                self._uploads[message.id] = [await upload(self._client, file, room.encrypted)]
            except (Refused, Throttled, Unavailable) as failure:
                log.warning("upload refused", cause=str(failure), seldom=True)
                if self._drop_if_unasked(message):
                    return
                await self._client.whoami()  # In an outage this raises, and the file waits.
                self._uploads[message.id] = []
        self.dispatch()

    def _drop_if_unasked(self, message: Outgoing) -> bool:
        """Drop a picture that nobody asked for, lest it hold up a reply. Return if it was one."""
        if message.attachment is None or message.asked:
            return False
        self._tried.pop(message.id, None)
        if message in self._link.queues().get(message.to, ()):
            self._link.abandon(message)
        return True

    def _ready(self, to: Address) -> list[Outgoing]:
        """Return what can be sent now: what has been tried, then text, and last the files."""
        queue = self._link.queues().get(to, ())
        ready = [each for each in queue if not each.attachment or each.id in self._uploads]
        return sorted(ready, key=lambda each: (each.id not in self._tried, bool(each.attachment)))

    async def _share_key(self, room: nio.MatrixRoom) -> None:
        """Share a room's encryption key under a lock, as nio allows only one caller at a time."""
        async with self._sharing[room.room_id]:
            await share_room_key(self._client, room)

    async def _send_event(self, to: Address, room: nio.MatrixRoom) -> None:
        """Send the next event. Nothing is awaited before it is encrypted, so the room is still as
        the caller found it."""
        message = self._next_message(to)
        if message is None:
            return
        thread = None if message.thread in self._lost_threads else message.thread
        file = in_thread(self._uploads.get(message.id, []), thread)
        preface = self._direct.preface(message, room)
        render = for_a_bridge if self._rooms.is_bridged(room) else notices
        contents = file or render([*preface, *message.document], message.mentions, thread)
        self._link.begin(message)
        is_first_try = message.id not in self._tried
        done = self._tried.setdefault(message.id, 0)
        if done < len(contents):
            try:
                event_id = await self._attempt(to, room, contents[done], f"{message.id}.{done}")
            except Throttled:
                if is_first_try:
                    del self._tried[message.id]  # It can take in what comes during the wait.
                self._drop_if_unasked(message)
                raise
            except Unavailable:
                if self._drop_if_unasked(message):
                    return
                raise
            except Refused:
                if thread is None:
                    raise
                self._lost_threads.add(thread)  # As after an upgrade. The room itself may do.
                return
            if event_id is None:
                self._drop_if_unasked(message)
                return
            self._questions.note(event_id, message)
            self._tried[message.id] += 1
        if self._tried[message.id] >= len(contents):
            del self._tried[message.id]
            self._uploads.pop(message.id, None)
            if preface:
                self._direct.note_preface(room)
            self._link.sent(message)

    async def _attempt(
        self, to: Address, room: nio.MatrixRoom, content: dict[str, Any], transaction: str
    ) -> str | None:
        """Make the next of an event's `_ATTEMPTS`, and return its id if that delivered it.

        Raise `Refused` only if the apology is refused too, since the room is then at fault.
        """
        send = partial(self._client.room_send, room.room_id, ignore_unverified_devices=True)
        key = room.room_id, transaction
        step = self._attempts.pop(key, 0)
        kind = _ATTEMPTS[step]
        try:
            if kind == "event":
                return str((await send("m.room.message", content, transaction)).event_id)
            if kind == "probe":
                with suppress(Refused):  # That is an answer too.
                    await send(_PROBE, {})
                self._attempts[key] = step + 1
            else:
                [apology] = notices([_APOLOGY])
                place = {name: content[name] for name in content.keys() & {"m.relates_to"}}
                await send("m.room.message", apology | place, transaction)
                self._drop(to, "the homeserver takes other events, but not this one")
        except Throttled:
            self._attempts[key] = step
            raise
        except Unavailable:
            if kind == "event":
                self._attempts[key] = step + 1
            raise
        except Refused as refusal:
            if kind == "apology":
                raise
            log.info("event refused", room=room.room_id, cause=str(refusal))
            self._attempts[key] = _ATTEMPTS.index("apology")
        return None

    def _next_message(self, to: Address) -> Outgoing | None:
        """Merge the queued messages that fit one event, preferring urgent ones, and return that."""
        queue = self._ready(to)
        if not queue:
            return None
        if len(queue) == 1 or queue[0].id in self._tried or queue[0].attachment:
            return queue[0]
        batch = _one_event_of(queue)
        if len(batch) < len(queue):
            batch = _one_event_of(sorted(queue, key=lambda message: not message.urgent))
        with suppress(StoreError):
            if batch != [queue[0]] and not batch[0].attachment:
                return self._link.merge(batch, first=True)
        return queue[0]

    def make_room(self, to: Address) -> None:
        """Merge a full queue's untried messages if they fit one event, so that none is dropped."""
        untried = [m for m in self._link.queues().get(to, ()) if m.id not in self._tried]
        with suppress(StoreError):
            if self._link.is_full(to) and 1 < len(untried) == len(_one_event_of(untried)):
                self._link.merge(untried, first=False)

    async def _was_just_upgraded(self, room: nio.MatrixRoom) -> bool:
        """Return whether the room has been replaced by an upgrade, even one not yet synced."""
        if room.replacement_room:
            return self._rooms.current(self._rooms.first_id(room.room_id)) is not room
        try:
            await self._client.room_get_state_event(room.room_id, "m.room.tombstone")
        except Refused:
            return False
        return True

    def _drop(self, to: Address, cause: str) -> None:
        log.warning("reply dropped", room=to.target, cause=cause, seldom=True)
        if queue := self._ready(to):
            self._tried.pop(queue[0].id, None)
            self._uploads.pop(queue[0].id, None)
            self._link.abandon(queue[0])


def _one_event_of(messages: Sequence[Outgoing]) -> list[Outgoing]:
    """Return the first message, and as many more of its thread as fit in one event with it."""
    if messages[0].attachment:
        return [messages[0]]
    messages = [m for m in messages if m.thread == messages[0].thread and not m.attachment]
    sizes = accumulate(size(message.document) for message in messages)
    return list(messages[: max(1, sum(total <= LARGEST for total in sizes))])
