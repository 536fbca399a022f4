"""The account's display name and avatar, as the configuration gives them."""

import hashlib
from io import BytesIO
from mimetypes import guess_type
from pathlib import Path

import structlog

from referee.transports.base import Link
from referee.transports.matrix.client import Client
from referee.transports.matrix.failures import Refused, Unavailable
from referee.transports.matrix.matrix_settings import MatrixSettings

log = structlog.get_logger()


async def update_profile(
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
            address = await _uploaded(client, folder / settings.avatar, link)
            if address != profile.avatar_url:
                await client.set_avatar(address)
    except (Refused, Unavailable, OSError) as error:
        log.warning("cannot set the profile", cause=str(error))


async def _uploaded(client: Client, file: Path, link: Link) -> str:
    image = file.read_bytes()
    key = f"{client.user_id}/avatar/{hashlib.sha256(image).hexdigest()}"
    if not (address := link.recall(key, str)):
        answer, _ = await client.upload(BytesIO(image), guess_type(file)[0], filesize=len(image))
        address = str(answer.content_uri)
        link.remember(key, address)
    return address
