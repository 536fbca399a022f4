"""Decides what a line of chat is. The first kind that fits is taken, in the order of `read`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from referee.core.chat import deck_lines, questions, several_matches
from referee.core.chat.answers import answer_in, reaction_in, request_in
from referee.core.chat.call import ChatCall
from referee.core.chat.invitations import bare_answer
from referee.core.chat.lines import (
    ChatLine,
    CommandLine,
    Conversation,
    DeckLine,
    MoveLine,
    UnclearLine,
)
from referee.core.chat.messages import FOR_MATCH
from referee.core.chat.moves import not_a_move
from referee.core.chat.player_lines import PlayerLine
from referee.core.contract.command import Command
from referee.core.engine.engine import Engine
from referee.core.grammar.parser import Grammar
from referee.core.storage.store import Seating
from referee.core.values.errors import Refusal
from referee.core.values.messages import Incoming
from referee.core.values.text import clean, has_words, is_slip, key, quoted, split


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
        if incoming.reacts_to:
            return reaction_in(call, self._by_name) or Conversation()
        is_to_us, seatings = call.prefixed or incoming.is_for_us, call.seatings()
        if not (is_to_us or incoming.named or seatings):
            return bare_answer(call, self._by_name) or Conversation()
        if not has_words(call.text):
            return deck_lines.mark_in(call) or Conversation()
        may_be_deck = is_to_us or any(
            incoming.named or s.game in self._deck_verbs for s in seatings
        )
        verbs = self._deck_verbs.values()
        if call.prefixed:
            is_command = not self._opens_a_move(call, seatings)
        else:
            is_command = may_be_deck and deck_lines.is_command(call, verbs)
        return (
            (self._prefixed_answer(call, seatings) if call.prefixed else None)
            or (self._command(call) if is_command else None)
            or (deck_lines.line_in(call, verbs) if may_be_deck else None)
            or self.read_words(call, seatings)
        )

    def read_words(self, call: ChatCall, seatings: Sequence[Seating]) -> ChatLine:
        """What is neither a command with its prefix nor a step such as `deck begin`."""
        if len(seatings) < 2:
            return self._read_in_one(call, seatings)
        call = several_matches.with_answer(call)
        meant = {live.match.id for live, _ in call.seats()} if call.incoming.thread else None
        each = [s for s in seatings if call.match_id in (None, s.match)]
        each = [s for s in each if s.match in meant] if meant else each
        readings = [self._read_in_one(replace(call, match_id=s.match), [s]) for s in each]
        return several_matches.best_of(call, readings or [self._read_in_one(call, ())])

    def _read_in_one(self, call: ChatCall, seatings: Sequence[Seating]) -> ChatLine:
        incoming, line = call.incoming, PlayerLine(call, seatings)
        if line.talk.is_counted and not self._may_read_at_length(incoming):
            return line.talk
        try:
            return (
                line.legal_move()
                or answer_in(line, self._by_name)
                or line.declared_move()
                or bare_answer(call, self._by_name)
                or (self._command(call) if incoming.is_for_us or incoming.named else None)
                or (
                    deck_lines.leftover_in(call, line.may_be_move)
                    if incoming.room is None
                    else None
                )
                or line.sentence_move()
                or request_in(line, self._by_name)
                or (self._new_match(call) if incoming.is_for_us or call.prefixed else None)
                or (self._misfit(call) if incoming.is_for_us or call.prefixed else None)
                or line.as_talk()
            )
        except Refusal as refusal:  # It is not clear which match is meant, or that cannot load.
            return UnclearLine(call, str(refusal))

    def _grammars(self, seatings: Sequence[Seating]) -> list[Grammar]:
        games = self._engine.games
        return [games[seating.game].grammar for seating in seatings if seating.game in games]

    def _opens_a_move(self, call: ChatCall, seatings: Sequence[Seating]) -> bool:
        """`!no block` has two of a move's words, and only one of a command's."""
        words = call.text.split()[:2]
        if len(words) < 2 or not key(words[1]) or " ".join(words).lower() in self._by_name:
            return False
        return any(tuple(map(key, words)) in each.openings for each in self._grammars(seatings))

    def _prefixed_answer(self, call: ChatCall, seatings: Sequence[Seating]) -> ChatLine | None:
        """With no vote to go to, `!yes` takes an offer as `yes` does."""
        asked = questions.latest(call) if call.text.lower() in ("yes", "y", "no", "n") else None
        asking = [
            s for s in seatings if asked and s.match == asked.match == (call.match_id or s.match)
        ]
        if not asking or (not call.match_id and questions.votes_elsewhere(call, asking[0].match)):
            return None
        return answer_in(PlayerLine(replace(call, match_id=asking[0].match), asking), self._by_name)

    def _tidied(self, incoming: Incoming) -> ChatCall:
        """The message as one line, without `match 3:` or the prefix."""
        prefix = self._engine.settings.prefix_in(incoming.room)
        text, match_id = self._as_one_line(incoming, prefix), None
        if found := FOR_MATCH.fullmatch(text):
            match_id, text = int(found[1]), found[2]
        rest, prefixed = text.removeprefix(prefix).strip(), text.startswith(prefix)
        return ChatCall(self._engine, self._commands, incoming, rest, match_id, prefixed)

    def _as_one_line(self, incoming: Incoming, prefix: str) -> str:
        """Several lines in one message are a deck list, or else a chain of moves."""
        lines = [text for line in incoming.text.splitlines() if (text := clean(line).strip())]
        if len(lines) < 2 or lines[0].startswith(prefix):  # The rest is a deck command's list.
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

    def _new_match(self, call: ChatCall) -> CommandLine | None:
        """`!sccg` and `!play sccg`. They are no commands, so a plugin's and a game's words win."""
        verb, _, rest = call.text.partition(" ")
        named = replace(call, text=rest if key(verb) == "play" else call.text, typed_name="new")
        rulebook, options = named.games.named_first()
        if rulebook is None or (options and "=" not in options):
            return None
        return CommandLine(named, self._by_name["new"], may_be_talk=False)

    def _misfit(self, call: ChatCall) -> ChatLine | None:
        """What is neither command nor move is answered, unless it could be for another bot."""
        word, is_deck = call.text.split()[0].lower(), self._has_deck_verb(call.text)
        near = [name for name in self._by_name if name[0] == word[0] and is_slip(word, name, 8)]
        if " " in call.text and not call.prefixed:  # "hit him" is no slip for !hint.
            near = [name for name in near if self._by_name[name].usage != self._by_name[name].name]
        openings = (each.openings for each in self._grammars(call.seatings()))
        is_verb = any(first == key(word) != "" for each in openings for first, _ in each)
        near = [] if is_verb else near
        if not (near or is_deck or is_verb or call.incoming.is_for_us):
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
