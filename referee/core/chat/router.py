"""Takes each line of chat through three steps: read, throttle, dispatch.

Reading (`reading.py`) decides once what the line is, gives that as a value (`lines.py`), and acts
on nothing. The throttle then counts the line against its writer, unless it is ordinary
conversation or an entry of a deck list, which get no answer. Dispatch hands the value to the one
handler of its kind, which calls the engine. All of it runs inside one transaction, so a handler
says no by raising `Refusal`, and nothing that it did until then counts.
"""

from collections.abc import Sequence

from referee.core.chat import deck_drafts, lines, saved_decks
from referee.core.chat.lines import Heard
from referee.core.chat.moves import play_chain
from referee.core.chat.reading import Reader
from referee.core.chat.throttle import Throttle
from referee.core.contract.command import Command
from referee.core.engine.engine import Engine
from referee.core.values.errors import Refusal
from referee.core.values.messages import Incoming


class Router:
    def __init__(self, engine: Engine, commands: Sequence[Command]) -> None:
        self._throttle = Throttle(engine)
        self._reader = Reader(engine, commands, self._throttle.is_over_limit)

    def route(self, incoming: Incoming) -> Heard:
        line = self._reader.read(incoming)
        is_free = isinstance(line, lines.Conversation | lines.DraftLine) and not line.is_counted
        if not is_free and not self._throttle.admits(incoming):
            return Heard.REFUSED
        return self._dispatch(line)

    def _dispatch(self, line: lines.ChatLine) -> Heard:
        match line:
            case lines.Conversation():
                return Heard.IGNORED
            case lines.MoveLine():
                return play_chain(line)
            case lines.CommandLine():
                _run(line)
            case lines.DraftLine():
                if whole := deck_drafts.take(line):
                    return self._dispatch(self._reader.read_words(whole, whole.seatings()))
            case lines.DeckLine():
                saved_decks.check_list(line.call)
            case lines.UnclearLine():
                raise Refusal(line.answer)
        return Heard.ANSWERED


def _run(line: lines.CommandLine) -> None:
    if line.call.incoming.unplayable:
        raise Refusal(line.call.incoming.unplayable)
    is_wordy = sum(map(str.isalpha, line.call.text.split())) > 2
    try:
        line.command.run(line.call)
    except Refusal as refusal:
        raise Refusal() if line.may_be_talk and is_wordy else refusal from None
