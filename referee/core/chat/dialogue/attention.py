"""The rule for bare answers, such as `yes`, `Sonic` or `5`, which might be meant for anyone.

A bare answer counts only for the latest thing that was put to its writer, within two minutes of its
delivery, and only as their next line.
"""

from collections.abc import Callable
from typing import NamedTuple

from referee.core.storage.outbox import Outbox
from referee.core.storage.store import Store
from referee.core.values.messages import TO_MOVE, Incoming, Outgoing, Person
from referee.core.values.records import Record

SECONDS_TO_ANSWER = 120
_NOTE = "latest question"


class _Delivered(Record):
    question: str
    at: float


class Latest(NamedTuple):
    """What a person's next line can answer with a bare word."""

    question: str | None = None
    is_to_move: bool = False
    """Whether they have been asked to move since, so that `no` may well mean "no block"."""


class Attention:
    """Knows what each person was last asked.

    Its notes ride with the next commit, because a line that is refused, and so rolled back, was
    still its writer's next line. Who was asked to move is not stored, which saves a write a move.
    """

    def __init__(self, store: Store, outbox: Outbox, wall: Callable[[], float]) -> None:
        self._store = store
        self._outbox = outbox
        self._wall = wall
        self._asked_to_move_at: dict[str, float] = {}
        self._latest = store.recall_of_everyone(_NOTE, _Delivered)

    def delivered(self, message: Outgoing) -> None:
        for person, question in message.asks:
            if question == TO_MOVE:
                self._asked_to_move_at[person] = self._wall()
            else:
                self._asked_to_move_at.pop(person, None)
                self._note(person, _Delivered(question, self._wall()))

    def latest(self, incoming: Incoming) -> Latest:
        key, since = incoming.person.key, self._wall() - SECONDS_TO_ANSWER
        stored = self._latest.get(key)
        latest = Latest(
            stored.question if stored and stored.at >= since else None,
            key in self._asked_to_move_at and self._asked_to_move_at[key] >= since,
        )
        # A quick answer can arrive before the server has confirmed that it took the question.
        for message in self._outbox.on_their_way(incoming.origin, SECONDS_TO_ANSWER):
            for question in (question for person, question in message.asks if person == key):
                latest = Latest(latest.question, True) if question == TO_MOVE else Latest(question)
        return latest

    def use_up(self, person: Person) -> bool:
        """Forget what the person was last asked; return whether a stored question was cleared."""
        self._asked_to_move_at.pop(person.key, None)
        was_asked = person.key in self._latest
        if was_asked:
            self._note(person.key, None)
        return was_asked

    def _note(self, person: str, delivered: _Delivered | None) -> None:
        if delivered:
            self._latest[person] = delivered
        else:
            del self._latest[person]
        self._store.remember(f"person {person}", _NOTE, delivered, later=True)
