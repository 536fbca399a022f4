"""A line of chat as the recognisers get it: tidied, and cut into words once for them all."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from referee.core.chat.call import ChatCall
from referee.core.chat.dialogue import phrases, questions
from referee.core.chat.dialogue.attention import Latest
from referee.core.chat.dialogue.questions import MissingPart, OwnQuestion
from referee.core.chat.reading.attempts import Attempt
from referee.core.contract.command import Command
from referee.core.grammar.keywords import QUOTED_OR_FOREIGN
from referee.core.grammar.sentences.reader import Setting
from referee.core.values.text import is_question, split

_SLOW_TO_READ = 120  # Characters.


class ChatLine:
    """A line to classify. Its `text` is the message as one line, without a prefix or `match 3:`."""

    def __init__(
        self, call: ChatCall, commands: Mapping[str, Command], latest: Latest, *, may_be_slow: bool
    ) -> None:
        incoming = call.incoming
        self.call, self.commands, self.latest = call, commands, latest
        self.may_be_slow = may_be_slow
        self.text, self.words = call.text, split(call.text)
        self.seatings = call.seatings()
        self.is_question = is_question(call.text)
        self.is_for_us = call.prefixed or incoming.is_for_us
        self.may_be_for_us = self.is_for_us or incoming.named
        self.is_own_words = not (incoming.unplayable or QUOTED_OR_FOREIGN.match(call.text))
        """Whether the line is neither an edit, nor a quotation, nor for another bot."""
        is_plain = self.is_own_words and not self.is_question
        self.reply = phrases.reply_in(self.words) if is_plain else None

    def as_if(self, text: str, match: int) -> "ChatLine":
        """Return a new line from the same writer, with this text and aimed at this match id."""
        call = replace(self.call, text=text, match_id=match)
        return ChatLine(call, self.commands, Latest(), may_be_slow=True)

    @cached_property
    def attempts(self) -> list[Attempt]:
        """One attempt to parse the line as a move for each of the writer's matches it may suit."""
        call, seatings = self.call, self.seatings
        if len(seatings) > 1 or call.match_id is not None:
            meant = {live.match.id for live, _ in call.seats()}
            seatings = [seating for seating in seatings if seating.match in meant]
        # Whether a secret move was asked about, rather than refused, may hang on a hand.
        asked = self.question
        is_about_move = isinstance(asked, OwnQuestion) and bool(asked.topic or not asked.is_secret)
        # `no` answers "Which blockers?" as well as it does the prompt to block.
        is_to_move = self.latest.is_to_move or (is_about_move and isinstance(asked, MissingPart))
        is_bare_answer = self.reply is not None and (is_to_move or self.is_for_us)
        setting = Setting(is_yes_or_no=self.reply is not None, is_bare_answer=is_bare_answer)
        return [Attempt(call, self.words, seating, setting) for seating in seatings]

    @cached_property
    def open_tables(self) -> list[int]:
        """The room's running matches with open seating in which the writer has no seat."""
        engine, own = self.call.engine, {seating.match for seating in self.seatings}
        games = {name for name, rulebook in engine.games.items() if rulebook.info.open_seating}
        ids = engine.matches.open_ids(self.call.here) if games else []
        others = (engine.store.match(id) for id in ids if id not in own)
        return [m.id for m in others if m and m.game in games and m.has_started and not m.paused]

    @cached_property
    def question(self) -> questions.Question | None:
        """The latest question to the writer, if it is still open and can be answered from here."""
        if self.latest.question is None:
            return None
        found = {each.id: each for each in questions.open_to(self.call)}.get(self.latest.question)
        is_elsewhere = isinstance(found, OwnQuestion) and found.is_private
        return None if is_elsewhere and not self.is_for_us else found

    def is_slow_to_read(self) -> bool:
        """Return whether the line is long, and may be a move."""
        return len(self.text) > _SLOW_TO_READ and any(each.may_be_move for each in self.attempts)
