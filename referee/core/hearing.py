"""Decides what a message is: a table command, a move, or conversation that is none of ours."""

import re
from collections.abc import Iterable

from referee.core import decks, moving
from referee.core.calls import Command, TableCall
from referee.core.desk import Desk
from referee.core.messages import Incoming
from referee.core.records import Refusal
from referee.core.settings import over
from referee.core.store import Seating
from referee.core.throttle import Throttle
from referee.core.words import clean, is_slip, key, quoted, split

_FOR_MATCH = re.compile(r"match\s*#?(\d{1,9})\s*:\s*(.*)", re.IGNORECASE)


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

    def concerns_us(self, incoming: Incoming, seatings: list[Seating]) -> bool:
        """A cheap first look, which most conversation fails. `seatings` are the speaker's."""
        if incoming.room is None or incoming.addressed or incoming.prefixed:
            return True
        text = incoming.text
        if not text.isprintable() or text.lstrip().startswith(self._prefix(incoming)):
            return True
        return any(self._may_be_move(seating, text) for seating in seatings)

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
        for line in lines[:1] if incoming.unplayable else self._as_meant(incoming, lines):
            self._hear_line(incoming, line)

    def _as_meant(self, incoming: Incoming, lines: list[str]) -> list[str]:
        """Several lines in one message are a deck list, or else a chain of moves."""
        if len(lines) == 1:
            return lines
        verb, *rest = split(lines[0]) or [""]
        if verb in self._deck_verbs:
            if rest == ["begin"] and split(lines[-1]) == [verb, "done"]:
                return [f"{verb} {decks.as_one_line(lines[1:-1])}"]
            return lines if rest == ["begin"] else [f"{lines[0]}, {decks.as_one_line(lines[1:])}"]
        if incoming.room is None and decks.has_draft(self._desk.store, incoming.person):
            return lines
        return lines[:1] if lines[0].startswith(self._prefix(incoming)) else ["; ".join(lines)]

    def _hear_line(self, incoming: Incoming, text: str) -> None:
        match_id = None
        if found := _FOR_MATCH.fullmatch(text):
            match_id, text = int(found[1]), found[2]
        prefixed = text.startswith(self._prefix(incoming))
        text = text.removeprefix(self._prefix(incoming)).strip()
        call = TableCall(self._desk, incoming, text, match_id)
        for_us = incoming.addressed or incoming.room is None
        if prefixed and self._command(call, prefixed=True):
            return
        if not incoming.unplayable and self._may_collect(call, for_us or prefixed):
            rest = decks.collect(call, self._deck_verbs, text)
            if rest is None:
                return
            call.text = rest
        if self._move(call, for_us) or ((for_us or incoming.prefixed) and self._command(call)):
            return
        if (for_us or prefixed) and split(text):
            self._puzzled(call, for_us)

    def _may_collect(self, call: TableCall, asked: bool) -> bool:
        """Whether the line may belong to a deck list. Its lines count against no rate limit."""
        if not self._deck_verbs or self._desk.is_full(call.person.address):
            return False
        if call.here.private:
            return True
        is_deck = not self._deck_verbs.isdisjoint(split(call.text)[:1])
        return is_deck and (asked or bool(self._desk.seatings(call.person.key, call.here)))

    def _command(self, call: TableCall, *, prefixed: bool = False) -> bool:
        """Without its prefix a command must fit its usage: "leave me alone" resigns nothing."""
        words = call.text.split()
        for length in (2, 1):
            command = self._commands.get(" ".join(words[:length]).lower().rstrip(".,:!"))
            if command and (prefixed or command.usage != command.name or len(words) == length):
                if self._throttle.admits(call.incoming):
                    if call.incoming.unplayable:
                        raise Refusal(call.incoming.unplayable)
                    call.text = " ".join(words[length:])
                    command.run(call)
                return True
        return False

    def _move(self, call: TableCall, for_us: bool) -> bool:
        chain = moving.chain_of(call.text)
        mover = self._mover(call, chain[0]) if chain else None
        reading = mover and mover.read(chain[0])
        if not mover or not reading:
            return False
        is_chat = moving.is_question(call.text) and not for_us
        if not is_chat and self._throttle.admits(call.incoming):
            mover.play(chain, reading)
        return True

    def _mover(self, call: TableCall, text: str) -> moving.Mover | None:
        """The caller at their match. In private, the words say which game's match is meant."""
        if call.here.private and call.match_id is None:
            seatings = self._desk.seatings(call.person.key, None)
            likely = [seating for seating in seatings if self._may_be_move(seating, text)]
            if not likely:
                return None
            call.match_id = likely[0].match if len(likely) == 1 else None
        own = call.own()
        return moving.Mover(call, *own) if own and own[0].match.snapshot else None

    def _puzzled(self, call: TableCall, for_us: bool) -> None:
        """Answer what is neither command nor move, unless it could be meant for another bot."""
        word = call.text.split()[0].lower()
        near = [name for name in self._commands if name[0] == word[0] and is_slip(word, name, 8)]
        is_deck = split(call.text)[0] in self._deck_verbs
        if not (near or for_us or is_deck) or not self._throttle.admits(call.incoming):
            return
        if call.incoming.unplayable:
            call.reply(call.incoming.unplayable)
        elif is_deck:
            if not decks.read_away_from_table(call, call.text):
                call.whisper("That is neither a deck's name nor a list. !decks says how they go.")
        elif near:
            call.reply(f"Did you mean !{near[0]}?")
        elif (own := call.own()) and own[0].match.snapshot:
            moving.Mover(call, *own).refuse(call.text, moving.not_a_move(call.text))
        else:
            call.reply(f"I do not know {quoted(call.text)}. !help says what I can do.")
