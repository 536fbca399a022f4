"""Commands that show a match as it is now, and what a player can do in it."""

from functools import partial

from referee.core.chat.call import ChatCall, started
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.contract.game import supplies
from referee.core.engine.speech.presence import NOTIFY_NOTE
from referee.core.grammar.syntax import Form
from referee.core.match.coaching import examples
from referee.core.match.disclosure import (
    announced,
    has_secrets,
    log_lines,
    may_treat_players_apart,
    start_of_latest,
)
from referee.core.match.live import LiveMatch
from referee.core.match.wording import (
    hand_of,
    move_list,
    own_suggestion,
    sheet_of,
    situation,
    suggestion,
)
from referee.core.values.documents import Block, Bullets, Code, Either, Line, Side, Strong
from referee.core.values.durations import spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import key, listing, quoted, safe_name, sentence

commands = Commands()

_RECENT_ENTRIES = 5
_NOTIFY = {
    "auto": "I mention you for a turn if you have been quiet, and for warnings and votes.",
    "on": "I mention you for every turn, warning and vote.",
    "off": "I never mention you, so watch your clock.",
}


@commands.add("sheet [MATCH] [PLAYER]", "stats", "board", "status")
def sheet(call: ChatCall) -> None:
    """Shows the stat sheet, or one player's side of it."""
    call = call.with_match_number()
    live = started(call.watched())
    document = sheet_of(live)
    if call.text:
        match = live.match
        seat = match.seat_of(call.person) if key(call.text) == "me" else None
        if seat is None:
            seat = call.engine.presence.seat_named(match, call.text, must_be_exact=False)
        call.reply_for_play(*(b for b in document if not isinstance(b, Side) or b.seat == seat))
    else:
        call.reply_for_play(*document)


@commands.add("turn [MATCH]", "whose")
def turn(call: ChatCall) -> None:
    """Says whose move it is, and how long they have."""
    call = call.with_match_number()
    live = call.watched()
    match, seat = live.match, live.match.seat_of(call.person)
    own = seat if call.here.private else None
    now, text = call.engine.time.now(match.room), ""
    clocks = live.clocks.of
    known = (c for s, c in clocks.items() if isinstance(s, int) and (s == own or not c.is_secret))
    if left := [clock.time_left(now) for clock in known]:
        text += f" {spell_duration(min(left))} left."
    if name := live.clocks.timer_name:
        of_what = f" of {name}" if text or name not in situation(live, own) else ""
        text += f" {spell_duration(clocks['timer'].time_left(now))} left{of_what}."
    if match.vote:
        text += f" {call.engine.votes.describe(live)}"
    whose = Strong(sentence(situation(live, own)))
    is_private = own is not None and not may_treat_players_apart(match)
    hint = [] if seat is None else own_suggestion(live, seat, private=is_private)
    hint = hint or suggestion(live, announced(live.prompts))
    call.reply_for_play(Line([f"{live.title}: ", whose, text, *hint]))


@commands.add("hand")
def hand(call: ChatCall) -> None:
    """Sends you your hand, in private."""
    live, seat = call.with_match_number().playing()
    if not has_secrets(live):
        raise Refusal(f"Nothing is hidden in {live.rulebook.info.title}: see the !sheet.")
    if held := hand_of(live, seat):
        call.whisper(*call.engine.news.with_context(live, seat, held))
    else:
        call.whisper("You have no hand just now.")


@commands.add("log [MATCH] [all]")
def log(call: ChatCall) -> None:
    """Repeats what was said of the latest moves, or of all of them."""
    call = call.with_match_number()
    live = started(call.watched())
    match = live.match
    if key(call.text) not in ("", "all"):
        raise Refusal("Type !log for the latest moves, or !log all.")
    start = 0 if call.text else start_of_latest(match, _RECENT_ENTRIES)
    own = match.seat_held_by(call.person) if call.here.private else None
    lines = list(log_lines(match, call.engine.store.log(match.id, start), start, own))
    story = (lines if call.text else lines[-_RECENT_ENTRIES:]) or ["Nothing has happened yet."]
    reply_at_length(call, call.engine.replies.saying_which(match, call.here, story))


@commands.add("notify [auto|on|off]")
def notify(call: ChatCall) -> None:
    """Sets whether I mention you when you must act: on for every turn, auto (as at first) only if
    you have been quiet for a minute, or off. Warnings and votes mention you unless it is off."""
    choice = key(call.text) or call.notes.get(NOTIFY_NOTE, str) or "auto"
    if choice not in _NOTIFY:
        raise Refusal(f"Type !notify auto, on or off, not {quoted(call.text)}.")
    call.notes.put(NOTIFY_NOTE, None if choice == "auto" else choice)
    call.reply(f"{safe_name(call.name)}: notify is {choice}. {_NOTIFY[choice]}")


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
    legal = examples(live, seat, list(prompt.moves))
    if not legal:
        answer("You have no legal move just now.")
        return
    listed = move_list("For example", legal)
    has_more = supplies(live.rulebook.game, "explain_choices") and not prompt.preparing
    pointer = Either([Line([Code("!choices"), " gives costs and effects."])], [])
    answer(*([listed, pointer] if has_more else [listed]))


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
    """Return a move's syntax, with the values that are currently legal for each of its fields."""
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
