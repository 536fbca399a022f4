"""Commands that show a match as it is now."""

from referee.core.chat.call import ChatCall, Commands, started
from referee.core.chat.commands.paging import reply_at_length
from referee.core.contract.game import Prompt
from referee.core.engine import mentions, votes
from referee.core.grammar.syntax import Form
from referee.core.match.disclosure import public_name, public_prompts
from referee.core.match.live import LiveMatch
from referee.core.match.wording import hand_of, sheet_of, situation, suggestion
from referee.core.values.documents import Code, Line, Side, Span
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
        seat = match.seat_named(call.text) if seat is None else seat
        call.reply_for_play(*(b for b in document if not isinstance(b, Side) or b.seat == seat))
    else:
        call.reply_for_play(*document)


@commands.add("turn [MATCH]", "whose")
def turn(call: ChatCall) -> None:
    """Says whose move it is, and how long they have."""
    call = call.with_match_number()
    live = call.watched()
    match = live.match
    text = f"{live.title}: {sentence(situation(live))}"
    now = call.engine.time.now(match.room)
    left = [player.time_left(now) for player in match.players if player.deadline is not None]
    if left and match.is_open:
        text += f" {spell_duration(min(left))} left."
    if match.vote:
        text += f" {votes.describe(call.engine, live, match.vote)}"
    own_first = sorted(public_prompts(live), key=lambda p: p.seat != match.seat_of(call.person))
    call.reply_for_play(Line([text, *suggestion(live, own_first)]))


@commands.add("moves [VERB]")
def moves(call: ChatCall) -> None:
    """Shows one legal example of each kind of move, or all the choices for one kind."""
    live, seat = call.playing()
    prompt = live.prompt_for(seat)
    forms = live.grammar.forms.values()
    if prompt is None:
        usages = " | ".join(form.usage() for form in forms)
        call.reply_for_play(f"It is not your move: {situation(live)}. The moves are: {usages}")
        return
    kinds = [kind for kind in prompt.moves if live.grammar.forms[kind].is_called(call.text)]
    if call.text and not kinds:
        verbs = listing(dict.fromkeys(live.grammar.forms[k].verb for k in prompt.moves), "or")
        raise Refusal(f"{quoted(call.text)} is not a move that is open now. Try {verbs}.")
    answer = (
        call.whisper if any(kind.secret for kind in kinds or prompt.moves) else call.reply_for_play
    )
    if call.text:
        answer(*(_choices(live, seat, live.grammar.forms[kind]) for kind in kinds))
    else:
        answer(_examples(live, prompt))


def _examples(live: LiveMatch, prompt: Prompt) -> Line:
    spans: list[Span] = []
    for _, text in live.grammar.examples(prompt.moves, live.scope(prompt.seat)):
        spans += [" | " if spans else "For example: ", Code(text)]
    return Line(spans)


def _choices(live: LiveMatch, seat: Seat, form: Form) -> str:
    """What each named field of a move can be, over all its legal moves."""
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
    return " | ".join([form.usage(), *parts])


@commands.add("hand")
def hand(call: ChatCall) -> None:
    """Sends you your hand, in private."""
    live, seat = call.playing()
    if not live.rulebook.has_secrets:
        raise Refusal(f"Nothing is hidden in {live.rulebook.info.title}: see the !sheet.")
    call.whisper(*(hand_of(live, seat) or ["You have no hand just now."]))


@commands.add("log [MATCH] [all]")
def log(call: ChatCall) -> None:
    """Repeats what was said of the latest moves, or of all of them."""
    call = call.with_match_number()
    live = started(call.watched())
    match = live.match
    if key(call.text) not in ("", "all"):
        raise Refusal("Type !log for the latest moves, or !log all.")
    start = 0 if call.text else max(0, match.entries - _RECENT_ENTRIES)
    entries = enumerate(call.engine.store.log(match.id, start), start)
    lines = [f"{n}. {public_name(live, e.seat)}: {e.said}" for n, e in entries if e.said]
    reply_at_length(call, lines or ["Nothing has happened yet."])


@commands.add("notify [auto|on|off]")
def notify(call: ChatCall) -> None:
    """Sets whether I mention you when you must act: on for every turn, auto (as at first) only if
    you have been quiet for a minute, or off. Warnings and votes mention you unless it is off."""
    choice = key(call.text) or call.note(mentions.NOTE, str) or "auto"
    if choice not in _NOTIFY:
        raise Refusal(f"Type !notify auto, on or off, not {quoted(call.text)}.")
    call.keep_note(mentions.NOTE, None if choice == "auto" else choice)
    call.reply(f"{safe_name(call.name)}: notify is {choice}. {_NOTIFY[choice]}")
