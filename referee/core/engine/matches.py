"""Finds, loads and saves matches, with a cache of those that were used last."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import structlog

from referee.core.decks.card_sets import CardSets
from referee.core.engine.speech.replies import Replies
from referee.core.engine.time.room_time import HEARTBEAT, RoomTime
from referee.core.match.live import LiveMatch
from referee.core.match.pacing import next_for_computer
from referee.core.match.rating import is_rated
from referee.core.match.record import Entry, Match, Player, Series
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings
from referee.core.match.terms import Terms
from referee.core.storage.standings import Standings
from referee.core.storage.store import Seating, Store, room_key
from referee.core.values.errors import Overrun, Refusal
from referee.core.values.messages import Address, Person

log = structlog.get_logger()

_MOST_CACHED = 200


@dataclass
class Matches:
    store: Store
    games: Mapping[str, Rulebook]
    settings: Settings
    time: RoomTime
    replies: Replies
    current: Match | None = None
    """The match that this transaction last loaded, which is the one to blame if it fails."""
    _in_use: dict[int, LiveMatch] = field(default_factory=dict)
    """The matches that this transaction has loaded, and that are just as the store has them."""
    _cache: dict[int, LiveMatch] = field(default_factory=dict)
    """The matches that were used last, the oldest first."""

    @property
    def sets(self) -> CardSets:
        return CardSets(self.store)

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
        """Return a match, cached if possible, or raise `Refusal`. Save it if you change it.

        It is out of the cache until the transaction commits, so a failed move cannot spoil that.
        """
        live = self._in_use.get(id) or self._cache.pop(id, None) or self.read(id)
        self._in_use[id], self.current = live, live.match
        return live

    def cache_on_commit(self, live: LiveMatch) -> None:
        """Cache a just-saved match when the transaction commits, unless it is saved again first."""
        self._in_use[live.match.id] = live

    def read(self, id: int) -> LiveMatch:
        """Return a fresh copy of a match. Raise `Refusal` if there is none, or it is set aside."""
        try:
            match = self.store.match(id)
            live = self._with_game(match) if match else None
        except sqlite3.DatabaseError:  # It is the store that is in trouble, and not the match.
            raise
        except (Exception, Overrun) as error:
            log.exception("match set aside", match=id)
            self.store.set_aside(id)
            raise Refusal(
                f"Match {id} cannot be loaded, so I have set it aside, unchanged. "
                "My operator's log says why."
            ) from error
        if live is None:
            raise Refusal(f"There is no match {id}, or it is no longer kept.")
        return live

    def _with_game(self, match: Match) -> LiveMatch:
        if match.game not in self.games:
            raise LookupError(f"the game {match.game} is not installed")
        rulebook = self.games[match.game]
        cards = rulebook.pinned(match.terms.cards, self.store.cards)
        return LiveMatch(match, rulebook, cards, self.store.clocks(match.id))

    def create(
        self, room: Address, rulebook: Rulebook, terms: Terms, thread: str | None, series: Series
    ) -> LiveMatch:
        """Return a new match with no players, which has a number but is not yet saved."""
        cards, id = rulebook.pinned(terms.cards, self.store.cards), self.store.new_match_id(room)
        self.store.pin_cards(cards.digest, cards.encoded)
        match = Match(id, rulebook.info.name, room, terms, thread, series=series)
        return LiveMatch(match, rulebook, cards)

    def bring_score(self, live: LiveMatch, player: Player) -> None:
        """Give a player who is about to play their lasting score, if the game has such."""
        if (start := live.rulebook.info.starting_score) is not None:
            player.score = start + Standings(self.store).gained(player.person.key, live.match.game)

    def save(self, live: LiveMatch) -> None:
        match = live.match
        match.rated = is_rated(live, self.settings)
        self.save_record(match, live.new_entries, next_for_computer(live) is not None)
        live.new_entries = []
        self.save_clocks(live)

    def save_record(
        self, match: Match, entries: Sequence[Entry] = (), computer: bool = False
    ) -> None:
        """Save a match and log entries, but no clocks. This works even if its game is missing."""
        self._cache.pop(match.id, None)
        self._in_use.pop(match.id, None)
        self.store.save(match, entries, self.time.wall(), computer)

    def save_clocks(self, live: LiveMatch) -> None:
        match = live.match
        if match.is_open:
            due = self.time.to_wall(match.room, live.next_due())
            self.store.save_clocks(match.id, live.clocks, due)
        self.time.note_alive(unless_within=HEARTBEAT / 2)

    def open_in(self, room: Address) -> list[LiveMatch]:
        """Return a room's open matches, oldest first, and tell it of any that cannot be loaded."""
        found = []
        for id in self.open_ids(room):
            try:
                found.append(self.load(id))
            except Refusal as refusal:
                self.replies.post_unsaved(room, str(refusal))
        return found

    def open_ids(self, room: Address) -> list[int]:
        rooms = self.settings.linked(room)
        return sorted(id for each in rooms for id in self.store.open_matches(each))

    def seatings(self, person: Person, room: Address | None) -> Sequence[Seating]:
        """Return a person's seats in this room and those linked to it, or for `None` anywhere."""
        seatings = self.store.seatings(person.key)
        if room is None or not seatings:
            return seatings
        keys = [room_key(each) for each in self.settings.linked(room)]
        return [seating for seating in seatings if seating.room in keys]
