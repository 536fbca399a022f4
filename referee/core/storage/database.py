"""One SQLite file: its lock, its version, and transactions that are on disk when they end."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from referee.core.storage.results import Results
from referee.core.values.errors import StoreError

FILE_NAME = "referee.db"

_SCHEMA = """
CREATE TABLE matches (
    id INTEGER PRIMARY KEY, room TEXT NOT NULL, open INTEGER NOT NULL DEFAULT 1,
    aside INTEGER NOT NULL DEFAULT 0, due REAL, computer INTEGER, record BLOB
);
CREATE INDEX matches_by_room ON matches (room, open);
CREATE INDEX matches_by_due ON matches (due) WHERE due IS NOT NULL;
CREATE INDEX matches_for_computer ON matches (computer) WHERE computer IS NOT NULL;
CREATE INDEX matches_aside ON matches (aside) WHERE aside;
CREATE TABLE seats (
    person TEXT, match INTEGER, room TEXT, game TEXT, challenged INTEGER,
    PRIMARY KEY (person, match)
) WITHOUT ROWID;
CREATE INDEX seats_by_match ON seats (match);
CREATE TABLE log (match INTEGER, number INTEGER, entry BLOB, PRIMARY KEY (match, number))
    WITHOUT ROWID;
CREATE TABLE card_sets (digest TEXT PRIMARY KEY, cards BLOB NOT NULL);
CREATE TABLE outbox (place INTEGER PRIMARY KEY, id TEXT NOT NULL, message BLOB NOT NULL);
CREATE TABLE seen (place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
CREATE TABLE rooms (room TEXT PRIMARY KEY, lost REAL NOT NULL, away_since REAL) WITHOUT ROWID;
CREATE TABLE notes (scope TEXT, key TEXT, value BLOB, PRIMARY KEY (scope, key)) WITHOUT ROWID;
CREATE TABLE standings (
    person TEXT, game TEXT, name_key TEXT, last_match INTEGER, rating INTEGER,
    record BLOB, PRIMARY KEY (person, game)
) WITHOUT ROWID;
CREATE INDEX standings_by_name ON standings (name_key);
CREATE INDEX standings_by_game ON standings (game, rating);
"""

_SINCE_VERSION_3 = """
CREATE TABLE results (
    match INTEGER, seat INTEGER, person TEXT, name TEXT, game TEXT, side TEXT, result TEXT,
    counts INTEGER, rated INTEGER, at REAL, PRIMARY KEY (match, seat)
) WITHOUT ROWID;
CREATE INDEX results_by_person ON results (person, match);
CREATE TABLE tournaments (id INTEGER PRIMARY KEY, room TEXT, open INTEGER, record BLOB);
CREATE INDEX tournaments_by_room ON tournaments (room);
CREATE INDEX tournaments_open ON tournaments (open) WHERE open;
"""


def _add_results_and_tournaments(db: sqlite3.Connection) -> None:
    for statement in _SINCE_VERSION_3.split(";"):  # As a script, they would end the transaction.
        db.execute(statement)
    Results(db).fill_from_matches()


MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [
    lambda db: None,  # Matches and replies gain fields with defaults, unknown to version 1.
    _add_results_and_tournaments,
]
"""The first takes a store from version 1 to version 2, and so on."""


DiskTrouble = sqlite3.OperationalError
"""It may pass, and says nothing about what is stored."""


class Database:
    """`folder=None` keeps everything in memory. Only one process at a time may write."""

    def __init__(self, folder: Path | None, *, read_only: bool = False) -> None:
        self._folder = folder
        self._later: list[tuple[str, Sequence[Any]]] = []
        self._lock: sqlite3.Connection | None = None
        try:
            self.db = self._connect(folder, read_only)
            self._upgrade(read_only)
        except (OSError, sqlite3.Error, StoreError) as error:
            self.close()
            raise StoreError(f"Cannot open the data in {folder}: {error}.") from error

    def _connect(self, folder: Path | None, read_only: bool) -> sqlite3.Connection:
        if folder is None:
            return sqlite3.connect(":memory:")
        file = folder.resolve() / FILE_NAME
        if read_only:
            if not file.is_file():
                raise StoreError(f"there is no {FILE_NAME} there")
            return sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()) or file.exists():  # Never a folder that is someone else's.
            folder.chmod(0o700)
        self._lock = sqlite3.connect(folder / "referee.lock", timeout=0)
        try:
            self._lock.execute("PRAGMA journal_mode = OFF")
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise StoreError("another referee is using it") from error
        file.touch(mode=0o600)
        db = sqlite3.connect(file)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        # A short log is soon overwritten in place, which syncs faster than one that grows.
        db.execute("PRAGMA wal_autocheckpoint = 250")
        return db

    def _upgrade(self, read_only: bool) -> None:
        ours = len(MIGRATIONS) + 1
        (found,) = self.db.execute("PRAGMA user_version").fetchone()
        if found > ours:
            raise StoreError(
                f"it is of version {found}, from a newer referee; this one reads {ours}"
            )
        if read_only and found == ours:
            return
        if read_only:  # An older store is upgraded in memory, and its file is left as it is.
            with closing(self.db) as file:
                self.db = sqlite3.connect(":memory:")
                file.backup(self.db)
        if found == 0 and read_only:
            raise StoreError(f"its {FILE_NAME} is empty")
        if found == 0:
            schema = _SCHEMA + _SINCE_VERSION_3
            self.db.executescript(f"BEGIN; {schema} PRAGMA user_version = {ours}; COMMIT;")
            return
        for version, migrate in enumerate(MIGRATIONS[found - 1 :], found + 1):
            with self.db:
                self.db.execute("BEGIN")
                migrate(self.db)
                self.db.execute(f"PRAGMA user_version = {version}")
        # What kept a match from loading may have been mended since.
        self.write_later("UPDATE matches SET aside = 0 WHERE aside")
        self.flush()

    def close(self) -> None:
        if hasattr(self, "db"):
            self.flush()
            self.db.close()
        if self._lock:
            self._lock.close()

    def backup(self, file: Path) -> None:
        """Copy the store as of one instant, even while another process writes to it."""
        draft = Path(f"{file}.partial")
        try:
            if self._folder and self._folder.resolve() / FILE_NAME == file.resolve():
                raise StoreError("that is the store itself")
            draft.touch(mode=0o600)
            with closing(sqlite3.connect(draft)) as copy:
                self.db.backup(copy)
            draft.replace(file)  # An earlier backup is kept until this one is whole.
        except (OSError, sqlite3.Error, StoreError) as error:
            with suppress(OSError):
                draft.unlink()
            raise StoreError(f"Cannot back up to {file}: {error}.") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. One that writes nothing never touches the disk."""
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
        """Commits in here survive a kill, but do not wait for the disk."""
        self.db.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
            self.flush()
        finally:
            self.db.execute("PRAGMA synchronous = FULL")

    def _commit(self) -> None:
        for statement, values in self._later:
            self.db.execute(statement, values)
        self.db.commit()
        self._later.clear()

    def _roll_back(self) -> None:
        self.db.rollback()

    def write_later(self, statement: str, *values: Any) -> None:
        """A write that rides with the next commit, and that a full disk only delays."""
        self._later.append((statement, values))

    def pending(self, statement: str) -> Iterator[Sequence[Any]]:
        """The values of each such write that is still left for later."""
        return (values for other, values in self._later if other == statement)

    def flush(self) -> None:
        """Commit the writes that were left for later, if the disk allows."""
        if self._later:
            with suppress(StoreError), self.transaction():
                self._commit()
