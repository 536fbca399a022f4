"""A page as a file in a room, encrypted where the room is."""

from io import BytesIO
from typing import Any

from referee.core.values.messages import Attachment
from referee.transports.matrix.client import Client

_TYPE = "text/html"


async def uploaded(client: Client, page: Attachment, *, encrypted: bool) -> dict[str, Any]:
    """Upload a page, encrypted if asked, and return the content of its event. Raise `Refused`."""
    size = len(page.content)
    name = None if encrypted else page.name
    answer, keys = await client.upload(BytesIO(page.content), _TYPE, name, encrypted, filesize=size)
    place = {"file": keys | {"url": answer.content_uri}} if keys else {"url": answer.content_uri}
    info = {"mimetype": _TYPE, "size": size}
    return {"msgtype": "m.file", "body": page.name, "info": info, "m.mentions": {}, **place}
