"""A season's table, which adds up points for the places in its finished events."""

from collections.abc import Iterable
from dataclasses import dataclass

from referee.core.tournament.bracket import Tournament
from referee.core.tournament.ranking import standings

POINTS_BY_PLACE = {1: 10, 2: 7, 3: 5, 4: 4, 5: 3, 6: 2}
FOR_PLAYING = 1


@dataclass
class Tally:
    name: str
    points: int = 0
    events: int = 0


def season_table(events: Iterable[Tournament]) -> list[Tally]:
    """Return people's totals, the best first. Nobody scores who was dropped or never played."""
    tallies: dict[str, Tally] = {}
    for event in (event for event in events if event.stage == "finished"):
        played = {seed for p in event.pairings() if p.is_played for seed in p.entrants}
        for row in standings(event):
            player = event.entrants[row.entrant].player
            if row.place and player.is_human and row.entrant in played:
                tally = tallies.setdefault(player.person.key, Tally(player.name))
                tally.points += POINTS_BY_PLACE.get(row.place, FOR_PLAYING)
                tally.events += 1
    return sorted(tallies.values(), key=lambda tally: -tally.points)
