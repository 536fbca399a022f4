"""Takes each line of chat through three steps: read, throttle, dispatch.

Reading (`reading.py`) decides once what the line is, gives that as a value (`lines.py`), and acts
on nothing. The throttle then lets it pass or not, and charges its writer for the lines of the
answer; ordinary conversation and a deck list's entries are free, and a legal move always passes.
Dispatch hands the value to the one handler of its kind, which calls the engine. All of it runs in
one transaction, so a handler says no by raising `Refusal`, and nothing that it did then counts.
"""

from collections.abc import Sequence
from dataclasses import replace

from referee.core.chat import (
    deck_drafts,
    deck_lines,
    given_lists,
    lines,
    questions,
    several_matches,
)
from referee.core.chat.call import ChatCall
from referee.core.chat.lines import Heard
from referee.core.chat.moves import is_legal, offer_request, play_chain, withdraw_offer
from referee.core.chat.reading import Reader
from referee.core.chat.throttle import Throttle
from referee.core.contract.command import Command
from referee.core.engine.engine import Engine
from referee.core.values.errors import Refusal
from referee.core.values.messages import Incoming


class Router:
    def __init__(self, engine: Engine, commands: Sequence[Command]) -> None:
        self._replies = engine.replies
        self._throttle = Throttle(engine)
        self._reader = Reader(engine, commands, self._throttle.may_read_at_length)

    def route(self, incoming: Incoming) -> Heard:
        line = self._reader.read(incoming)
        if isinstance(line, lines.Conversation | lines.DraftLine) and not line.is_counted:
            return self._dispatch(line)
        move = line.move if isinstance(line, lines.ListLine) else line
        is_legal_move = isinstance(move, lines.MoveLine) and is_legal(move)
        if not (is_legal_move or incoming.operator) and not self._throttle.admits(incoming):
            return Heard.REFUSED
        try:
            return self._dispatch(line)
        finally:
            self._throttle.charge(incoming, max(1, self._replies.lines_of_answer()))

    def _dispatch(self, line: lines.ChatLine) -> Heard:
        match line:
            case lines.Conversation():
                return Heard.IGNORED
            case lines.MoveLine():
                return play_chain(line)
            case lines.RequestLine(confirmed=lines.CommandLine() as confirmed):
                questions.forget(line.call)
                _run(confirmed)
            case lines.RequestLine():
                offer_request(line)
            case lines.DeclineLine():
                withdraw_offer(line)
            case lines.CommandLine():
                _run(line)
            case lines.DraftLine():
                if draft := deck_drafts.take(line):
                    return self._dispatch(self._finished(line.call, draft))
            case lines.ListLine():
                return given_lists.give(line)
            case lines.DeckLine():
                return given_lists.give_away_from_match(line.call)
            case lines.AmbiguousLine():
                several_matches.ask_which(line)
            case lines.UnclearLine():
                raise Refusal(line.answer)
        return Heard.ANSWERED

    def _finished(self, call: ChatCall, draft: deck_drafts.Draft) -> lines.ChatLine:
        whole = deck_lines.finished(call, draft)
        if isinstance(whole, str):
            return self._reader.read_words(replace(call, text=whole), call.seatings())
        return whole


def _run(line: lines.CommandLine) -> None:
    if line.call.incoming.unplayable:
        raise Refusal(line.call.incoming.unplayable)
    is_wordy = sum(map(str.isalpha, line.call.text.split())) > 2
    try:
        line.command.run(line.call)
    except Refusal as refusal:
        raise Refusal() if line.may_be_talk and is_wordy else refusal from None
