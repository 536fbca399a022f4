"""Commands that show a match as it is now."""

from referee.core.chat.call import ChatCall, started
from referee.core.chat.commands.paging import reply_at_length
from referee.core.chat.commands.registry import Commands
from referee.core.engine import mentions, private_news, votes
from referee.core.match.disclosure import announced, log_lines
from referee.core.match.wording import hand_of, own_suggestion, sheet_of, situation, suggestion
from referee.core.values.documents import Line, Side, Strong
from referee.core.values.durations import spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.text import key, quoted, safe_name, sentence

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
    known = (p for s, p in enumerate(match.players) if s == own or not p.is_asked_in_secret)
    left = [player.time_left(now) for player in known if player.deadline is not None]
    if left and match.is_open:
        text += f" {spell_duration(min(left))} left."
    if timer := match.timer:
        of_what = f" of {timer.name}" if text or timer.name not in situation(live, own) else ""
        text += f" {spell_duration(timer.time_left(now))} left{of_what}."
    if match.vote:
        text += f" {votes.describe(call.engine, live, match.vote)}"
    whose = Strong(sentence(situation(live, own)))
    hint = (
        []
        if seat is None
        else own_suggestion(live, seat, private=own is not None and match.has_hidden_prompts)
    )
    hint = hint or suggestion(live, announced(live.prompts))
    call.reply_for_play(Line([f"{live.title}: ", whose, text, *hint]))


@commands.add("hand")
def hand(call: ChatCall) -> None:
    """Sends you your hand, in private."""
    live, seat = call.with_match_number().playing()
    if not (live.rulebook.has_secrets or live.match.has_hidden_prompts):
        raise Refusal(f"Nothing is hidden in {live.rulebook.info.title}: see the !sheet.")
    if held := hand_of(live, seat):
        call.whisper(*private_news.with_context(call.engine, live, seat, held))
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
    is_whole = call.text or match.has_hidden_prompts  # Counting back would count hidden moves.
    start = 0 if is_whole else max(0, match.entries - _RECENT_ENTRIES)
    own = match.seat_held_by(call.person) if call.here.private else None
    lines = list(log_lines(match, call.engine.store.log(match.id, start), start, own))
    story = (lines if call.text else lines[-_RECENT_ENTRIES:]) or ["Nothing has happened yet."]
    reply_at_length(call, call.engine.replies.saying_which(match, call.here, story))


@commands.add("notify [auto|on|off]")
def notify(call: ChatCall) -> None:
    """Sets whether I mention you when you must act: on for every turn, auto (as at first) only if
    you have been quiet for a minute, or off. Warnings and votes mention you unless it is off."""
    choice = key(call.text) or call.notes.get(mentions.NOTE, str) or "auto"
    if choice not in _NOTIFY:
        raise Refusal(f"Type !notify auto, on or off, not {quoted(call.text)}.")
    call.notes.put(mentions.NOTE, None if choice == "auto" else choice)
    call.reply(f"{safe_name(call.name)}: notify is {choice}. {_NOTIFY[choice]}")
