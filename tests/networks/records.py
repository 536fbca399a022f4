import contextlib

import msgspec

from referee.core.storage.store import Store
from referee.core.values.documents import plain
from referee.core.values.messages import Outgoing


class Records:
    """The referee's store, read from outside, with a copy of every reply that it ever committed."""

    def __init__(self, folder):
        with contextlib.closing(Store(folder)) as store:
            store.db.executescript(
                "CREATE TABLE committed (message BLOB);"
                "CREATE TRIGGER copy_replies AFTER INSERT ON outbox"
                " BEGIN INSERT INTO committed VALUES (new.message); END;"
            )
        self.store = Store(folder, read_only=True)

    def replies(self, to):
        rows = self.store.db.execute("SELECT message FROM committed ORDER BY rowid").fetchall()
        everything = (msgspec.msgpack.decode(message, type=Outgoing) for (message,) in rows)
        return [message for message in everything if message.to == to]

    def lines(self, to):
        return [line for message in self.replies(to) for line in plain(message.document)]

    def open_match(self, room):
        return next(map(self.store.match, self.store.match_ids(room, open=True)), None)
