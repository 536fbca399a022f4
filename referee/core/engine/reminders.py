"""Telling someone who has come back where they are to move."""

from referee.core.engine.engine import Engine
from referee.core.match.wording import own_standing
from referee.core.values.documents import Bullets
from referee.core.values.messages import Person


def remind(engine: Engine, person: Person, waited: float) -> bool:
    """Once for each position, of the matches that have `waited` at least so long for them."""
    lines = []
    for seating in engine.matches.seatings(person, None):
        live = engine.matches.load(seating.match)
        match, now = live.match, engine.time.now(live.match.room)
        seat = match.seat_of(person)
        if seat is None or match.room.private or match.paused or not live.required_of(seat):
            continue
        player = match.players[seat]
        if player.reminded_at != match.entries and match.moved_at + waited <= now:
            player.reminded_at = match.entries
            engine.matches.save(live)
            lines.append(own_standing(live, seat, now, private=True))
    if lines:
        engine.replies.post(person.address, [Bullets([*lines], "You are to move")], urgent=True)
    return bool(lines)
