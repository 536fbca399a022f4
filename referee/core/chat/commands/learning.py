"""Commands for someone who is new to a game."""

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.registry import Commands
from referee.core.chat.dialogue import questions
from referee.core.match.errands import HintRequest
from referee.core.match.lessons import next_lesson
from referee.core.match.wording import situation
from referee.core.values.errors import Refusal
from referee.core.values.text import key, listing

commands = Commands()

_MOST_HINTS_WAITING = 10


@commands.add("tutorial [GAME|stop]", "learn")
def tutorial(call: ChatCall) -> None:
    """Guides you through a first match against a computer, in a few minutes."""
    guided = [live for live, _ in call.seats() if live.match.is_guided]
    if key(call.text) == "stop":
        if not guided:
            raise Refusal("You are not in a tutorial here.")
        call.engine.play.end_tutorial(guided[0])
        return
    for live in guided:
        step = f" Try: {lesson.step.move}" if (lesson := next_lesson(live)) else ""
        raise Refusal(f"You are already in a tutorial, {live.title}; !resign ends it.{step}")
    games = [call.games.called(call.text)] if call.text else call.games.here()
    taught = [game for game in games if game.info.tutorial]
    if not taught:
        what = games[0].info.title if call.text else "This room"
        raise Refusal(f"{what} has no tutorial. In a match against a !bot, try !hint.")
    if len(taught) > 1:
        choices = (f"!tutorial {game.info.name}" for game in taught)
        raise Refusal(f"Each game has its own. Type {listing(choices, 'or')}")
    call.engine.seats.begin_tutorial(taught[0], call.incoming)


@commands.add("hint")
def hint(call: ChatCall) -> None:
    """Suggests a good move in private, and says what it would do. It knows only what you know, and
    is off in a rated match or a tournament."""
    (live, seat), waiting = call.with_match_number().playing(), call.engine.errands.hints
    match = live.match
    live.rulebook.check_computers_can_play()
    if match.rated or match.series.tournament:
        raise Refusal(f"There are no hints in a {'rated match' if match.rated else 'tournament'}.")
    if not call.person.reachable:
        raise Refusal("A hint is private, and I cannot reach you through a bridge.")
    if len(waiting) >= _MOST_HINTS_WAITING:
        raise Refusal("I have too many hints to think about just now. Ask again in a minute.")
    if live.prompt_for(seat) is None:
        call.whisper(f"It is not your move: {situation(live, seat)}.")
    elif all((each.match, each.seat) != (match.id, seat) for each in waiting):
        questions.drop(call)
        request = HintRequest(call.incoming, match.id, seat)
        call.engine.transaction.afterwards(lambda: waiting.append(request))
