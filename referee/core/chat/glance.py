"""Nearly all that a room says is plain talk, which this tells without opening a transaction."""

from collections.abc import Sequence

from referee.core.chat import questions
from referee.core.chat.answers import LONGEST_ANSWER
from referee.core.engine.engine import Engine
from referee.core.grammar.sentences import short_lines
from referee.core.match.rulebook import Rulebook
from referee.core.storage.store import Seating
from referee.core.values.messages import Incoming
from referee.core.values.text import is_question, split

_LONGEST = 400  # Characters. A longer line is read only within its writer's allowance.


def is_plain_talk(engine: Engine, incoming: Incoming, seatings: Sequence[Seating]) -> bool:
    """`seatings` are its writer's. What this cannot be sure of is left to the reader."""
    text = incoming.text.strip()
    if incoming.is_for_us or incoming.named or not text.isprintable():
        return False
    if text.startswith(engine.settings.prefix_in(incoming.room)) or text[:5].lower() == "match":
        return False
    if not seatings:
        return not short_lines.answer_to_invitation(text)
    if len(text) > _LONGEST or ";" in text:
        return False
    if any(_may_be_move(engine.games.get(seating.game), text) for seating in seatings):
        return False
    words = split(text)
    if short_lines.answer_to_invitation(text) or short_lines.is_put_to_referee(words):
        return False
    return len(words) > LONGEST_ANSWER or not questions.was_asked(engine, incoming.person)


def _may_be_move(rulebook: Rulebook | None, text: str) -> bool:
    if rulebook is None:
        return True
    scan = rulebook.grammar.scan(text)
    if scan and (scan.has_shape() or any(form.secret for form, _ in scan.patterns)):
        return True
    return not is_question(text) and rulebook.sentences.gate.admits(text)
