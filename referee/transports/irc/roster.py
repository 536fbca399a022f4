"""Who holds each nick, which person that is, and which of our channels they are in."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from referee.transports.base import Link
from referee.transports.irc.identities import Identities, account_proof, is_account, is_stand_in
from referee.transports.irc.nicks_and_masks import Folding

_MOST_VISITORS = 500
_LONGEST_SPLIT = 15 * 60
_SAY_WORD = "To get your seat back, tell me !back and your word. Or say !claim in the channel."


@dataclass(eq=False)
class User:
    """One client of the server. With no `rooms` it is a visitor, and can quit or rename unseen."""

    nick: str
    userhost: str
    account: str | None = None
    person: str = ""
    proof: str = ""
    rooms: set[str] = field(default_factory=set)
    spoke_at: float = 0.0

    @property
    def mask(self) -> str:
        return f"{self.nick}!{self.userhost}"


class Roster:
    def __init__(self, link: Link, fold: Folding) -> None:
        self._link = link
        self._identities = Identities(link)
        self._fold = fold
        self._by_nick: dict[str, User] = {}
        self._by_person: dict[str, list[User]] = {}
        self._visitors: dict[User, None] = {}
        """The users who are in none of our channels, oldest first."""
        self._split_at: dict[str, float] = {}
        self.on_arrival: Callable[[str], None] = lambda person: None
        """A callback that is given the id of each person who may have come within reach."""

    def called(self, nick: str) -> User | None:
        return self._by_nick.get(self._fold(nick))

    def find(self, person: str) -> User | None:
        """Return the connection from which a person last spoke, or `None` if they have none."""
        return max(self._by_person.get(person, ()), key=lambda user: user.spoke_at, default=None)

    def users_in(self, room: str) -> list[User]:
        return [user for user in self._by_nick.values() if room in user.rooms]

    def may_be_in(self, room: str, person: str) -> bool:
        """Return whether a person is in the room, or was cut off by a netsplit that may heal."""
        users = self._by_person.get(person, ())
        return self._is_split_off(person) or any(room in user.rooms for user in users)

    def _is_split_off(self, person: str) -> bool:
        return person in self._split_at and monotonic() < self._split_at[person] + _LONGEST_SPLIT

    def needs_word(self, person: str) -> bool:
        return self._identities.is_locked(person)

    def note_absence(self, person: str) -> None:
        """Lock the id of a guest who is gone, unless a netsplit has only cut them off."""
        if self._is_split_off(person):
            return
        self._identities.lock(person)
        if self.needs_word(person) and (visitor := self.find(person)):
            # We would not see them quit, or another take their place.
            self._relist(visitor, self._identities.of(visitor.proof, self._by_person))

    def try_word(self, user: User, word: str) -> None:
        """Give a user the id that their word unlocks, if it unlocks any."""
        if person := self._identities.unlock_with(word.lower(), user.proof):
            self._relist(user, person)

    def see(self, nick: str, userhost: str, account: str | None, room: str | None = None) -> User:
        """Add or update the user with this nick, put them in `room` if given, and return them."""
        user = self.called(nick)
        if user is not None and not user.rooms and user.userhost != userhost:
            self.forget(user)
            user = None
        if user is None:
            user = self._add(nick, userhost)
        if (user.userhost, user.account) != (userhost, account):
            self.change(user, userhost, account)
        if room is not None and room not in user.rooms:
            user.rooms.add(room)
            self._visitors.pop(user, None)
            self._split_at.pop(user.person, None)
            self.on_arrival(user.person)
        return user

    def speaks(self, user: User) -> None:
        user.spoke_at = monotonic()
        # A guest's id outlives their logging in only for as long as their seat does.
        borrowed = user.account is not None and user.person != user.proof
        if borrowed and not self._link.is_seated(user.person):
            self._relist(user, user.proof)
        # Likewise, a stand-in id lasts only while its seat does, or while the real one is taken.
        is_spare = is_stand_in(user.person) and not self._link.is_seated(user.person)
        if is_spare and not is_stand_in(own := self._identities.of(user.proof, self._by_person)):
            self._relist(user, own)

    def keep(self, user: User) -> None:
        """Save the account or hostmask of a user in a match. Call it after they may join one."""
        self._identities.keep(user.person, user.proof)

    def rename(self, user: User, nick: str) -> None:
        del self._by_nick[self._fold(user.nick)]
        if displaced := self.called(nick):
            self.forget(displaced)
        user.nick = nick
        self._by_nick[self._fold(nick)] = user
        self._reidentify(user)

    def change(self, user: User, userhost: str, account: str | None) -> None:
        user.userhost, user.account = userhost, account
        self._reidentify(user)

    def leave(self, user: User, room: str) -> None:
        user.rooms.discard(room)
        if not user.rooms:
            self._note_visitor(user)

    def empty(self, room: str) -> None:
        for user in self.users_in(room):
            self.leave(user, room)

    def note_split(self, user: User) -> None:
        if self._link.is_seated(user.person):
            now = monotonic()
            self._split_at = {
                p: at for p, at in self._split_at.items() if now < at + _LONGEST_SPLIT
            }
            self._split_at[user.person] = now

    def forget(self, user: User) -> None:
        del self._by_nick[self._fold(user.nick)]
        self._visitors.pop(user, None)
        self._unlist(user)

    def _add(self, nick: str, userhost: str) -> User:
        user = self._by_nick[self._fold(nick)] = User(nick, userhost)
        user.proof = self._proof(user)
        self._note_visitor(user)
        self._list(user, self._identities.of(user.proof, self._by_person))
        return user

    def _note_visitor(self, user: User) -> None:
        self._visitors[user] = None
        if len(self._visitors) > _MOST_VISITORS:
            self.forget(next(iter(self._visitors)))

    def _proof(self, user: User) -> str:
        if user.account is not None:
            return account_proof(self._fold(user.account))
        return f"{self._fold(user.nick)}!{user.userhost}"

    def _reidentify(self, user: User) -> None:
        before, user.proof = user.proof, self._proof(user)
        if before == user.proof:
            return
        self._unlist(user)
        if is_account(before):
            person = self._identities.of(user.proof, self._by_person)
        else:
            person = self._identities.after_change(
                user.person, user.proof, self._by_person, known=user.spoke_at > 0
            )
        self._identities.keep(person, user.proof)
        self._list(user, person)

    def _relist(self, user: User, person: str) -> None:
        self._unlist(user)
        self._list(user, person)

    def _list(self, user: User, person: str) -> None:
        user.person = person
        self._by_person.setdefault(person, []).append(user)
        self.on_arrival(person)
        if self._identities.awaits_word_from(user.proof):
            self._link.announce(person, _SAY_WORD, private=True)

    def _unlist(self, user: User) -> None:
        self._by_person[user.person].remove(user)
        if not self._by_person[user.person]:
            del self._by_person[user.person]
