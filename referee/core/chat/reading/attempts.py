"""A line as a move in one match. The match is loaded only once the words show that it may be."""

import re
from collections.abc import Sequence
from functools import cached_property

from referee.core.chat.acting.moving import Play
from referee.core.chat.call import ChatCall
from referee.core.chat.move_reader import MoveReader, better_of
from referee.core.contract.game import Move
from referee.core.grammar.parser import Reading
from referee.core.grammar.sentences.reader import Setting
from referee.core.storage.store import Seating
from referee.core.values.text import Words, is_question, split
from referee.core.values.word_endings import ending_of

_JOINTS = (
    re.compile(r"[,.]? (?:and )?then ", re.IGNORECASE),
    re.compile(r"[,.]? (?:and then|and|then) |, ?|\. ", re.IGNORECASE),
)
"""What people put between moves. The first cannot be mistaken for part of a list of names."""


class Attempt:
    """One line, and the readings that one match gives it. Each is worked out at most once."""

    def __init__(self, call: ChatCall, words: Words, seating: Seating, setting: Setting) -> None:
        self._call, self._words, self._setting = call, words, setting
        self._is_for_us = call.incoming.is_for_us
        self.match = seating.match
        # If its game is missing, loading the match raises the refusal that tells its player so.
        engine = call.engine
        self.rulebook = engine.games.get(seating.game) or engine.matches.load(self.match).rulebook
        self.chain = self.rulebook.grammar.chain(call.text) or [call.text]
        self.scan = self.rulebook.grammar.scan(self.chain[0], None if self.chain[1:] else words)
        self._may_be_declared = self.scan is not None and self.scan.has_shape()
        self.may_be_move = self._may_be_declared or self._may_be_sentence

    @cached_property
    def _may_be_sentence(self) -> bool:
        return self.rulebook.sentences.admits(self._call.text, self._words)

    @cached_property
    def reader(self) -> MoveReader | None:
        """The move parser for the caller's seat, or `None` if the match has not started."""
        live, seat = self._call.seat_in(self.match)
        return MoveReader(self._call, live, seat) if live.match.has_started else None

    @cached_property
    def declared(self) -> Reading | None:
        """The first move in its game's own form, unless it is only a real word's near miss."""
        found = self.reader.declared(self.scan) if self._may_be_declared and self.reader else None
        return None if found and not self._is_for_us and self._mends_a_real_word(found) else found

    @property
    def bare_text(self) -> Move | None:
        """The line as a legal move that is free text with no verb, as nearly any line can be."""
        return self.declared.move if self.declared and self.declared.form.is_bare_text else None

    @cached_property
    def sentence(self) -> Reading | None:
        """The whole line as freely worded moves."""
        if not (self.may_be_move or self._is_for_us) or self.reader is None:
            return None
        if in_notation := not self.declared and self.reader.notation_among(self._call.text):
            return in_notation
        if not (self._is_for_us or self._may_be_sentence):
            return None
        is_faulty = self.declared and not (self.declared.move or self.declared.offer)
        is_meant = self._is_for_us or bool(is_faulty and not is_question(self._call.text))
        return self.reader.sentence(self._call.text, self._setting._replace(is_meant=is_meant))

    @cached_property
    def play(self) -> Play | None:
        """The action that plays the line as moves in this match, or `None` if it is just chat."""
        return self._as_declared(self.declared) if self.declared else self._as_sentence()

    @cached_property
    def late_play(self) -> Play | None:
        """The action that offers the line, if it is only possibly a move."""
        first = self.sentence
        play = self.playing(first, chain=[self._call.text]) if first and first.is_late else None
        return play if play and not play.hindrance() else None

    def playing(self, first: Reading | None, mistake: str = "", chain: Sequence[str] = ()) -> Play:
        assert self.reader
        live, seat, mistake = (
            self.reader.live,
            self.reader.seat,
            self._call.incoming.unplayable or mistake,
        )
        return Play(self._call, live, seat, chain or self.chain, first, mistake)

    def _as_declared(self, first: Reading) -> Play | None:
        is_chatter = not first.form.fields and not self._is_all_moves()  # "pass ;) just kidding"
        if self._is_asking(first):
            mistake = "A question is never played. Leave out the question mark to play it."
            return self._as_sentence() or (
                self.playing(first, mistake) if self._is_for_us else None
            )
        if is_chatter and not self._is_for_us:
            return self._as_sentence()
        if first.move is None and better_of(first, self.sentence) is not first:
            return self._as_sentence()
        return (first.move is None and self._run_together()) or self.playing(first)

    def _is_asking(self, first: Reading) -> bool:
        """Return whether the line has a question mark outside any free text."""
        *earlier, last = self.chain
        if (earlier or first.form.texts) and self.rulebook.grammar.is_free_text(last):
            return any(map(is_question, earlier))
        return is_question(self._call.text)

    def _mends_a_real_word(self, reading: Reading) -> bool:
        """Return whether a seeming typo is a common word or a past tense: `Sonic used Rewind`."""
        mended = set(self._words) - set(split(reading.offer)) if reading.doubts.typo else ()
        common = self.rulebook.sentences.weights().common if mended else ()
        return any(word in common or ending_of(word) == "ed" for word in mended)

    def _as_sentence(self) -> Play | None:
        first = self.sentence
        if together := (first is None or first.move is None) and self._run_together():
            return together
        if first is None or first.is_late:
            return None
        play = self.playing(first, chain=[self._call.text])
        return None if first.is_guess and play.hindrance() and not self._is_for_us else play

    def _is_all_moves(self) -> bool:
        return all(map(self.rulebook.grammar.scan, self.chain[1:]))

    def _run_together(self) -> Play | None:
        """Return the action for declared moves that commas, `and` or `then` join, or `None`."""
        if is_question(self._call.text) or self.chain[1:] or not (self.scan and self.may_be_move):
            return None
        for joint in _JOINTS:
            parts = joint.split(" ".join(self._call.text.split()))
            scans = list(map(self.rulebook.grammar.scan, parts))
            if self.reader and parts[1:] and all(scans):
                first, *later = map(self.reader.declared, scans)
                if first and first.move and all(r and r.doubts.is_well_formed for r in later):
                    return self.playing(first, chain=parts)
        return None
