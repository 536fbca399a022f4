"""Decides what a message is: a table command, a move, or conversation that is none of ours."""

import re
from collections.abc import Sequence

from referee.core import decks, moving
from referee.core.calls import Command
from referee.core.desk import Desk
from referee.core.messages import Incoming
from referee.core.records import Refusal
from referee.core.settings import over
from referee.core.store import Seating
from referee.core.tablecall import TableCall
from referee.core.throttle import Throttle
from referee.core.words import clean, is_slip, key, quoted, split

_FOR_MATCH = re.compile(r"match\s*#?(\d{1,9})\s*:\s*(.*)", re.IGNORECASE)
_LONGEST_SCAN = 500
_DEAR_TO_READ = 120
"""Characters. A longer line with a verb in it counts against its writer, even as conversation."""


class Hearing:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._throttle = Throttle(desk)
        self._commands: dict[str, Command] = {}
        for command in desk.commands:
            for name in (command.name, *command.aliases):
                self._commands.setdefault(name, command)
        forms = (rulebook.deck_form for rulebook in desk.games.values())
        self._deck_verbs = {key(form.verb) for form in forms if form}

    def concerns_us(self, incoming: Incoming, seatings: Sequence[Seating]) -> bool:
        """A cheap first look, which most conversation fails. `seatings` are the speaker's."""
        text = incoming.text
        if incoming.is_for_us or incoming.named or not text.isprintable():
            return True
        if found := _FOR_MATCH.fullmatch(text.strip()):
            text = found[2]
        if text.lstrip().startswith(self._prefix(incoming)):
            return True
        return any(self._may_be_move(seating, text) for seating in seatings)

    def _may_be_move(self, seating: Seating, text: str) -> bool:
        rulebook = self._desk.games.get(seating.game)
        first = text[:_LONGEST_SCAN].partition(";")[0]
        return rulebook is None or rulebook.grammar.scan(first) is not None

    def _prefix(self, incoming: Incoming) -> str:
        return self._desk.settings.prefix_in(incoming.room)

    def hear(self, incoming: Incoming) -> None:
        """Raises `Refusal` if the answer is no, and then nothing that was done counts."""
        limit = self._desk.settings.limits.line_length
        if over(len(incoming.text), limit):
            incoming.unplayable = f"A message can have at most {limit} characters."
            incoming.text = incoming.text[:limit]
        text, match_id = self._as_one_line(incoming), None
        if found := _FOR_MATCH.fullmatch(text):
            match_id, text = int(found[1]), found[2]
        prefixed = text.startswith(self._prefix(incoming))
        text = text.removeprefix(self._prefix(incoming)).strip()
        call = TableCall(self._desk, incoming, text, match_id)
        if not split(text) or (prefixed and self._command(call, prefixed=True)):
            return
        if self._list_step(call, prefixed) or self._move(call):
            return
        if (incoming.is_for_us or incoming.named) and self._command(call):
            return
        if incoming.room is None and not incoming.unplayable and decks.add_to_draft(call):
            return
        if (incoming.is_for_us or prefixed) and split(call.text):
            self._puzzled(call)

    def _as_one_line(self, incoming: Incoming) -> str:
        """Several lines in one message are a deck list, or else a chain of moves."""
        lines = [text for line in incoming.text.splitlines() if (text := clean(line).strip())]
        if len(lines) < 2 or lines[0].startswith(self._prefix(incoming)):
            return "".join(lines[:1])
        if not self._deck_verbs.isdisjoint(split(lines[0])[:1]) or (
            incoming.room is None and decks.has_draft(self._desk, incoming.person)
        ):
            return decks.as_one_line(lines)
        return "; ".join(lines)

    def _command(self, call: TableCall, *, prefixed: bool = False) -> bool:
        """Without its prefix a command must fit its usage: "start over" starts nothing."""
        words = call.text.split()
        for length in (2, 1):
            command = self._commands.get(" ".join(words[:length]).lower().rstrip(".,:!"))
            if command and (prefixed or command.usage != command.name or len(words) == length):
                if self._throttle.admits(call.incoming):
                    if call.incoming.unplayable:
                        raise Refusal(call.incoming.unplayable)
                    call.text = " ".join(words[length:])
                    _run(command, call, may_be_talk=call.incoming.named and not prefixed)
                return True
        return False

    def _list_step(self, call: TableCall, prefixed: bool) -> bool:
        """`deck begin` and the like. After `deck done` the call holds the whole list, as a move."""
        step = decks.step_in(call.text, self._deck_verbs)
        if step is None or call.incoming.unplayable:
            return False
        if not (prefixed or call.incoming.is_for_us or call.seatings()):
            return False
        return not self._throttle.admits(call.incoming) or not decks.take_step(call, step)

    def _move(self, call: TableCall) -> bool:
        incoming, chain = call.incoming, moving.chain_of(call.text)
        likely = [s for s in call.seatings() if chain and self._may_be_move(s, chain[0])]
        if not likely:
            return False
        if len(likely) == 1 and call.match_id is None:
            call.match_id = likely[0].match  # In private, the words can say which game is meant.
        # Whatever is sure of an answer, or dear to read, is admitted before the work is done.
        early = incoming.is_for_us or len(call.text) > _DEAR_TO_READ
        if early and not self._throttle.admits(incoming):
            return True
        mover = moving.mover_of(call)
        if mover is None:
            return False
        reading = mover.read(chain[0])
        if reading is None:
            return self._run_together(call, mover, chain[0])
        is_meant = incoming.is_for_us or not mover.is_talk(chain, reading)
        if is_meant and self._throttle.admits(incoming):
            mover.play(chain, reading)
        return True

    def _run_together(self, call: TableCall, mover: moving.Mover, text: str) -> bool:
        """Moves that are joined by "then" or a comma are not played, but get a hint."""
        if not mover.is_run_together(text):
            return False
        if self._throttle.admits(call.incoming):
            mover.refuse(text, call.incoming.unplayable or "Put a semicolon (;) between moves.")
        return True

    def _puzzled(self, call: TableCall) -> None:
        """Answer what is neither command nor move, unless it could be meant for another bot."""
        word = call.text.split()[0].lower()
        near = [name for name in self._commands if name[0] == word[0] and is_slip(word, name, 8)]
        is_deck = split(call.text)[0] in self._deck_verbs
        if not (near or is_deck or call.incoming.is_for_us):
            return
        if not self._throttle.admits(call.incoming):
            return
        if call.incoming.unplayable:
            call.reply(call.incoming.unplayable)
        elif is_deck:
            if not decks.read_away_from_table(call, call.text):
                call.whisper("That is neither a deck's name nor a list. !decks says how they go.")
        elif near:
            call.reply(f"Did you mean !{near[0]}?")
        elif mover := moving.mover_of(call):
            mover.refuse(call.text, moving.not_a_move(call.text))
        else:
            call.reply(f"I do not know {quoted(call.text)}. !help says what I can do.")


def _run(command: Command, call: TableCall, *, may_be_talk: bool) -> None:
    """What reads as a sentence gets no refusal: "referee top of the morning"."""
    is_wordy = sum(map(str.isalpha, call.text.split())) > 2
    try:
        command.run(call)
    except Refusal as refusal:
        raise Refusal() if may_be_talk and is_wordy else refusal from None
