"""Commands for getting out of a match."""

from referee.core import votes
from referee.core.commands.lobby import unseat
from referee.core.match import IDLE_MATCH
from referee.core.narrator import cancel
from referee.core.records import Refusal, Seat
from referee.core.sitting import Sitting
from referee.core.tablecall import Commands, TableCall

commands = Commands()

_STALLED = 86400


@commands.add("leave", "resign", "concede", "forfeit", "surrender")
def leave(call: TableCall) -> None:
    """Leaves your match. Once it has started, that is resigning; the others play on."""
    call.take_only_match_id()
    sitting, seat = call.seated()
    name = sitting.match.players[seat].name
    if sitting.match.stage == "lobby":
        unseat(call, sitting, seat, f"{name} leaves {sitting.title}.")
    else:
        votes.remove_player(call.desk, sitting, seat, f"{name} resigns.")


@commands.add("cancel [MATCH]", "abort")
def cancel_match(call: TableCall) -> None:
    """Calls a match off with no result: by whoever opened it before the start, by agreement after.
    An operator can cancel any match by its number."""
    call.take_only_match_id()
    if call.incoming.operator and (call.match_id is not None or call.own() is None):
        sitting = call.watched()
        if not sitting.match.is_open:
            raise Refusal(f"{sitting.title} has already ended.")
        cancel(call.desk, sitting, "An operator steps in.")
        if call.here not in call.desk.settings.linked(sitting.match.room):
            call.reply(f"{sitting.title} is cancelled.")
        return
    sitting, seat = call.seated()
    match = sitting.match
    if match.stage == "playing" and _is_stalled(call, sitting, seat):
        cancel(call.desk, sitting, "Nobody has moved for a day.")
    elif match.stage == "playing":
        votes.propose(call.desk, sitting, "cancel", call.person)
    elif seat == match.creator:
        cancel(call.desk, sitting)
    else:
        creator = match.players[match.creator].name
        raise Refusal(f"Only {creator}, who opened it, can cancel it. You can !leave.")


def _is_stalled(call: TableCall, sitting: Sitting, seat: Seat) -> bool:
    """With no clock, someone who will neither move nor agree must not keep the others for ever."""
    match = sitting.match
    if match.expires is None or match.paused or sitting.prompt_for(seat):
        return False
    idle = call.desk.now(match) - (match.expires - IDLE_MATCH)
    return idle >= _STALLED and seat in sitting.contenders()
