"""What transports report of the messages in the outbox, and what that does to the clocks."""

from collections.abc import Callable, Iterable

from referee.core.engine import holds
from referee.core.engine.engine import Engine
from referee.core.engine.guard import Guard
from referee.core.match.record import Hold, Match
from referee.core.values.messages import Address, Outgoing, Person, Subject
from referee.core.values.text import safe_name


class Delivery:
    def __init__(self, engine: Engine, guard: Guard, on_sent: Callable[[Outgoing], None]) -> None:
        self._engine = engine
        self._guard = guard
        self._on_sent = on_sent

    def sent(self, message: Outgoing) -> None:
        self._engine.listening.worked(message.to.network)
        self._engine.presence.out_of_reach.discard(message.to)
        if not message.to.private:  # A private one may have waited for its recipient.
            self._engine.health.note_reply(message.to.network, self._engine.outbox.age(message))
        self._on_sent(message)
        self._forget(message, arrived=True)

    def abandoned(self, message: Outgoing) -> None:
        self._forget(message, arrived=False)

    def _forget(self, message: Outgoing, *, arrived: bool) -> None:
        engine = self._engine
        engine.outbox.remove(message)

        def note(match: Match) -> None:
            kinds = {subject.kind for subject in message.subjects if subject.match == match.id}
            for timed, hold in holds.held(match):
                is_its_room = message.to in holds.rooms_of(engine, match, timed)
                if is_its_room and kinds.intersection(holds.announced_by(timed)):
                    hold.announced = arrived

        self._update_clocks([message], note)

    def waits_for_person(self, to: Address, waits: bool) -> None:
        """Their clock runs while only they can let their hand through, and then waits for it."""
        engine = self._engine
        if waits == (to in engine.presence.out_of_reach):
            return
        engine.presence.out_of_reach ^= {to}

        def hold_again(match: Match) -> None:
            now = engine.time.now(match.room)
            for player in match.players:
                if player.person.address == to and player.deadline is not None and not player.hold:
                    holds.hold(player, now, Hold(max(player.time_left(now), 1), announced=True))

        self._update_clocks(
            engine.outbox.waiting(to), lambda match: None if waits else hold_again(match)
        )

    def tell_room(self, message: Outgoing, text: str) -> None:
        """Say why a private message has not arrived. What it holds is never said."""
        if message.about:
            room, name = message.about
            subject = Subject(message.subjects[-1].match, "secret") if message.subjects else None
            person = Person(message.to.network, message.to.target, name)
            with self._guard(None):
                match = self._engine.store.match(subject.match) if subject else None
                for each in self._engine.settings.linked(room):
                    self._engine.replies.post(
                        each,
                        [f"{safe_name(name)}: {text}"],
                        urgent=True,
                        subject=subject,
                        mentions=self._engine.mentions.wanting([person]),
                        thread=match.thread if match and each == match.room else None,
                    )

    def _update_clocks(self, messages: Iterable[Outgoing], change: Callable[[Match], None]) -> None:
        engine = self._engine
        with engine.store.unsynced():  # If that is lost, the message is sent again.
            for id in {subject.match for message in messages for subject in message.subjects}:
                with self._guard(None):
                    live = engine.matches.load(id)
                    change(live.match)
                    if holds.held(live.match):
                        holds.release(engine, live.match)
                        engine.matches.save(live)
                        engine.matches.cache_on_commit(live)
