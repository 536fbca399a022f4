"""Finding, or making, a room where one person's secrets are safe."""

import asyncio
from collections.abc import Callable, Sequence
from time import monotonic

import nio
import structlog

from referee.core.values.messages import Address, Outgoing
from referee.transports.base import Link
from referee.transports.matrix.client import MADE_FOR, Client
from referee.transports.matrix.encryption import SWITCH_ON, has_keys
from referee.transports.matrix.matrix_settings import MatrixSettings
from referee.transports.matrix.retrying import Jobs, Refused, Throttled, Unavailable
from referee.transports.matrix.rooms import Rooms

log = structlog.get_logger()

INVITED = "I have invited you to a private chat, where your cards will arrive"
ACCEPT = "your private message is waiting. Accept my invitation, or start a direct chat with me"
CANNOT_INVITE = "I cannot invite you to a private chat. Start one with me to get your cards"
ROOM_NAME = "Your cards"
ROOM_TOPIC = "Only you and the referee are here. You can play from here, or say help."
START_A_CHAT = "start a direct chat with me to get it now"
ENCRYPT = "sign in with a Matrix client that has end-to-end encryption"
ONLY_ENCRYPTED = f"I send private messages only encrypted. To read them, {ENCRYPT}."
NOT_ENCRYPTED = (
    "This chat is not encrypted, as your account has no encryption keys, so whoever runs your "
    f"server or mine can read your cards. To change that, {ENCRYPT}."
)


