"""A seated player's line, from text to moves played."""

import structlog

from referee.core import decks
from referee.core.calls import TableCall
from referee.core.documents import Line, Span
from referee.core.forms import Form
from referee.core.grammar import Reading
from referee.core.narrator import settle
from referee.core.prompting import own_suggestion, situation
from referee.core.records import Refusal, Seat
from referee.core.settings import over
from referee.core.sitting import Sitting
from referee.core.words import quoted, sentence, split

log = structlog.get_logger()


def chain_of(text: str) -> list[str]:
    return [part for part in text.split(";") if split(part)]


def read(call: TableCall, sitting: Sitting, seat: Seat, text: str) -> Reading | None:
    line = sitting.grammar.scan(text)
    if line is None:
        return None
    scope, prompt = sitting.scope(seat), sitting.prompt_for(seat)
    if decks.is_about_decks(sitting.rulebook, text):
        scope["saved_decks"] = decks.saved(call, sitting.rulebook)
    return sitting.grammar.read(line, scope, prompt.moves if prompt else ())


def play(call: TableCall, sitting: Sitting, seat: Seat, chain: list[str], first: Reading) -> None:
    """Play a chain, whose first move has been read, up to its first refusal."""
    limit = call.desk.settings.limits.moves_in_chain
    if over(len(chain), limit):
        raise Refusal(f"A line can chain at most {limit} moves, not {len(chain)}.")
    if sitting.match.paused:
        raise Refusal(f"{sitting.title} is paused. !resume carries on.")
    played, reading = 0, first
    try:
        for played, text in enumerate(chain):
            reading = (read(call, sitting, seat, text) if played else first) or _stranger(
                text, first
            )
            if reading.move is None:
                raise Refusal(reading.refusal)
            sitting.play(seat, reading.move)
            sitting.match.players[seat].timeouts = 0
            decks.note_choice(call, sitting.rulebook, reading.move)
    except Refusal as refusal:
        if played:
            settle(call.desk, sitting)
        if sitting.match.is_open:
            _refuse(call, sitting, seat, reading.form, str(refusal), played)
    else:
        settle(call.desk, sitting)


def _stranger(text: str, first: Reading) -> Reading:
    return Reading(first.form, refusal=f"{quoted(text)} is not a move. !moves lists them.")


def _refuse(
    call: TableCall, sitting: Sitting, seat: Seat, form: Form, reason: str, played: int
) -> None:
    log.debug("refused", match=sitting.match.id, seat=seat)
    private = form.secret or call.here.private
    spans: list[Span] = [reason] if reason else _not_open(sitting, seat, form, private)
    if played:
        spans.insert(0, f"Stopped at move {played + 1}. ")
    elif not private:
        spans.insert(0, f"{sitting.match.players[seat].name}: ")
    (call.whisper if private else call.reply)(Line(spans))


def _not_open(sitting: Sitting, seat: Seat, form: Form, private: bool) -> list[Span]:
    prompt = sitting.prompt_for(seat)
    if prompt is None:
        return [sentence(f"It is not your move: {situation(sitting)}")]
    reason = prompt.closed or f"You cannot {form.verb or 'do that'} now: {situation(sitting)}"
    return [sentence(reason), *own_suggestion(sitting, seat, private=private)]
