"""A seated player's line, from text to moves played."""

import re

import structlog

from referee.core import decks
from referee.core.documents import Line, Span
from referee.core.grammar import Reading
from referee.core.narrator import settle
from referee.core.prompting import own_suggestion, situation
from referee.core.records import Refusal, Seat
from referee.core.settings import over
from referee.core.sitting import Sitting
from referee.core.tablecall import TableCall
from referee.core.words import quoted, sentence, split

log = structlog.get_logger()

STOPPED = "Stopped at move"

_QUESTION_MARKS = frozenset("?\u00bf\u061f\u203d\u2047\u2048\u2049\u2753\u2754\ufe56\uff1f")
_JOINTS = (
    re.compile(r"[,.]? (?:and )?then ", re.IGNORECASE),
    re.compile(r"[,.]? (?:and then|and|then) |, ?|\. ", re.IGNORECASE),
)
"""What people put between moves. The first cannot be mistaken for part of a list of names."""


def chain_of(text: str) -> list[str]:
    return [part for part in text.split(";") if split(part)]


def mover_of(call: TableCall) -> "Mover | None":
    """`None` unless the caller sits in a match that has started."""
    own = call.own()
    return Mover(call, *own) if own and own[0].match.snapshot else None


class Mover:
    """One player, with one line, at their match."""

    def __init__(self, call: TableCall, sitting: Sitting, seat: Seat) -> None:
        self._call = call
        self._sitting = sitting
        self._seat = seat

    def read(self, text: str) -> Reading | None:
        sitting = self._sitting
        line = sitting.grammar.scan(text)
        if line is None:
            return None
        scope, prompt = sitting.scope(self._seat), sitting.prompt_for(self._seat)
        if decks.is_about_decks(sitting.rulebook, text):
            scope["saved_decks"] = decks.saved(self._call, sitting.rulebook)
        return sitting.grammar.read(line, scope, prompt.moves if prompt else ())

    def is_talk(self, chain: list[str], first: Reading) -> bool:
        """A question, or one word and then chatter: "pass ;) just kidding"."""
        chatter = any(self._sitting.grammar.scan(text) is None for text in chain[1:])
        return _is_question(self._call.text) or (chatter and not first.form.fields)

    def is_run_together(self, text: str) -> bool:
        """Whether it is nothing but moves, joined as in a sentence, of which the first is open."""
        for joint in () if _is_question(self._call.text) else _JOINTS:
            first, *rest = joint.split(" ".join(text.split()))
            opening = self.read(first) if rest else None
            if opening and not opening.doubts.closed:
                readings = [opening, *map(self.read, rest)]
                if all(each and each.doubts.is_well_formed for each in readings):
                    return True
        return False

    def play(self, chain: list[str], first: Reading) -> None:
        """Play a chain, whose first move has been read, up to its first refusal."""
        desk, sitting = self._call.desk, self._sitting
        if hindrance := self._hindrance(chain):
            self.refuse(chain[0], hindrance)
            return
        for played, text in enumerate(chain):
            try:
                self._play_one(text, self.read(text) if played else first)
            except Refusal as refusal:
                if played:
                    settle(desk, sitting)
                if sitting.match.is_open:
                    self.refuse(text, str(refusal), played)
                return
        settle(desk, sitting)
        desk.keep_loaded(sitting)

    def _hindrance(self, chain: list[str]) -> str:
        limit = self._call.desk.settings.limits.moves_in_chain
        if self._call.incoming.unplayable:
            return self._call.incoming.unplayable
        if _is_question(self._call.text):
            return "A question is never played. Leave out the question mark to play it."
        if over(len(chain), limit):
            return f"A line can chain at most {limit} moves, not {len(chain)}."
        if self._sitting.match.paused:
            return f"{self._sitting.title} is paused. !resume carries on."
        return ""

    def _play_one(self, text: str, reading: Reading | None) -> None:
        if reading is None:
            raise Refusal(not_a_move(text))
        if reading.move is None:
            raise Refusal(reading.refusal)
        self._sitting.play(self._seat, reading.move)
        player = self._sitting.match.players[self._seat]
        player.timeouts, player.vacant = 0, False
        decks.note_choice(self._call, self._sitting.rulebook, reading.move)

    def refuse(self, text: str, reason: str, played: int = 0) -> None:
        """With no reason, the move is not open. Where the answer goes depends on the words alone,
        never on a hand, so the room learns nothing from its silence."""
        call, sitting = self._call, self._sitting
        log.debug("refused", match=sitting.match.id, seat=self._seat)
        private = call.here.private or sitting.grammar.has_secret_verb(text)
        spans: list[Span] = [reason] if reason else self._not_open(private)
        if played:
            spans.insert(0, f"{STOPPED} {played + 1}. ")
        elif not private:
            spans.insert(0, f"{sitting.match.players[self._seat].name}: ")
        (call.whisper if private else call.reply)(Line(spans))

    def _not_open(self, private: bool) -> list[Span]:
        sitting, prompt = self._sitting, self._sitting.prompt_for(self._seat)
        if prompt is None:
            return [sentence(f"It is not your move: {situation(sitting)}")]
        reason = prompt.closed or f"You cannot do that now: {situation(sitting)}"
        return [sentence(reason), *own_suggestion(sitting, self._seat, private=private)]


def _is_question(text: str) -> bool:
    return not _QUESTION_MARKS.isdisjoint(text)


def not_a_move(text: str) -> str:
    return f"{quoted(text.strip())} is not a move. !moves lists them."
