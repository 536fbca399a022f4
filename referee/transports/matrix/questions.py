"""Which of the referee's events asked what, so that a reaction to one can be its answer."""

from collections.abc import Sequence

from referee.transports.base import Link

_MOST_KEPT = 200


class Questions:
    def __init__(self, user: str, link: Link) -> None:
        self._link = link
        self._key = f"{user}/questions"
        self._by_event = link.recall(self._key, dict[str, tuple[str, ...]]) or {}

    def note(self, event_id: str, questions: Sequence[str]) -> None:
        if questions:
            latest = [*self._by_event.items(), (event_id, tuple(questions))][-_MOST_KEPT:]
            self._by_event = dict(latest)
            self._link.remember(self._key, self._by_event)

    def asked_in(self, event_id: str) -> tuple[str, ...]:
        return self._by_event.get(event_id, ())
