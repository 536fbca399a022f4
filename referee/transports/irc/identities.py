"""Which person a connection is.

A connection's *proof* is its services account, or failing that its `nick!user@host`. A person's id
is simply the proof that they first had, so most people need no record. Only someone who holds a
seat under one proof and now has another is written down.
"""

import secrets
from collections.abc import Container

from referee.core.values.people import ACCOUNT
from referee.transports.base import Link, NetworkNotes

_STORE_KEY = "seated under another name"


def account_proof(account: str) -> str:
    return ACCOUNT + account


def is_account(proof: str) -> bool:
    return proof.startswith(ACCOUNT)


def first_nick(person: str) -> str:
    """Return the nick or account name in a person's id, which may not be their nick now."""
    return person.removeprefix(ACCOUNT).partition("!")[0]


def forget_seat(notes: NetworkNotes, person: str) -> None:
    """Erase the saved links between a player id and an account or hostmask that name `person`."""
    carried = notes.recall(_STORE_KEY, dict[str, str]) or {}
    others = {proof: other for proof, other in carried.items() if person not in (proof, other)}
    notes.remember(_STORE_KEY, others or None)


class Identities:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._carried = link.recall(_STORE_KEY, dict[str, str]) or {}
        """The id of each seated person whose proof has changed, keyed by the new proof."""

    def of(self, proof: str, online: Container[str]) -> str:
        """Return the player id for a new connection's account or hostmask, given the ids in use."""
        carried = self._carried.get(proof)
        person = carried if carried is not None and self._link.is_seated(carried) else proof
        if is_account(proof):
            return person
        has_moved = person != carried and person in self._carried.values()
        if person in online or (has_moved and self._link.is_seated(person)):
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
