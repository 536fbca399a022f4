"""Telling a store that has been restored from one that has only been restarted.

Each opening and closing is counted, first in the store and then in a file beside it. So a store
whose count is behind that file's, or that has no such file, is a copy.
"""

import secrets
import sqlite3
from contextlib import suppress
from pathlib import Path

import msgspec
import structlog

from referee.core.storage.database import FILE_NAME
from referee.core.storage.store import Store
from referee.core.values.errors import StoreError
from referee.core.values.records import Record

log = structlog.get_logger()

_COUNT_FILE, _COUNT, _RESTORE = "referee.runs", ("referee", "runs"), ("referee", "restore")


class Restore(Record):
    """The latest."""

    id: str
    as_of: float | None
    """When the store was last in use."""
    untold: list[str]
    """The rooms that have yet to hear of it."""


class CountedStore(Store):
    """A store that knows whether it has been restored."""

    def __init__(self, folder: Path) -> None:
        is_new = not (folder / FILE_NAME).exists()
        super().__init__(folder)
        self._count_file = folder / _COUNT_FILE
        with self.naming_damage():
            self._begin(is_new)

    def _begin(self, is_new: bool) -> None:
        own, beside = self.recall(*_COUNT, int) or 0, self._count_beside()
        if is_new and beside:
            log.warning("the store is missing, so an empty one is made", file=str(self.file))
        is_copy = own != 0 if beside is None else own < beside
        if is_copy and not is_new:
            rooms = self._column("SELECT room FROM rooms")
            as_of = self.recall("referee", "alive", float)
            self.remember(*_RESTORE, Restore(secrets.token_hex(8), as_of, rooms), later=True)
            log.info("the store is a restored copy, so what was said since is skipped")
        else:
            self._write_beside(own)
        self._count = max(own, beside or 0)
        self._count_one()

    def close(self) -> None:
        self._count_one()
        super().close()

    def _count_beside(self) -> int | None:
        text = self._count_file.read_bytes().strip() if self._count_file.exists() else None
        return None if text is None else int(text) if text.isdigit() else 0

    def _count_one(self) -> None:
        with suppress(StoreError):
            with self.transaction():
                self.remember(*_COUNT, self._count + 1)
            self._count += 1
            self._write_beside(self._count)

    def _write_beside(self, count: int) -> None:
        with suppress(OSError):
            self._count_file.write_text(f"{count}\n")


def mark_as_backup(db: sqlite3.Connection) -> None:
    """Set a copy's run counter to -1, so that opening it is recognised as a restore."""
    values = (*_COUNT, msgspec.msgpack.encode(-1))
    db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", values)


def latest_restore(store: Store) -> Restore | None:
    return store.recall(*_RESTORE, Restore)


def note_told(store: Store, restore: Restore, room: str) -> None:
    restore.untold.remove(room)
    store.remember(*_RESTORE, restore)
