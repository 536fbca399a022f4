"""A line from someone who sits in a match, and the move that it may be.

The match is loaded only once the words alone have shown that it may be needed.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from referee.core.chat import questions
from referee.core.chat.call import ChatCall
from referee.core.chat.lines import (
    Conversation,
    MoveLine,
)
from referee.core.chat.move_reading import better_of, read_declared, read_sentence
from referee.core.grammar.parser import Reading
from referee.core.grammar.sentences.english import is_past
from referee.core.match.live import LiveMatch
from referee.core.storage.store import Seating
from referee.core.values.records import Seat
from referee.core.values.text import is_question, split

_SLOW_TO_READ = 120
"""Characters. A longer line with a verb in it counts against its writer, even as conversation."""
_JOINTS = (
    re.compile(r"[,.]? (?:and )?then ", re.IGNORECASE),
    re.compile(r"[,.]? (?:and then|and|then) |, ?|\. ", re.IGNORECASE),
)
"""What people put between moves. The first cannot be mistaken for part of a list of names."""


class PlayerLine:
    def __init__(self, call: ChatCall, seatings: Sequence[Seating]) -> None:
        self.seatings = seatings
        games = call.engine.games
        chains = (games[s.game].grammar.chain(call.text) for s in seatings if s.game in games)
        self.chain = min(chains, key=len, default=[call.text])
        self.words, self.is_question = split(call.text), is_question(call.text)
        first = self.chain[0]
        self._scans = {
            s.game: games[s.game].grammar.scan(first) for s in seatings if s.game in games
        }
        # A match whose game is missing is loaded all the same, to tell its player so.
        scanned = [seating.match for seating in seatings if self._scans.get(seating.game, True)]
        self._may_be_declared = bool(scanned)
        likely = scanned or [
            seating.match
            for seating in seatings
            if not self.is_question and games[seating.game].sentences.gate.admits(first)
        ]
        self.call, self.may_be_move = call, bool(likely)
        self.talk = Conversation(is_counted=bool(likely) and len(call.text) > _SLOW_TO_READ)

    @cached_property
    def own(self) -> tuple[LiveMatch, Seat] | None:
        own = self.call.own()
        return own if own and own[0].match.snapshot else None

    def as_talk(self) -> Conversation:
        if own := vars(self).get("own"):
            self.call.engine.matches.cache_on_commit(own[0])
        return self.talk

    @cached_property
    def declared(self) -> Reading | None:
        if not (self._may_be_declared and self.own):
            return None
        return read_declared(self.call, *self.own, self._scans[self.own[0].match.game])

    @cached_property
    def sentence(self) -> Reading | None:
        is_worth_reading = self.may_be_move or (self.seatings and self.call.incoming.is_for_us)
        if self.is_question or not is_worth_reading or not self.own:
            return None
        asked = questions.open_in(self.call, *self.own) if self.words[0] in ("no", "i") else None
        # Whether a secret move was asked about, rather than refused, may hang on a hand.
        was_asked = asked is not None and not (asked.is_secret and asked.gap)
        is_meant = not self.declared.offer if self.declared else self.call.incoming.is_for_us
        return read_sentence(
            self.call, *self.own, self.chain[0], is_meant=is_meant, was_asked=was_asked
        )

    def legal_move(self) -> MoveLine | Conversation | None:
        """In a declared form, which goes before all else that the words could be."""
        return self.declared_move() if self.declared and self.declared.move else None

    def declared_move(self) -> MoveLine | Conversation | None:
        first, mistake = self.declared, self.call.incoming.unplayable
        if first is None or self.own is None:
            return None
        if first.move is None:
            first = better_of(first, self.sentence) or first
        is_chatter = not first.form.fields and not self._is_all_moves()  # "pass ;) just kidding"
        is_chatter = is_chatter or self._is_report(first)
        is_asking = self._is_asking(first)
        if not self.call.incoming.is_for_us and (is_asking or is_chatter):
            return self.as_talk()
        if is_asking:
            mistake = (
                mistake or "A question is never played. Leave out the question mark to play it."
            )
        return MoveLine(self.call, *self.own, self.chain, first, mistake)

    def _is_asking(self, first: Reading) -> bool:
        """A question mark in free text is only part of the text."""
        assert self.own
        grammar, (*earlier, last) = self.own[0].grammar, self.chain
        if self.is_question and (earlier or first.form.texts) and grammar.is_free_text(last):
            return any(map(is_question, earlier))
        return self.is_question

    def _is_report(self, reading: Reading) -> bool:
        """`Sonic used Rewind` is no typo."""
        mended = set(self.words) - set(split(reading.offer))
        return bool(reading.offer) and not reading.form.secret and any(map(is_past, mended))

    def sentence_move(self) -> MoveLine | None:
        first, mistake = self.sentence, self.call.incoming.unplayable
        if first is None:
            return self._run_together()
        assert self.own
        is_held = mistake or self.own[0].match.paused
        if (first.is_guess and is_held) or not self._is_all_moves():
            return None
        return MoveLine(self.call, *self.own, self.chain, first, mistake)

    def _is_all_moves(self) -> bool:
        assert self.own
        live = self.own[0]
        return all(
            live.grammar.scan(part) or live.rulebook.sentences.gate.admits(part)
            for part in self.chain[1:]
        )

    def _run_together(self) -> MoveLine | None:
        """Declared moves that are joined as in a sentence, but too many or too odd to read so."""
        if self.is_question or not (self._may_be_declared and self.own):
            return None
        live, seat = self.own
        for joint in _JOINTS:
            parts = joint.split(" ".join(self.chain[0].split()))
            readings = (read_declared(self.call, live, seat, live.grammar.scan(p)) for p in parts)
            first = next(readings) if len(parts) > 1 else None
            is_open = first and first.doubts.is_well_formed and not first.doubts.closed
            if is_open and all(each and each.doubts.is_well_formed for each in readings):
                mistake = self.call.incoming.unplayable or "Put a semicolon (;) between moves."
                return MoveLine(self.call, live, seat, self.chain, None, mistake)
        return None
