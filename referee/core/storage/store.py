"""What the referee keeps, and how it is looked up: msgspec records in the database."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from referee.core.match.clocks import Clocks
from referee.core.match.record import Entry, Match
from referee.core.storage.damage import decoded
from referee.core.storage.database import Database
from referee.core.values.messages import Address, Outgoing, Person

T = TypeVar("T")

NEVER = 1e18
_REMEMBERED_MESSAGES = 50_000
_REMEMBERED_SEATS = 4096
_SEE = "INSERT OR IGNORE INTO seen (id) VALUES (?)"
_NOTE = "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)"

_encode = msgspec.msgpack.Encoder().encode
_decode_clocks = msgspec.msgpack.Decoder(Clocks).decode
_decode_match = msgspec.msgpack.Decoder(Match).decode


class Seating(NamedTuple):
    """A seat that a person holds. Most chat is told from moves by this, with no match loaded."""

    match: int
    room: str
    game: str
    challenged: bool
    """A kick or a claim waits for them to speak."""


class Store(Database):
    def __init__(self, folder: Path | None, *, read_only: bool = False) -> None:
        # Every line that anyone says asks about these, and they seldom change.
        self.seatings = lru_cache(_REMEMBERED_SEATS)(self._seatings)
        self.open_matches = lru_cache(_REMEMBERED_SEATS)(self._open_matches)
        self._seats_in = lru_cache(_REMEMBERED_SEATS)(self._stored_seats)
        self._aside: set[int] = set()
        """The matches that are set aside, which the `aside` column has only after a commit."""
        super().__init__(folder, read_only=read_only)

    def forget_cached(self) -> None:
        self.seatings.cache_clear()
        self.open_matches.cache_clear()
        self._seats_in.cache_clear()

    # Matches

    def new_match_id(self, room: Address) -> int:
        cursor = self.db.execute("INSERT INTO matches (room) VALUES (?)", (room_key(room),))
        self.forget_cached()
        return cursor.lastrowid or 0

    def match(self, id: int) -> Match | None:
        row = self.db.execute("SELECT record FROM matches WHERE id = ?", (id,)).fetchone()
        return _decode_match(row[0]) if row and row[0] is not None else None

    def save(
        self, match: Match, entries: Sequence[Entry] = (), now: float = 0, computer: bool = False
    ) -> None:
        """Write a match and its new entries. `computer` says that a computer player is to move."""
        self.db.execute(
            "UPDATE matches SET record = ?, computer = ? WHERE id = ?",
            (_encode(match), (computer and not match.paused) or None, match.id),
        )
        if not match.is_open:
            statement = "UPDATE matches SET open = 0, closed_at = ? WHERE id = ? AND open"
            self.db.execute(statement, (now, match.id))
            self.db.execute("DELETE FROM clocks WHERE match = ?", (match.id,))
            self.forget_cached()
        for number, entry in enumerate(entries, match.play.entries - len(entries)):
            self.db.execute("INSERT INTO log VALUES (?, ?, ?)", (match.id, number, _encode(entry)))
        self._save_seats(match)

    def clocks(self, id: int) -> Clocks:
        found = self._column("SELECT record FROM clocks WHERE match = ?", (id,))
        return _decode_clocks(found[0]) if found else Clocks()

    def save_clocks(self, id: int, clocks: Clocks, due: float | None) -> None:
        """Write an open match's clocks, and `due`, the wall-clock time of its next deadline."""
        self.db.execute(
            "INSERT OR REPLACE INTO clocks VALUES (?, ?, ?)", (id, due, _encode(clocks))
        )

    def _save_seats(self, match: Match) -> None:
        challenged = match.vote.subject if match.vote else None
        seats = match.humans() if match.is_open else []
        now = {(match.players[seat].person.key, seat == challenged) for seat in seats}
        if now != self._seats_in(match.id):
            self.forget_cached()
            self.db.execute("DELETE FROM seats WHERE match = ?", (match.id,))
            self.db.executemany(
                "INSERT INTO seats VALUES (?, ?, ?, ?, ?)",
                [(person, match.id, room_key(match.room), match.game, c) for person, c in now],
            )

    def _stored_seats(self, id: int) -> set[tuple[str, bool]]:
        return set(self.db.execute("SELECT person, challenged FROM seats WHERE match = ?", (id,)))

    def delete_matches(self, ids: Sequence[int]) -> None:
        """Delete matches. The newest leaves a stub, so that no number is ever given twice."""
        last = self._column("SELECT max(id) FROM matches")[0]
        keys = {"matches": "id", "log": "match", "seats": "match", "clocks": "match"}
        for table, column in keys.items():
            self.db.executemany(f"DELETE FROM {table} WHERE {column} = ?", [(id,) for id in ids])
        if last in ids:
            stub = "INSERT INTO matches (id, room, open, closed_at) VALUES (?, '', 0, ?)"
            self.db.execute(stub, (last, NEVER))
        self.forget_cached()

    def closed_before(self, time: float, most: int) -> list[int]:
        return self._column("SELECT id FROM matches WHERE closed_at < ? LIMIT ?", (time, most))

    def count_open(self) -> int:
        return int(self._column("SELECT count(*) FROM matches WHERE closed_at IS NULL")[0])

    def set_aside(self, id: int) -> None:
        """Hide a match that cannot be loaded from lookups until the referee restarts."""
        self.write_later("UPDATE matches SET aside = 1 WHERE id = ?", id)
        self._aside.add(id)
        self.forget_cached()

    def log(self, id: int, start: int = 0) -> list[Entry]:
        rows = self.db.execute(
            "SELECT entry FROM log WHERE match = ? AND number >= ? ORDER BY number", (id, start)
        )
        return [msgspec.msgpack.decode(entry, type=Entry) for (entry,) in rows]

    def _seatings(self, person: str) -> Sequence[Seating]:
        """Return the open matches that a person sits in, the newest first."""
        rows = self.db.execute(
            "SELECT match, room, game, challenged FROM seats WHERE person = ? ORDER BY match DESC",
            (person,),
        )
        return [Seating(*row) for row in rows if row[0] not in self._aside]

    def _open_matches(self, room: Address) -> Sequence[int]:
        return [id for id in self.match_ids(room, open=True) if id not in self._aside]

    def match_ids(self, room: Address, *, open: bool, most: int = -1) -> list[int]:
        """Return the numbers of a room's open or closed matches, the newest first."""
        return self._column(
            "SELECT id FROM matches WHERE room = ? AND open = ? AND NOT aside"
            " ORDER BY id DESC LIMIT ?",
            (room_key(room), open, most),
        )

    def computer_matches(self) -> list[int]:
        return self._column("SELECT id FROM matches WHERE computer IS NOT NULL AND NOT aside")

    def next_due(self) -> tuple[int, float] | None:
        """Return the id and due time of the match with the earliest deadline, or `None`."""
        row: tuple[int, float] | None = self.db.execute(
            "SELECT match, due FROM clocks WHERE due < ?"
            " AND match NOT IN (SELECT id FROM matches WHERE aside) ORDER BY due LIMIT 1",
            (NEVER,),
        ).fetchone()
        return row

    def set_due(self, id: int, due: float | None) -> None:
        self.db.execute("UPDATE clocks SET due = ? WHERE match = ?", (due, id))

    def wake_match(self, id: int) -> None:
        """Queue a write that makes a match due now, if it is open."""
        self.write_later("UPDATE clocks SET due = 0 WHERE match = ?", id)

    def wake_matches(self, room: Address, after: float = NEVER) -> None:
        """Queue a write that makes a room's open matches due now, if due at `after` or later."""
        ids = "SELECT id FROM matches WHERE room = ? AND open = 1"
        statement = f"UPDATE clocks SET due = 0 WHERE match IN ({ids}) AND +due >= ?"
        self.write_later(statement, room_key(room), after)

    def pin_cards(self, digest: str, cards: bytes) -> None:
        self.db.execute("INSERT OR IGNORE INTO card_sets VALUES (?, ?)", (digest, cards))

    def cards(self, digest: str) -> bytes:
        (cards,) = self._column("SELECT cards FROM card_sets WHERE digest = ?", (digest,))
        return bytes(cards)

    # Rooms' clocks: the time that each has lost, and since when it has stood still, if it does

    def room_clock(self, room: Address, down_since: float) -> tuple[float, float] | None:
        row: tuple[float, float] | None = self.db.execute(
            "SELECT lost, coalesce(away_since, ?) FROM rooms WHERE room = ?",
            (down_since, room_key(room)),
        ).fetchone()
        return row

    def set_room_clock(self, room: Address, lost: float, away_since: float | None) -> None:
        statement = "INSERT OR REPLACE INTO rooms VALUES (?, ?, ?)"
        self.write_later(statement, room_key(room), lost, away_since)

    def stop_room_clocks(self, at: float) -> None:
        self.write_later("UPDATE rooms SET away_since = ? WHERE away_since IS NULL", at)

    # Messages in and out

    def has_seen(self, id: str) -> bool:
        lately = (id,) in self.pending(_SEE)
        return lately or bool(self._column("SELECT 1 FROM seen WHERE id = ?", [id]))

    def mark_seen(self, id: str | None) -> None:
        """Record a message's id as handled, deferred to the next commit to save a disk write."""
        if not id:
            return
        self.write_later(_SEE, id)
        self.write_later(
            "DELETE FROM seen WHERE place < (SELECT max(place) FROM seen) - ?", _REMEMBERED_MESSAGES
        )

    def outgoing(self) -> list[Outgoing]:
        messages = self._column("SELECT message FROM outbox ORDER BY place")
        return [decoded(message, Outgoing) for message in messages]

    def add_outgoing(self, message: Outgoing) -> None:
        self.db.execute(
            "INSERT INTO outbox (id, message) VALUES (?, ?)", (message.id, _encode(message))
        )

    def drop_outgoing(self, id: str) -> None:
        self.write_later("DELETE FROM outbox WHERE id = ?", id)

    def replace_outgoing(self, ids: Sequence[str], merged: Outgoing, *, first: bool) -> None:
        place = f"(SELECT {'min(place) - 1' if first else 'max(place) + 1'} FROM outbox)"
        with self.transaction():
            self.db.execute(
                f"UPDATE outbox SET place = {place}, id = ?, message = ? WHERE id = ?",
                (merged.id, _encode(merged), ids[0]),
            )
            self.db.executemany("DELETE FROM outbox WHERE id = ?", [(id,) for id in ids[1:]])
            if not self._column("SELECT 1 FROM outbox WHERE id = ?", [merged.id]):
                self.add_outgoing(merged)  # The first was said while the disk was full.

    # Small things kept for transports, games and people

    def recall(self, scope: str, key: str, kind: type[T]) -> T | None:
        found = self._column("SELECT value FROM notes WHERE scope = ? AND key = ?", (scope, key))
        found += [value for *name, value in self.pending(_NOTE) if name == [scope, key]]
        if not (found and found[-1]):
            return None
        if scope.startswith("person "):  # A plugin that has changed its kinds does no damage.
            return msgspec.msgpack.decode(found[-1], type=kind)
        return decoded(found[-1], kind)

    def recall_of_everyone(self, key: str, kind: type[T]) -> dict[str, T]:
        """Return every person's stored value for `key`, in a dict keyed by person."""
        query = "SELECT substr(scope, 8), value FROM notes WHERE scope LIKE 'person %' AND key = ?"
        return {person: decoded(value, kind) for person, value in self.db.execute(query, (key,))}

    def recall_by_prefix(self, prefix: str, kind: type[T]) -> list[T]:
        """Return every value, of every person, whose key begins with `prefix`."""
        query = "SELECT value FROM notes WHERE scope LIKE 'person %' AND key GLOB ?"
        return [decoded(value, kind) for value in self._column(query, (f"{prefix}*",))]

    def remember(self, scope: str, key: str, value: object, *, later: bool = False) -> None:
        """Keep a value, or with `None` forget it."""
        write = self.write_later if later else self._write
        write(_NOTE, scope, key, None if value is None else _encode(value))
        if value is None:
            write("DELETE FROM notes WHERE scope = ? AND key = ?", scope, key)

    def _write(self, statement: str, *values: Any) -> None:
        self.db.execute(statement, values)

    def _column(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        return [row[0] for row in self.db.execute(query, values)]


def person_scope(person: Person) -> str:
    return f"person {person.key}"


def room_key(room: Address) -> str:
    return f"private {room}" if room.private else str(room)


class Notes(NamedTuple):
    store: Store
    person: Person

    def get(self, key: str, kind: type[T]) -> T | None:
        return self.store.recall(person_scope(self.person), key, kind)

    def put(self, key: str, value: object) -> None:
        """Keep a value, or with `None` forget it."""
        self.store.remember(person_scope(self.person), key, value)
