"""Plays a line of moves; or tells its player why not, or asks them what they meant."""

from collections.abc import Sequence

import structlog

from referee.core.chat import questions, saved_decks
from referee.core.chat.call import ChatCall
from referee.core.chat.lines import DeclineLine, Heard, MoveLine, RequestLine
from referee.core.chat.move_reading import read_move
from referee.core.chat.questions import Asked
from referee.core.engine.engine import Hint
from referee.core.engine.play import advance, make_move
from referee.core.grammar.parser import Reading
from referee.core.match.disclosure import may_refuse_in_room, public_prompt_for
from referee.core.match.live import LiveMatch
from referee.core.match.settings import over
from referee.core.match.wording import own_suggestion, situation
from referee.core.values.documents import Code, Line, Span
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import is_question, quoted, sentence

log = structlog.get_logger()

_REQUESTS = {"undo": "Ask to undo your last move?", "resign": "Resign the match?"}


def play_chain(line: MoveLine) -> Heard:
    """Up to the first move that is refused or unclear."""
    call, live, seat, engine = line.call, line.live, line.seat, line.call.engine
    if hindrance := _hindrance(line):
        return _stop(line, line.first, line.chain, 0, hindrance)
    left, played = list(line.chain), 0
    while left:
        reading = read_move(call, live, seat, left[0]) if played else line.first
        then = list(reading.then if reading else ())
        try:
            if too_long := _too_long(line, played + len(left) + len(then)):
                raise Refusal(too_long)
            if reading is None or reading.move is None:
                saved_decks.note_refused(call, live, reading, left[0])
                raise Refusal("" if reading else not_a_move(left[0]))
            if (prompt := live.prompt_for(seat)) and (
                prompt.preparing or live.match.has_hidden_prompts
            ):
                questions.forget(call)
            make_move(live, seat, reading.move, in_private=_is_away_from_room(line))
        except Refusal as refusal:
            if played:
                advance(engine, live)
            if not live.match.is_open:
                return Heard.ANSWERED
            return _stop(line, reading, left, played, str(refusal))
        saved_decks.note_played(call, live.rulebook, reading)
        left, played = then + left[1:], played + 1
    advance(engine, live)
    engine.matches.cache_on_commit(live)
    return Heard.ANSWERED


def _is_away_from_room(line: MoveLine) -> bool:
    call = line.call
    return call.here.private and not (
        line.live.match.room.private or call.engine.settings.one_screen
    )


def is_legal(line: MoveLine) -> bool:
    return line.first is not None and line.first.move is not None and not _hindrance(line)


def _hindrance(line: MoveLine) -> str:
    paused = f"{line.live.title} is paused. !resume carries on." if line.live.match.paused else ""
    return line.mistake or _too_long(line, len(line.chain)) or paused


def _too_long(line: MoveLine, moves: int) -> str:
    limit = line.call.engine.settings.limits.moves_in_chain
    return f"A line can chain at most {limit} moves, not {moves}." if over(moves, limit) else ""


def _stop(
    line: MoveLine, reading: Reading | None, left: Sequence[str], played: int, reason: str
) -> Heard:
    """With no reason, the reading says why. Where the answer goes depends on the words alone,
    never on a hand, so the room learns nothing from its silence."""
    call, live, seat = line.call, line.live, line.seat
    log.debug("refused", match=live.match.id, seat=seat)
    secret, asked = is_secret(line, reading, left[0]), None
    if reading and not reason and (reading.offer or reading.gap):
        then = [*reading.then, *left[1:]]
        asked = Asked(reading.offer, gap=reading.gap, then=then, is_secret=secret)
        questions.keep(call, live, seat, asked)
    elif line.answers is None or line.answers.gap is None:  # A wrong answer can be given again.
        questions.forget(call)
    spans: list[Span]
    if reason or reading is None or reading.refusal:
        spans = [reason or (reading.refusal if reading else "")]
    elif reading.offer:
        rest = ", and I play the rest too" if left[1:] else ""
        spans = [
            "Did you mean: ",
            Code("; ".join([reading.offer, *reading.then])),
            f"? Say yes{rest}.",
        ]
    else:
        spans = _why_not_open(live, seat, private=secret or call.here.private)
    _tell(line, spans, is_secret=secret, played=played, asked=asked)
    return Heard.REFUSED


def is_secret(line: MoveLine, reading: Reading | None, text: str) -> bool:
    return (
        (reading is not None and reading.is_secret)
        or (line.answers is not None and line.answers.is_secret)
        or line.live.grammar.has_secret_verb(text)
        or not may_refuse_in_room(line.live, line.seat, reading.form.move if reading else None)
        or bool(saved_decks.roster_in(line.call, line.live.rulebook, text))
    )


def offer_request(line: RequestLine) -> None:
    asked = Asked(command=line.command)
    questions.keep(line.call, line.live, line.seat, asked)
    _tell(line, [f"{_REQUESTS[line.command]} Say yes."], asked=asked)


def offer_hint(call: ChatCall, live: LiveMatch, seat: Seat, hint: Hint) -> None:
    """A question that was put to them while it was thought out keeps their yes."""
    newer = questions.latest(call)
    is_offered = bool(hint.move) and (newer is None or newer.is_hint)
    line = Line([*hint.line.spans, " | Say yes here to play it."]) if is_offered else hint.line
    document = call.engine.replies.saying_which(live.match, call.person.address, [line])
    message = call.reply_in_private(*document)
    if is_offered:
        questions.keep(call, live, seat, asked := Asked(hint.move, is_secret=True, is_hint=True))
        message.questions.append(asked.id)


def withdraw_offer(line: DeclineLine) -> None:
    questions.forget(line.call)
    _tell(line, ["All right, I did nothing."], is_secret=line.is_secret)


def _tell(
    line: MoveLine | RequestLine | DeclineLine,
    spans: Sequence[Span],
    *,
    is_secret: bool = False,
    played: int = 0,
    asked: Asked | None = None,
) -> None:
    call = line.call
    is_private = is_secret or call.here.private
    is_crowded = call.engine.replies.has_several_matches(
        call.person.address if is_private else call.here
    )
    which = f"match {line.live.match.id}" * is_crowded
    who = "" if is_private else line.live.match.players[line.seat].name
    label = f"{who} ({which})" if who and which else who or which.capitalize()
    name = [f"{label}: "] if label else []
    opening = [f"Stopped at move {played + 1}. "] if played else name
    reply = call.reply_in_private if is_private else call.reply_for_play
    message = reply(Line([*opening, *spans]))
    message.questions += [asked.id] if asked and not asked.gap else []


def _why_not_open(live: LiveMatch, seat: Seat, private: bool) -> list[Span]:
    prompt = live.prompt_for(seat) if private else public_prompt_for(live, seat)
    now = situation(live, seat if private else None)
    if prompt is None:
        is_out = live.game.is_out(live.state, seat)
        return [sentence(f"{'You are out' if is_out else 'It is not your move'}: {now}")]
    reason = prompt.closed or f"You cannot do that now: {now}"
    return [sentence(reason), *own_suggestion(live, seat, private=private)]


def not_a_move(text: str) -> str:
    if is_question(text) or text.lower().startswith(("what", "why ", "how ")):
        return "I cannot answer that, but !rules WORD searches the rules, and !help has more."
    return f"{quoted(text.strip())} is not a move. !moves lists them."
