"""`!picture`: a match or a card as an image."""

import re

from referee.core.chat.call import ChatCall, started
from referee.core.chat.commands.card_listings import card_meant, origin_of
from referee.core.chat.commands.registry import Commands
from referee.core.contract.cards import ART_SUFFIXES, Card, Cards
from referee.core.engine.speech.illustrations import MOST_WAITING
from referee.core.match.errands import Face, PictureRequest
from referee.core.values.errors import Refusal

commands = Commands()

_BETWEEN_LINES = re.compile(r"(?<=[.!?]) (?=[A-Z])| \| ")


@commands.add("picture [MATCH|CARD]", "pic", "image")
def picture(call: ChatCall) -> None:
    """Draws the table, or a card. In private on Matrix, it shows your hand too."""
    engine, call = call.engine, call.with_match_number()
    if call.text:
        request = PictureRequest(_face(*card_meant(call)), call.incoming)
    else:
        match = started(call.watched()).match
        # A link is to a public folder, where no hand may go.
        is_safe = call.here.private and call.here.network in engine.settings.file_networks
        seat = match.seat_of(call.person) if is_safe else None
        request = PictureRequest(match.id, call.incoming, seat)
    if not engine.settings.can_send_files(call.here):
        instead = "!card" if call.text else "!sheet"
        raise Refusal(
            f"I cannot send a picture here, as my operator has not set [pages]. Try {instead}."
        )
    if len(engine.errands.pictures) >= MOST_WAITING:
        raise Refusal("I have too many pictures to draw just now. Ask again in a minute.")
    engine.transaction.afterwards(lambda: engine.errands.pictures.append(request))


def _face(card: Card, cards: Cards) -> Face:
    kind = next(kind for kind, of_kind in cards.by_kind.items() if card in of_kind)
    # Only an operator's files can name a file on this machine.
    has_art = not card.from_set and str(card.art).lower().endswith(ART_SUFFIXES)
    lines = _BETWEEN_LINES.split(card.whole_text(cards))
    return Face(card.name, kind.capitalize(), lines, origin_of(card), card.art if has_art else "")
