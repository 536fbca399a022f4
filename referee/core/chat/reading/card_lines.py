"""Recognises the lines between `!set begin` and `!set done`, which are all taken as cards."""

from dataclasses import dataclass

from referee.core.chat.acting.meanings import Heard, Meaning
from referee.core.chat.call import ChatCall
from referee.core.chat.reading.line import ChatLine
from referee.core.decks.drafts import Step


@dataclass
class AddLines(Meaning):
    call: ChatCall
    is_like_a_move: bool
    is_free: bool = True

    def act(self) -> Heard:
        call = self.call
        if call.incoming.unplayable:
            call.reply(f"I left that out of your cards. {call.incoming.unplayable}")
        elif reply := call.card_drafts.take(Step(call.incoming.text.splitlines())):
            call.reply(str(reply))
        elif self.is_like_a_move:
            call.reply_for_play(f"{call.name}: I took that as part of a card. To move: !set done")
        return Heard.ANSWERED


def of_begun_cards(line: ChatLine) -> AddLines | None:
    call = line.call
    draft = None if call.prefixed else call.card_drafts.current()
    if draft is None or not draft.is_begun or draft.place != call.here:
        return None
    is_like_a_move = any(each.declared and each.declared.move for each in line.attempts)
    return AddLines(call, is_like_a_move, is_free=not (is_like_a_move or call.incoming.unplayable))
