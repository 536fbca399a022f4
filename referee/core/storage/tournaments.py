"""The part of the store that holds tournaments."""

from collections.abc import Iterator, Sequence

import msgspec

from referee.core.storage.store import Store, room_key
from referee.core.tournament.bracket import Tournament
from referee.core.values.messages import Address


class Tournaments:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db

    def new_id(self, room: Address) -> int:
        statement = "INSERT INTO tournaments (room) VALUES (?)"
        return self._db.execute(statement, (room_key(room),)).lastrowid or 0

    def save(self, tournament: Tournament) -> None:
        self._db.execute(
            "UPDATE tournaments SET open = ?, due = ?, record = ? WHERE id = ?",
            (tournament.is_open, tournament.due, msgspec.msgpack.encode(tournament), tournament.id),
        )

    def get(self, id: int) -> Tournament:
        return self._select("id = ?", id)[0]

    def find(self, id: int) -> Tournament | None:
        return next(iter(self._select("id = ?", id)), None)

    def in_rooms(self, rooms: Sequence[Address], *, only_open: bool = False) -> list[Tournament]:
        """Return some rooms' tournaments, the oldest first."""
        condition = f"room IN ({', '.join('?' * len(rooms))}) AND open >= ? ORDER BY id"
        return self._select(condition, *map(room_key, rooms), only_open)

    def by_due(self) -> Iterator[tuple[int, str, float]]:
        """Yield the id, the room's key and the `due` of each tournament that has one, in order."""
        yield from self._db.execute(
            "SELECT id, room, due FROM tournaments WHERE due NOT NULL ORDER BY due"
        ).fetchall()

    def give_up_on(self, id: int, due: float) -> None:
        """Queue a write that takes a tournament off the calendar, if its due is unchanged."""
        self._store.write_later(
            "UPDATE tournaments SET due = NULL WHERE id = ? AND due = ?", id, due
        )

    def all(self) -> list[Tournament]:
        return self._select("1")

    def open(self) -> list[Tournament]:
        return self._select("open")

    def _select(self, condition: str, *values: object) -> list[Tournament]:
        rows = self._db.execute(f"SELECT record FROM tournaments WHERE {condition}", values)
        return [msgspec.msgpack.decode(record, type=Tournament) for (record,) in rows]
