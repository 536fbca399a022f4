"""Taking every trace of a person out of the store."""

import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

import msgspec

from referee.core.match.record import FREED, Match
from referee.core.storage.seeks import Seeks
from referee.core.storage.sets import Sets
from referee.core.storage.store import Store, person_scope
from referee.core.storage.tournaments import Tournaments
from referee.core.tournament.bracket import Tournament
from referee.core.values.documents import plain
from referee.core.values.messages import Person

T = TypeVar("T")

NOBODY = "someone"


class TransportNotes(NamedTuple):
    """One network's notes, from which only its transport knows how to erase a person."""

    store: Store
    network: str

    def keys(self) -> list[str]:
        query = "SELECT key FROM notes WHERE scope = ?"
        return [key for (key,) in self.store.db.execute(query, (f"network {self.network}",))]

    def recall(self, key: str, kind: type[T]) -> T | None:
        return self.store.recall(f"network {self.network}", key, kind)

    def remember(self, key: str, value: object) -> None:
        self.store.remember(f"network {self.network}", key, value)


def everyone(store: Store) -> dict[str, set[str]]:
    """Return the key of each person of whom anything is stored, with all their names."""
    people: dict[str, set[str]] = {}
    for (scope,) in store.db.execute(
        "SELECT DISTINCT scope FROM notes WHERE scope LIKE 'person %'"
    ):
        people[scope.removeprefix("person ")] = set()
    found = store.db.execute(
        "SELECT DISTINCT person, name FROM results WHERE person NOT NULL"
    ).fetchall()
    for match in _matches(store):
        humans = [player for player in (*match.players, *match.lobby.invited) if player.is_human]
        found += [(p.person.key, name) for p in humans for name in (p.name, p.person.name)]
        found += [(key, "") for key in (*match.former_holders, *match.lobby.barred)]
    for event in Tournaments(store).all():
        found += [(e.player.person.key, e.player.name) for e in event.entrants if e.player.is_human]
        found += [(person.key, person.name) for person in (event.organiser, *event.asked)]
    found += [(seek.person.key, seek.person.name) for seek in Seeks(store).all()]
    found += [(each.owner.key, each.owner.name) for each in Sets(store).all()]
    for key, name in found:
        if not key.startswith(f"{NOBODY}/"):
            people.setdefault(key.removesuffix(FREED), set()).update(filter(None, [name]))
    return people


def matches_of(store: Store, person: Person) -> list[Match]:
    """Return the matches whose records, states or logs can hold a person's name, words or deck."""

    def has_them(match: Match) -> bool:
        players = [*match.players, *match.lobby.invited]
        keys = [*(player.person.key for player in players), *match.former_holders]
        return person.key in keys or person.key + FREED in keys or match.room == person.address

    return list(filter(has_them, _matches(store)))


def erase(store: Store, person: Person, names: set[str]) -> int:
    """Erase a person, keeping others' results, and return how many matches were deleted."""
    db, theirs = store.db, (person.key, person.key + FREED)
    stand_in = Person(NOBODY, secrets.token_hex(8), NOBODY)
    ids = [match.id for match in matches_of(store, person)]
    store.delete_matches(ids)
    for match in _matches(store):
        _drop_from(store, match, person)
    db.execute("DELETE FROM standings WHERE person IN (?, ?)", theirs)
    db.execute(
        "UPDATE results SET person = ?, name = ?, side = iif(side = name, '#' || seat, side)"
        " WHERE person IN (?, ?)",
        (stand_in.key, NOBODY, *theirs),
    )
    for event in Tournaments(store).all():
        _replace_in(store, event, person, stand_in)
    naming = re.compile("|".join(rf"(?<!\w){re.escape(n)}(?!\w)" for n in (person.id, *names)))
    _clear_outbox(store, person, naming)
    _clear_notes(store, person, naming)
    _drop_unused_cards(store)
    return len(ids)


def compact(store: Store) -> None:
    """Rewrite the file, so that what was deleted is no longer in its free pages."""
    store.flush()
    store.db.execute("VACUUM")
    store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _matches(store: Store) -> Iterator[Match]:
    for (id,) in store.db.execute("SELECT id FROM matches").fetchall():
        with suppress(msgspec.DecodeError):
            yield from filter(None, [store.match(id)])


def _drop_unused_cards(store: Store) -> None:
    """Delete the pinned cards that nothing is played with, since they may hold a person's set."""
    used = {event.cards for event in Tournaments(store).all()}
    for (id,) in store.db.execute("SELECT id FROM matches").fetchall():
        try:
            used.update(match.terms.cards for match in filter(None, [store.match(id)]))
        except msgspec.DecodeError:
            return  # It may be mended, and would then need its cards.
    for (digest,) in store.db.execute("SELECT digest FROM card_sets").fetchall():
        if digest not in used:
            store.db.execute("DELETE FROM card_sets WHERE digest = ?", (digest,))


def _drop_from(store: Store, match: Match, person: Person) -> None:
    is_claiming = match.vote and match.vote.proposer.key == person.key
    if person.key in match.lobby.barred or is_claiming:
        match.lobby.barred = [key for key in match.lobby.barred if key != person.key]
        match.vote = None if is_claiming else match.vote
        store.save(match, computer=match.is_open and len(match.humans()) < len(match.players))


def _replace_in(store: Store, event: Tournament, person: Person, stand_in: Person) -> None:
    if event.organiser.key == person.key:
        event.organiser = stand_in
    event.asked = [other for other in event.asked if other.key != person.key]
    if (seed := event.entrant_for(person)) is not None:
        player = event.entrants[seed].player
        player.person, player.name = stand_in, NOBODY
    Tournaments(store).save(event)


def _clear_outbox(store: Store, person: Person, naming: re.Pattern[str]) -> None:
    """Delete unsent messages that are to the person, match `naming` or have any attachment."""
    for message in store.outgoing():
        asked = [key for key, _ in message.asks]
        words = " ".join([*plain(message.document), *message.mentions, *message.quiet, *asked])
        if message.to == person.address or message.attachment or naming.search(words):
            store.db.execute("DELETE FROM outbox WHERE id = ?", (message.id,))


def _clear_notes(store: Store, person: Person, naming: re.Pattern[str]) -> None:
    store.db.execute("DELETE FROM notes WHERE scope = ?", (person_scope(person),))
    for scope, key, value in store.db.execute(
        "SELECT * FROM notes WHERE value NOT NULL"
    ).fetchall():
        if key.startswith("unread ") and naming.search(str(msgspec.msgpack.decode(value))):
            store.remember(scope, key, None)
