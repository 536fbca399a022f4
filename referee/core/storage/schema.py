"""The store's tables, and how each version of them becomes the next."""

import sqlite3
from collections.abc import Callable

import msgspec

from referee.core.storage.histories import Results
from referee.core.storage.reshaping import clocks_of, match_of, standings_of
from referee.core.values.errors import StoreError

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


def _add_times_of_closing(db: sqlite3.Connection) -> None:
    db.execute("ALTER TABLE matches ADD COLUMN closed_at REAL")
    db.execute("UPDATE matches SET closed_at = strftime('%s') WHERE NOT open")
    db.execute("CREATE INDEX matches_by_closing ON matches (closed_at)")


def _part_matches_from_clocks(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE clocks (match INTEGER PRIMARY KEY, due REAL, record BLOB NOT NULL)")
    db.execute("CREATE INDEX clocks_by_due ON clocks (due)")
    for (id,) in db.execute("SELECT id FROM matches WHERE record NOT NULL").fetchall():
        query = "SELECT record, due, open FROM matches WHERE id = ?"
        record, due, is_open = db.execute(query, (id,)).fetchone()
        try:
            old = msgspec.msgpack.decode(record)
            match, clocks = map(msgspec.msgpack.encode, (match_of(old), clocks_of(old)))
        except (msgspec.DecodeError, LookupError, TypeError):
            continue  # It stays as it is, and is set aside if anyone asks for it.
        db.execute("UPDATE matches SET record = ? WHERE id = ?", (match, id))
        if is_open:
            db.execute("INSERT INTO clocks VALUES (?, ?, ?)", (id, due, clocks))
    db.execute("DROP INDEX matches_by_due")
    db.execute("ALTER TABLE matches DROP COLUMN due")
    db.execute("DELETE FROM standings WHERE person LIKE '% (freed)'")
    db.execute("DELETE FROM notes WHERE scope LIKE 'person %' AND key = 'question'")


def _add_the_calendar_and_freeze_standings(db: sqlite3.Connection) -> None:
    db.execute("ALTER TABLE tournaments ADD COLUMN due REAL")
    db.execute("CREATE INDEX tournaments_by_due ON tournaments (due) WHERE due NOT NULL")
    for id, record in db.execute("SELECT id, record FROM tournaments").fetchall():
        old, due = msgspec.msgpack.decode(record), None
        if old.get("stage") == "finished":
            old["final_standings"] = standings_of(old)
        elif old.get("stage", "entering") == "entering":
            due = old["touched_at"] + 86400
        statement = "UPDATE tournaments SET record = ?, due = ? WHERE id = ?"
        db.execute(statement, (msgspec.msgpack.encode(old), due, id))


MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [
    lambda db: None,  # Matches and replies gain fields with defaults, unknown to version 1.
    _add_results_and_tournaments,
    _add_times_of_closing,
    _part_matches_from_clocks,
    _add_the_calendar_and_freeze_standings,
]
"""The first takes a store from version 1 to version 2, and so on."""


def create(db: sqlite3.Connection) -> None:
    db.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = 1; COMMIT;")
    migrate(db)


def migrate(db: sqlite3.Connection) -> None:
    """Upgrade the database to the current schema version, in one transaction."""
    found = version_of(db)
    if is_current(db):
        return
    with db:
        db.execute("BEGIN")
        for step in MIGRATIONS[found - 1 :]:
            step(db)
        if found < 3:  # This reads matches as today's records, so it comes after every step.
            Results(db).fill_from_matches()
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")


def is_current(db: sqlite3.Connection) -> bool:
    return version_of(db) == len(MIGRATIONS) + 1


def version_of(db: sqlite3.Connection) -> int:
    """Return a store's version, or raise an error if it is no store or is too new."""
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found < 1:
        raise sqlite3.DatabaseError("it holds no referee's data")
    if found > (ours := len(MIGRATIONS) + 1):
        raise StoreError(f"it is of version {found}, from a newer referee; this one reads {ours}")
    return found
