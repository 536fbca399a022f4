"""Commands that show a match as it is now."""

from referee.core import votes
from referee.core.commands.paging import reply_at_length
from referee.core.contract import Prompt
from referee.core.documents import Code, Line, Side, Span
from referee.core.durations import spell_duration
from referee.core.forms import Form
from referee.core.narrator import hand_of, sheet_of
from referee.core.prompting import situation, suggestion
from referee.core.records import Refusal, Seat
from referee.core.sitting import Sitting
from referee.core.tablecall import Commands, TableCall, started
from referee.core.words import key, listing, quoted, sentence

commands = Commands()

_RECENT_ENTRIES = 5


@commands.add("sheet [MATCH] [PLAYER]", "stats", "board", "status")
def sheet(call: TableCall) -> None:
    """Shows the stat sheet, or one player's side of it."""
    call.take_match_id()
    sitting = started(call.watched())
    document = sheet_of(sitting)
    if call.text:
        match = sitting.match
        seat = match.seat_of(call.person) if key(call.text) == "me" else None
        seat = match.seat_named(call.text) if seat is None else seat
        call.reply(*(b for b in document if not isinstance(b, Side) or b.seat == seat))
    else:
        call.reply(*document)


@commands.add("turn [MATCH]", "whose")
def turn(call: TableCall) -> None:
    """Says whose move it is, and how long they have."""
    call.take_match_id()
    sitting = call.watched()
    match = sitting.match
    text = f"{sitting.title}: {sentence(situation(sitting))}"
    deadlines = [player.deadline for player in match.players if player.deadline is not None]
    if deadlines and match.is_open:
        text += f" {spell_duration(min(deadlines) - call.desk.now(match))} left."
    if match.vote:
        text += f" {votes.describe(call.desk, sitting, match.vote)}"
    own_first = sorted(sitting.prompts, key=lambda p: p.seat != match.seat_of(call.person))
    call.reply(Line([text, *suggestion(sitting, own_first)]))


@commands.add("moves [VERB]")
def moves(call: TableCall) -> None:
    """Shows one legal example of each kind of move, or all the choices for one kind."""
    sitting, seat = call.playing()
    prompt = sitting.prompt_for(seat)
    forms = sitting.grammar.forms.values()
    if prompt is None:
        usages = " | ".join(form.usage() for form in forms)
        call.reply(f"It is not your move: {situation(sitting)}. The moves are: {usages}")
        return
    kinds = [kind for kind in prompt.moves if sitting.grammar.forms[kind].is_called(call.text)]
    if call.text and not kinds:
        verbs = listing(dict.fromkeys(sitting.grammar.forms[k].verb for k in prompt.moves), "or")
        raise Refusal(f"{quoted(call.text)} is not a move that is open now. Try {verbs}.")
    answer = call.whisper if any(kind.secret for kind in kinds or prompt.moves) else call.reply
    if call.text:
        answer(*(_choices(sitting, seat, sitting.grammar.forms[kind]) for kind in kinds))
    else:
        answer(_examples(sitting, prompt))


def _examples(sitting: Sitting, prompt: Prompt) -> Line:
    spans: list[Span] = []
    for _, text in sitting.grammar.examples(prompt.moves, sitting.scope(prompt.seat)):
        spans += [" | " if spans else "For example: ", Code(text)]
    return Line(spans)


def _choices(sitting: Sitting, seat: Seat, form: Form) -> str:
    """What each named field of a move can be, over all its legal moves."""
    scope = sitting.scope(seat)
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
def hand(call: TableCall) -> None:
    """Sends you your hand, in private."""
    sitting, seat = call.playing()
    if not sitting.rulebook.has_secrets:
        raise Refusal(f"Nothing is hidden in {sitting.rulebook.info.title}: see the !sheet.")
    call.whisper(*(hand_of(sitting, seat) or ["You have no hand just now."]))


@commands.add("log [MATCH] [all]")
def log(call: TableCall) -> None:
    """Repeats what was said of the latest moves, or of all of them."""
    call.take_match_id()
    match = started(call.watched()).match
    if key(call.text) not in ("", "all"):
        raise Refusal("Type !log for the latest moves, or !log all.")
    start = 0 if call.text else max(0, match.entries - _RECENT_ENTRIES)
    entries = enumerate(call.desk.store.log(match.id, start), start)
    lines = [f"{n}. {match.players[e.seat].name}: {e.said}" for n, e in entries if e.said]
    reply_at_length(call, lines or ["Nothing has happened yet."])
