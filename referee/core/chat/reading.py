"""Decides what a line of chat is. The first kind that fits is taken, in the order of `read`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import msgspec

from referee.core.chat import deck_lines
from referee.core.chat.call import ChatCall
from referee.core.chat.lines import (
    ChatLine,
    CommandLine,
    Conversation,
    DeckLine,
    MoveLine,
    UnclearLine,
)
from referee.core.chat.moves import not_a_move, read_move
from referee.core.contract.command import Command
from referee.core.engine.engine import Engine
from referee.core.grammar.keywords import Scan
from referee.core.grammar.parser import Reading
from referee.core.match.live import LiveMatch
from referee.core.match.settings import over
from referee.core.storage.store import Seating
from referee.core.values.errors import Refusal
from referee.core.values.messages import Incoming
from referee.core.values.records import Seat
from referee.core.values.text import clean, has_words, is_slip, key, quoted, split

_FOR_MATCH = re.compile(r"match\s*#?(\d{1,9})\s*:\s*(.*)", re.IGNORECASE)
_SLOW_TO_READ = 120
"""Characters. A longer line with a verb in it counts against its writer, even as conversation."""
_QUESTION_MARKS = frozenset("?\u00bf\u061f\u203d\u2047\u2048\u2049\u2753\u2754\ufe56\uff1f")
_JOINTS = (
    re.compile(r"[,.]? (?:and )?then ", re.IGNORECASE),
    re.compile(r"[,.]? (?:and then|and|then) |, ?|\. ", re.IGNORECASE),
)
"""What people put between moves. The first cannot be mistaken for part of a list of names."""


class Reader:
    """`may_read_at_length` keeps someone who floods from having slow lines read without end."""

    def __init__(
        self,
        engine: Engine,
        commands: Sequence[Command],
        may_read_at_length: Callable[[Incoming], bool],
    ) -> None:
        self._engine = engine
        self._commands = commands
        self._may_read_at_length = may_read_at_length
        self._by_name: dict[str, Command] = {}
        for command in commands:
            self._by_name |= {n: command for n in command.names if n not in self._by_name}
        forms = {name: rulebook.deck_form for name, rulebook in engine.games.items()}
        self._deck_verbs = {name: key(form.verb) for name, form in forms.items() if form}
        self._list_verbs = {key(g.list_form.verb) for g in engine.games.values() if g.list_form}

    def read(self, incoming: Incoming) -> ChatLine:
        call = self._tidied(incoming)
        is_to_us, seatings = call.prefixed or incoming.is_for_us, call.seatings()
        if not (is_to_us or incoming.named or seatings):
            return Conversation()
        if not has_words(call.text):
            return deck_lines.mark_in(call) or Conversation()
        may_be_deck = is_to_us or any(
            incoming.named or s.game in self._deck_verbs for s in seatings
        )
        verbs, is_question = self._deck_verbs.values(), not _QUESTION_MARKS.isdisjoint(call.text)
        is_command = call.prefixed or (may_be_deck and deck_lines.is_command(call, verbs))
        return (
            (self._command(call) if is_command else None)
            or (deck_lines.line_in(call, verbs, is_question) if may_be_deck else None)
            or self.read_words(call, seatings)
        )

    def read_words(self, call: ChatCall, seatings: Sequence[Seating]) -> ChatLine:
        """What is neither a command with its prefix nor a step such as `deck begin`."""
        incoming, chain = call.incoming, [part for part in call.text.split(";") if has_words(part)]
        games = self._engine.games
        scans = {s.game: games[s.game].grammar.scan(chain[0]) for s in seatings if s.game in games}
        # A match whose game is missing is loaded all the same, to tell its player so.
        likely = [seating.match for seating in seatings if scans.get(seating.game, True)]
        if len(likely) == 1 and len(seatings) > 1 and call.match_id is None:
            call = replace(call, match_id=likely[0])  # The words say which game is meant.
        talk = Conversation(is_counted=bool(likely) and len(call.text) > _SLOW_TO_READ)
        if talk.is_counted and not self._may_read_at_length(incoming):
            return talk
        try:
            return (
                (_moves(call, chain, scans, talk) if likely else None)
                or (self._command(call) if incoming.is_for_us or incoming.named else None)
                or (deck_lines.leftover_in(call, bool(likely)) if incoming.room is None else None)
                or (self._misfit(call) if incoming.is_for_us or call.prefixed else None)
                or talk
            )
        except Refusal as refusal:  # It is not clear which match is meant, or that cannot load.
            return UnclearLine(call, str(refusal))

    def _tidied(self, incoming: Incoming) -> ChatCall:
        """The message as one line, without `match 3:` or the prefix."""
        settings = self._engine.settings
        limit, prefix = settings.limits.line_length, settings.prefix_in(incoming.room)
        if over(len(incoming.text), limit):
            too_long = f"A message can have at most {limit} characters."
            incoming = msgspec.structs.replace(
                incoming, text=incoming.text[:limit], unplayable=too_long
            )
        text, match_id = self._as_one_line(incoming, prefix), None
        if found := _FOR_MATCH.fullmatch(text):
            match_id, text = int(found[1]), found[2]
        rest, prefixed = text.removeprefix(prefix).strip(), text.startswith(prefix)
        return ChatCall(self._engine, self._commands, incoming, rest, match_id, prefixed)

    def _as_one_line(self, incoming: Incoming, prefix: str) -> str:
        """Several lines in one message are a deck list, or else a chain of moves."""
        lines = [text for line in incoming.text.splitlines() if (text := clean(line).strip())]
        if len(lines) < 2 or lines[0].startswith(prefix):
            return "".join(lines[:1])
        return (", " if self._has_deck_verb(lines[0]) else "; ").join(lines)

    def _has_deck_verb(self, text: str) -> bool:
        return any(word in self._deck_verbs.values() for word in split(text)[:1])

    def _command(self, call: ChatCall) -> CommandLine | None:
        """Without its prefix a command must fit its usage: "start over" starts nothing."""
        words, prefixed = call.text.split(), call.prefixed
        for length in (2, 1):
            name, rest = " ".join(words[:length]).lower().rstrip(".,:!"), " ".join(words[length:])
            command = self._by_name.get(name)
            if command and (prefixed or command.usage != command.name or len(words) == length):
                may_be_talk = call.incoming.named and not prefixed
                return CommandLine(replace(call, text=rest, typed_name=name), command, may_be_talk)
        return None

    def _misfit(self, call: ChatCall) -> ChatLine | None:
        """What is neither command nor move is answered, unless it could be for another bot."""
        word, is_deck = call.text.split()[0].lower(), self._has_deck_verb(call.text)
        near = [name for name in self._by_name if name[0] == word[0] and is_slip(word, name, 8)]
        if not (near or is_deck or call.incoming.is_for_us):
            return None
        if call.incoming.unplayable:
            return UnclearLine(call, call.incoming.unplayable)
        if is_deck:
            return DeckLine(call)
        if near:
            return UnclearLine(call, f"Did you mean !{near[0]}?")
        if (own := call.own()) and own[0].match.snapshot:
            return MoveLine(call, *own, [call.text], None, not_a_move(call.text))
        if word in self._list_verbs:
            return DeckLine(call)
        return UnclearLine(call, f"I do not know {quoted(call.text)}. !help says what I can do.")


def _moves(
    call: ChatCall, chain: list[str], scans: Mapping[str, Scan | None], talk: Conversation
) -> MoveLine | Conversation | None:
    own = call.own()
    if own is None or not own[0].match.snapshot:
        return None
    live, seat = own
    is_question, mistake = not _QUESTION_MARKS.isdisjoint(call.text), call.incoming.unplayable
    first = read_move(call, live, seat, scans[live.match.game])
    if first is None:
        if is_question or not _is_run_together(call, live, seat, chain[0]):
            call.engine.matches.cache_on_commit(live)
            return None
        mistake = mistake or "Put a semicolon (;) between moves."
    elif not call.incoming.is_for_us and (is_question or _is_chatter(live, first, chain[1:])):
        return talk
    elif is_question:
        mistake = mistake or "A question is never played. Leave out the question mark to play it."
    return MoveLine(call, live, seat, chain, first, mistake)


def _is_chatter(live: LiveMatch, first: Reading, rest: list[str]) -> bool:
    """One word and then no move: "pass ;) just kidding"."""
    return not first.form.fields and not all(map(live.grammar.scan, rest))


def _is_run_together(call: ChatCall, live: LiveMatch, seat: Seat, text: str) -> bool:
    """Whether it is nothing but moves, joined as in a sentence, of which the first is open."""
    for joint in _JOINTS:
        parts = joint.split(" ".join(text.split()))
        readings = (read_move(call, live, seat, live.grammar.scan(part)) for part in parts)
        first = next(readings) if len(parts) > 1 else None
        is_open = first and first.doubts.is_well_formed and not first.doubts.closed
        if is_open and all(each and each.doubts.is_well_formed for each in readings):
            return True
    return False
