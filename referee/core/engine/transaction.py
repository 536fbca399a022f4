"""All that one line, timeout or computer move causes is saved together, or not at all.

While a transaction is open, matches are saved to the store uncommitted, and replies only collect
in `Replies`. At its end the replies are written to the outbox table, and SQLite commits with one
sync. Only then do they reach the queues that transports read, so nobody hears of a move that a
crash could lose, and a saved move is never without its reply. Any exception, `Refusal` included,
rolls the store back and drops the replies and the loaded matches, so no caller undoes anything.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from referee.core.engine.matches import Matches
from referee.core.engine.replies import Replies, Shed
from referee.core.storage.store import Store

Chore = Callable[[], object]


class Transaction:
    """`defer` runs a chore. A service puts it off, so that a reply that can go at once does."""

    def __init__(
        self, store: Store, matches: Matches, replies: Replies, defer: Callable[[Chore], object]
    ) -> None:
        self._store = store
        self._matches = matches
        self._replies = replies
        self._defer = defer
        self._chores: list[Chore] = []

    @contextmanager
    def begin(self) -> Iterator[None]:
        self._chores = []
        self._matches.begin()
        self._replies.begin()
        try:
            with self._store.transaction():
                yield
                messages = self._replies.to_send()
                for message in messages:
                    self._store.add_outgoing(message)
        except Shed:
            return
        self._replies.committed(messages)
        self._matches.committed()
        for chore in self._chores:
            self._defer(chore)

    def afterwards(self, chore: Chore) -> None:
        """Do this once the transaction is committed, and otherwise never."""
        self._chores.append(chore)
