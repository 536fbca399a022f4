"""The rooms that the referee is in: invitations, upgrades, and which rooms are direct.

The core knows a room by its first id, however often it has been upgraded since.
"""

from functools import partial

import nio
import structlog

from referee.core.values.messages import Person
from referee.core.values.records import Record
from referee.transports.base import Link
from referee.transports.matrix.client import Client, state_changes
from referee.transports.matrix.event_text import localpart
from referee.transports.matrix.federation import accept_invitation, server_of
from referee.transports.matrix.matrix_settings import MatrixSettings
from referee.transports.matrix.retrying import Jobs, Refused

log = structlog.get_logger()

GREETING = "I referee games. Say {name}: games to see which, or {name}: help to begin."
PRIVATE_GREETING = "This chat is private: your cards arrive here, and you can play from here too."
_HEISENBRIDGE, _PUPPET = "@heisenbridge:", "@irc_"
"""How the ids of heisenbridge's bot, and of its users, begin unless its operator changes them."""


class Invitation(Record):
    sender: str
    direct: bool = False
    welcome: bool = True


class Upgrade(Record):
    old_id: str
    sender: str


class Directory(Record):
    """The facts about rooms that a sync tells only once, saved before the sync token moves on."""

    invitations: dict[str, Invitation] = {}
    upgrades: dict[str, Upgrade] = {}
    """The upgrades that the referee has yet to follow, keyed by the id of the new room."""
    first_ids: dict[str, str] = {}
    """The first id of each room that replaced another, oldest first."""
    direct: dict[str, str] = {}
    """The owner of each direct room, keyed by its first id. The most recently used is last."""

    def forget(self, user: str) -> None:
        self.invitations = {room: i for room, i in self.invitations.items() if i.sender != user}
        self.upgrades = {room: up for room, up in self.upgrades.items() if up.sender != user}
        self.direct = {room: owner for room, owner in self.direct.items() if owner != user}


