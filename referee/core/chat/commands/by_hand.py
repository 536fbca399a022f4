"""Commands by which players apply what the referee does not automate."""

from random import SystemRandom

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.engine.play.adjusting import check_may_adjust
from referee.core.match.by_hand import Flip, Note, Roll
from referee.core.match.live import LiveMatch
from referee.core.values.documents import Bullets, Code, Document, Line
from referee.core.values.errors import Refusal

commands = Commands()


@commands.add("adjust [WHAT]")
def adjust(call: ChatCall) -> None:
    """Applies a card's effect by hand, in or out of turn: !adjust Knuckles HP -4. Alone, it lists
    what the game allows. The match becomes unrated."""
    if not call.text and (live := call.watched()).rulebook.info.adjustments:
        reply_at_length(call, _all_that_is_allowed(live))
        return
    live, seat = call.playing()
    check_may_adjust(live, seat)
    grammar = live.rulebook.adjustments
    scan = grammar.scan(call.text)
    scope = live.scope(seat) | {"people": call.engine.presence.names_in(live.match)}
    reading = scan and grammar.read(scan, scope, grammar.forms)
    if reading and reading.move:
        call.engine.adjusting.adjust(live, seat, reading.move)
        return
    # Where it is answered hangs on its words alone, so the room learns nothing of a hand.
    is_secret = scan is not None and any(live.is_secret(form) for form, _ in scan.patterns)
    why: list[str | Code] = ["I cannot make that adjustment. ", Code("!adjust"), " lists them."]
    if reading and reading.refusal:
        why = [reading.refusal]
    elif reading and reading.offer:
        why = ["Did you mean: ", Code(f"!adjust {reading.offer}")]
    call.tell_player([live.match.id], why, is_secret)


def _all_that_is_allowed(live: LiveMatch) -> Document:
    kinds = live.rulebook.info.adjustments
    helps = (" ".join((kind.__doc__ or "").split()) for kind in kinds)
    lines = [
        Line([Code(f"!adjust {kind.example}"), f": {help}"])
        for kind, help in zip(kinds, helps, strict=True)
    ]
    return [Bullets([*lines], f"In {live.rulebook.info.title} you can adjust")]


@commands.add("object")
def object_(call: ChatCall) -> None:
    """Takes back another player's adjustment, if it is the latest thing that happened."""
    call = call.with_only_match_number().among(lambda match, _: match.play.undo)
    call.engine.adjusting.object(*call.playing())


@commands.add("note TARGET [TEXT]")
def note(call: ChatCall) -> None:
    """Puts a reminder on the sheet: !note Sonic poisoned. With no text, it takes that off."""
    live, seat = call.playing()
    sheet = live.game.render(live.game.observe(live.state, None))
    call.engine.adjusting.set_aside(live, seat, Note.read(call.text, sheet, live.match.play.notes))


@commands.add("roll [DICE]")
def roll(call: ChatCall) -> None:
    """Rolls dice, such as 2d6 or d20. In a match they come from its seed, and are in its log."""
    _leave_to_chance(call, Roll.read(call.text))


@commands.add("flip")
def flip(call: ChatCall) -> None:
    """Flips a coin. In a match it comes from its seed, and is in its log."""
    if call.text:
        raise Refusal("!flip flips one coin, and takes nothing after it.")
    _leave_to_chance(call, Flip())


def _leave_to_chance(call: ChatCall, chance: Roll | Flip) -> None:
    seated = call.own()
    if seated and seated.live.match.has_started:
        call.engine.adjusting.set_aside(*seated, chance)
    else:
        call.reply(chance.told(call.name, SystemRandom()))
