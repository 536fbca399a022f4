"""Recognises moves. One that could be for several matches goes to the match that it fits best."""

from enum import IntEnum, auto

from referee.core.chat.acting.answering import ask_which_match
from referee.core.chat.acting.meanings import Meaning, Misfit, Talk
from referee.core.chat.acting.moving import FirstMove, Pass, Play
from referee.core.chat.call import Seated
from referee.core.chat.dialogue.questions import OwnQuestion
from referee.core.chat.move_reader import MoveReader
from referee.core.chat.reading.attempts import Attempt
from referee.core.chat.reading.line import ChatLine
from referee.core.grammar.parser import Reading
from referee.core.match import windows
from referee.core.values.text import key, split

_SHORT = 6  # Words.
_PASSES = (["pass"], ["i", "pass"], ["i", "ll", "pass"])


class _Fit(IntEnum):
    """How well a line fits a match, the best first."""

    LEGAL = auto()
    NEARLY = auto()
    REFUSED = auto()
    OUT_OF_TURN = auto()
    NO_MOVE = auto()


def over_allowance(line: ChatLine) -> Talk | None:
    return Talk(is_free=False) if not line.may_be_slow and line.is_slow_to_read() else None


def legal_as_declared(line: ChatLine) -> Meaning | None:
    """Return the action for a line that is a legal move in the game's exact syntax, or `None`."""
    is_legal = any(each.declared and each.declared.move for each in _with_verbs(line))
    return _best(line) if is_legal else None


def with_banned_card(line: ChatLine) -> Misfit | None:
    """Recognise a move's verb with a card that the match has banned, and so does not know."""
    said = f" {' '.join(line.words)} "
    for attempt in line.attempts:
        if (
            attempt.scan
            and attempt.reader
            and (line.words[0], "") in attempt.rulebook.grammar.openings
        ):
            bans = attempt.reader.live.match.terms.conditions.bans
            if named := [name for name in bans if f" {' '.join(split(name))} " in said]:
                return Misfit(f"{named[0]} is banned in {attempt.reader.live.title}.")
    return None


def faulty_as_declared(line: ChatLine) -> Meaning | None:
    return _best(line) if any(each.declared for each in _with_verbs(line)) else None


def _with_verbs(line: ChatLine) -> list[Attempt]:
    return [each for each in line.attempts if each.bare_text is None]


def passing(line: ChatLine) -> Meaning | None:
    """Recognise `pass` from a player whom a response window is waiting for."""
    if line.words not in _PASSES or line.is_question or not line.is_own_words:
        return None
    seats = [each for each in line.call.seats() if each.seat in windows.awaited(each.live)]
    if len(seats) > 1:
        raise line.call.which(seats)
    return Pass(line.call, *seats[0]) if seats else None


def bare_text(line: ChatLine) -> Meaning | None:
    """Recognise a move that is free text with no verb. A guess that changes nothing is talk."""
    guesses = [(each.reader, each.bare_text) for each in line.attempts]
    idle = [r.live.is_idle_guess(r.seat, move) for r, move in guesses if r and move]
    if not idle or (all(idle) and line.is_for_us):
        return None
    return Talk() if all(idle) else _best(line)


def first_move(line: ChatLine) -> FirstMove | None:
    """Recognise a legal move from someone who would get a seat by it."""
    call = line.call
    for match in line.open_tables if line.is_own_words else ():
        if live := call.engine.seats.rehearse_entry(match, call.person):
            seat = len(live.match.players) - 1
            reading = MoveReader(call, live, seat).declared(live.grammar.scan(line.text))
            is_asking = line.is_question and reading and not reading.form.texts
            if (
                reading
                and reading.move
                and not (is_asking or live.is_idle_guess(seat, reading.move))
            ):
                return FirstMove(call, match, reading.move)
    return None


def sentence(line: ChatLine) -> Meaning | None:
    """Return the action for a freely worded move, unless it seems a failed answer to us."""
    best = None if any(each.bare_text for each in line.attempts) else _best(line)
    is_closed = isinstance(best, Play) and best.first is not None and best.first.doubts.closed
    return None if is_closed and line.is_for_us and isinstance(line.question, OwnQuestion) else best


def misshapen(line: ChatLine) -> Play | None:
    """Recognise a short line of a manual game that has a move's verb and then a card's name."""
    for attempt in line.attempts if line.is_own_words and not line.is_question else ():
        if attempt.rulebook.info.manual and attempt.reader and len(line.words) <= _SHORT:
            live, rest = attempt.reader.live, line.words[1:]
            form = next((f for f in live.grammar.forms.values() if f.verb == line.words[0]), None)
            if form and rest and rest[0] in live.cards.words and key(rest[0]) not in ("the", "of"):
                why = f"I cannot read that as {form.usage()}. !help {form.verb} says more."
                return attempt.playing(Reading(form, refusal=why, is_secret=True))
    return None


def possible_move(line: ChatLine) -> Talk | None:
    """Recognise talk that may be a move, which is offered if its writer says nothing more."""
    is_possible = line.is_own_words and any(each.late_play for each in line.attempts)
    return Talk(not line.is_slow_to_read(), may_be_move=True) if is_possible else None


def _best(line: ChatLine) -> Meaning | None:
    plays = [each.play for each in line.attempts if each.play]
    if len(plays) < 2:
        return plays[0] if plays else None
    fit = min(map(_fit, plays))
    best = [play for play in plays if _fit(play) is fit]
    if len(best) == 1 or fit > _Fit.NEARLY:
        return best[0]
    is_secret = any(play.is_secret(play.first, play.chain[0]) for play in best)
    return ask_which_match(line.call, [Seated(p.live, p.seat) for p in best], is_secret=is_secret)


def _fit(play: Play) -> _Fit:
    if play.is_legal_move:
        return _Fit.LEGAL
    if play.first is None:
        return _Fit.NO_MOVE
    if play.live.prompt_for(play.seat) is None:
        return _Fit.OUT_OF_TURN
    return _Fit.NEARLY if play.first.offer or play.first.gap else _Fit.REFUSED
