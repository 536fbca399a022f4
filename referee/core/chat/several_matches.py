"""A line from someone who sits in several matches goes to the one that it fits best."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum, auto

from referee.core.chat import questions
from referee.core.chat.call import ChatCall
from referee.core.chat.lines import (
    AmbiguousLine,
    ChatLine,
    CommandLine,
    Conversation,
    DeclineLine,
    MoveLine,
    RequestLine,
)
from referee.core.chat.moves import is_legal, is_secret
from referee.core.match.live import LiveMatch
from referee.core.values.records import Seat
from referee.core.values.text import listing

_NUMBER = re.compile(r"(?:in )?(?:match ?)?#?(\d{1,9})[.!]?", re.IGNORECASE)


class _Fit(IntEnum):
    """The best first."""

    SURE = auto()
    COMMAND = auto()
    NEARLY = auto()
    REFUSED = auto()
    OUT_OF_TURN = auto()
    NO_MOVE = auto()
    OTHER = auto()
    TALK = auto()


def best_of(call: ChatCall, readings: Sequence[ChatLine]) -> ChatLine:
    """Given the line as it reads in each match."""
    fit = min(map(_fit, readings))
    first, *rivals = (line for line in readings if _fit(line) is fit)
    if rivals and isinstance(first, CommandLine):  # It will find its own match.
        return first._replace(call=replace(first.call, match_id=None))
    if not rivals or fit not in (_Fit.SURE, _Fit.NEARLY):
        return first
    lines = [
        line for line in (first, *rivals) if isinstance(line, MoveLine | RequestLine | DeclineLine)
    ]
    secret = any(is_secret(m, m.first, m.chain[0]) for m in lines if isinstance(m, MoveLine))
    return AmbiguousLine(call, [(line.live, line.seat) for line in reversed(lines)], secret)


def _fit(line: ChatLine) -> _Fit:
    match line:
        case MoveLine() if line.answers or is_legal(line):
            return _Fit.SURE
        case MoveLine(first=None):
            return _Fit.NO_MOVE
        case MoveLine(first=reading) if reading and line.live.prompt_for(line.seat):
            return _Fit.NEARLY if reading.offer or reading.gap else _Fit.REFUSED
        case MoveLine():
            return _Fit.OUT_OF_TURN
        case DeclineLine() | RequestLine(confirmed=CommandLine()):
            return _Fit.SURE
        case RequestLine():
            return _Fit.NEARLY
        case CommandLine():
            return _Fit.COMMAND
    return _Fit.TALK if isinstance(line, Conversation) else _Fit.OTHER


def ask_which(line: AmbiguousLine) -> None:
    call = line.call
    questions.keep_line(call, line.seats)
    question = (
        f"Which match: {listing((_label(*each) for each in line.seats), 'or')}? Say its number."
    )
    if line.is_secret or call.here.private:
        call.reply_in_private(question)
    else:
        live, seat = line.seats[0]
        call.reply_for_play(f"{live.match.players[seat].name}: {question}")


def _label(live: LiveMatch, seat: Seat) -> str:
    others = (name for other, name in enumerate(live.game.table.names) if other != seat)
    return f"{live.match.id} ({listing(others, most=2) or live.rulebook.info.title})"


def with_answer(call: ChatCall) -> ChatCall:
    """If it is the number that was asked for, the line that was waiting for it."""
    found = _NUMBER.fullmatch(call.text) if call.match_id is None else None
    line = questions.line_for(call, int(found[1])) if found else ""
    return replace(call, text=line, match_id=int(found[1])) if found and line else call
