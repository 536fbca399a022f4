"""From a PRIVMSG to what the core hears."""

import re

from referee.core.messages import Address, Incoming, Person
from referee.core.words import clean
from referee.transports.irc.names import Folding, listed
from referee.transports.irc.roster import User
from referee.transports.irc.settings import IrcSettings

BRIDGE = "bridge:"
"""How the id of everyone who speaks through a bridge begins."""

_ADDRESS = re.compile(r" *(?P<at>@)?(?P<name>[^ :,]+)(?P<mark>[:, ])(?P<rest>.*)")
_NO_ACCOUNT = "Log in to your account with NickServ first: I only referee logged-in players here."


class Reader:
    def __init__(self, network: str, settings: IrcSettings, fold: Folding) -> None:
        self._network = network
        self._settings = settings
        self._fold = fold

    def incoming(self, user: User, room: str | None, text: str, our_nick: str) -> Incoming | None:
        """`None` for what a bridge says on its own behalf."""
        address = None if room is None else Address(self._network, room)
        incoming = Incoming(Person(self._network, user.person, user.nick), address, clean(text))
        if bridge := self._listed(self._settings.bridges, user):
            # Named after its entry, so that its users keep their seats if it changes nick.
            incoming.person.id = BRIDGE + bridge
            relayed = incoming.relayed()
            if relayed is None or room is None:
                return None
            incoming = relayed
        elif self._settings.require_accounts and user.account is None:
            incoming.unplayable = _NO_ACCOUNT
        else:
            incoming.operator = self._listed(self._settings.operators, user) is not None

        rest = self._after_name(incoming.text, our_nick)
        if rest is not None:
            incoming.text, incoming.addressed = rest, True
        return incoming

    def _listed(self, entries: list[str], user: User) -> str | None:
        return listed(entries, user.mask, user.account, self._fold)

    def _after_name(self, text: str, nick: str) -> str | None:
        """What follows `nick:`, `nick,` or `@nick`.

        After a bare nick it must be one word: `referee help`, but not `referee is slow`.
        """
        found = _ADDRESS.fullmatch(text)
        if found is None or self._fold(found["name"]) != self._fold(nick):
            return None
        rest = found["rest"].strip()
        return rest if found["at"] or found["mark"] != " " or len(rest.split()) == 1 else None
