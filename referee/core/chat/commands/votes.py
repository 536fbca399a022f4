"""Commands by which players leave a match, or ask the others to agree to something."""

from referee.core.chat.acting.answering import answer
from referee.core.chat.call import ChatCall, Seated, started
from referee.core.chat.commands.lobby import read_level
from referee.core.chat.commands.registry import Commands
from referee.core.chat.dialogue import questions
from referee.core.match.live import LiveMatch
from referee.core.match.record import Match
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import key, listing, quoted

commands = Commands()


@commands.add("leave", "resign", "concede", "forfeit", "surrender")
def leave(call: ChatCall) -> None:
    """Leaves your match. Once it has started, that is resigning; the others play on. In a series,
    !resign gives up one game, and !leave all of them."""
    call, for_good = call.with_only_match_number(), call.typed_name == "leave"
    if not call.seatings() and call.engine.organiser.is_entered(call.person):
        raise Refusal("You are not in a match here. To drop out: !tournament leave")
    if not call.seatings() and (invitation := next(iter(call.invitations(call.here)), None)):
        raise Refusal(f"You have not sat down in {invitation.title}. To turn it down: !decline")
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


@commands.add("undo")
def undo(call: ChatCall) -> None:
    """Asks to take back the latest move, if it is yours and it drew or showed nothing."""
    call = call.with_match_number().among(lambda m, seat: m.play.undo and m.play.undo.seat == seat)
    call.engine.votes.propose(call.playing()[0], "undo", call.person)


@commands.add("draw")
def draw(call: ChatCall) -> None:
    """Offers a draw."""
    call = call.with_only_match_number().among(_is_running)
    call.engine.votes.propose(call.playing()[0], "draw", call.person)


@commands.add("pause")
def pause(call: ChatCall) -> None:
    """Asks to stop the match and its clock."""
    call = call.with_match_number().among(lambda m, _: m.play.snapshot and not m.paused)
    call.engine.votes.propose(call.playing()[0], "pause", call.person)


@commands.add("resume", "unpause")
def resume(call: ChatCall) -> None:
    """Carries on a paused match: at once if all agree, and otherwise after a wait."""
    call = call.with_match_number().among(lambda match, _: match.paused)
    call.engine.votes.propose(call.playing()[0], "resume", call.person)


@commands.add("kick PLAYER")
def kick(call: ChatCall) -> None:
    """Removes a player who is gone or has timed out, unless they speak up."""
    names_in = call.engine.presence.names_in
    live, own = call.among(lambda match, _: names_in(match).exactly(call.text)).seated()
    call.engine.leaving.kick(live, own, _still_in(call, live))


@commands.add("claim PLAYER")
def claim(call: ChatCall) -> None:
    """Asks for the seat of a player who is gone. The match becomes unrated."""
    live, seat = _seat_meant(call.with_match_number())
    call.engine.leaving.claim(live, call.person, seat)


@commands.add("back WORD")
def back(call: ChatCall) -> None:
    """In private, gives a guest their seat back. The word comes with their first hand."""
    if not call.here.private:
        raise Refusal("Tell me your word in private, since it is the key to your seat.")
    # By now the transport has given the seat back, if the word was right.
    seats = [(live, seat) for live, seat in call.seats() if live.match.players[seat].word]
    if call.text.lower() not in (live.match.players[seat].word for live, seat in seats):
        raise Refusal("That is not the word of any seat. Without it, say !claim in the room.")
    call.reply("Welcome back.")
    for live, seat in seats:
        call.engine.news.send_hand(live, seat)
    call.engine.recaps.remind(call.person, waited=0)


@commands.add("handover [bot [easy|normal|hard]]")
def handover(call: ChatCall) -> None:
    """Offers your seat to whoever claims it, or asks to give it to a computer player."""
    live, seat = call.among(_is_running).playing()
    who, _, level = call.text.partition(" ")
    if key(who) in ("bot", "computer"):
        call.engine.votes.propose(live, "handover", call.person, level=read_level(level))
    elif who:
        raise Refusal("Type !handover, and let your successor !claim the seat; or !handover bot.")
    else:
        call.engine.leaving.vacate(live, seat)


