"""Keeping keys published and shared. Every device of a room's members is trusted."""

from typing import Any

import nio

from referee.transports.matrix.client import Client
from referee.transports.matrix.retrying import Refused, Unavailable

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
    await _ask_again(client)
    await finish_signing(client)


async def finish_signing(client: Client) -> None:
    if client.signing and await client.signing():
        client.signing = None


async def has_keys(client: Client, user: str) -> bool:
    """Return whether the user has a device with encryption keys, or raise `Unavailable`."""
    await _learn_devices(client, {user})
    if user in client.unreachable:
        raise Unavailable(f"the homeserver of {user} cannot be reached")
    return any(True for _ in client.device_store.active_user_devices(user))


async def share_room_key(client: Client, room: nio.MatrixRoom) -> None:
    """Ensure that the room's key is with its members' devices and with no others.

    Members whose homeservers are down go without, unless that would leave nobody to read it. nio
    counts a key as shared even if sending it failed, or if members came or went meanwhile.
    """
    await _learn_devices(client, room.users.keys() - client.unreachable)
    if _key_is_shared(client, room):
        return
    client.olm.outbound_group_sessions.pop(room.room_id, None)
    try:
        await client.share_group_session(room.room_id, ignore_unverified_devices=True)
    finally:
        client.sharing_session.pop(room.room_id, None)  # left behind if claiming keys raised
    readers = room.users.keys() - {client.user_id}
    if readers and readers <= client.unreachable:
        client.olm.outbound_group_sessions.pop(room.room_id, None)
        raise Unavailable("no other member's homeserver can be reached")
    if not _key_is_shared(client, room):
        raise Unavailable("the room's key has not reached every device")


def decrypt(client: Client, room_id: str, source: dict[str, Any]) -> dict[str, Any] | None:
    """Return the decrypted event, `None` if its key has not come, or `{}` if it is malformed."""
    try:
        event = nio.MegolmEvent.from_dict(source)
        event.room_id = room_id
        if not (event.sender_key and event.device_id) and not _find_device(client, event):
            return None
        return dict(client.decrypt_event(event).source)
    except nio.EncryptionError:
        return None
    except Exception:
        return {}  # Malformed, and nio raises whatever its parser met. No key would help.


def _find_device(client: Client, event: nio.MegolmEvent) -> bool:
    """Set an event's sender key and device id from its session. Return whether we hold that."""
    for sender_key, sessions in client.olm.inbound_group_store[event.room_id].items():
        if event.session_id in sessions:
            device = client.device_store.device_from_sender_key(event.sender, sender_key)
            event.sender_key, event.device_id = sender_key, device.id if device else ""
            return True
    return False


async def _learn_devices(client: Client, users: set[str]) -> None:
    client.olm.add_changed_users(users - client.olm.tracked_users)
    if unknown := users & (client.users_for_key_query | client.unreachable):
        await client.query_keys(unknown)


async def _ask_again(client: Client) -> None:
    """Ask again for the keys of members whose servers were down, so that no reply waits on it."""
    rooms = client.rooms.values()
    if users := [user for user in client.unreachable if any(user in r.users for r in rooms)]:
        await client.query_keys(users)
        if devices := client.olm.get_missing_sessions(users):
            await client.keys_claim(devices)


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
