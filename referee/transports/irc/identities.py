"""Which person a connection is.

A connection's *proof* is its services account, or failing that its `nick!user@host`. A person's id
is simply the proof that they first had, so most people need no record. Only someone who holds a
seat under one proof and now has another is written down.

Others can have a guest's proof too. So once a guest with secrets has left, their id is locked, and
whoever comes with that proof has another id until they say the guest's word.
"""

import secrets
from collections.abc import Container

from referee.core.values.people import ACCOUNT
from referee.transports.base import Link, NetworkNotes

_STORE_KEY = "seated under another name"
_LOCKED_KEY = "left with secrets"


def account_proof(account: str) -> str:
    return ACCOUNT + account


def is_account(proof: str) -> bool:
    return proof.startswith(ACCOUNT)


def is_stand_in(person: str) -> bool:
    """Return whether an id was made up, because the one that its proof gives was not free."""
    return "#" in person.partition("@")[2]


def first_nick(person: str) -> str:
    """Return the nick or account name in a person's id, which may not be their nick now."""
    return person.removeprefix(ACCOUNT).partition("!")[0]


def forget_seat(notes: NetworkNotes, person: str) -> None:
    """Erase the saved links between a player id and an account or hostmask that name `person`."""
    carried = notes.recall(_STORE_KEY, dict[str, str]) or {}
    others = {proof: other for proof, other in carried.items() if person not in (proof, other)}
    notes.remember(_STORE_KEY, others or None)
    locked = notes.recall(_LOCKED_KEY, list[str]) or []
    notes.remember(_LOCKED_KEY, [other for other in locked if other != person] or None)


class Identities:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._carried = link.recall(_STORE_KEY, dict[str, str]) or {}
        """The id of each seated person whose proof has changed, keyed by the new proof."""
        self._locked = link.recall(_LOCKED_KEY, list[str]) or []

    def lock(self, person: str) -> None:
        """Keep a guest who has left from being recognised, if they have a word to say instead."""
        proof = next((proof for proof, each in self._carried.items() if each == person), person)
        if not (is_account(proof) or person in self._locked) and self._link.words_of(person):
            self._locked = [*filter(self.is_locked, self._locked), person]
            self._link.remember(_LOCKED_KEY, self._locked)

    def is_locked(self, person: str) -> bool:
        if person in self._locked and not self._link.words_of(person):
            self._unlock(person)  # Their next match must not find them locked.
        return person in self._locked

    def awaits_word_from(self, proof: str) -> bool:
        """Return whether a guest with this proof would have an id that is now locked."""
        return self.is_locked(self._carried.get(proof, proof))

    def unlock_with(self, word: str, proof: str) -> str | None:
        """Return the id that a word unlocks, if any, which from now on goes with `proof`."""
        person = next((each for each in self._locked if word in self._link.words_of(each)), None)
        if person is not None:
            self._unlock(person)
            self._carried.pop(proof, None)
            self._link.remember(_STORE_KEY, self._carried or None)
            self.keep(person, proof)
        return person

    def _unlock(self, person: str) -> None:
        self._locked = [other for other in self._locked if other != person]
        self._link.remember(_LOCKED_KEY, self._locked or None)

    def of(self, proof: str, online: Container[str]) -> str:
        """Return the player id for a new connection's account or hostmask, given the ids in use."""
        carried = self._carried.get(proof)
        person = carried if carried is not None and self._link.is_seated(carried) else proof
        if is_account(proof):
            return person
        has_moved = person != carried and person in self._carried.values()
        if (
            person in online
            or self.is_locked(person)
            or (has_moved and self._link.is_seated(person))
        ):
            return f"{proof}#{secrets.token_hex(4)}"
        return person

    def after_change(self, person: str, proof: str, online: Container[str], *, known: bool) -> str:
        """Return a guest's id after a login or hostmask change. `known` means they have spoken."""
        newcomer = self.of(proof, online)
        seated, seat_awaits = self._link.is_seated(person), self._link.is_seated(newcomer)
        if is_account(proof):
            return person if seated and not seat_awaits else newcomer
        return person if seated or (known and not seat_awaits) else newcomer

    def keep(self, person: str, proof: str) -> None:
        """If `person` is playing, save `proof` (account or hostmask) as their only identifier."""
        proofs = [other for other, holder in self._carried.items() if holder == person]
        needed = [] if person == proof else [proof]
        if proofs == needed or not self._link.is_seated(person):
            return
        carried = {
            other_proof: other
            for other_proof, other in self._carried.items()
            if other != person and other_proof != proof and self._link.is_seated(other)
        }
        if person != proof:
            carried[proof] = person
        if carried != self._carried:
            self._carried = carried
            self._link.remember(_STORE_KEY, carried or None)
