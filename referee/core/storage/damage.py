"""Finding damage in a store, and saying what to do about it."""

import sqlite3
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from referee.core.match.record import Entry, Match
from referee.core.tournament.bracket import Tournament
from referee.core.values.errors import StoreError
from referee.core.values.messages import Outgoing

T = TypeVar("T")

_RECORDS: dict[tuple[str, str], type] = {
    ("matches", "record"): Match,
    ("log", "entry"): Entry,
    ("outbox", "message"): Outgoing,
    ("tournaments", "record"): Tournament,
    ("standings", "record"): object,
    ("notes", "value"): object,
}


def is_damage(error: BaseException) -> bool:
    """Return whether an error means corruption: exactly `sqlite3.DatabaseError`, no subclass."""
    return type(error) is sqlite3.DatabaseError


def decoded(record: bytes, kind: type[T]) -> T:
    """Decode a MessagePack record, raising `sqlite3.DatabaseError` (damage) if it is unreadable."""
    try:
        return msgspec.msgpack.decode(record, type=kind)
    except (msgspec.DecodeError, ValueError, TypeError) as error:
        raise sqlite3.DatabaseError(f"a record is unreadable: {error}") from error


def named(file: Path | None, cause: BaseException) -> StoreError:
    return StoreError(
        f"The store {file} is damaged ({cause}), and has been left as it is. Put a backup in its "
        "place with `referee restore FILE`, or move it away to start afresh."
    )


def check_pages(db: sqlite3.Connection, how: str = "quick") -> None:
    """Have SQLite check its pages, and raise `sqlite3.DatabaseError` if any is damaged."""
    (verdict,) = db.execute(f"PRAGMA {how}_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def check_everything(db: sqlite3.Connection) -> None:
    """Check a store's pages and records, and raise `sqlite3.DatabaseError` for any damage."""
    check_pages(db, "integrity")
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    for (table, column), kind in _RECORDS.items():
        query = f"SELECT CAST({column} AS BLOB) FROM {table} WHERE {column} NOT NULL"
        for (record,) in db.execute(query) if table in tables else ():
            decoded(record, kind)
    for digest, cards in db.execute("SELECT digest, CAST(cards AS BLOB) FROM card_sets"):
        if sha256(cards).hexdigest() != digest:
            raise sqlite3.DatabaseError("a set of cards has changed")
