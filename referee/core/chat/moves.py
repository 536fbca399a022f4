"""Plays a line of moves, or tells its player why not."""

import structlog

from referee.core.chat import saved_decks
from referee.core.chat.call import ChatCall
from referee.core.chat.lines import Heard, MoveLine
from referee.core.engine.play import advance, make_move
from referee.core.grammar.keywords import Scan
from referee.core.grammar.parser import Reading
from referee.core.match.disclosure import public_name
from referee.core.match.live import LiveMatch
from referee.core.match.settings import over
from referee.core.match.wording import own_suggestion, situation
from referee.core.values.documents import Line, Span
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import quoted, sentence

log = structlog.get_logger()


def read_move(call: ChatCall, live: LiveMatch, seat: Seat, scan: Scan | None) -> Reading | None:
    if scan is None:
        return None
    scope, prompt = live.scope(seat), live.prompt_for(seat)
    if live.rulebook.is_deck_move(scan.words):
        scope["saved_decks"] = saved_decks.saved(call, live.rulebook)
    scan = saved_decks.with_roster(call, live.rulebook, scan)
    return live.grammar.read(scan, scope, prompt.moves if prompt else ())


def play_chain(line: MoveLine) -> Heard:
    """Up to its first refusal."""
    call, live, engine = line.call, line.live, line.call.engine
    if hindrance := _hindrance(line):
        return _refuse(line, line.chain[0], hindrance)
    for played, text in enumerate(line.chain):
        try:
            reading = (
                read_move(call, live, line.seat, live.grammar.scan(text)) if played else line.first
            )
            if reading is None or reading.move is None:
                saved_decks.note_refused(call, live, reading, text)
                raise Refusal(reading.refusal if reading else not_a_move(text))
            make_move(live, line.seat, reading.move)
        except Refusal as refusal:
            if played:
                advance(engine, live)
            return (
                _refuse(line, text, str(refusal), played) if live.match.is_open else Heard.ANSWERED
            )
        saved_decks.note_played(call, live.rulebook, reading)
    advance(engine, live)
    engine.matches.cache_on_commit(live)
    return Heard.ANSWERED


def is_legal(line: MoveLine) -> bool:
    return line.first is not None and line.first.move is not None and not _hindrance(line)


def _hindrance(line: MoveLine) -> str:
    if line.mistake:
        return line.mistake
    limit = line.call.engine.settings.limits.moves_in_chain
    if over(len(line.chain), limit):
        return f"A line can chain at most {limit} moves, not {len(line.chain)}."
    return f"{line.live.title} is paused. !resume carries on." if line.live.match.paused else ""


def _refuse(line: MoveLine, text: str, reason: str, played: int = 0) -> Heard:
    """With no reason, the move is not open. Where the answer goes depends on the words alone,
    never on a hand, so the room learns nothing from its silence."""
    call, live, seat = line.call, line.live, line.seat
    log.debug("refused", match=live.match.id, seat=seat)
    private = call.here.private or live.grammar.has_secret_verb(text)
    private = private or bool(saved_decks.roster_in(call, live.rulebook, text))
    spans: list[Span] = [reason] if reason else _why_not_open(live, seat, private)
    if played:
        spans.insert(0, f"Stopped at move {played + 1}. ")
    elif not private:
        spans.insert(0, f"{public_name(live, seat)}: ")
    (call.whisper if private else call.reply_for_play)(Line(spans))
    return Heard.REFUSED


def _why_not_open(live: LiveMatch, seat: Seat, private: bool) -> list[Span]:
    prompt = live.prompt_for(seat)
    if prompt is None:
        return [sentence(f"It is not your move: {situation(live)}")]
    reason = prompt.closed or f"You cannot do that now: {situation(live)}"
    return [sentence(reason), *own_suggestion(live, seat, private=private)]


def not_a_move(text: str) -> str:
    return f"{quoted(text.strip())} is not a move. !moves lists them."
