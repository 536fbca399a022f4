"""Puts a page or a picture where people can open it."""

import time
from pathlib import Path

from referee.core.match.settings import Pages
from referee.core.values.messages import Attachment

_PICTURES_KEPT = 7 * 86400


def publish(file: Attachment, pages: Pages) -> str:
    """Write a file to the folder for pages, and return its address. Old pictures are deleted."""
    folder = Path(pages.folder)  # The web server is another user, so the modes must let it in.
    if not folder.exists():
        folder.mkdir(parents=True)
        folder.chmod(0o755)
    draft = folder / f".{file.name}"
    draft.write_bytes(file.content)
    draft.chmod(0o644)
    draft.replace(folder / file.name)
    for picture in folder.glob(f"picture-{'[0-9a-f]' * 16}.png"):
        if picture.stat().st_mtime < time.time() - _PICTURES_KEPT:
            picture.unlink()
    return f"{pages.url.rstrip('/')}/{file.name}" if pages.url else str(folder / file.name)
