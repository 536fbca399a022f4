"""Which of the referee's events asked what, so that a reaction to one can be its answer."""

from referee.core.values.messages import Outgoing
from referee.core.values.records import Record
from referee.transports.base import Link

_MOST_KEPT = 200


class Asking(Record):
    questions: tuple[str, ...] = ()
    thread: str | None = None
    """The thread of the event that asked, since a reaction does not say which thread it is in."""


class Questions:
    def __init__(self, user: str, link: Link) -> None:
        self._link = link
        self._key = f"{user}/questions"
        self._by_event = link.recall(self._key, dict[str, Asking]) or {}

    def note(self, event_id: str, message: Outgoing) -> None:
        if message.questions:
            self._by_event[event_id] = Asking(tuple(message.questions), message.thread)
            self._by_event = dict(list(self._by_event.items())[-_MOST_KEPT:])
            self._link.remember(self._key, self._by_event)

    def asked_in(self, event_id: str | None) -> Asking:
        return self._by_event.get(event_id or "", Asking())
