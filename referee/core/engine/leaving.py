"""Ways out of a match, and who may take them: leaving, cancelling, and losing a seat."""

from msgspec.structs import replace

from referee.core.engine import lobby, play, seating, votes
from referee.core.engine.engine import Engine
from referee.core.match.disclosure import is_announced
from referee.core.match.live import LiveMatch
from referee.core.match.record import FREED, IDLE_MATCH
from referee.core.values.documents import Code, Line
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.records import Seat

_STALLED = 86400


def leave(engine: Engine, live: LiveMatch, seat: Seat, *, for_good: bool) -> None:
    """`for_good` gives up the rest of a series too."""
    name = live.match.players[seat].name
    if live.match.stage == "lobby":
        news = "is no longer ready for" if live.match.tournament else "leaves"
        lobby.unseat(engine, live, seat, f"{name} {news} {live.title}.")
    else:
        live.match.players[seat].has_quit = for_good
        play.remove_player(engine, live, seat, f"{name} resigns.")


def ask_to_cancel(engine: Engine, live: LiveMatch, seat: Seat) -> None:
    match = live.match
    is_stalled = match.stage == "playing" and _is_stalled(engine, live, seat)
    if match.tournament and is_stalled:
        idler = match.players[1 - seat]
        idler.has_quit = True
        play.remove_player(engine, live, 1 - seat, f"{idler.name} has not moved for a day.")
    elif match.tournament:
        instead = "Offer a !draw, or !resign." if match.snapshot else "See !tournament leave."
        raise Refusal(f"A pairing cannot be cancelled. {instead}")
    elif is_stalled:
        play.cancel(engine, live, "Nobody has moved for a day.")
    elif match.stage == "playing":
        votes.propose(engine, live, "cancel", match.players[seat].person)
    elif seat == match.creator:
        play.cancel(engine, live)
    else:
        creator = match.players[match.creator].name
        raise Refusal(f"Only {creator}, who opened it, can cancel it. You can !leave.")


def _is_stalled(engine: Engine, live: LiveMatch, seat: Seat) -> bool:
    """With no clock, someone who will neither move nor agree must not keep the others for ever."""
    match = live.match
    if match.expires is None or match.paused or is_announced(live, seat):
        return False
    idle = engine.time.now(match.room) - (match.expires - IDLE_MATCH)
    return idle >= _STALLED and seat in live.contenders()


def kick(engine: Engine, live: LiveMatch, asker: Seat, seat: Seat) -> None:
    match, player = live.match, live.match.players[seat]
    if seat == asker:
        raise Refusal("To go yourself, type !leave.")
    gone = engine.presence.is_gone(match, player)
    if match.stage == "lobby":
        seating.check_not_reserved(live)
    if match.stage == "lobby" and (gone or not player.is_human or asker == match.creator):
        match.barred += [player.person.key] * (player.is_human and asker == match.creator)
        lobby.unseat(engine, live, seat, f"{player.name} is removed from {live.title}.")
    elif gone or player.timeouts:
        votes.propose(engine, live, "kick", match.players[asker].person, seat)
    else:
        raise Refusal(f"{player.name} is here and has not timed out, so cannot be kicked.")


def claim(engine: Engine, live: LiveMatch, claimant: Person, seat: Seat) -> None:
    player = live.match.players[seat]
    if not engine.presence.is_gone(live.match, player):
        raise Refusal(f"{player.name} is still here, so the seat cannot be claimed.")
    if live.match.stage == "lobby":
        raise Refusal(f"{live.title} has not started, so just !join it.")
    seating.check_free_to_sit(engine, live, claimant)
    votes.propose(engine, live, "claim", claimant, seat)


def free(engine: Engine, live: LiveMatch, seat: Seat) -> None:
    """An operator takes a seat from its holder."""
    player = live.match.players[seat]
    if live.match.stage == "lobby":
        lobby.unseat(engine, live, seat, f"An operator frees {player.name}'s seat.")
    elif not player.is_human:
        raise Refusal(f"{player.name} is a computer player.")
    else:
        player.person = replace(player.person, id=player.person.id + FREED, reachable=False)
        live.match.vote = None
        vacate(engine, live, seat)


def vacate(engine: Engine, live: LiveMatch, seat: Seat) -> None:
    votes.check_seats_can_pass(live)
    player = live.match.players[seat]
    player.vacant = True
    offer = Line([f"{player.name}'s seat is free: ", Code(f"!claim {player.name}")])
    engine.replies.announce(live.match, offer)
    engine.matches.save(live)
