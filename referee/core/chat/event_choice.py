"""Which tournament a line means, where a room has several."""

import re
from collections.abc import Callable
from typing import NamedTuple

from referee.core.chat.call import ChatCall
from referee.core.tournament.bracket import Tournament
from referee.core.values.errors import Refusal
from referee.core.values.text import key, listing

NUMBER = re.compile(r"#?(\d{1,9})")
NO_TOURNAMENT = "There is no tournament here. To open one: !tournament new GAME"


class EventChoice(NamedTuple):
    call: ChatCall
    id: int | None = None
    """The number that the line gives, if any."""

    def in_view(self) -> list[Tournament]:
        """Return the room's tournaments or, in private, those that the caller is in or runs."""
        call, tournaments = self.call, self.call.engine.organiser.tournaments
        if not call.here.private:
            return tournaments.in_rooms(call.engine.settings.linked(call.here))
        return list(filter(self._is_own, tournaments.all()))

    def _is_own(self, tournament: Tournament) -> bool:
        person = self.call.person
        return tournament.entrant_for(person) is not None or tournament.organiser.key == person.key

    def named_first(self, words: list[str]) -> tuple["EventChoice", list[str]]:
        """Take a tournament's number or name from the front of some words, and return the rest."""
        if words and (number := NUMBER.fullmatch(words[0])):
            return self._replace(id=int(number[1])), words[1:]
        by_name = {key(each.given_name): each.id for each in self.in_view() if each.given_name}
        for length in range(len(words), 0, -1):
            if id := by_name.get(key(" ".join(words[:length]))):
                return self._replace(id=id), words[length:]
        return self, words

    def numbered(self) -> Tournament | None:
        call = self.call
        if self.id is None:
            return None
        found = call.engine.organiser.tournaments.find(self.id)
        is_here = found and found.room in call.engine.settings.linked(call.here)
        is_near = (
            found and call.here.private and call.engine.presence.is_at(found.room, call.person)
        )
        if not found or not (is_here or is_near or (call.here.private and self._is_own(found))):
            raise Refusal(f"There is no tournament {self.id} here. !tournaments lists them.")
        return found

    def open(self, step: str, fits: Callable[[Tournament], object]) -> Tournament:
        """Return the open tournament that is numbered, or else the only one that `fits` the step.

        If none does, it is the latest, so that the step can say what is wrong.
        """
        every = [found] if (found := self.numbered()) else self.in_view()
        if not every:
            raise Refusal(NO_TOURNAMENT)
        still_open = [each for each in every if each.is_open]
        if not still_open:
            raise Refusal(
                f"Tournament {every[-1].id} has ended. To open another: !tournament new GAME"
            )
        fitting = list(filter(fits, still_open))
        if len(fitting) > 1:
            title = self.call.engine.organiser.title
            ways = (
                f"!tournament {each.id} {step} for {each.given_name or title(each)}"
                for each in fitting
            )
            raise Refusal(f"Which do you mean? {listing(ways, 'or')}")
        return (fitting or still_open)[-1]