@commands.add("free [MATCH] PLAYER")
def free(call: ChatCall) -> None:
    """For operators: takes a seat from its holder, for whoever claims it."""
    if not call.incoming.operator:
        raise Refusal("Only an operator can free a seat. Players can !kick.")
    live, seat = _seat_meant(call.with_match_number())
    name = live.match.players[seat].name
    call.engine.leaving.free(live, seat)
    if not (call.here.private or call.is_in_room_of(live.match)):
        call.reply(f"{name}'s seat is free.")


@commands.add("yes", "y", "agree", "accept")
def yes(call: ChatCall) -> None:
    """Agrees to what has been asked, or accepts a challenge. If several things wait, add which:
    !yes draw."""
    _answer(call.with_match_number(), is_yes=True)


@commands.add("no", "n", "decline")
def no(call: ChatCall) -> None:
    """Turns down what has been asked, or a challenge; or withdraws your own request."""
    _answer(call.with_match_number(), is_yes=False)


def _answer(call: ChatCall, *, is_yes: bool) -> None:
    """Answer yes or no to the caller's pending question or vote; ask which if several fit."""
    waiting = [each for each in questions.open_to(call) if each.topic]
    if call.typed_name in ("accept", "decline"):
        shared = [each for each in waiting if not isinstance(each, questions.OwnQuestion)]
        waiting = [each for each in shared if isinstance(each, questions.Invitation)] or shared
        if not (waiting or call.seatings()):
            raise Refusal("Nobody has challenged you. To challenge someone: !challenge PLAYER GAME")
    if waiting and key(call.text) not in ("", "please", "thanks"):
        waiting = _named(call, waiting)
    if len(waiting) > 1:
        ways = (f"!{call.typed_name} {_label(each, waiting)} ({each.about})" for each in waiting)
        raise Refusal(f"Which do you mean? {listing(ways, 'or', 6)}")
    if waiting:
        answer(call, waiting[0], is_yes=is_yes).act()
    elif call.typed_name == "decline" and (called := _seats_in_challenges(call)):
        call.engine.leaving.leave(*called[0], for_good=True)
    else:  # The vote says why it does not wait for them, or lets them withdraw.
        live, seat = call.among(lambda match, _: match.vote).playing()
        (call.engine.votes.agree if is_yes else call.engine.votes.decline)(live, seat)


def _seats_in_challenges(call: ChatCall) -> list[Seated]:
    seats = (each for each in call.seats() if each.live.match.lobby.is_challenge)
    return [each for each in seats if each.live.match.stage == "lobby"]


def _named(call: ChatCall, waiting: list[questions.Question]) -> list[questions.Question]:
    """Return the questions that the arguments name, by their topic, their game or a player."""
    shared = [each for each in waiting if not isinstance(each, questions.OwnQuestion)]
    matches = call.named_among(
        [call.engine.matches.load(each.match) for each in shared if each.match]
    )
    by_match = [each for each in shared if any(live.match.id == each.match for live in matches)]
    if found := [each for each in waiting if each.topic == key(call.text)] or by_match:
        return found
    what = listing(each.about for each in waiting)
    raise Refusal(f"I did nothing: {quoted(call.text)} is not what waits for you, which is {what}.")


def _label(question: questions.Question, among: list[questions.Question]) -> str:
    """Return the shortest arguments that pick out one question."""
    if sum(each.topic == question.topic for each in among) == 1:
        return question.topic
    is_alone = sum(each.match == question.match for each in among) == 1
    return str(question.match) if is_alone else f"{question.match} {question.topic}"


def _is_running(match: Match, seat: Seat) -> bool:
    return match.stage == "playing"


def _seat_meant(call: ChatCall) -> tuple[LiveMatch, Seat]:
    """Return the open match that has the player whom the arguments name, and their seat."""
    here = call.engine.matches.open_in(call.here) if call.match_id is None else []
    found = [live for live in here if call.engine.presence.names_in(live.match).exactly(call.text)]
    live = found[0] if len(found) == 1 else call.watched()
    if not live.match.is_open:
        raise Refusal(f"{started(live).title} has ended.")
    return live, _still_in(call, live)


def _still_in(call: ChatCall, live: LiveMatch) -> Seat:
    """Return the seat of the player named exactly in the arguments; refuse if they have left."""
    if not call.text:
        raise Refusal(f"Name the player: !{call.typed_name} PLAYER")
    seat = call.engine.presence.seat_named(live.match, call.text, must_be_exact=True)
    if live.match.players[seat].left:
        raise Refusal(f"{quoted(call.text)} has left the match.")
    return seat