class Rooms:
    def __init__(self, client: Client, jobs: Jobs, settings: MatrixSettings, link: Link) -> None:
        self._client = client
        self._jobs = jobs
        self._settings = settings
        self._link = link
        self._key = f"{settings.user}/rooms"
        self._directory = link.recall(self._key, Directory) or Directory()
        self._tried: set[str] = set()

    def first_id(self, room_id: str) -> str:
        return self._directory.first_ids.get(room_id, room_id)

    def current(self, first_id: str) -> nio.MatrixRoom | None:
        """Return the room first known by this id, following upgrades, or `None` if not in it."""
        if self.is_moving(first_id):
            return None
        newer = (
            new for new, first in reversed(self._directory.first_ids.items()) if first == first_id
        )
        return self._client.rooms.get(next(newer, first_id))

    def is_moving(self, first_id: str) -> bool:
        """Return whether the room has been upgraded, and the referee is not yet in the new one."""
        return any(self.first_id(up.old_id) == first_id for up in self._directory.upgrades.values())

    def is_expected(self, first_id: str) -> bool:
        return first_id in self._directory.invitations or self.is_moving(first_id)

    def game_rooms(self) -> set[str]:
        """Return the original (pre-upgrade) ids of the joined rooms that are not direct chats."""
        first_ids = set(map(self.first_id, self._client.rooms)) - self._directory.direct.keys()
        return {first_id for first_id in first_ids if self.current(first_id)}

    def has_joined(self, user: str, room_id: str) -> bool:
        member = self._member(user, room_id)
        return member is not None and not member.invited

    def person(self, user: str, room_id: str) -> Person:
        if self._is_puppet(user, room_id):
            name = self.name_of(user, room_id)
            return Person(self._link.name, user, name, reachable=False, is_guest=True)
        server = "" if server_of(user) == server_of(self._settings.user) else server_of(user)
        return Person(self._link.name, user, self.name_of(user, room_id), server=server)

    def _is_puppet(self, user: str, room_id: str) -> bool:
        """Return whether a user stands for whoever has an IRC nick, and takes no invitations."""
        return user.startswith(_PUPPET) and self.has_joined(
            _HEISENBRIDGE + server_of(user), room_id
        )

    def is_bridged(self, room: nio.MatrixRoom) -> bool:
        """Return whether a bridge carries what is said in a room to people who read plain text."""
        is_listed = self._settings.is_bridge
        return any(user.startswith(_HEISENBRIDGE) or is_listed(user) for user in room.users)

    def name_of(self, user: str, room_id: str) -> str:
        return self.display_name(user, room_id) or localpart(user)

    def display_name(self, user: str, room_id: str) -> str | None:
        member = self._member(user, room_id)
        return member.display_name if member else None

    def is_direct(self, room_id: str) -> bool:
        return self.first_id(room_id) in self._directory.direct

    def direct_with(self, user: str) -> list[str]:
        """Return the pre-upgrade ids of the direct chats with a user, most recently used first."""
        return [room for room, owner in reversed(self._directory.direct.items()) if owner == user]

    def add_direct(self, room_id: str, user: str) -> None:
        self._directory.direct[room_id] = user
        self._save()

    def prefer(self, room_id: str) -> None:
        """Make this direct room the first choice for private messages to its user."""
        first_id = self.first_id(room_id)
        owner = self._directory.direct[first_id]
        if self.direct_with(owner)[0] != first_id:
            self.add_direct(first_id, self._directory.direct.pop(first_id))

    def find_direct_rooms(self, news: nio.SyncResponse) -> None:
        """Record which rooms in a first sync are direct chats; a restored store may lack some."""
        for room_id, info in news.rooms.join.items():
            for event in state_changes(info):
                before = event.source.get("unsigned", {})
                two = {event.source["state_key"], before.get("prev_sender")} - {None}
                is_direct = before.get("prev_content", {}).get("is_direct") is True
                if is_direct and len(two) == 2 and self._settings.user in two:
                    (other,) = two - {self._settings.user}
                    self._directory.direct.setdefault(self.first_id(room_id), other)

    def update(self, news: nio.SyncResponse) -> bool:
        """Apply a sync's joins, leaves, invitations and state. Return whether there were any."""
        changes = {room_id: state_changes(info) for room_id, info in news.rooms.join.items()}
        changed = bool(any(changes.values()) or news.rooms.invite or news.rooms.leave)
        if changed:
            for room_id in news.rooms.leave:
                self._forget(room_id)
            for room_id, events in changes.items():
                self._note_state(room_id, events)
            for room_id, info in news.rooms.invite.items():
                self._note_invitation(room_id, info.invite_state)
            greetings = {room: self._arrive(room, events) for room, events in changes.items()}
            self._save()
            for room_id, greeting in greetings.items():
                if greeting:
                    self._link.announce(room_id, greeting)
        unanswered = self._directory.invitations.keys() | self._directory.upgrades.keys()
        for room_id in unanswered - self._tried:
            self._tried.add(room_id)
            self._jobs.start("joining", room_id, partial(self._answer, room_id))
        return changed

    def _forget(self, room_id: str) -> None:
        if room_id in self._client.rooms:
            return  # Out and in again within one sync.
        log.info("out of a room", room=room_id)
        self._directory.invitations.pop(room_id, None)
        if not self.current(first_id := self.first_id(room_id)) and not self.is_moving(first_id):
            self._directory.direct.pop(first_id, None)

    def _note_state(self, room_id: str, events: list[nio.Event]) -> None:
        directory = self._directory
        for event in events:
            if isinstance(event, nio.RoomUpgradeEvent):
                new_id = event.replacement_room
                if new_id not in directory.first_ids and new_id not in self._client.rooms:
                    directory.upgrades[new_id] = Upgrade(room_id, event.sender)
            elif _is_direct_invitation(event) and event.sender == self._settings.user:
                # Already known, unless the referee was killed as it made the room.
                directory.direct.setdefault(self.first_id(room_id), event.state_key)

    def _note_invitation(self, room_id: str, events: list[nio.InviteEvent]) -> None:
        for event in events:
            is_ours = getattr(event, "state_key", None) == self._settings.user
            if is_ours and event.membership == "invite":
                direct = _is_direct_invitation(event)
                is_player = any(self.has_joined(event.sender, room) for room in self._client.rooms)
                welcome = self._settings.may_invite(event.sender) or (direct and is_player)
                self._directory.invitations[room_id] = Invitation(event.sender, direct, welcome)
                self._tried.discard(room_id)

    async def _answer(self, room_id: str) -> None:
        """Join a room we were invited or upgraded to, or decline if the inviter is not allowed."""
        invitation = self._directory.invitations.get(room_id)
        reason = self._directory.upgrades.get(room_id) or invitation
        try:
            if isinstance(reason, Invitation) and not reason.welcome:
                log.info("declining: not in invited_by", room=room_id, sender=reason.sender)
                await self._client.room_leave(room_id)
            elif reason:
                join = accept_invitation if invitation else Client.join_through
                await join(self._client, room_id, reason.sender)
                return
        except Refused as refusal:
            log.warning("cannot get into a room", room=room_id, cause=str(refusal))
        if self._directory.invitations.get(room_id) is not invitation:
            await self._answer(room_id)  # Invited meanwhile.
        elif self._directory.invitations.pop(room_id, None):
            self._save()

    def _arrive(self, room_id: str, events: list[nio.Event]) -> str | None:
        """Complete a room's pending invitation or upgrade, and return any greeting to send."""
        invitation = self._directory.invitations.pop(room_id, None)
        if upgrade := self._directory.upgrades.pop(room_id, None):
            # Both rooms must agree, or a tombstone could take over any room that it named.
            if _predecessor(events) == upgrade.old_id:
                log.info("followed an upgrade", room=self.first_id(upgrade.old_id), to=room_id)
                self._directory.first_ids[room_id] = self.first_id(upgrade.old_id)
                return None
            log.warning("not an upgrade", room=upgrade.old_id, to=room_id)
            if not (invitation and invitation.welcome):
                self._jobs.start("leaving", room_id, partial(self._client.room_leave, room_id))
                return None
        if invitation is None:
            return None
        log.info("joined", room=room_id, sender=invitation.sender, direct=invitation.direct)
        if invitation.direct:
            self._directory.direct[room_id] = invitation.sender
            return PRIVATE_GREETING
        return GREETING.format(name=localpart(self._settings.user))

    def _member(self, user: str, room_id: str) -> nio.MatrixUser | None:
        room = self._client.rooms.get(room_id)
        return room.users.get(user) if room else None

    def _save(self) -> None:
        self._link.remember(self._key, self._directory)


def _is_direct_invitation(event: object) -> bool:
    if not isinstance(event, nio.RoomMemberEvent | nio.InviteMemberEvent):
        return False
    return event.membership == "invite" and event.content.get("is_direct") is True


def _predecessor(events: list[nio.Event]) -> str | None:
    for event in events:
        match event.source:
            case {"type": "m.room.create", "content": {"predecessor": {"room_id": str(room_id)}}}:
                return room_id
    return None
