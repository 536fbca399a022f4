"""Commands that show a player what they can do."""

from functools import partial

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.registry import Commands
from referee.core.contract.game import supplies
from referee.core.grammar.syntax import Form
from referee.core.match.disclosure import may_treat_players_apart
from referee.core.match.live import LiveMatch
from referee.core.match.wording import move_list, situation
from referee.core.values.documents import Block, Bullets, Code, Either, Line
from referee.core.values.records import Seat
from referee.core.values.text import listing, quoted

commands = Commands()


@commands.add("moves [VERB]")
def moves(call: ChatCall) -> None:
    """Shows one legal example of each kind of move, or all the choices for one kind."""
    live, seat = call.playing()
    prompt, forms = live.prompt_for(seat), live.grammar.forms
    if prompt is None:
        usages = [Line([Code(form.usage())]) for form in forms.values()]
        title = f"It is not your move: {situation(live)}. The moves are"
        _answer(call, live, Bullets(list(usages), title), is_secret=False)
        return
    kinds = [kind for kind in prompt.moves if forms[kind].is_called(call.text)]
    if call.text and not kinds:
        verbs = listing(
            dict.fromkeys(forms[kind].verb or forms[kind].usage() for kind in prompt.moves), "or"
        )
        text = f"{quoted(call.text)} is not a move that is open now. Try {verbs}."
        _answer(call, live, text, is_secret=False)
        return
    is_secret = any(live.is_secret(forms[kind]) for kind in kinds or prompt.moves)
    answer = partial(_answer, call, live, is_secret=is_secret)
    if call.text:
        answer(*(_choices(live, seat, forms[kind]) for kind in kinds))
        return
    examples = move_list("For example", live.grammar.examples(prompt.moves, live.scope(seat)))
    has_more = supplies(live.rulebook.game, "explain_choices") and not prompt.preparing
    pointer = Either([Line([Code("!choices"), " gives costs and effects."])], [])
    answer(*([examples, pointer] if has_more else [examples]))


@commands.add("choices", "powers", "options")
def choices(call: ChatCall) -> None:
    """Shows what you can do now, with costs and effects."""
    live, seat = call.playing()
    prompt = live.prompt_for(seat)
    document = live.game.explain_choices(live.scope(seat)["view"], seat)
    if prompt and not document:
        document = [_choices(live, seat, live.grammar.forms[kind]) for kind in prompt.moves]
    waiting = [] if prompt else [f"It is not your move: {situation(live)}."]
    _answer(call, live, *waiting, *document, is_secret=live.rulebook.has_secrets)


def _answer(call: ChatCall, live: LiveMatch, *document: Block, is_secret: bool) -> None:
    is_secret = is_secret or not may_treat_players_apart(live.match)
    to = call.person.address if is_secret else call.here
    reply = call.reply_in_private if is_secret else call.reply_for_play
    reply(*call.engine.replies.saying_which(live.match, to, document))


def _choices(live: LiveMatch, seat: Seat, form: Form) -> Block:
    """Return a move's usage with all that each of its fields can be just now."""
    scope = live.scope(seat)
    choices: dict[str, dict[str, None]] = {field.name: {} for field in form.fields}
    for move in form.moves(scope, None):
        known = dict(scope)
        for field in form.fields:
            value = known[field.name] = getattr(move, field.name)
            if not field.domain.is_single:
                choices[field.name] |= dict.fromkeys(field.domain.spellings(known))
            elif value != field.default or not field.optional:
                choices[field.name][field.domain.write(value, known)] = None
    if not any(form.moves(scope, None)):
        return f"{form.usage()}: there is no such move just now."
    parts = [f"{n.upper()}: {listing(found, 'or', 20)}" for n, found in choices.items() if found]
    usage = Line([Code(form.usage())])
    return Either([Bullets([*parts], usage)], [Bullets([usage, *parts])])
