"""Handing messages to the core once each and in order, and holding those that must wait.

A message may wait briefly for its key, and later ones behind it.
Whatever waits is saved together with the sync token, so moving the token loses nothing.
A crash before that repeats a sync, and the core ignores the ids that it has seen.
"""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import quote

import structlog
from msgspec import field

from referee.core.values.messages import Address, Incoming
from referee.core.values.records import Record
from referee.core.values.text import safe_name
from referee.transports.base import Link
from referee.transports.matrix.client import Client
from referee.transports.matrix.encryption import decrypt
from referee.transports.matrix.event_text import Said, read
from referee.transports.matrix.federation import Lags
from referee.transports.matrix.matrix_settings import MatrixSettings
from referee.transports.matrix.reactions import Questions
from referee.transports.matrix.retrying import Jobs, Refused
from referee.transports.matrix.rooms import Rooms
from referee.transports.matrix.sending import Sender
from referee.transports.matrix.sync import RoomEvent
from referee.transports.relays import relayed, without_edit_mark

log = structlog.get_logger()

KEY_PATIENCE = 5.0
"""Seconds for which a room waits for a missing key before it goes on."""
MOST_SET_ASIDE = 50
MOST_WITHHELD = 100
COMPLAINT_LASTS = 3600

EDITED = "Edits are never played. Send it as a new message."
TOO_LATE = "That was decrypted too late to be played in its order. Send it again if you mean it."
_NO_REASON = "If it was for me, send it again."
_OTHER_REASON = "Their client withheld its key from me. Check its encryption settings."
_REASONS = {
    "m.unverified": (
        "Their client encrypts only for verified devices. To play, turn that off for this room."
    ),
    "m.blacklisted": "Their client has blocked my device. To play, unblock it.",
    "m.no_olm": "Their client could not set up encryption with my device. Restarting it may help.",
}


class Letter(Record):
    """One message on its way to the core."""

    id: str
    room_id: str
    sender: str
    at: float
    fetched: float
    sealed: str | None = None
    """The encrypted event as JSON, until its key comes."""
    said: Said | None = None
    overtaken: bool = False
    withheld: str | None = None
    """The code of the reason that its sender was told, once the letter is set aside."""


class Position(Record):
    token: str | None = None
    waiting: list[Letter] = []
    set_aside: list[Letter] = []
    """The letters that are still sealed, and no longer hold up their rooms."""
    withheld: dict[str, str] = {}
    """The reasons why keys will not come. A client says so once, and may use a key for days."""
    restore: str = ""
    """The link's `restore` when this was saved. If they differ, this came from a backup."""
    lags: Lags = field(default_factory=Lags)

    def forget(self, user: str) -> None:
        self.waiting = [letter for letter in self.waiting if letter.sender != user]
        self.set_aside = [letter for letter in self.set_aside if letter.sender != user]
        self.withheld = {k: v for k, v in self.withheld.items() if not k.startswith(f"{user} ")}


