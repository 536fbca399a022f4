"""Where news of a match goes: its rooms, where it was asked for, and to players who are away."""

from collections.abc import Iterable
from typing import NamedTuple

from referee.core.match.record import Match
from referee.core.match.settings import Settings
from referee.core.values.messages import Address, Incoming, Person


class Place(NamedTuple):
    to: Address
    thread: str | None
    asked: bool


def places_to_tell(
    settings: Settings, match: Match, asker: Incoming | None, away: Iterable[Person]
) -> list[Place]:
    rooms = settings.linked(match.room)
    places = [Place(to, match.thread if to == match.room else None, to.private) for to in rooms]
    if match.room.private or settings.one_screen:
        return places
    is_near = asker is not None and (asker.room is None or asker.room in rooms)
    if asker and is_near and Place(asker.origin, asker.thread, False) not in places:
        places.append(Place(asker.origin, asker.thread, True))
    answered = asker.person.key if asker and is_near else None
    others = (person for person in away if person.key != answered)
    return places + [Place(person.address, None, False) for person in others]
