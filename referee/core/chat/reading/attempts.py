"""A line as a move in one match. The match is loaded only once the words show that it may be."""

import re
from functools import cached_property

from referee.core.chat.acting.moving import Play
from referee.core.chat.call import ChatCall
from referee.core.chat.move_reader import MoveReader, better_of
from referee.core.grammar.parser import Reading
from referee.core.grammar.sentences.english import is_past
from referee.core.grammar.sentences.reader import Setting
from referee.core.storage.store import Seating
from referee.core.values.text import Words, is_question, split

_JOINTS = (
    re.compile(r"[,.]? (?:and )?then ", re.IGNORECASE),
    re.compile(r"[,.]? (?:and then|and|then) |, ?|\. ", re.IGNORECASE),
)
"""What people put between moves. The first cannot be mistaken for part of a list of names."""


class Attempt:
    """One line, and the readings that one match gives it. Each is worked out at most once."""

    def __init__(self, call: ChatCall, words: Words, seating: Seating, setting: Setting) -> None:
        self._call, self._words, self._setting = call, words, setting
        self._is_question = is_question(call.text)
        self.match = seating.match
        # If its game is missing, loading the match raises the refusal that tells its player so.
        engine = call.engine
        self.rulebook = engine.games.get(seating.game) or engine.matches.load(self.match).rulebook
        self.chain = self.rulebook.grammar.chain(call.text) or [call.text]
        self._first_words = words if len(self.chain) == 1 else split(self.chain[0])
        self.scan = self.rulebook.grammar.scan(self.chain[0], self._first_words)
        self._may_be_declared = self.scan is not None and self.scan.has_shape()
        self.may_be_move = self._may_be_move()

    def _may_be_move(self) -> bool:
        if self._may_be_declared or (self.scan and any(f.secret for f, _ in self.scan.patterns)):
            return True
        gate = self.rulebook.sentences.gate
        return not self._is_question and gate.admits(self.chain[0], self._first_words)

    @cached_property
    def reader(self) -> MoveReader | None:
        """The move parser for the caller's seat, or `None` if the match has not started."""
        live, seat = self._call.seat_in(self.match)
        return MoveReader(self._call, live, seat) if live.match.has_started else None

    @cached_property
    def declared(self) -> Reading | None:
        return self.reader.declared(self.scan) if self._may_be_declared and self.reader else None

    @cached_property
    def sentence(self) -> Reading | None:
        is_for_us = self._call.incoming.is_for_us
        if self._is_question or not (self.may_be_move or is_for_us) or self.reader is None:
            return None
        is_meant = not self.declared.offer if self.declared else is_for_us
        return self.reader.sentence(self.chain[0], self._setting._replace(is_meant=is_meant))

    @cached_property
    def play(self) -> Play | None:
        """The action that plays the line as moves in this match, or `None` if it is just chat."""
        return self._as_declared(self.declared) if self.declared else self._as_sentence()

    def playing(self, first: Reading | None, mistake: str = "") -> Play:
        assert self.reader
        mistake = self._call.incoming.unplayable or mistake
        return Play(self._call, self.reader.live, self.reader.seat, self.chain, first, mistake)

    def _as_declared(self, first: Reading) -> Play | None:
        if first.move is None:
            first = better_of(first, self.sentence) or first
        is_chatter = not first.form.fields and not self._is_all_moves()  # "pass ;) just kidding"
        is_asking = self._is_asking(first)
        if (
            is_asking or is_chatter or self._is_report(first)
        ) and not self._call.incoming.is_for_us:
            return None
        mistake = "A question is never played. Leave out the question mark to play it."
        return self.playing(first, mistake if is_asking else "")

    def _is_asking(self, first: Reading) -> bool:
        """Return whether the line has a question mark outside any free text."""
        *earlier, last = self.chain
        if (earlier or first.form.texts) and self.rulebook.grammar.is_free_text(last):
            return any(map(is_question, earlier))
        return self._is_question

    def _is_report(self, reading: Reading) -> bool:
        """Return whether a seeming typo is a past tense, as in `Sonic used Rewind`."""
        mended = set(self._words) - set(split(reading.offer)) if reading.offer else ()
        assert self.reader
        return any(map(is_past, mended)) and not self.reader.live.is_secret(reading.form)

    def _as_sentence(self) -> Play | None:
        first = self.sentence
        if first is None:
            return self._run_together()
        play = self.playing(first)
        is_held = play.mistake or play.live.match.paused
        return None if (first.is_guess and is_held) or not self._is_all_moves() else play

    def _is_all_moves(self) -> bool:
        scan, gate = self.rulebook.grammar.scan, self.rulebook.sentences.gate
        return all(scan(part) or gate.admits(part, split(part)) for part in self.chain[1:])

    def _run_together(self) -> Play | None:
        """Return an action asking for semicolons if moves are joined by "and" or such, or None."""
        if self._is_question or not (self.scan and self.may_be_move and self.reader):
            return None
        for joint in _JOINTS:
            parts = joint.split(" ".join(self.chain[0].split()))
            readings = (self.reader.declared(self.rulebook.grammar.scan(part)) for part in parts)
            first = next(readings) if len(parts) > 1 else None
            is_open = first and first.doubts.is_well_formed and not first.doubts.closed
            if is_open and all(each and each.doubts.is_well_formed for each in readings):
                return self.playing(None, "Put a semicolon (;) between moves.")
        return None
