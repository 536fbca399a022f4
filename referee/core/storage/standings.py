"""People's records and ratings."""

from collections.abc import Collection, Sequence
from functools import cache, partial
from itertools import islice

import msgspec

from referee.core.contract.results import Placing, Result
from referee.core.match.rating import OPPONENTS_TO_BE_PROVEN, OPPONENTS_TO_BE_RANKED
from referee.core.match.record import FREED
from referee.core.storage.histories import Results
from referee.core.storage.store import Store
from referee.core.values.person_names import PersonNames
from referee.core.values.records import Record
from referee.core.values.text import key


class Standing(Record):
    """One person's history in one game. `mu` and `sigma` are openskill's."""

    game: str
    name: str
    won: int = 0
    drew: int = 0
    lost: int = 0
    rated: int = 0
    mu: float = 25.0
    sigma: float = 25.0 / 3
    gained: int = 0
    """What all their matches have added to the game's starting score."""

    @property
    def rating(self) -> int:
        """A cautious skill estimate (mean less three deviations), scaled to start at 1000."""
        return round(1000 + 40 * (self.mu - 3 * self.sigma))


class Standings:
    """The part of the store that holds records and ratings."""

    def __init__(self, store: Store) -> None:
        self._db, self._results = store.db, Results(store.db)

    def add(self, result: Result, *, counts: bool, absent: Collection[str]) -> None:
        """Put a result on its players' records and ratings, except those of the `absent` sides."""
        people = [p for p in result.placings if p.person and not p.person.endswith(FREED)]
        standings = [self._before(placing, result.game) for placing in people]
        present = [(p, s) for p, s in zip(people, standings, strict=True) if p.side not in absent]
        if result.rated and len({placing.side for placing, _ in present}) > 1:
            placings = [placing for placing, _ in present]
            _rate(present, [self._weight(each, placings, result.game) for each in placings])
        for placing, standing in zip(people, standings, strict=True):
            standing.name = placing.name
            if counts and placing.side not in absent:
                setattr(standing, placing.result, getattr(standing, placing.result) + 1)
            standing.gained += placing.gain or 0  # Not set, as a person can play two at once.
            self._db.execute(
                "INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?)",
                (
                    placing.person,
                    result.game,
                    key(placing.name),
                    result.match,
                    standing.rating if standing.rated else None,
                    msgspec.msgpack.encode(standing),
                ),
            )

    def _has_history(self, person: str, game: str, besides: Collection[str | None]) -> bool:
        return bool(self._results.rated_opponents(person, game).difference(besides))

    def _weight(self, own: Placing, everyone: Sequence[Placing], game: str) -> float:
        """Return how much a match counts for one player, from 0 to 1.

        Against people with no other history, that is halved for each win that the player is ahead
        of such people. So any number of throwaway names are together worth two wins.
        """
        here = [placing.person for placing in everyone]
        opponents = [p.person for p in everyone if p.person and p.side != own.side]
        if not own.person or any(self._has_history(other, game, here) for other in opponents):
            return 1
        margins = self._results.margins(own.person, game).items()
        ahead = sum(n for other, n in margins if not self._has_history(other, game, [own.person]))
        return float(0.5 ** max(ahead, 0))

    def unrate(self, person: str) -> None:
        """Start a person's ratings again. Their wins and losses stay, and so do others' ratings."""
        for old in self.of(person):
            new = Standing(old.game, old.name, old.won, old.drew, old.lost, gained=old.gained)
            self._db.execute(
                "UPDATE standings SET rating = NULL, record = ? WHERE person = ? AND game = ?",
                (msgspec.msgpack.encode(new), person, old.game),
            )
        self._db.execute("UPDATE results SET rated = 0 WHERE person = ?", (person,))

    def rated_people(self) -> list[str]:
        rows = self._db.execute("SELECT DISTINCT person FROM standings WHERE rating NOT NULL")
        return [person for (person,) in rows]

    def _before(self, placing: Placing, game: str) -> Standing:
        found = self._select("person = ? AND game = ?", placing.person, game)
        return found[0] if found else Standing(game, placing.name)

    def of(self, person: str) -> list[Standing]:
        return self._select("person = ? ORDER BY game", person)

    def people_named(self, name: str, *, must_be_exact: bool) -> list[str]:
        """Return the keys of people who last played under this name, the most recent first."""
        rows = self._db.execute(
            "SELECT person, record, max(last_match) AS latest FROM standings WHERE name_key = ?"
            " GROUP BY person ORDER BY latest DESC",
            (key(name),),
        )
        people = {person: record for person, record, _ in rows}
        standings = (msgspec.msgpack.decode(record, type=Standing) for record in people.values())
        names = PersonNames([standing.name for standing in standings])
        return [list(people)[at] for at in (names.exactly if must_be_exact else names.nearly)(name)]

    def top(self, game: str, most: int, *, is_provisional: bool = False) -> list[Standing]:
        """Return the best of those who have had enough proven opponents, or else of the others."""
        query = (
            "SELECT person FROM standings WHERE game = ? AND rating NOT NULL ORDER BY rating DESC"
        )
        people = (person for (person,) in self._db.execute(query, (game,)).fetchall())
        opponents_of = cache(partial(self._results.rated_opponents, game=game))

        def is_ranked(person: str) -> bool:
            others = (opponents_of(other) - {person} for other in opponents_of(person))
            return sum(len(o) >= OPPONENTS_TO_BE_PROVEN for o in others) >= OPPONENTS_TO_BE_RANKED

        chosen = islice((person for person in people if is_ranked(person) != is_provisional), most)
        return [s for each in chosen for s in self._select("person = ? AND game = ?", each, game)]

    def rating(self, person: str, game: str) -> int:
        found = self._select("person = ? AND game = ?", person, game)
        return (found[0] if found else Standing(game, "")).rating

    def gained(self, person: str, game: str) -> int:
        return sum(each.gained for each in self._select("person = ? AND game = ?", person, game))

    def last_match(self, person: str) -> int | None:
        query = "SELECT max(last_match) FROM standings WHERE person = ?"
        last: int | None = self._db.execute(query, (person,)).fetchone()[0]
        return last

    def _select(self, condition: str, *values: object) -> list[Standing]:
        rows = self._db.execute(f"SELECT record FROM standings WHERE {condition}", values)
        return [msgspec.msgpack.decode(record, type=Standing) for (record,) in rows]


