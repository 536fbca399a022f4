"""Commands for getting out of a match."""

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.registry import Commands
from referee.core.values.errors import Refusal

commands = Commands()


@commands.add("leave", "resign", "concede", "forfeit", "surrender")
def leave(call: ChatCall) -> None:
    """Leaves your match. Once it has started, that is resigning; the others play on. In a series,
    !resign gives up one game, and !leave all of them."""
    call, for_good = call.with_only_match_number(), call.typed_name == "leave"
    if not call.seatings() and call.engine.organiser.is_entered(call.person):
        raise Refusal("You are not in a match here. To drop out: !tournament leave")
    has_lobby = any(live.match.stage == "lobby" for live, _ in call.seats())
    stage = "lobby" if for_good and has_lobby else "playing"
    live, seat = call.among(lambda match, _: match.stage == stage).seated()
    call.engine.leaving.leave(live, seat, for_good=for_good)


@commands.add("cancel [MATCH]", "abort")
def cancel_match(call: ChatCall) -> None:
    """Calls a match off with no result: by whoever opened it before the start, by agreement after.
    An operator can cancel any match by its number."""
    call = call.with_only_match_number()
    if not call.incoming.operator or (call.match_id is None and call.seatings()):
        has_lobby = any(live.match.stage == "lobby" for live, _ in call.seats())
        call = call.among(lambda match, _: match.stage == "lobby" or not has_lobby)
        call.engine.leaving.ask_to_cancel(*call.seated())
        return
    live = call.watched()
    if not live.match.is_open:
        raise Refusal(f"{live.title} has already ended.")
    call.engine.play.cancel(live, "An operator steps in.")
    if not (call.here.private or call.is_in_room_of(live.match)):
        call.reply(f"{live.title} is cancelled.")
