"""Commands that need the table's agreement, and those that pass a seat on."""

from referee.core import lobby, votes
from referee.core.commands.lobby import enter, read_level, rematch_waiting, unseat
from referee.core.records import Refusal, Seat
from referee.core.sitting import Sitting
from referee.core.tablecall import Commands, TableCall, started
from referee.core.words import key, quoted

commands = Commands()


@commands.add("undo")
def undo(call: TableCall) -> None:
    """Asks to take back the latest move, if it is yours and it drew or showed nothing."""
    sitting, seat = call.playing()
    match = sitting.match
    if match.undo is None or match.undo.seat != seat:
        (latest,) = call.desk.store.log(match.id, match.entries - 1)
        if latest.kind == "move" and latest.seat == seat:
            raise Refusal("That move drew, shuffled or showed something, so it cannot be undone.")
        raise Refusal("Only the latest move can be undone, by whoever typed it.")
    votes.propose(call.desk, sitting, "undo", call.person)


@commands.add("draw")
def draw(call: TableCall) -> None:
    """Offers a draw."""
    call.take_only_match_id()
    votes.propose(call.desk, call.playing()[0], "draw", call.person)


@commands.add("pause")
def pause(call: TableCall) -> None:
    """Asks to stop the match and its clock."""
    sitting, _ = call.playing()
    if sitting.match.paused:
        raise Refusal(f"{sitting.title} is already paused. !resume carries on.")
    votes.propose(call.desk, sitting, "pause", call.person)


@commands.add("resume", "unpause")
def resume(call: TableCall) -> None:
    """Carries on a paused match: at once if all agree, and otherwise after a wait."""
    sitting, _ = call.playing()
    if not sitting.match.paused:
        raise Refusal(f"{sitting.title} is not paused.")
    votes.propose(call.desk, sitting, "resume", call.person)


@commands.add("kick PLAYER")
def kick(call: TableCall) -> None:
    """Removes a player who is gone or has timed out, unless they speak up."""
    sitting, own = call.seated()
    match = sitting.match
    seat = _still_in(sitting, call.text, "!kick")
    player = match.players[seat]
    if seat == own:
        raise Refusal("To go yourself, type !leave.")
    gone = call.desk.is_gone(match, player)
    if match.stage == "lobby" and (gone or not player.is_human or own == match.creator):
        unseat(call, sitting, seat, f"{player.name} is removed from {sitting.title}.")
    elif gone or player.timeouts:
        votes.propose(call.desk, sitting, "kick", call.person, seat)
    else:
        raise Refusal(f"{player.name} is here and has not timed out, so cannot be kicked.")


@commands.add("claim PLAYER")
def claim(call: TableCall) -> None:
    """Asks for the seat of a player who is gone. The match becomes unrated."""
    sitting = _match_with(call)
    seat = _still_in(sitting, call.text, "!claim")
    player = sitting.match.players[seat]
    if not call.desk.is_gone(sitting.match, player):
        raise Refusal(f"{player.name} is still here, so the seat cannot be claimed.")
    if sitting.match.stage == "lobby":
        raise Refusal(f"{sitting.title} has not started, so just !join it.")
    lobby.check_free_to_sit(call.desk, sitting, call.person)
    votes.propose(call.desk, sitting, "claim", call.person, seat)


@commands.add("handover [bot [easy|normal|hard]]")
def handover(call: TableCall) -> None:
    """Offers your seat to whoever claims it, or asks to give it to a computer player."""
    sitting, seat = call.playing()
    who, _, level = call.text.partition(" ")
    if key(who) in ("bot", "computer"):
        votes.propose(call.desk, sitting, "handover", call.person, level=read_level(level))
    elif who:
        raise Refusal("Type !handover, and let your successor !claim the seat; or !handover bot.")
    else:
        _vacate(call, sitting, seat)


@commands.add("free [MATCH] PLAYER")
def free(call: TableCall) -> None:
    """For operators: takes a seat from its holder, for whoever claims it."""
    if not call.incoming.operator:
        raise Refusal("Only an operator can free a seat. Players can !kick.")
    sitting = _match_with(call)
    seat = _still_in(sitting, call.text, "!free")
    player = sitting.match.players[seat]
    if sitting.match.stage == "lobby":
        unseat(call, sitting, seat, f"An operator frees {player.name}'s seat.")
    elif not player.is_human:
        raise Refusal(f"{player.name} is a computer player.")
    else:
        player.person.id += " (freed)"  # No transport gives such an id, so nobody holds the seat.
        player.person.reachable = sitting.match.rated = False
        sitting.match.vote = None
        _vacate(call, sitting, seat)
    if call.here not in call.desk.settings.linked(sitting.match.room):
        call.reply(f"{player.name}'s seat is free.")


def _vacate(call: TableCall, sitting: Sitting, seat: Seat) -> None:
    player = sitting.match.players[seat]
    player.vacant = True
    call.desk.announce(sitting.match, [f"{player.name}'s seat is free: !claim {player.name}"])
    call.desk.save(sitting)


@commands.add("yes", "y", "agree", "accept")
def yes(call: TableCall) -> None:
    """Agrees to what has been asked."""
    if call.own() is None and (rematch := rematch_waiting(call)):
        enter(call, rematch)
    else:
        votes.agree(call.desk, *call.playing())


@commands.add("no", "n", "decline")
def no(call: TableCall) -> None:
    """Turns down what has been asked, or withdraws your own request."""
    votes.decline(call.desk, *call.playing())


def _match_with(call: TableCall) -> Sitting:
    """The open match that has the player whom the arguments name."""
    call.take_match_id()
    if call.match_id is None:
        sittings = call.desk.open_in(call.here)
        found = [s for s in sittings if key(call.text) in map(key, s.game.table.names)]
        if len(found) == 1:
            return found[0]
    sitting = call.watched()
    if not sitting.match.is_open:
        raise Refusal(f"{started(sitting).title} has ended.")
    return sitting


def _still_in(sitting: Sitting, name: str, command: str) -> Seat:
    if not name:
        raise Refusal(f"Name the player: {command} PLAYER")
    seat = sitting.match.seat_named(name)
    if sitting.match.players[seat].left:
        raise Refusal(f"{quoted(name)} has left the match.")
    return seat
