"""The store: one SQLite file of msgspec records. A commit is on disk before anything is said."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from referee.core.match import Entry, Match
from referee.core.messages import Address, Outgoing

T = TypeVar("T")

FILE_NAME = "referee.db"
NEVER = 1e18
_REMEMBERED_MESSAGES = 50_000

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

MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = []
"""The first takes a store from version 1 to version 2, and so on."""

_encode = msgspec.msgpack.Encoder().encode
_decode_match = msgspec.msgpack.Decoder(Match).decode


class StoreError(Exception):
    """The store cannot be opened or written. The message names the cause."""


class Seating(NamedTuple):
    """Where a person sits: all that it takes to ignore their conversation."""

    match: int
    room: str
    game: str
    challenged: bool
    """A kick or a claim waits for them to speak."""


class Store:
    """`folder=None` keeps everything in memory. Only one process at a time may write."""

    def __init__(self, folder: Path | None, *, read_only: bool = False) -> None:
        self._later: list[tuple[str, Sequence[Any]]] = []
        self._seen_lately: set[str] = set()
        self._lock: sqlite3.Connection | None = None
        try:
            self.db = self._connect(folder, read_only)
            self._upgrade(folder, read_only)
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
        return db

    def _upgrade(self, folder: Path | None, read_only: bool) -> None:
        ours = len(MIGRATIONS) + 1
        (found,) = self.db.execute("PRAGMA user_version").fetchone()
        if found > ours:
            raise StoreError(
                f"it is of version {found}, from a newer referee; this one reads {ours}"
            )
        if read_only:
            if found < ours:
                raise StoreError("it is from an older referee: serve it once to upgrade it")
            return
        if found == 0:
            self.db.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {ours}; COMMIT;")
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
            if Path(self.db.execute("PRAGMA database_list").fetchone()[2]) == file.resolve():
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
        except sqlite3.OperationalError as error:
            self.db.rollback()
            raise StoreError(str(error)) from error
        except BaseException:
            self.db.rollback()
            raise

    def _commit(self) -> None:
        for statement, values in self._later:
            self.db.execute(statement, values)
        self.db.commit()
        self._later.clear()
        self._seen_lately.clear()

    def write_later(self, statement: str, *values: Any) -> None:
        """A write that rides with the next commit, and that a full disk only delays."""
        self._later.append((statement, values))

    def flush(self) -> None:
        """Commit the writes that were left for later, if the disk allows."""
        if self._later:
            with suppress(StoreError), self.transaction():
                self._commit()

    # Matches

    def new_match_id(self, room: Address) -> int:
        cursor = self.db.execute("INSERT INTO matches (room) VALUES (?)", (room_key(room),))
        return cursor.lastrowid or 0

    def match(self, id: int) -> Match | None:
        row = self.db.execute("SELECT record FROM matches WHERE id = ?", (id,)).fetchone()
        return _decode_match(row[0]) if row else None

    def save(self, match: Match, entries: Sequence[Entry], due: float | None) -> None:
        computer = (match.is_open and match.computer_to_move and not match.paused) or None
        self.db.execute(
            "UPDATE matches SET record = ?, due = ?, computer = ? WHERE id = ?",
            (_encode(match), due, computer, match.id),
        )
        if not match.is_open:
            self.db.execute("UPDATE matches SET open = 0 WHERE id = ?", (match.id,))
        for number, entry in enumerate(entries, match.entries - len(entries)):
            self.db.execute("INSERT INTO log VALUES (?, ?, ?)", (match.id, number, _encode(entry)))
        self._save_seats(match)

    def _save_seats(self, match: Match) -> None:
        challenged = match.vote.subject if match.vote else None
        seats = match.humans() if match.is_open else []
        now = {(match.players[seat].person.key, seat == challenged) for seat in seats}
        before = self.db.execute(
            "SELECT person, challenged FROM seats WHERE match = ?", (match.id,)
        )
        if now != set(before):
            self.db.execute("DELETE FROM seats WHERE match = ?", (match.id,))
            self.db.executemany(
                "INSERT INTO seats VALUES (?, ?, ?, ?, ?)",
                [(person, match.id, room_key(match.room), match.game, c) for person, c in now],
            )

    def set_aside(self, id: int) -> None:
        """Keep a match that cannot be loaded out of the way until the next start."""
        self.write_later("UPDATE matches SET aside = 1 WHERE id = ?", id)

    def log(self, id: int, start: int = 0) -> list[Entry]:
        rows = self.db.execute(
            "SELECT entry FROM log WHERE match = ? AND number >= ? ORDER BY number", (id, start)
        )
        return [msgspec.msgpack.decode(entry, type=Entry) for (entry,) in rows]

    def seatings(self, person: str) -> list[Seating]:
        """The open matches that a person sits in, the newest first."""
        rows = self.db.execute(
            "SELECT match, seats.room, game, challenged FROM seats JOIN matches ON id = match"
            " WHERE person = ? AND NOT aside ORDER BY match DESC",
            (person,),
        )
        return list(map(Seating._make, rows))

    def match_ids(self, room: Address, *, open: bool, most: int = -1) -> list[int]:
        """A room's matches, the newest first."""
        return self._column(
            "SELECT id FROM matches WHERE room = ? AND open = ? AND NOT aside"
            " ORDER BY id DESC LIMIT ?",
            (room_key(room), open, most),
        )

    def computer_matches(self) -> list[int]:
        return self._column("SELECT id FROM matches WHERE computer IS NOT NULL AND NOT aside")

    def next_due(self) -> tuple[int, float] | None:
        """The match that must be looked at soonest, and when."""
        row: tuple[int, float] | None = self.db.execute(
            "SELECT id, due FROM matches WHERE due IS NOT NULL AND due < ? AND NOT aside"
            " ORDER BY due LIMIT 1",
            (NEVER,),
        ).fetchone()
        return row

    def set_due(self, id: int, due: float | None) -> None:
        self.db.execute("UPDATE matches SET due = ? WHERE id = ?", (due, id))

    def wake_matches(self, room: Address) -> None:
        """Have those of a room's matches looked at whose time had been set to `NEVER`."""
        self.write_later(
            "UPDATE matches SET due = 0 WHERE room = ? AND open = 1 AND +due = ?",
            room_key(room),
            NEVER,
        )

    def pin_cards(self, digest: str, cards: bytes) -> None:
        self.db.execute("INSERT OR IGNORE INTO card_sets VALUES (?, ?)", (digest, cards))

    def cards(self, digest: str) -> bytes:
        (cards,) = self._column("SELECT cards FROM card_sets WHERE digest = ?", (digest,))
        return bytes(cards)

    # Messages in and out

    def has_seen(self, id: str) -> bool:
        return id in self._seen_lately or bool(
            self._column("SELECT 1 FROM seen WHERE id = ?", [id])
        )

    def mark_seen(self, id: str | None) -> None:
        """Recorded with the next commit, so conversation costs no write of its own."""
        if not id:
            return
        self._seen_lately.add(id)
        self.write_later("INSERT OR IGNORE INTO seen (id) VALUES (?)", id)
        self.write_later(
            "DELETE FROM seen WHERE place < (SELECT max(place) FROM seen) - ?", _REMEMBERED_MESSAGES
        )

    def outgoing(self) -> list[Outgoing]:
        messages = self._column("SELECT message FROM outbox ORDER BY place")
        return [msgspec.msgpack.decode(message, type=Outgoing) for message in messages]

    def add_outgoing(self, message: Outgoing) -> None:
        self.db.execute(
            "INSERT INTO outbox (id, message) VALUES (?, ?)", (message.id, _encode(message))
        )

    def drop_outgoing(self, id: str) -> None:
        """Survives a kill, but does not wait for the disk: at worst a reply is repeated."""
        self.write_later("DELETE FROM outbox WHERE id = ?", id)
        self.db.execute("PRAGMA synchronous = NORMAL")
        try:
            self.flush()
        finally:
            self.db.execute("PRAGMA synchronous = FULL")

    def replace_outgoing(self, ids: Sequence[str], merged: Outgoing) -> None:
        with self.transaction():
            self.db.execute(
                "UPDATE outbox SET id = ?, message = ? WHERE id = ?",
                (merged.id, _encode(merged), ids[0]),
            )
            self.db.executemany("DELETE FROM outbox WHERE id = ?", [(id,) for id in ids[1:]])
            if not self._column("SELECT 1 FROM outbox WHERE id = ?", [merged.id]):
                self.add_outgoing(merged)  # The first was said while the disk was full.

    # Small things kept for transports, games and people

    def recall(self, scope: str, key: str, kind: type[T]) -> T | None:
        found = self._column("SELECT value FROM notes WHERE scope = ? AND key = ?", (scope, key))
        for statement, values in self._later:
            if statement is _REMEMBER and values[:2] == (scope, key):
                found = [values[2]]
            elif statement is _FORGET and values == (scope, key):
                found = []
        return msgspec.msgpack.decode(found[0], type=kind) if found else None

    def remember(self, scope: str, key: str, value: object, *, later: bool = False) -> None:
        """Keep a value, or with `None` forget it."""
        statement, values = _FORGET, [scope, key]
        if value is not None:
            statement, values = _REMEMBER, [scope, key, _encode(value)]  # type: ignore[list-item]
        if later:
            self.write_later(statement, *values)
        else:
            self.db.execute(statement, values)

    def _column(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        return [row[0] for row in self.db.execute(query, values)]


_REMEMBER = "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)"
_FORGET = "DELETE FROM notes WHERE scope = ? AND key = ?"


def room_key(room: Address) -> str:
    return f"private {room}" if room.private else str(room)
