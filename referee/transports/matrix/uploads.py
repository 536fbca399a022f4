"""Uploads a page or a picture, and writes the event that shows it."""

from io import BytesIO
from typing import Any

from referee.core.values.messages import Attachment
from referee.transports.matrix.client import Client


async def upload(client: Client, file: Attachment, encrypted: bool) -> dict[str, Any]:
    """Upload a file, encrypted if asked, and return the content of its `m.file` or `m.image`."""
    kind, length = "image/png" if file.pixels else "text/html", len(file.content)
    name = None if encrypted else file.name
    answer, keys = await client.upload(
        BytesIO(file.content), kind, name, encrypted, filesize=length
    )
    place = {"file": keys | {"url": answer.content_uri}} if keys else {"url": answer.content_uri}
    info = {"mimetype": kind, "size": length}
    if file.pixels is None:
        return {"msgtype": "m.file", "body": file.name, "info": info, "m.mentions": {}, **place}
    # With no `filename`, clients take the body as the picture's alternative, and not its caption.
    info |= {"w": file.pixels[0], "h": file.pixels[1]}
    return {"msgtype": "m.image", "body": file.description, "info": info, "m.mentions": {}, **place}
