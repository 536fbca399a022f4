"""One SQLite file: its lock, and transactions that are on disk when they end."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import structlog

from referee.core.storage import damage, schema
from referee.core.values.errors import StoreError

log = structlog.get_logger()

FILE_NAME, LOCK_NAME = "referee.db", "referee.lock"

_SMALL = 4_000_000
"""The most bytes that a store can have and be checked as it opens, rather than while it serves."""
_SLOW_SAVE = 1

DiskTrouble = sqlite3.OperationalError
"""An error that may pass, and that says nothing about what is stored."""


def locked(folder: Path) -> sqlite3.Connection:
    """Lock a data folder, making it if need be, until the returned connection is closed."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(folder.iterdir()) or (folder / FILE_NAME).exists():  # Never someone else's.
        folder.chmod(0o700)
    lock = sqlite3.connect(folder / LOCK_NAME, timeout=0)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        lock.close()
        raise StoreError("another referee is using the data folder; stop that first") from error
    return lock


def with_its_logs(file: Path) -> list[Path]:
    """Return the paths of a database file and of its SQLite -wal, -shm and -journal files."""
    return [Path(f"{file}{end}") for end in ("", "-wal", "-shm", "-journal")]


class Database:
    """An SQLite file that one process at a time may write to. With no `folder` it is in memory."""

    def __init__(self, folder: Path | None, *, read_only: bool = False) -> None:
        self.file = folder.resolve() / FILE_NAME if folder else None
        self.is_checked = True
        self.slowest_save = 0.0
        self._later: list[tuple[str, Sequence[Any]]] = []
        self._lock: sqlite3.Connection | None = None
        try:
            if self.file is None:
                self.db = sqlite3.connect(":memory:")
                schema.create(self.db)
            else:
                (self._open_to_read if read_only else self._open_to_write)(self.file)
        except (OSError, sqlite3.Error, StoreError) as error:
            self._later.clear()
            Database.close(self)
            if damage.is_damage(error):
                raise damage.named(self.file, error) from error
            raise StoreError(f"Cannot open the data in {folder}: {error}.") from error

    def _open_to_read(self, file: Path) -> None:
        if not file.is_file():
            raise StoreError(f"there is no {FILE_NAME} there")
        self._connect(file, "ro")
        if not schema.is_current(self.db):  # It is upgraded in memory, and its file is left alone.
            with closing(self.db) as older:
                self.db = sqlite3.connect(":memory:")
                older.backup(self.db)
            schema.migrate(self.db)

    def _open_to_write(self, file: Path) -> None:
        self._lock = locked(file.parent)
        if not file.exists():
            _create(file)
        self._connect(file, "rw")
        # On macOS a plain fsync leaves the data in the drive's cache.
        self.db.execute("PRAGMA fullfsync = ON")
        self.db.execute("PRAGMA journal_mode = WAL")
        self.db.execute("PRAGMA synchronous = FULL")
        # A short log is soon overwritten in place, which syncs faster than one that grows.
        self.db.execute("PRAGMA wal_autocheckpoint = 250")
        schema.migrate(self.db)
        # What kept a match from loading may have been mended since.
        self.write_later("UPDATE matches SET aside = 0 WHERE aside")
        self.flush()

    def _connect(self, file: Path, mode: str) -> None:
        if not (size := file.stat().st_size):
            raise sqlite3.DatabaseError("it is empty, at 0 bytes")
        self.db = sqlite3.connect(f"{file.as_uri()}?mode={mode}", uri=True)
        self.is_checked = not schema.is_current(self.db) or size <= _SMALL
        if self.is_checked:
            damage.check_pages(self.db)

    def stop_writing(self) -> None:
        """Refuse all further writes, which could spread damage."""
        self.db.execute("PRAGMA query_only = ON")

    @contextmanager
    def naming_damage(self) -> Iterator[None]:
        """Wrap a block so that corruption stops all writes and is raised as a `StoreError`."""
        try:
            yield
        except (sqlite3.DatabaseError, ExceptionGroup) as error:
            cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
            if not damage.is_damage(cause):
                raise
            self.stop_writing()
            raise damage.named(self.file, cause) from error

    def close(self) -> None:
        if hasattr(self, "db"):
            with closing(self.db):
                self.flush()
        if self._lock:
            self._lock.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the block's writes, or roll back if it raises. No writes means no disk access."""
        try:
            yield
            if self.db.in_transaction:
                self._commit()
        except DiskTrouble as error:
            self._roll_back()
            raise StoreError(str(error)) from error
        except BaseException:
            self._roll_back()
            raise

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """Make the block's commits skip the disk sync; they still survive a killed process."""
        self.db.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
            self.flush()
        finally:
            self.db.execute("PRAGMA synchronous = FULL")

    def _commit(self) -> None:
        for statement, values in self._later:
            self.db.execute(statement, values)
        began = time.monotonic()
        self.db.commit()
        self._later.clear()
        seconds = time.monotonic() - began
        self.slowest_save = max(self.slowest_save, seconds)
        if seconds > _SLOW_SAVE:
            log.warning("the disk is slow", seconds=round(seconds, 1), seldom="in all")

    def _roll_back(self) -> None:
        self.db.rollback()
        self.forget_cached()

    def forget_cached(self) -> None:
        """Drop whatever a subclass has remembered of the data, which may have been rolled back."""

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Undo only this block's writes if it raises. Use it in a transaction that has written."""
        self.db.execute("SAVEPOINT part")
        try:
            yield
        except BaseException:
            if self.db.in_transaction:  # A full disk may have ended all of it.
                self.db.execute("ROLLBACK TO part")
                self.db.execute("RELEASE part")
            self.forget_cached()
            raise
        self.db.execute("RELEASE part")

    def write_later(self, statement: str, *values: Any) -> None:
        """Queue an SQL write for the next commit. A full disk delays it but does not lose it."""
        self._later.append((statement, values))

    def pending(self, statement: str) -> Iterator[Sequence[Any]]:
        """Yield the values of each write of this statement that is still queued."""
        return (values for other, values in self._later if other == statement)

    def flush(self) -> None:
        """Commit the writes that were left for later, if the disk allows."""
        if self._later:
            with suppress(StoreError), self.transaction():
                self._commit()


def _create(file: Path) -> None:
    """Create a new store file atomically, so that an empty file always means corruption."""
    draft = file.with_suffix(".new")
    for leftover in (*with_its_logs(draft), *with_its_logs(file)):
        leftover.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    with closing(sqlite3.connect(":memory:")) as new, closing(sqlite3.connect(draft)) as db:
        schema.create(new)
        new.backup(db)
    draft.replace(file)
