"""From a message as it arrives to the lines in it, which the router takes one at a time."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from referee.core.chat.glance import is_plain_talk
from referee.core.chat.lines import Heard
from referee.core.chat.messages import (
    is_free_text,
    is_simple,
    parts_of,
    with_plain_punctuation,
    within_length,
)
from referee.core.chat.router import Router
from referee.core.contract.command import Command
from referee.core.engine import reminders, votes
from referee.core.engine.engine import Engine
from referee.core.engine.guard import Guard
from referee.core.storage.store import Seating
from referee.core.values.messages import Incoming, Person

_MOST_PARTS = 8
_AWAY = 1800


def first_words(commands: Sequence[Command]) -> Collection[str]:
    return {name.split()[0] for command in commands for name in command.names}


class Hearing:
    def __init__(self, engine: Engine, guard: Guard, commands: Sequence[Command]) -> None:
        self._engine = engine
        self._guard = guard
        self._router = Router(engine, commands)
        self._command_words = first_words(commands)

    def hear(self, message: Incoming) -> Heard:
        engine, person = self._engine, message.person
        if engine.bans.cover(message):
            return Heard.IGNORED
        incoming = within_length(message, engine.settings.limits.line_length)
        silence = engine.presence.heard_from(person, incoming.origin, engine.time.wall())
        engine.replies.answering = incoming
        try:
            heard = self._hear(incoming, was_cut=incoming is not message)
        finally:
            engine.replies.answering = None
        is_reminded = silence >= _AWAY and self.remind(person, waited=_AWAY)
        return Heard.ANSWERED if is_reminded and heard is Heard.IGNORED else heard

    def remind(self, person: Person, waited: float) -> bool:
        """Of where they are to move. Gives whether they were told anything."""
        if person.reachable and self._engine.store.seatings(person.key):
            with self._guard(None):
                return reminders.remind(self._engine, person, waited)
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
                votes.veto(engine, engine.matches.load(match))
        store.mark_seen(id)
        first, *others = [incoming] if was_cut else self._parts_of(incoming, seatings)
        if not others and is_plain_talk(engine, first, seatings):
            return Heard.ANSWERED if challenged else Heard.IGNORED
        heard = self._route(first, is_player=bool(seatings))
        # After conversation, a command is only being quoted: "to give up, type\n!resign".
        for part in others if heard is not Heard.IGNORED else ():
            is_refused = self._route(part, is_player=bool(seatings)) is Heard.REFUSED
            heard = Heard.REFUSED if is_refused else heard
        return Heard.ANSWERED if challenged and heard is Heard.IGNORED else heard

    def _parts_of(self, incoming: Incoming, seatings: Sequence[Seating]) -> list[Incoming]:
        settings = self._engine.settings
        text, prefix = incoming.text, settings.prefix_in(incoming.room)
        if is_simple(text, prefix):
            return [incoming]
        games = (self._engine.games.get(seating.game) for seating in seatings)
        if any(is_free_text(text, prefix, self._command_words, g.grammar) for g in games if g):
            return [incoming]
        parts = parts_of(with_plain_punctuation(incoming, prefix), prefix, self._command_words)
        if len(parts) > _MOST_PARTS:
            too_many = f"A message can have at most {_MOST_PARTS} commands, not {len(parts)}."
            return [replace(parts[0], unplayable=too_many)]
        return parts

    def _route(self, incoming: Incoming, *, is_player: bool) -> Heard:
        with self._guard(incoming.origin, is_player=is_player):
            return self._router.route(incoming)
        return Heard.REFUSED
