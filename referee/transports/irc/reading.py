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

        self._take_name(incoming, our_nick)
        return incoming

    def _listed(self, entries: list[str], user: User) -> str | None:
        return listed(entries, user.mask, user.account, self._fold)

    def _take_name(self, incoming: Incoming, nick: str) -> None:
        """`nick:`, `nick,` and `@nick` are said to us. A bare nick may only be about us."""
        found = _ADDRESS.fullmatch(incoming.text)
        if found and self._fold(found["name"]) == self._fold(nick):
            incoming.text = found["rest"].strip()
            incoming.addressed = bool(found["at"]) or found["mark"] != " "
            incoming.named = not incoming.addressed
