"""From a PRIVMSG to what the core hears."""

from referee.core.messages import Address, Incoming, Person
from referee.core.words import clean
from referee.transports.irc.names import Folding, listed
from referee.transports.irc.roster import User
from referee.transports.irc.settings import IrcSettings

BRIDGE = "bridge:"
"""How the id of everyone who speaks through a bridge begins."""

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
        """What follows `nick:`, `nick,` or `@nick`. A bare `nick is slow` is conversation."""
        text = text.lstrip()
        mentioned = text.startswith("@")
        text = text.removeprefix("@")
        name, rest = text[: len(nick)], text[len(nick) :]
        marks = (":", ",", " ") if mentioned else (":", ",")
        if self._fold(name) == self._fold(nick) and rest.startswith(marks):
            return rest[1:].strip()
        return None
