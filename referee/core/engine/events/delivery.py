"""What transports report of the messages in the outbox, and what that does to the clocks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from referee.core.engine.guard import Guard
from referee.core.engine.speech.presence import Presence
from referee.core.engine.time.listening import Listening
from referee.core.match.live import LiveMatch
from referee.core.values.messages import Address, Outgoing, Person, Subject
from referee.core.values.text import safe_name


@dataclass
class Delivery:
    guard: Guard
    presence: Presence
    listening: Listening
    on_sent: Callable[[Outgoing], None]

    def __post_init__(self) -> None:
        self.timekeeper = self.guard.timekeeper
        self._matches, self._outbox = self.guard.transaction.matches, self.timekeeper.outbox

    def sent(self, message: Outgoing) -> None:
        self.listening.worked(message.to.network)
        self.presence.out_of_reach.discard(message.to)
        if not message.to.private:  # A private one may have waited for its recipient.
            self.guard.health.note_reply(message.to.network, self._outbox.age(message))
        self.on_sent(message)
        self._forget(message, arrived=True)

    def abandoned(self, message: Outgoing) -> None:
        self._forget(message, arrived=False)

    def _forget(self, message: Outgoing, *, arrived: bool) -> None:
        self._outbox.remove(message)
        note = partial(self.timekeeper.note_delivery, message=message, arrived=arrived)
        self._update_clocks([message], note)

    def waits_for_person(self, to: Address, waits: bool) -> None:
        """Record whether private messages are blocked until their reader acts; adjust clocks."""
        if waits != (to in self.presence.out_of_reach):
            self.presence.out_of_reach ^= {to}
            note = partial(self.timekeeper.note_reach, to=to, is_in_reach=not waits)
            self._update_clocks(self._outbox.waiting(to), note)

    def tell_room(self, message: Outgoing, text: str) -> None:
        """Post `text` in the room to say why a private message failed, never what it held."""
        if message.about is None:
            return
        room, name = message.about
        subject = Subject(message.subjects[-1].match, "secret") if message.subjects else None
        with self.guard(None):
            match = self._matches.store.match(subject.match) if subject else None
            lines, post = [f"{safe_name(name)}: {text}"], self.timekeeper.replies.post
            whom = self.presence.to_mention([Person(message.to.network, message.to.target, name)])
            for each in self.timekeeper.settings.linked(room):
                thread = match.thread if match and each == match.room else None
                post(each, lines, urgent=True, subject=subject, mentions=whom, thread=thread)

    def _update_clocks(
        self, messages: Iterable[Outgoing], change: Callable[[LiveMatch], None]
    ) -> None:
        with self._matches.store.unsynced():  # If that is lost, the message is sent again.
            for id in {subject.match for message in messages for subject in message.subjects}:
                with self.guard(None):
                    live = self._matches.load(id)
                    if live.active_clocks():
                        change(live)
                        self._matches.save_clocks(live)
