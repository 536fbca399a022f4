"""Where a message for a room or a person can safely be sent at this moment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import monotonic

from referee.core.values.messages import Address
from referee.transports.base import Link
from referee.transports.irc.channels import Channels
from referee.transports.irc.identities import first_nick
from referee.transports.irc.nicks_and_masks import NICK
from referee.transports.irc.roster import Roster, User
from referee.transports.irc.tracking import Tracker
from referee.transports.irc.wire import Wire

_LONGEST_ABSENCE = 24 * 60 * 60
_COME_BACK = "come back to the channel under the same name"
_SAY_WORD = "tell me !back and your word, in private"
_WRITE_FIRST = "send me any private message to get it sooner"
_LET_ME = "allow private messages from me, then say anything"


class Absentees:
    """The people whose private messages cannot be delivered. This outlives a connection."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._since: dict[Address, float] = {}

    def missed(self, address: Address, advice: str) -> None:
        """Tell an unreachable person's room once, or drop their messages if no match needs them."""
        self._drop_expired()
        waiting = self._link.queues().get(address, ())
        message = next((message for message in waiting if message.about), None)
        if message is None:
            # No match depends on these, and they can ask again.
            self._drop(address)
            return
        if address not in self._since:
            self._since[address] = monotonic()
            self._link.undeliverable(message, advice)
        self._link.waits_for_person(address, True)

    def reached(self, address: Address) -> None:
        self._since.pop(address, None)

    def _drop_expired(self) -> None:
        for address, since in list(self._since.items()):
            if monotonic() > since + _LONGEST_ABSENCE:
                self._drop(address)

    def _drop(self, address: Address) -> None:
        self._since.pop(address, None)
        for message in list(self._link.queues().get(address, ())):
            self._link.abandon(message)


@dataclass
class Recipients:
    _wire: Wire
    _link: Link
    _channels: Channels
    _roster: Roster
    _tracker: Tracker
    _absentees: Absentees

    def __post_init__(self) -> None:
        self._held: set[Address] = set()
        self._told_of_delay: set[Address] = set()
        self.on_found: Callable[[Address, str], None] = lambda address, nick: None
        self.on_release: Callable[[], None] = lambda: None

    def target(self, address: Address) -> str | None:
        """Return the channel or nick to write to, or `None` if that is not certain.

        A nick is certain while its holder shares a channel with us, because then we hear at once if
        they give it up. Anyone else must be looked for each time.
        """
        if not address.private:
            channel = self._channels.of(address.target)
            return channel.name if channel is not None and channel.joined else None
        user = self._roster.find(address.target)
        return user.nick if user is not None and user.rooms else None

    def is_worth_trying(self, address: Address) -> bool:
        """Return whether an address is not paused, and can be written to or looked up now."""
        if address in self._held:
            return False
        can_look = address.private and self._channels.settled
        return can_look or self.target(address) is not None

    def look_for(self, address: Address) -> None:
        """Pause sending to a person, and ask the server whether they still have their last nick."""
        self._held.add(address)
        user = self._roster.find(address.target)
        nick = first_nick(address.target) if user is None else user.nick
        if user is not None or NICK.fullmatch(nick):
            self._tracker.look_up(nick, partial(self._looked, address))
        else:
            self._miss(address, _COME_BACK)

    def _looked(self, address: Address, holder: User | None) -> None:
        user = self._roster.find(address.target)
        if user is None:
            self._roster.note_absence(address.target)
            self._miss(
                address, _SAY_WORD if self._roster.needs_word(address.target) else _COME_BACK
            )
        elif user is holder or user.rooms:
            self._held.discard(address)
            self.on_found(address, user.nick)
        else:
            self._roster.forget(user)
            self._looked(address, holder)

    def refuses(self, address: Address, pause: float) -> None:
        """Stop sending to a refusing room for `pause` seconds, or to a person until they speak."""
        if address.private:
            self._miss(address, _LET_ME)
        else:
            self.pause(address, pause)

    def pause(self, address: Address, seconds: float) -> None:
        self._held.add(address)
        self._wire.after(seconds, partial(self._release, address))

    def delay(self, address: Address, seconds: float) -> None:
        """Pause an address because the server limits new targets, and tell the room once."""
        self.pause(address, seconds)
        waiting = [message for message in self._link.queues().get(address, ()) if message.about]
        if waiting and address not in self._told_of_delay:
            self._told_of_delay.add(address)
            self._link.delayed(waiting[-1], _WRITE_FIRST)

    def reached(self, address: Address) -> None:
        self._told_of_delay.discard(address)
        self._absentees.reached(address)

    def seen(self, person: str) -> None:
        if self._held:
            self._release(Address(self._link.name, person, private=True))

    def _miss(self, address: Address, advice: str) -> None:
        self._held.add(address)
        self._absentees.missed(address, advice)
        self._held &= self._link.queues().keys()

    def _release(self, address: Address) -> None:
        if address in self._held:
            self._held.remove(address)
            self._link.waits_for_person(address, False)
            self.on_release()
