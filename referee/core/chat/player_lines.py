"""What a line can be because its writer sits in a match: a move, an answer or a request.

The match is loaded only once the words alone have shown that it may be needed.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from referee.core.chat import questions
from referee.core.chat.call import ChatCall
from referee.core.chat.lines import (
    CommandLine,
    Conversation,
    DeclineLine,
    MoveLine,
    RequestLine,
)
from referee.core.chat.move_reading import better_of, read_declared, read_move, read_sentence
from referee.core.chat.questions import Asked
from referee.core.contract.command import Command
from referee.core.grammar.keywords import QUOTED_OR_FOREIGN
from referee.core.grammar.parser import Gap, Reading
from referee.core.grammar.sentences import answers
from referee.core.match.live import LiveMatch
from referee.core.storage.store import Seating
from referee.core.values.records import Seat
from referee.core.values.text import has_words, is_question, key, split

_SLOW_TO_READ = 120
"""Characters. A longer line with a verb in it counts against its writer, even as conversation."""
_LONGEST_ANSWER = 4  # Words, where none is a name or a verb.
_LONGEST_REQUEST = 9
_JOINTS = (
    re.compile(r"[,.]? (?:and )?then ", re.IGNORECASE),
    re.compile(r"[,.]? (?:and then|and|then) |, ?|\. ", re.IGNORECASE),
)
"""What people put between moves. The first cannot be mistaken for part of a list of names."""


class PlayerLine:
    def __init__(
        self, call: ChatCall, seatings: Sequence[Seating], commands: Mapping[str, Command]
    ) -> None:
        self._commands, self._seatings = commands, seatings
        self._chain = [part for part in call.text.split(";") if has_words(part)]
        self._words, self._is_question = split(call.text), is_question(call.text)
        games, first = call.engine.games, self._chain[0]
        self._scans = {
            s.game: games[s.game].grammar.scan(first) for s in seatings if s.game in games
        }
        # A match whose game is missing is loaded all the same, to tell its player so.
        scanned = [seating.match for seating in seatings if self._scans.get(seating.game, True)]
        self._may_be_declared = bool(scanned)
        likely = scanned or [
            seating.match
            for seating in seatings
            if not self._is_question and games[seating.game].sentences.gate.admits(first)
        ]
        if len(likely) == 1 and len(seatings) > 1 and call.match_id is None:
            call = replace(call, match_id=likely[0])  # The words say which game is meant.
        self.call, self.may_be_move = call, bool(likely)
        self.talk = Conversation(is_counted=bool(likely) and len(call.text) > _SLOW_TO_READ)

    @cached_property
    def _own(self) -> tuple[LiveMatch, Seat] | None:
        own = self.call.own()
        return own if own and own[0].match.snapshot else None

    def as_talk(self) -> Conversation:
        if own := vars(self).get("_own"):
            self.call.engine.matches.cache_on_commit(own[0])
        return self.talk

    # Moves

    @cached_property
    def _declared(self) -> Reading | None:
        if not (self._may_be_declared and self._own):
            return None
        return read_declared(self.call, *self._own, self._scans[self._own[0].match.game])

    @cached_property
    def _sentence(self) -> Reading | None:
        is_worth_reading = self.may_be_move or (self._seatings and self.call.incoming.is_for_us)
        if self._is_question or not is_worth_reading or not self._own:
            return None
        was_asked = self._words[0] in ("no", "i") and bool(questions.open_in(self.call, *self._own))
        return read_sentence(self.call, *self._own, self._chain[0], was_asked=was_asked)

    def legal_move(self) -> MoveLine | Conversation | None:
        """In a declared form, which goes before all else that the words could be."""
        return self.declared_move() if self._declared and self._declared.move else None

    def declared_move(self) -> MoveLine | Conversation | None:
        first, mistake = self._declared, self.call.incoming.unplayable
        if first is None or self._own is None:
            return None
        if first.move is None:
            first = better_of(first, self._sentence) or first
        is_chatter = not first.form.fields and not self._is_all_moves()  # "pass ;) just kidding"
        if not self.call.incoming.is_for_us and (self._is_question or is_chatter):
            return self.as_talk()
        if self._is_question:
            mistake = (
                mistake or "A question is never played. Leave out the question mark to play it."
            )
        return MoveLine(self.call, *self._own, self._chain, first, mistake)

    def sentence_move(self) -> MoveLine | None:
        first, mistake = self._sentence, self.call.incoming.unplayable
        if first is None:
            return self._run_together()
        assert self._own
        is_held = mistake or self._own[0].match.paused
        if (first.is_guess and is_held) or not self._is_all_moves():
            return None
        return MoveLine(self.call, *self._own, self._chain, first, mistake)

    def _is_all_moves(self) -> bool:
        assert self._own
        live = self._own[0]
        return all(
            live.grammar.scan(part) or live.rulebook.sentences.gate.admits(part)
            for part in self._chain[1:]
        )

    def _run_together(self) -> MoveLine | None:
        """Declared moves that are joined as in a sentence, but too many or too odd to read so."""
        if self._is_question or not (self._may_be_declared and self._own):
            return None
        live, seat = self._own
        for joint in _JOINTS:
            parts = joint.split(" ".join(self._chain[0].split()))
            readings = (read_declared(self.call, live, seat, live.grammar.scan(p)) for p in parts)
            first = next(readings) if len(parts) > 1 else None
            is_open = first and first.doubts.is_well_formed and not first.doubts.closed
            if is_open and all(each and each.doubts.is_well_formed for each in readings):
                mistake = self.call.incoming.unplayable or "Put a semicolon (;) between moves."
                return MoveLine(self.call, live, seat, self._chain, None, mistake)
        return None

    # Answers

    def answer(self) -> MoveLine | CommandLine | DeclineLine | None:
        """To the referee's latest question, which may be a vote."""
        words, call = self._words, self.call
        is_short = self.may_be_move or len(words) <= _LONGEST_ANSWER
        if not (self._seatings and is_short) or self._is_question or call.incoming.unplayable:
            return None
        is_yes, is_no = answers.is_yes(words), answers.is_no(words)
        latest = questions.latest(call)
        is_asked = latest is not None and any(s.match == latest.match for s in self._seatings)
        if latest and is_asked and call.match_id is None and len(self._seatings) > 1:
            self.call = call = replace(call, match_id=latest.match)
        if not (is_asked or is_yes or is_no) or not self._own:
            return None
        asked = questions.open_in(call, *self._own) if is_asked else None
        if is_yes or is_no:
            return self._yes_or_no(asked, is_yes)
        if asked and asked.offer and answers.is_assent(words):
            return self._playing(asked.offer, asked)
        return self._completing(asked.gap, asked) if asked and asked.gap else None

    def _yes_or_no(
        self, asked: Asked | None, is_yes: bool
    ) -> MoveLine | CommandLine | DeclineLine | None:
        assert self._own
        live, seat = self._own
        vote, is_offer = live.match.vote, asked is not None and asked.gap is None
        is_offer_later = is_offer and asked and asked.votes == live.match.votes
        if vote and seat in vote.waiting and (self.call.prefixed or not is_offer_later):
            # A prompt that came after the vote is the later question: "block?" "no".
            is_prompt_later = vote.entries < live.match.entries and not self.call.prefixed
            if is_prompt_later and self._sentence and self._sentence.move:
                return None
            return self._command("yes" if is_yes else "no")
        if asked is None or not is_offer:
            return None
        if not is_yes:
            return DeclineLine(self.call, live, seat, asked.is_secret)
        return self._command(asked.command) if asked.command else self._playing(asked.offer, asked)

    def _completing(self, gap: Gap, asked: Asked) -> MoveLine | None:
        assert self._own
        live, seat = self._own
        chosen = answers.chosen(gap, self._chain[0], live.match.players[seat].name)
        if len(chosen) == 1:
            return self._playing(answers.completed(gap, chosen[0]), asked)
        # An alias, several names, or a name that is not allowed. To a secret question only its
        # choices count, since whether it was asked at all may hang on a hand.
        text = answers.completed(gap, self._chain[0])
        reading = None if self._declared else read_move(self.call, live, seat, text)
        is_whole_move = self._sentence and not self._sentence.is_guess
        if reading is None or reading.is_guess or is_whole_move:
            return None
        return None if asked.is_secret and not reading.move else self._playing(text, asked)

    def _playing(self, text: str, asked: Asked) -> MoveLine:
        assert self._own
        live, seat = self._own
        first, chain = read_move(self.call, live, seat, text), [text, *asked.then, *self._chain[1:]]
        return MoveLine(self.call, live, seat, chain, first, is_secret=asked.is_secret)

    # Requests

    def request(self) -> RequestLine | CommandLine | None:
        words, games = self._words, self.call.engine.games
        if not self._seatings or len(words) > _LONGEST_REQUEST or self.call.incoming.unplayable:
            return None
        if QUOTED_OR_FOREIGN.match(self.call.text):
            return None
        if answers.asks_whose_turn(words):
            return self._command("turn")
        if name := answers.card_asked_about(words):
            gates = (games[s.game].sentences.gate for s in self._seatings if s.game in games)
            return self._command("card", name) if any(key(name) in g.names for g in gates) else None
        command = answers.request_in(words)
        if command is None or (self._is_question and command != "undo") or not self._own:
            return None
        return RequestLine(self.call, *self._own, command)

    def _command(self, name: str, text: str = "") -> CommandLine:
        call = replace(self.call, text=text, typed_name=name)
        return CommandLine(call, self._commands[name], may_be_talk=False)
