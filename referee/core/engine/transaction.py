"""All that one line, timeout or computer move causes is saved together, or not at all.

While a transaction is open, matches are saved to the store uncommitted, and replies only collect
in `Replies`. At its end the replies are written to the outbox table, and SQLite commits with one
sync. Only then do they reach the queues that transports read, so nobody hears of a move that a
crash could lose, and a saved move is never without its reply. Any exception, `Refusal` included,
rolls the store back and drops the replies and the loaded matches, so no caller undoes anything.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from referee.core.engine.matches import Matches
from referee.core.engine.speech.replies import Replies, Shed
from referee.core.storage.store import Store

Chore = Callable[[], object]


@dataclass
class Transaction:
    store: Store
    matches: Matches
    replies: Replies
    defer: Callable[[Chore], object]
    """What runs a chore. A service puts it off, so that a reply that can go at once does."""
    _chores: list[Chore] = field(default_factory=list)

    @contextmanager
    def begin(self) -> Iterator[None]:
        self._chores = []
        self.matches.begin()
        self.replies.begin()
        try:
            with self.store.transaction():
                yield
                messages = self.replies.to_send()
                for message in messages:
                    self.store.add_outgoing(message)
        except Shed:
            return
        self.replies.committed(messages)
        self.matches.committed()
        for chore in self._chores:
            self.defer(chore)

    @contextmanager
    def part(self) -> Iterator[None]:
        """Return a context manager that rolls back only its own block's changes if that raises."""
        chores = list(self._chores)
        try:
            with self.store.savepoint(), self.replies.savepoint():
                yield
        except BaseException:
            self._chores = chores
            self.matches.begin()
            raise

    def afterwards(self, chore: Chore) -> None:
        """Do a chore once the transaction is committed, and otherwise never."""
        self._chores.append(chore)
