"""Keeping keys published and shared. Every device of a room's members is trusted."""

from collections.abc import Collection
from typing import Any

import nio

from referee.transports.matrix.client import Client
from referee.transports.matrix.failures import Refused, Unavailable

SWITCH_ON = {"algorithm": "m.megolm.v1.aes-sha2"}
"""The content of the state event that makes a room encrypted."""


async def tend_keys(client: Client) -> None:
    """Publish one-time keys, mend broken sessions and ask for missing room keys."""
    if client.should_upload_keys:
        await client.keys_upload()
    if client.should_claim_keys:
        await client.keys_claim(client.get_users_for_key_claiming())
    for message in list(client.outgoing_to_device_messages):
        try:
            await client.to_device(message)
        except Refused:
            client.outgoing_to_device_messages.remove(message)


async def has_keys(client: Client, user: str) -> bool:
    """Whether any of the user's devices can read encrypted messages."""
    await _learn_devices(client, [user])
    return any(True for _ in client.device_store.active_user_devices(user))


async def share_room_key(client: Client, room: nio.MatrixRoom) -> None:
    """On return, the room's key is with its members' devices and with no others.

    nio counts a key as shared even if sending it failed, or if members came or went meanwhile.
    """
    await _learn_devices(client, room.users)
    if _key_is_shared(client, room):
        return
    client.olm.outbound_group_sessions.pop(room.room_id, None)
    try:
        await client.share_group_session(room.room_id, ignore_unverified_devices=True)
    finally:
        client.sharing_session.pop(room.room_id, None)  # left behind if claiming keys raised
    if not _key_is_shared(client, room):
        raise Unavailable("the room's key has not reached every device")


def decrypt(client: Client, room_id: str, source: dict[str, Any]) -> dict[str, Any] | None:
    """The event inside an encrypted one, or None if its key has not come."""
    try:
        event = nio.MegolmEvent.from_dict(source)
        event.room_id = room_id
        return dict(client.decrypt_event(event).source)
    except nio.EncryptionError:
        return None
    except Exception:
        return {}  # Malformed, and nio raises whatever its parser met. No key would help.


async def _learn_devices(client: Client, users: Collection[str]) -> None:
    client.olm.add_changed_users(set(users) - client.olm.tracked_users)
    if not client.users_for_key_query.isdisjoint(users):
        await client.keys_query()


def _key_is_shared(client: Client, room: nio.MatrixRoom) -> bool:
    if client.olm.should_share_group_session(room.room_id):
        return False
    reachable = {
        (user, device.id)
        for user in room.users
        for device in client.device_store.active_user_devices(user)
        if client.olm.session_store.get(device.curve25519)
    }
    return bool(client.olm.outbound_group_sessions[room.room_id].users_shared_with == reachable)
