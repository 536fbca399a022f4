"""Who played in each finished match, and how they did: histories and head-to-head records."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from referee.core.contract.results import Placing, Verdict
from referee.core.match.rating import placings_of
from referee.core.match.record import Match

_MEETINGS = "results a JOIN results b ON a.match = b.match AND a.side <> b.side"


class Finished(NamedTuple):
    """A match, as one of its players would remember it."""

    match: int
    game: str
    result: Verdict
    counts: bool
    at: float | None
    opponents: list[str]


class Results:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(
        self, match: Match, placings: Sequence[Placing], absent: Collection[str], at: float | None
    ) -> None:
        """Store each seat's result, marking those of the `absent` sides as not counting."""
        for seat, p in enumerate(placings):
            counts = match.recorded and p.side not in absent
            row = (p.person, p.name, match.game, p.side, p.result, counts, counts and match.rated)
            self._db.execute(
                "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (match.id, seat, *row, at),
            )

    def fill_from_matches(self) -> None:
        for (record,) in self._db.execute("SELECT record FROM matches WHERE NOT open"):
            with suppress(msgspec.MsgspecError):  # That is reported if anyone asks for the match.
                match = msgspec.msgpack.decode(record, type=Match)
                if match.outcome:
                    self.add(match, placings_of(match, match.outcome), (), None)

    def most_meetings(self, game: str, people: Collection[str], since: float) -> int:
        """Return the most rated matches that any two of these people have had together."""
        marks = ", ".join("?" * len(people))
        rows = self._db.execute(
            f"SELECT count(*) FROM {_MEETINGS}"
            f" WHERE a.person IN ({marks}) AND b.person IN ({marks})"
            " AND a.game = ? AND a.at > ? AND a.rated AND b.rated GROUP BY a.person, b.person",
            (*people, *people, game, since),
        )
        return max((count for (count,) in rows), default=0)

    def rated_opponents(self, person: str, game: str) -> set[str]:
        rows = self._db.execute(
            f"SELECT DISTINCT b.person FROM {_MEETINGS}"
            " WHERE a.person = ? AND a.game = ? AND a.rated AND b.counts",
            (person, game),
        )
        return {other for (other,) in rows}

    def margins(self, person: str, game: str) -> dict[str, int]:
        """Return a person's rated wins less their losses, against each of their opponents."""
        rows = self._db.execute(
            "SELECT b.person, sum((a.result = 'won') - (b.result = 'won'))"
            f" FROM {_MEETINGS} WHERE a.person = ? AND a.game = ? AND a.rated AND b.counts"
            " GROUP BY b.person",
            (person, game),
        )
        return dict(rows)

    def head_to_head(self, person: str, other: str) -> dict[str, Counter[str]]:
        """Count `person`'s results against `other` by game, omitting shared wins and losses."""
        rows = self._db.execute(
            f"SELECT a.game, a.result, b.result FROM {_MEETINGS}"
            " WHERE a.person = ? AND b.person = ? AND a.counts AND b.counts ORDER BY a.game",
            (person, other),
        )
        games: dict[str, Counter[str]] = {}
        for game, own, theirs in rows:
            if own != theirs or own == "drew":
                result = "drew" if own == theirs else "lost" if own == "lost" else "won"
                games.setdefault(game, Counter())[result] += 1
        return games

    def history(self, person: str, most: int, only: str = "") -> list[Finished]:
        """Return a person's finished matches, the latest first, of every game or `only` one."""
        rows = self._db.execute(
            "SELECT match, game, result, counts, at, side FROM results WHERE person = ?"
            " AND ? IN ('', game) ORDER BY match DESC LIMIT ?",
            (person, only, most),
        ).fetchall()
        others = "SELECT name FROM results WHERE match = ? AND side <> ? ORDER BY seat"
        return [
            Finished(
                id, game, result, counts, at, [n for (n,) in self._db.execute(others, (id, side))]
            )
            for id, game, result, counts, at, side in rows
        ]
