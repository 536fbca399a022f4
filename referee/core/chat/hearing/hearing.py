"""Takes a message from its arrival to its effect.

Each line of it is read once, which changes nothing and gives its meaning as a value. The throttle
lets that pass or not, and then it acts. A line has one transaction, so a `Refusal` undoes it all.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress

from msgspec.structs import replace

from referee.core.chat.acting.meanings import Heard, Meaning
from referee.core.chat.call import ChatCall
from referee.core.chat.commands import AFTER_MOVES
from referee.core.chat.dialogue import questions
from referee.core.chat.dialogue.attention import Attention, Latest
from referee.core.chat.hearing import parting
from referee.core.chat.hearing.late_offers import LateOffers
from referee.core.chat.hearing.throttle import Throttle
from referee.core.chat.reading.line import ChatLine
from referee.core.chat.reading.recognisers import recognise
from referee.core.contract.command import Command
from referee.core.engine.engine import Engine
from referee.core.storage.store import Seating
from referee.core.values.errors import Refusal
from referee.core.values.messages import Incoming, Person

_MOST_PARTS = 8
_AWAY = 1800


def first_words(commands: Sequence[Command]) -> Collection[str]:
    return {name.split()[0] for command in commands for name in command.names}


class Hearing:
    def __init__(
        self, engine: Engine, attention: Attention, late: LateOffers, commands: Sequence[Command]
    ) -> None:
        self._late = late
        self._engine = engine
        self._guard = engine.guard
        self._attention = attention
        self._throttle = Throttle(engine)
        self._commands = commands
        self._command_words = first_words(commands)
        self._by_name: dict[str, Command] = {}
        for command in commands:
            self._by_name |= {name: command for name in command.names if name not in self._by_name}

    def hear(self, message: Incoming) -> Heard:
        engine, person = self._engine, message.person
        if engine.bans.cover(message):
            return Heard.IGNORED
        incoming = parting.within_length(message, engine.settings.limits.line_length)
        silence = engine.presence.heard_from(person, incoming.origin)
        engine.replies.answering = incoming
        try:
            heard = self._hear(incoming, was_cut=incoming is not message)
        finally:
            engine.replies.answering = None
        is_reminded = silence >= _AWAY and self.remind(person, waited=_AWAY)
        return Heard.ANSWERED if is_reminded and heard is Heard.IGNORED else heard

    def make_late_offers(self) -> None:
        """Offer each possible move whose writer has stayed silent, if it can still be played."""
        for incoming in self._late.take_due():
            self._engine.replies.answering = incoming
            with self._guard(incoming.origin, is_player=True):
                call = ChatCall.of(self._engine, self._commands, incoming)
                line = ChatLine(call, self._by_name, Latest(), may_be_slow=True)
                plays = [each.late_play for each in line.attempts if each.late_play]
                if len(plays) == 1 and self._throttle.admits(incoming):
                    self._act(plays[0], call)
        self._engine.replies.answering = None

    def remind(self, person: Person, waited: float) -> bool:
        """Remind a person of the matches awaiting their move; return whether there were any."""
        if person.reachable and self._engine.store.seatings(person.key):
            with self._guard(None):
                return self._engine.recaps.remind(person, waited)
        return False

    def _hear(self, incoming: Incoming, *, was_cut: bool) -> Heard:
        engine, store = self._engine, self._engine.store
        id = incoming.id and f"{incoming.person.network}/{incoming.id}"
        if id and store.has_seen(id):
            return Heard.IGNORED
        engine.listening.worked(incoming.person.network)
        seatings = store.seatings(incoming.person.key)
        # Anything that a player says stops a kick or a claim on their seat.
        challenged = [seating.match for seating in seatings if seating.challenged]
        for match in challenged:
            with self._guard(incoming.origin):
                engine.votes.veto(engine.matches.load(match))
        store.mark_seen(id)
        self._late.drop(incoming.person)
        first, *others = [incoming] if was_cut else self._parts_of(incoming, seatings)
        heard = self._take(first, is_player=bool(seatings))
        # After conversation, a command is only being quoted: "to give up, type\n!resign".
        if heard is Heard.POSTPONED and not others:
            self._late.add(first)
        if heard in (Heard.ANSWERED, Heard.REFUSED):
            later = [self._take(part, is_player=bool(seatings)) for part in others]
            heard = Heard.REFUSED if Heard.REFUSED in later else heard
        return Heard.ANSWERED if challenged and heard is Heard.IGNORED else heard

    def _parts_of(self, incoming: Incoming, seatings: Sequence[Seating]) -> list[Incoming]:
        text, prefix = incoming.text, self._engine.settings.prefix_in(incoming.room)
        if parting.is_simple(text, prefix):
            return [incoming]
        games, words = (self._engine.games.get(s.game) for s in seatings), self._command_words
        firm = set(words) - AFTER_MOVES
        if any(parting.is_free_text(text, prefix, firm, game.grammar) for game in games if game):
            return [incoming]
        parts = parting.parts_of(parting.with_plain_punctuation(incoming, prefix), prefix, words)
        if len(parts) > _MOST_PARTS:
            too_many = f"A message can have at most {_MOST_PARTS} commands, not {len(parts)}."
            return [replace(parts[0], unplayable=too_many)]
        return parts

    def _take(self, incoming: Incoming, *, is_player: bool) -> Heard:
        heard, is_used_up = Heard.REFUSED, False
        with self._guard(incoming.origin, is_player=is_player):
            call = ChatCall.of(self._engine, self._commands, incoming)
            meaning = self._read(call)
            is_used_up = not meaning.keeps_question and self._attention.use_up(incoming.person)
            heard = self._act(meaning, call)
        if is_used_up:
            self._engine.store.flush()  # Talk commits nothing else.
        return heard

    def _read(self, call: ChatCall) -> Meaning:
        incoming, throttle = call.incoming, self._throttle
        latest, may_be_slow = self._attention.latest(incoming), throttle.may_read_slowly(incoming)
        line = ChatLine(call, self._by_name, latest, may_be_slow=may_be_slow)
        meaning = recognise(line)
        if may_be_slow and not call.prefixed and line.is_slow_to_read():
            throttle.charge_slow_reading(incoming)
        return meaning

    def _act(self, meaning: Meaning, call: ChatCall) -> Heard:
        incoming = call.incoming
        if meaning.is_free:
            return meaning.act()
        if not (incoming.operator or self._throttle.admits(incoming)):
            return self._act_if_awaited(meaning, call)
        try:
            return meaning.act()
        finally:
            self._throttle.charge(incoming, max(1, self._engine.replies.lines_of_answer()))

    def _act_if_awaited(self, meaning: Meaning, call: ChatCall) -> Heard:
        """Act on a rate-limited line only if it makes a move or answers a vote or invitation."""
        if awaited := questions.awaited_of(call):
            with suppress(Refusal):
                heard = meaning.act()
                if awaited - questions.awaited_of(call):
                    self._throttle.charge(call.incoming, 1)
                    return heard
        raise self._throttle.refusal(call.incoming)  # That undoes whatever the line did.
