"""The part of the store that holds tournaments."""

from collections.abc import Sequence

import msgspec

from referee.core.storage.store import Store, room_key
from referee.core.tournament.bracket import Tournament
from referee.core.values.messages import Address


class Tournaments:
    def __init__(self, store: Store) -> None:
        self._db = store.db

    def new_id(self, room: Address) -> int:
        statement = "INSERT INTO tournaments (room) VALUES (?)"
        return self._db.execute(statement, (room_key(room),)).lastrowid or 0

    def save(self, tournament: Tournament) -> None:
        self._db.execute(
            "UPDATE tournaments SET open = ?, record = ? WHERE id = ?",
            (tournament.is_open, msgspec.msgpack.encode(tournament), tournament.id),
        )

    def get(self, id: int) -> Tournament:
        return self._select("id = ?", id)[0]

    def latest_in(self, rooms: Sequence[Address]) -> Tournament | None:
        """Return these rooms' open tournament or, if none is, their latest."""
        condition = f"room IN ({', '.join('?' * len(rooms))}) ORDER BY open DESC, id DESC LIMIT 1"
        return next(iter(self._select(condition, *map(room_key, rooms))), None)

    def all(self) -> list[Tournament]:
        return self._select("1")

    def open(self) -> list[Tournament]:
        return self._select("open")

    def _select(self, condition: str, *values: object) -> list[Tournament]:
        rows = self._db.execute(f"SELECT record FROM tournaments WHERE {condition}", values)
        return [msgspec.msgpack.decode(record, type=Tournament) for (record,) in rows]
