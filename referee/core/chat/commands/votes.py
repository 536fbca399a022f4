"""Commands that need the players' agreement, and those that pass a seat on."""

from referee.core.chat.call import ChatCall, started
from referee.core.chat.commands.lobby import enter, invitation, read_level
from referee.core.chat.commands.registry import Commands
from referee.core.engine import leaving, play, votes
from referee.core.match.live import LiveMatch
from referee.core.match.record import Match
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import key, quoted

commands = Commands()


@commands.add("undo")
def undo(call: ChatCall) -> None:
    """Asks to take back the latest move, if it is yours and it drew or showed nothing."""
    call = call.with_match_number().among(lambda m, seat: m.undo and m.undo.seat == seat)
    votes.propose(call.engine, call.playing()[0], "undo", call.person)


@commands.add("draw")
def draw(call: ChatCall) -> None:
    """Offers a draw."""
    call = call.with_only_match_number().among(_is_running)
    votes.propose(call.engine, call.playing()[0], "draw", call.person)


@commands.add("pause")
def pause(call: ChatCall) -> None:
    """Asks to stop the match and its clock."""
    call = call.with_match_number().among(lambda m, _: m.snapshot and not m.paused)
    votes.propose(call.engine, call.playing()[0], "pause", call.person)


@commands.add("resume", "unpause")
def resume(call: ChatCall) -> None:
    """Carries on a paused match: at once if all agree, and otherwise after a wait."""
    call = call.with_match_number().among(lambda match, _: match.paused)
    votes.propose(call.engine, call.playing()[0], "resume", call.person)


@commands.add("kick PLAYER")
def kick(call: ChatCall) -> None:
    """Removes a player who is gone or has timed out, unless they speak up."""
    typed = key(call.text)
    live, own = call.among(lambda m, _: typed in (key(p.name) for p in m.players)).seated()
    leaving.kick(call.engine, live, own, _still_in(live, call.text, "!kick"))


@commands.add("claim PLAYER")
def claim(call: ChatCall) -> None:
    """Asks for the seat of a player who is gone. The match becomes unrated."""
    live, seat = _seat_meant(call.with_match_number(), "!claim")
    leaving.claim(call.engine, live, call.person, seat)


@commands.add("handover [bot [easy|normal|hard]]")
def handover(call: ChatCall) -> None:
    """Offers your seat to whoever claims it, or asks to give it to a computer player."""
    live, seat = call.among(_is_running).playing()
    who, _, level = call.text.partition(" ")
    if key(who) in ("bot", "computer"):
        votes.propose(call.engine, live, "handover", call.person, level=read_level(level))
    elif who:
        raise Refusal("Type !handover, and let your successor !claim the seat; or !handover bot.")
    else:
        leaving.vacate(call.engine, live, seat)


@commands.add("free [MATCH] PLAYER")
def free(call: ChatCall) -> None:
    """For operators: takes a seat from its holder, for whoever claims it."""
    if not call.incoming.operator:
        raise Refusal("Only an operator can free a seat. Players can !kick.")
    live, seat = _seat_meant(call.with_match_number(), "!free")
    name = live.match.players[seat].name
    leaving.free(call.engine, live, seat)
    if not (call.here.private or call.is_in_room_of(live.match)):
        call.reply(f"{name}'s seat is free.")


@commands.add("yes", "y", "agree", "accept")
def yes(call: ChatCall) -> None:
    """Agrees to what has been asked, or accepts a challenge."""
    call = call.with_match_number()
    if invited := _invitation_meant(call):
        enter(call, invited)
    else:
        votes.agree(call.engine, *_voting(call))


@commands.add("no", "n", "decline")
def no(call: ChatCall) -> None:
    """Turns down what has been asked, or a challenge; or withdraws your own request."""
    call = call.with_match_number()
    invited = _invitation_meant(call)
    if invited and invited.match.tournament:
        raise Refusal("A pairing cannot be declined. To drop out: !tournament leave")
    if invited:
        play.cancel(call.engine, invited, f"{invited.match.name_for(call.name)} declines.")
    else:
        votes.decline(call.engine, *_voting(call))


def _is_running(match: Match, seat: Seat) -> bool:
    return match.stage == "playing"


def _is_asked(match: Match, seat: Seat) -> bool:
    return match.vote is not None and seat in match.vote.waiting


def _voting(call: ChatCall) -> tuple[LiveMatch, Seat]:
    if not call.seatings() and call.typed_name in ("accept", "decline"):
        raise Refusal("Nobody has challenged you. To challenge someone: !challenge PLAYER GAME")
    is_asked = any(_is_asked(live.match, seat) for live, seat in call.seats())
    return call.among(_is_asked if is_asked else lambda match, _: match.vote).playing()


def _invitation_meant(call: ChatCall) -> LiveMatch | None:
    """A vote goes first, unless the word is one for a challenge."""
    is_voting = any(live.match.vote for live, _ in call.seats())
    return None if is_voting and call.typed_name not in ("accept", "decline") else invitation(call)


def _seat_meant(call: ChatCall, command: str) -> tuple[LiveMatch, Seat]:
    """The open match that has the player whom the arguments name, and their seat."""
    here = call.engine.matches.open_in(call.here) if call.match_id is None else []
    found = [live for live in here if key(call.text) in map(key, live.game.table.names)]
    live = found[0] if len(found) == 1 else call.watched()
    if not live.match.is_open:
        raise Refusal(f"{started(live).title} has ended.")
    return live, _still_in(live, call.text, command)


def _still_in(live: LiveMatch, name: str, command: str) -> Seat:
    if not name:
        raise Refusal(f"Name the player: {command} PLAYER")
    seat = live.match.seat_named(name)
    if live.match.players[seat].left:
        raise Refusal(f"{quoted(name)} has left the match.")
    return seat
