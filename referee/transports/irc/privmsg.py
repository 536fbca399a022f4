"""Turning a PRIVMSG into the `Incoming` that the core hears."""

import re
from collections import defaultdict
from time import monotonic

import structlog
from msgspec.structs import replace

from referee.core.values.messages import Address, Incoming, Person
from referee.core.values.text import clean
from referee.transports.irc.bursts import Burst
from referee.transports.irc.identities import is_account
from referee.transports.irc.irc_settings import IrcSettings
from referee.transports.irc.nicks_and_masks import Folding, listed
from referee.transports.irc.roster import User
from referee.transports.relays import relayed, without_edit_mark

log = structlog.get_logger()

BRIDGE = "bridge:"
"""The prefix of the id of everyone who speaks through a bridge."""

_ADDRESS = re.compile(r" *(?P<at>@)?(?P<name>[^ :,]+)(?P<mark>[:, ])(?P<rest>.*)")
_REPLIES = (
    # The quotation runs to the last closing mark, since it may hold one itself.
    re.compile(r' *<(?P<name>[^<>"]{1,64}) ".*">(?: |$)(?P<rest>.*)'),
    re.compile(r' *(?P<name>[^"]{1,64}): ".*" <-(?: |$)(?P<rest>.*)'),
)
_LOG_PAUSE = 600
_WHOSE = "That came right behind another's line, so I cannot tell whose. Wait, and send it again."
_NO_ACCOUNT = "Log in to your account with NickServ first: I only referee logged-in players here."


class Reader:
    def __init__(self, network: str, settings: IrcSettings, fold: Folding) -> None:
        self._network = network
        self._settings = settings
        self._fold = fold
        self._next_log: dict[str, float] = {}
        self._bursts: dict[tuple[str, Address], Burst] = defaultdict(Burst)

    def person(self, user: User) -> Person:
        return Person(self._network, user.person, user.nick, is_guest=not is_account(user.person))

    def incoming(self, user: User, room: str | None, text: str, our_nick: str) -> Incoming | None:
        """Convert a user's text to an `Incoming`, or `None` for a bridge's own or private text."""
        address = None if room is None else Address(self._network, room)
        bridge = self._listed(self._settings.bridges, user)
        # A bridge is named after its entry, so that its users keep their seats if it changes nick.
        person = Person(self._network, BRIDGE + bridge, user.nick) if bridge else self.person(user)
        incoming = Incoming(person, address, clean(text))
        if bridge:
            spoken = self._through(bridge, incoming) if room else None
            return self._new_words(spoken, our_nick) if spoken else None
        incoming = replace(incoming, also_known_as=(user.mask, user.proof))
        if self._settings.require_accounts and user.account is None:
            incoming = replace(incoming, unplayable=_NO_ACCOUNT)
        elif self._listed(self._settings.operators, user):
            incoming = replace(incoming, operator=True)
        return self._new_words(incoming, our_nick)

    def _listed(self, entries: list[str], user: User) -> str | None:
        return listed(entries, user.mask, user.account, self._fold)

    def _through(self, bridge: str, incoming: Incoming) -> Incoming | None:
        spoken = relayed(without_edit_mark(incoming), self._settings.bridge_form)
        named, burst = spoken.person.id if spoken else None, self._bursts[bridge, incoming.origin]
        if burst.is_in_doubt(named, incoming.text, monotonic()) and spoken:
            return replace(spoken, unplayable=_WHOSE)
        if spoken is None and monotonic() >= self._next_log.get(bridge, 0):
            self._next_log[bridge] = monotonic() + _LOG_PAUSE
            log.warning("irc bridge line not understood", bridge=bridge, quiet_for=_LOG_PAUSE)
        return spoken

    def _new_words(self, incoming: Incoming, nick: str) -> Incoming:
        # An edited reply has its mark on either side of the quotation.
        incoming = self._without_quotation(without_edit_mark(incoming), nick)
        return self._without_name(without_edit_mark(incoming), nick)

    def _without_quotation(self, incoming: Incoming, nick: str) -> Incoming:
        """Return a reply without the text it quotes, with `named` set if it replies to `nick`."""
        for form in _REPLIES:
            if found := form.fullmatch(incoming.text):
                is_to_us = self._fold(found["name"]) == self._fold(nick)
                return replace(incoming, text=found["rest"], named=is_to_us)
        return incoming

    def _without_name(self, incoming: Incoming, nick: str) -> Incoming:
        """Strip a leading `nick`, setting `addressed` if it has `@`, `:` or `,`, else `named`."""
        found = _ADDRESS.fullmatch(incoming.text)
        if not found or self._fold(found["name"]) != self._fold(nick):
            return incoming
        addressed = bool(found["at"]) or found["mark"] != " "
        return replace(
            incoming, text=found["rest"].strip(), addressed=addressed, named=not addressed
        )