def _rate(people: Sequence[tuple[Placing, Standing]], weights: Sequence[float]) -> None:
    """Update ratings in place from the placings, never raising those of the side placed last."""
    from openskill.models import PlackettLuce  # Slow to import, and most runs never need it.

    model = PlackettLuce()
    teams: dict[str, list[Standing]] = {}
    ranks: dict[str, float] = {}
    for placing, standing in people:
        teams.setdefault(placing.side, []).append(standing)
        ranks[placing.side] = min(placing.place, ranks.get(placing.side, placing.place))
    before = [[model.rating(mu=s.mu, sigma=s.sigma) for s in team] for team in teams.values()]
    weight_of = {id(standing): w for (_, standing), w in zip(people, weights, strict=True)}
    after = model.rate(before, ranks=list(ranks.values()))
    for (side, team), ratings in zip(teams.items(), after, strict=True):
        is_last = min(ranks.values()) < ranks[side] == max(ranks.values())
        for standing, rating in zip(team, ratings, strict=True):
            most = standing.mu + 3 * (rating.sigma - standing.sigma) if is_last else rating.mu
            weight = weight_of[id(standing)]
            standing.mu += weight * (min(rating.mu, most) - standing.mu)
            standing.sigma += weight * (rating.sigma - standing.sigma)
            standing.rated += 1
