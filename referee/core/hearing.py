"""Decides what a message is: a table command, a move, or conversation that is none of ours."""

import re
from collections.abc import Iterable

from referee.core import decks, moving, votes
from referee.core.calls import Command, TableCall
from referee.core.desk import Desk
from referee.core.documents import Line
from referee.core.messages import Incoming
from referee.core.prompting import own_suggestion
from referee.core.records import Refusal
from referee.core.settings import over
from referee.core.store import Seating
from referee.core.throttle import Throttle
from referee.core.words import clean, is_slip, key, quoted, split

_FOR_MATCH = re.compile(r"match\s*#?(\d{1,9})\s*:\s*(.*)", re.IGNORECASE)
_QUESTION = re.compile(r"[?\uff1f\u00bf]")


class Hearing:
    def __init__(self, desk: Desk, commands: Iterable[Command]) -> None:
        self._desk = desk
        self._throttle = Throttle(desk)
        self._commands: dict[str, Command] = {}
        for command in commands:
            for name in (command.name, *command.aliases):
                self._commands.setdefault(name, command)
        forms = (rulebook.deck_form for rulebook in desk.games.values())
        self._deck_verbs = {key(form.verb) for form in forms if form}

    def concerns_us(self, incoming: Incoming) -> bool:
        """A cheap first look, which most conversation fails."""
        if incoming.room is None or incoming.addressed:
            return True
        text = incoming.text
        if not text.isprintable() or text.lstrip().startswith(self._prefix(incoming)):
            return True
        return any(
            seating.challenged or self._may_be_move(seating, text)
            for seating in self._desk.seatings(incoming.person.key, incoming.room)
        )

    def _may_be_move(self, seating: Seating, text: str) -> bool:
        rulebook = self._desk.games.get(seating.game)
        return rulebook is None or rulebook.grammar.scan(text[:500].partition(";")[0]) is not None

    def _prefix(self, incoming: Incoming) -> str:
        return self._desk.settings.prefix_in(incoming.room)

    def hear(self, incoming: Incoming) -> None:
        """Raises `Refusal` if the answer is no, and then nothing that was done counts."""
        limit = self._desk.settings.limits.line_length
        if over(len(incoming.text), limit):
            incoming.unplayable = f"A message can have at most {limit} characters."
            incoming.text = incoming.text[:limit]
        lines = [text for line in incoming.text.splitlines() if (text := clean(line).strip())]
        if not lines:
            return
        call = TableCall(self._desk, incoming, "", None)
        first = split(lines[0])
        if incoming.unplayable:
            lines = lines[:1]
        elif first[:1] and first[0] in self._deck_verbs and first[1:] != ["begin"]:
            lines = [decks.as_one_line(lines).replace(",", " ", len(first) == 1)]
        elif first[1:] == ["begin"] or decks.is_drafting(call):
            call.incoming.room = None if len(lines) > 1 else incoming.room
        elif not lines[0].startswith(self._prefix(incoming)):
            lines = ["; ".join(lines)]
        for line in lines:
            self._hear_line(incoming, line)

    def _hear_line(self, incoming: Incoming, text: str) -> None:
        match_id = None
        if found := _FOR_MATCH.fullmatch(text):
            match_id, text = int(found[1]), found[2]
        prefixed = text.startswith(self._prefix(incoming))
        text = text.removeprefix(self._prefix(incoming)).strip()
        call = TableCall(self._desk, incoming, text, match_id)
        for_us = incoming.addressed or incoming.room is None
        if prefixed and self._command(call):
            return
        if not incoming.unplayable and (for_us or prefixed or self._is_seated(incoming)):
            rest = decks.collect(call, self._deck_verbs, text)
            if rest is None:
                return
            call.text = rest
        if self._move(call, for_us) or (for_us and self._command(call)):
            return
        if (for_us or prefixed) and split(text):
            self._puzzled(call, for_us)

    def _is_seated(self, incoming: Incoming) -> bool:
        return bool(self._desk.seatings(incoming.person.key, incoming.room))

    def _admits(self, incoming: Incoming) -> bool:
        if not self._throttle.admits(incoming):
            return False
        if incoming.unplayable:
            raise Refusal(incoming.unplayable)
        return True

    def _command(self, call: TableCall) -> bool:
        words = call.text.split()
        for length in (2, 1):
            command = self._commands.get(" ".join(words[:length]).lower().rstrip(".,:!?"))
            if command:
                if self._admits(call.incoming):
                    call.text = " ".join(words[length:])
                    command.run(call)
                return True
        return False

    def _move(self, call: TableCall, for_us: bool) -> bool:
        seatings = self._desk.seatings(call.person.key, call.incoming.room)
        chain = moving.chain_of(call.text)
        if not chain or not any(self._may_be_move(seating, chain[0]) for seating in seatings):
            return False
        own = call.own()
        if own is None or not own[0].match.snapshot:
            return False
        reading = moving.read(call, *own, chain[0])
        if reading is None:
            return False
        if _QUESTION.search(call.text):
            if for_us and self._admits(call.incoming):
                call.reply("A question is never played. Leave out the question mark to play it.")
        elif self._admits(call.incoming):
            moving.play(call, *own, chain, reading)
        return True

    def _puzzled(self, call: TableCall, for_us: bool) -> None:
        """Answer what is neither command nor move, unless it could be meant for another bot."""
        word = call.text.split()[0].lower()
        near = [name for name in self._commands if name[0] == word[0] and is_slip(word, name, 8)]
        is_deck = split(call.text)[0] in self._deck_verbs
        if not (near or for_us or is_deck) or not self._admits(call.incoming):
            return
        if is_deck:
            if not decks.read_away_from_table(call, call.text):
                call.whisper("That is neither a deck's name nor a list. !decks says how they go.")
        elif near:
            call.reply(f"Did you mean !{near[0]}?")
        elif (own := call.own()) and own[0].match.snapshot:
            hint = own_suggestion(*own, private=call.here.private)
            call.reply(Line([f"{quoted(call.text)} is not a move. !moves lists them.", *hint]))
        else:
            call.reply(f"I do not know {quoted(call.text)}. !help says what I can do.")

    def note_presence(self, incoming: Incoming) -> None:
        """Anything that a player says stops a kick or a claim on their seat."""
        for seating in self._desk.seatings(incoming.person.key, None):
            if seating.challenged:
                votes.veto(self._desk, self._desk.load(seating.match))