class DirectRooms:
    def __init__(
        self, client: Client, jobs: Jobs, rooms: Rooms, settings: MatrixSettings, link: Link
    ) -> None:
        self._client = client
        self._jobs = jobs
        self._rooms = rooms
        self._settings = settings
        self._link = link
        self._unusable: set[str] = set()
        self._no_rooms_until = 0.0
        self._may_have_a_room: set[str] = set()
        self.on_can_invite: Callable[[], None] = lambda: None

    async def room_for(self, to: Address) -> nio.MatrixRoom | None:
        """Return a private room the person has joined, or else try inviting and return `None`.

        Secrets wait until they have joined, when all of their devices are sure to get the key.
        """
        user = to.target
        encrypt = await has_keys(self._client, user)
        if not encrypt and self._settings.require_encryption:
            self._advise(to, ENCRYPT)
            return None
        for room in self._own_rooms(user):
            if not self._rooms.has_joined(user, room.room_id):
                continue
            if encrypt and not room.encrypted:
                await self._encrypt(room)
            if room.encrypted == encrypt:
                self._link.waits_for_person(to, False)
                return room
        try:
            await self._invite(to, encrypt)
        except Throttled as limit:
            self._invite_later(to, limit.seconds)
        else:
            steps = self._steps_taken(user)
            is_refused = "refused" in steps and steps["refused"] == steps.get("invited")
            self._advise(to, CANNOT_INVITE if is_refused else ACCEPT)
        return None

    def preface(self, message: Outgoing, room: nio.MatrixRoom) -> list[str]:
        """Return the warning that goes before a person's first unencrypted news of a match."""
        if room.encrypted or not (message.to.private and message.about):
            return []
        keys = map(self._warned_key, self._rooms.direct_with(message.to.target))
        return [] if any(self._link.recall(key, bool) for key in keys) else [NOT_ENCRYPTED]

    def note_preface(self, room: nio.MatrixRoom) -> None:
        self._link.remember(self._warned_key(self._rooms.first_id(room.room_id)), True)

    def _invite_later(self, to: Address, seconds: float) -> None:
        """Retry an invitation after `seconds`, and tell the game's room of the delay once."""

        async def wait() -> None:
            await asyncio.sleep(seconds)
            self.on_can_invite()

        self._jobs.start("waiting to invite", to, wait)
        for_rooms = [m for m in self._queue(to) if m.about and not _is_welcome(m)]
        if for_rooms and self._take_step(to.target, "told of the delay", ""):
            log.info("rate limited", doing=f"sending to {to}", seconds=seconds)
            self._link.delayed(for_rooms[-1], START_A_CHAT)

    async def is_private(self, room: nio.MatrixRoom, user: str) -> bool:
        """Ask the homeserver whether only we and the user are in a room, since a sync may lag."""
        state = await self._client.room_get_state(room.room_id)
        members = {
            event["state_key"]: event["content"].get("membership")
            for event in state.events
            if event["type"] == "m.room.member"
        }
        inside = {member for member, status in members.items() if status in ("join", "invite")}
        return members.get(user) == "join" and inside == {user, self._settings.user}

    def holds_nobody_else(self, room: nio.MatrixRoom, user: str) -> bool:
        return bool(room.users.keys() <= {user, self._settings.user})

    def give_up_on(self, room: nio.MatrixRoom, refusal: Refused) -> None:
        log.warning("cannot use a direct room", room=room.room_id, cause=str(refusal))
        self._unusable.add(room.room_id)

    def drop_needless_welcome(self, to: Address) -> bool:
        """Drop a welcome heading the queue if no invitation or advice is pending; return if so."""
        queue = self._queue(to)
        is_needless = bool(queue) and _is_welcome(queue[0]) and not self._steps_taken(to.target)
        if is_needless:
            self._link.sent(queue[0])
        return is_needless

    def reached(self, user: str) -> None:
        if self._steps_taken(user):
            self._link.remember(self._key(user), None)

    def _own_rooms(self, user: str) -> list[nio.MatrixRoom]:
        """Return a user's direct rooms, first recording any whose invitation failed."""
        for room_id, owner in self._client.made_for.items():
            if owner == user and not self._rooms.is_direct(room_id):
                self._rooms.add_direct(room_id, user)
        rooms = filter(None, map(self._rooms.current, self._rooms.direct_with(user)))
        return [
            room
            for room in rooms
            if self.holds_nobody_else(room, user) and room.room_id not in self._unusable
        ]

    async def _encrypt(self, room: nio.MatrixRoom) -> None:
        try:
            await self._client.room_put_state(room.room_id, "m.room.encryption", SWITCH_ON)
        except Refused as refusal:
            self.give_up_on(room, refusal)
        else:
            room.encrypted = True

    async def _invite(self, to: Address, encrypt: bool) -> None:
        """Invite a person to a private room, unless already invited since their latest request."""
        user, occasion = to.target, _latest_request(self._queue(to))
        if self._steps_taken(user).get("invited") == occasion:
            return
        if user in self._may_have_a_room:
            if set((await self._client.joined_rooms()).rooms) - self._client.rooms.keys():
                raise Unavailable("a new room has yet to appear in a sync")
            self._may_have_a_room.remove(user)
        rooms = [room for room in self._own_rooms(user) if encrypt or not room.encrypted]
        unseen = any(not self._rooms.current(room) for room in self._rooms.direct_with(user))
        if not unseen and not any(user in room.users for room in rooms):
            try:
                await self._open(rooms, user, encrypt)
            except Refused as refusal:
                log.warning("cannot invite to a direct room", user=user, cause=str(refusal))
                self._take_step(user, "refused", occasion)
        self._take_step(user, "invited", occasion)

    async def _open(self, vacant: list[nio.MatrixRoom], user: str, encrypt: bool) -> None:
        """Invite a user to a `vacant` room, or else create one, which is heavily rate-limited."""
        for room in vacant:
            try:
                await self._client.room_invite(room.room_id, user)
            except Refused as refusal:
                if room.room_id in self._client.made_for:
                    raise  # We have every power there, so another room would do no better.
                self.give_up_on(room, refusal)
            else:
                return
        if (seconds := self._no_rooms_until - monotonic()) > 0:
            raise Throttled(seconds)
        encryption = {"type": "m.room.encryption", "state_key": "", "content": SWITCH_ON}
        request = {
            "name": ROOM_NAME,
            "topic": ROOM_TOPIC,
            "is_direct": True,
            "invite": [user],  # A separate invitation would count against the limit on messages.
            "preset": "private_chat",
            "creation_content": {MADE_FOR: user},
            "initial_state": [encryption] if encrypt else [],
            "power_level_content_override": {"invite": 100},
        }
        try:
            room_id = (await self._client.post("createRoom", request))["room_id"]
        except Throttled as limit:
            self._no_rooms_until = monotonic() + limit.seconds
            raise
        except (Refused, Unavailable):
            self._may_have_a_room.add(user)  # If only the invitation failed.
            raise
        log.info("made a direct room", user=user, room=room_id)
        self._rooms.add_direct(room_id, user)

    def _advise(self, to: Address, advice: str) -> None:
        """Tell a person how to get their messages: once, and again if they ask for more in vain."""
        user, queue = to.target, self._queue(to)
        if for_rooms := [message for message in queue if message.about]:
            is_early = all(map(_is_welcome, queue))
            occasion = f"{advice} {is_early} {for_rooms[-1].about} {_latest_request(for_rooms)}"
            if self._take_step(user, "told the room", occasion):
                tell = self._link.undeliverable if advice == ENCRYPT else self._link.advise
                tell(for_rooms[-1], INVITED if is_early and advice == ACCEPT else advice)
        self._link.waits_for_person(to, True)
        plain = [room for room in self._own_rooms(user) if not room.encrypted]
        if plain and advice == ENCRYPT and self._take_step(user, "told", _latest_request(queue)):
            self._link.announce(self._rooms.first_id(plain[0].room_id), ONLY_ENCRYPTED)

    def _queue(self, to: Address) -> Sequence[Outgoing]:
        return self._link.queues().get(to, ())

    def _steps_taken(self, user: str) -> dict[str, str]:
        """Return the saved attempts to reach a user since the last delivery, as step: occasion."""
        return self._link.recall(self._key(user), dict[str, str]) or {}

    def _take_step(self, user: str, step: str, occasion: str) -> bool:
        """Save an attempt to reach a user. Return false if `step` already has this `occasion`."""
        taken = self._steps_taken(user)
        if taken.get(step) == occasion:
            return False
        self._link.remember(self._key(user), taken | {step: occasion})
        return True

    def _key(self, user: str) -> str:
        return f"{self._settings.user}/unreached/{user}"

    def _warned_key(self, first_id: str) -> str:
        return f"{self._settings.user}/unencrypted/{first_id}"


def _latest_request(queue: Sequence[Outgoing]) -> str:
    return next((message.id for message in reversed(queue) if message.asked), "")


def _is_welcome(message: Outgoing) -> bool:
    return [subject.kind for subject in message.subjects] == ["welcome"]
