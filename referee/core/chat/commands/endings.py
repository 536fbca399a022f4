"""Commands for getting out of a match."""

from referee.core.chat.call import ChatCall, Commands
from referee.core.engine import leaving, play
from referee.core.values.errors import Refusal

commands = Commands()


@commands.add("leave", "resign", "concede", "forfeit", "surrender")
def leave(call: ChatCall) -> None:
    """Leaves your match. Once it has started, that is resigning; the others play on."""
    leaving.leave(call.engine, *call.with_only_match_number().seated())


@commands.add("cancel [MATCH]", "abort")
def cancel_match(call: ChatCall) -> None:
    """Calls a match off with no result: by whoever opened it before the start, by agreement after.
    An operator can cancel any match by its number."""
    call = call.with_only_match_number()
    if not call.incoming.operator or (call.match_id is None and call.own()):
        leaving.ask_to_cancel(call.engine, *call.seated())
        return
    live = call.watched()
    if not live.match.is_open:
        raise Refusal(f"{live.title} has already ended.")
    play.cancel(call.engine, live, "An operator steps in.")
    if not (call.here.private or call.is_in_room_of(live.match)):
        call.reply(f"{live.title} is cancelled.")
