"""Finding, loading and saving matches, with a cache of those that were used last."""

import sqlite3
from collections.abc import Mapping, Sequence

import structlog

from referee.core.engine.replies import Replies
from referee.core.engine.room_time import HEARTBEAT, RoomTime
from referee.core.match.live import LiveMatch
from referee.core.match.rating import is_rated
from referee.core.match.record import Match
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings
from referee.core.storage.store import Seating, Store, room_key
from referee.core.values.errors import Overrun, Refusal
from referee.core.values.messages import Address, Person

log = structlog.get_logger()

_MOST_CACHED = 200


class Matches:
    def __init__(
        self,
        store: Store,
        games: Mapping[str, Rulebook],
        settings: Settings,
        time: RoomTime,
        replies: Replies,
    ) -> None:
        self._store = store
        self._games = games
        self._settings = settings
        self._time = time
        self._replies = replies
        self.current: Match | None = None
        """The match that this transaction last loaded: the one to blame if it fails."""
        self._in_use: dict[int, LiveMatch] = {}
        """Those that this transaction has loaded, and that are just as the store has them."""
        self._cache: dict[int, LiveMatch] = {}
        """The oldest first."""

    def begin(self) -> None:
        self.current, self._in_use = None, {}

    def committed(self) -> None:
        for id, live in self._in_use.items():
            if live.match.is_open:
                # A game that keeps things to itself must fail at once, not only after a restart.
                live.game = live.rulebook.game(live.game.table)
                self._cache[id] = live
        self._in_use = {}
        while len(self._cache) > _MOST_CACHED:
            del self._cache[next(iter(self._cache))]

    def load(self, id: int) -> LiveMatch:
        """Return a match, which must be saved if it is changed. Raise `Refusal` as `read` does.

        It is out of the cache until the transaction commits, so a failed move cannot spoil that.
        """
        live = self._in_use.get(id) or self._cache.pop(id, None) or self.read(id)
        self._in_use[id], self.current = live, live.match
        return live

    def cache_on_commit(self, live: LiveMatch) -> None:
        """Keep a saved match that is ready for its next move, unless it is saved again."""
        self._in_use[live.match.id] = live

    def read(self, id: int) -> LiveMatch:
        """Raises `Refusal` if there is no such match, or if it must be set aside."""
        try:
            match = self._store.match(id)
            live = self._with_game(match) if match else None
        except sqlite3.DatabaseError:  # It is the store that is in trouble, and not the match.
            raise
        except (Exception, Overrun) as error:
            log.exception("match set aside", match=id)
            self._store.set_aside(id)
            raise Refusal(
                f"Match {id} cannot be loaded, so I have set it aside, unchanged. "
                "My operator's log says why."
            ) from error
        if live is None:
            raise Refusal(f"There is no match {id}, or it is no longer kept.")
        return live

    def _with_game(self, match: Match) -> LiveMatch:
        if match.game not in self._games:
            raise LookupError(f"the game {match.game} is not installed")
        rulebook = self._games[match.game]
        return LiveMatch(match, rulebook, rulebook.pinned(match.cards, self._store.cards))

    def save(self, live: LiveMatch) -> None:
        match = live.match
        match.rated = is_rated(live, self._settings)
        self._cache.pop(match.id, None)
        self._in_use.pop(match.id, None)
        due = self._time.to_wall(match.room, match.next_due() if match.is_open else None)
        self._store.save(match, live.new_entries, due, self._time.wall())
        self._time.note_alive(unless_within=HEARTBEAT / 2)
        live.new_entries = []

    def open_in(self, room: Address) -> list[LiveMatch]:
        """The room's open matches, oldest first. It is told of any that cannot be loaded."""
        found = []
        for id in self.open_ids(room):
            try:
                found.append(self.load(id))
            except Refusal as refusal:
                self._replies.post_unsaved(room, str(refusal))
        return found

    def open_ids(self, room: Address) -> list[int]:
        rooms = self._settings.linked(room)
        return sorted(id for each in rooms for id in self._store.open_matches(each))

    def seatings(self, person: Person, room: Address | None) -> Sequence[Seating]:
        """Where a person sits: in this room or one linked to it, or for `None` anywhere."""
        seatings = self._store.seatings(person.key)
        if room is None or not seatings:
            return seatings
        keys = [room_key(each) for each in self._settings.linked(room)]
        return [seating for seating in seatings if seating.room in keys]
