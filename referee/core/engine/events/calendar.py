"""What happens by the wall's clock to a tournament that has not begun: reminders, and its start.

None of it happens while the referee cannot hear the room, and all of it is looked at on its return.
"""

from dataclasses import dataclass

from referee.core.engine.events.organising import Organiser
from referee.core.engine.events.sequels import Sequels
from referee.core.engine.time.room_time import RoomTime
from referee.core.storage.store import room_key
from referee.core.tournament.bracket import Tournament
from referee.core.values.documents import Line
from referee.core.values.text import listing
from referee.core.values.times import spell_moment

_REMINDED_BEFORE = (86400, 600)
_LATEST_START = 900
"""The seconds after its time within which an event still starts by itself. Later than that its
entrants may have gone, and would all forfeit."""


def schedule(tournament: Tournament, start: float, now: float) -> None:
    tournament.starts_at = start
    tournament.reminders = [start - before for before in _REMINDED_BEFORE if start - before > now]


@dataclass
class Calendar:
    time: RoomTime
    organiser: Organiser
    sequels: Sequels

    def next_due(self) -> tuple[int, float] | None:
        """Return the id and the time of the next tournament to attend to, in a room we hear."""
        for id, room, due in self.organiser.tournaments.by_due():
            if any(
                room_key(each) == room and self.time.is_running(each) for each in self.time.present
            ):
                return id, due
        return None

    def attend_to(self, id: int) -> None:
        tournament, now = self.organiser.tournaments.get(id), self.time.wall()
        if tournament.starts_at is None:
            self.organiser.cancel(tournament, "Nobody has entered or started it for a day.")
        elif tournament.starts_at > now:
            self._remind(tournament, tournament.starts_at, now)
        else:
            self._start(tournament, tournament.starts_at, now)

    def _remind(self, tournament: Tournament, start: float, now: float) -> None:
        organiser = self.organiser
        tournament.reminders = [time for time in tournament.reminders if time > now]
        organiser.tournaments.save(tournament)
        players = [tournament.entrants[seed].player for seed in tournament.still_in()]
        when = spell_moment(start, organiser.settings.zone_in(tournament.room), now)
        who = f", with {listing(player.name for player in players)}" if players else ""
        news = f"{organiser.title(tournament)} starts {when}{who}. To enter: "
        people = organiser.presence.to_mention(p.person for p in players if p.is_human)
        organiser.tell(
            tournament, Line([news, organiser.command(tournament, "join")]), mentions=people
        )

    def _start(self, tournament: Tournament, start: float, now: float) -> None:
        organiser = self.organiser
        tournament.starts_at, tournament.reminders, tournament.touched_at = None, [], now
        organiser.tournaments.save(tournament)
        why: str | None
        if now - start > max(_LATEST_START, tournament.wait):
            why = (
                f"I was away at {spell_moment(start, organiser.settings.zone_in(tournament.room))}."
            )
        else:
            why = self.sequels.failure_of(
                lambda: organiser.start(organiser.tournaments.get(tournament.id))
            )
        if why is not None:
            news = f"{organiser.title(tournament)} has not started. {why} "
            news += f"{tournament.organiser.name} can "
            line = Line([news, organiser.command(tournament, "start"), " within a day."])
            organiser.tell(
                tournament, line, mentions=organiser.presence.to_mention([tournament.organiser])
            )