class Inbox:
    def __init__(
        self,
        client: Client,
        jobs: Jobs,
        rooms: Rooms,
        sender: Sender,
        questions: Questions,
        settings: MatrixSettings,
        link: Link,
    ) -> None:
        self._questions = questions
        self._receipts = _Receipts(client, jobs)
        self._client = client
        self._rooms = rooms
        self._sender = sender
        self._settings = settings
        self._link = link
        self._key = f"{settings.user}/position"
        saved = link.recall(self._key, Position)
        fresh = Position(restore=link.restore)
        self._position = saved if saved and saved.restore == link.restore else fresh

    @property
    def token(self) -> str | None:
        return self._position.token

    def rooms_behind(self) -> set[str]:
        return {self._rooms.first_id(letter.room_id) for letter in self._position.waiting}

    def receive(self, events: Iterable[RoomEvent], token: str, *, new_keys: bool) -> None:
        """Decrypt a sync's events, pass those that are ready to the referee, and save the rest."""
        position = self._position
        if new_keys:
            _note_withheld(position.withheld, self._client.withheld)
            for letter in (*position.set_aside, *position.waiting):
                self._unseal(letter)
        opened = [letter for letter in position.set_aside if not letter.sealed]
        arrivals = [*opened, *position.waiting, *map(self._letter, events)]
        letters = [letter for letter in arrivals if letter.sealed or letter.said]
        if letters or token != position.token:
            position.set_aside = [letter for letter in position.set_aside if letter.sealed]
            position.token, position.waiting = token, letters
            self._hear_what_can_be()
            self._save()

    def _letter(self, event: RoomEvent) -> Letter:
        source = event.source
        at = source["origin_server_ts"] / 1000
        letter = Letter(source["event_id"], event.room_id, source["sender"], at, time.time())
        self._position.lags.note(letter.sender, at)
        if source["type"] == "m.room.encrypted" and source.get("content"):
            letter.sealed = json.dumps(source)
            self._unseal(letter)
        else:
            letter.said = self._read(letter, source)
        return letter

    def _unseal(self, letter: Letter) -> None:
        if letter.sealed is None:
            return
        source = decrypt(self._client, letter.room_id, json.loads(letter.sealed))
        if source is not None:
            letter.sealed, letter.said = None, self._read(letter, source)

    def _read(self, letter: Letter, source: dict[str, Any]) -> Said | None:
        own_id = self._settings.user
        name_of = partial(self._rooms.display_name, room_id=letter.room_id)
        is_direct = self._rooms.is_direct(letter.room_id)
        return read(source, own_id, name_of(own_id), name_of, is_direct=is_direct)

    def _hear_what_can_be(self) -> None:
        held = _Held(self._rooms)
        for letter in self._position.waiting:
            awaits_key = letter.sealed and 0 <= time.time() - letter.fetched < KEY_PATIENCE
            if held.blocks(letter) or awaits_key:
                held.add(letter)
            elif letter.said:
                self._hear(letter, letter.said)
            else:
                self._set_aside(letter)
        self._position.waiting = held.letters

    def _origin(self, letter: Letter) -> Address:
        if self._rooms.is_direct(letter.room_id):
            return Address(self._link.name, letter.sender, private=True)
        return Address(self._link.name, self._rooms.first_id(letter.room_id))

    def _hear(self, letter: Letter, said: Said) -> None:
        asking = self._questions.asked_in(said.reacts_to)
        if said.reacts_to and not asking.questions:
            return
        for earlier in self._position.set_aside:
            if earlier.room_id == letter.room_id or earlier.sender == letter.sender:
                earlier.overtaken |= earlier.fetched <= letter.fetched

        origin, sender = self._origin(letter), letter.sender
        if origin.private:
            self._rooms.prefer(letter.room_id)
        unplayable = TOO_LATE if letter.overtaken else ""
        incoming = Incoming(
            self._rooms.person(sender, letter.room_id),
            None if origin.private else origin,
            said.text,
            addressed=said.addressed,
            named=said.named,
            id=letter.id,
            at=letter.at,
            operator=self._settings.is_operator(sender),
            unplayable=EDITED if said.edited else unplayable,
            thread=said.thread or asking.thread,
            reacts_to=asking.questions,
            delay=self._position.lags.delay_of(sender, letter.at),
        )
        if self._settings.is_bridge(sender):
            incoming = without_edit_mark(relayed(incoming, self._settings.bridge_form) or incoming)
        self._sender.make_room(origin)
        self._link.hear(incoming)
        self._receipts.note(letter.room_id, letter.id)

    def _set_aside(self, letter: Letter) -> None:
        code = _withheld_code(self._position.withheld, letter.sender, letter.sealed)
        letter.withheld = code
        log.warning("no key for a message", room=letter.room_id, sender=letter.sender, code=code)
        aside = self._position.set_aside
        if not any(_sealed_alike(letter, other) for other in aside):
            name = safe_name(self._rooms.name_of(letter.sender, letter.room_id)) or "someone"
            # The words are ours, since a notice's own `reason` could make the referee say anything.
            advice = _NO_REASON if code is None else _REASONS.get(code, _OTHER_REASON)
            complaint = f"I cannot decrypt a message from {name}. {advice}"
            self._link.announce(self._rooms.first_id(letter.room_id), complaint)
        self._position.set_aside = [*aside, letter][-MOST_SET_ASIDE:]

    def _save(self) -> None:
        self._link.remember(self._key, self._position)


def _sealed_alike(one: Letter, other: Letter) -> bool:
    """Return whether two undecrypted messages match in room, sender, cause and roughly in time."""
    same_place = (one.room_id, one.sender) == (other.room_id, other.sender)
    same_cause = one.withheld == other.withheld
    return same_place and same_cause and abs(one.fetched - other.fetched) < COMPLAINT_LASTS


class _Held:
    """The letters that wait, and which later ones may not pass them.

    A room keeps its order. So do a person's direct room and the rooms that they are in, since
    moves for one match can come from both. Other rooms are not held up.
    """

    def __init__(self, rooms: Rooms) -> None:
        self.letters: list[Letter] = []
        self._rooms = rooms
        self._room_ids: set[str] = set()
        self._private_senders: set[str] = set()

    def add(self, letter: Letter) -> None:
        self.letters.append(letter)
        self._room_ids.add(letter.room_id)
        if self._rooms.is_direct(letter.room_id):
            self._private_senders.add(letter.sender)

    def blocks(self, letter: Letter) -> bool:
        if letter.room_id in self._room_ids:
            return True
        if self._rooms.is_direct(letter.room_id):
            return any(self._rooms.has_joined(letter.sender, held) for held in self._room_ids)
        return letter.sender in self._private_senders


class _Receipts:
    """Read receipts, which show a player that a line was seen even if it got no answer."""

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


def _note_withheld(codes: dict[str, str], notices: Iterable[dict[str, Any]]) -> None:
    """Record in `codes` why room keys were withheld, by sender and session, keeping the newest."""
    for notice in notices:
        content = notice["content"]
        key = _session_key(notice["sender"], content.get("session_id"))
        codes.pop(key, None)
        codes[key] = ascii(content.get("code")).strip("'")[:50]
    for key in list(codes)[:-MOST_WITHHELD]:
        del codes[key]


def _withheld_code(codes: dict[str, str], sender: str, sealed: str | None) -> str | None:
    session = json.loads(sealed)["content"].get("session_id") if sealed else None
    return codes.get(_session_key(sender, session), codes.get(_session_key(sender, None)))


def _session_key(sender: str, session: object) -> str:
    return f"{sender} {session!a:.100}"  # Anyone can put anything in a notice.
