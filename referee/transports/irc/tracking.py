"""Keeping the roster true to what the server reports."""

import re
from collections.abc import Callable

from referee.transports.irc.channels import Channels
from referee.transports.irc.registration import Login
from referee.transports.irc.roster import Roster, User
from referee.transports.irc.wire import Line, Wire

_NETSPLIT = re.compile(r"[\w*-]+(\.[\w*-]+)+ [\w*-]+(\.[\w*-]+)+")
"""The reason given for each QUIT in a netsplit: two servers' names. Users cannot give it."""


class Tracker:
    def __init__(self, wire: Wire, login: Login, channels: Channels, roster: Roster) -> None:
        self._wire = wire
        self._login = login
        self._channels = channels
        self._roster = roster
        self._askers: dict[str, list[Callable[[User | None], None]]] = {}
        self._whois: dict[str, Line] = {}
        self.on_join: Callable[[str], None] = lambda person: None

        wire.on("join", self._joined)
        wire.on("part", lambda line: self._left(line.nick, line.parameters[0], "parted"))
        wire.on("kick", self._kicked)
        wire.on("quit", self._quit)
        wire.on("nosuchnick", self._missing)
        wire.on("nick", self._renamed)
        wire.on("account", self._logged_in)
        wire.on("chghost", self._rehosted)
        wire.on("whoreply", self._listed)
        wire.on("whospcrpl", self._listed_with_account)
        wire.on("whoisuser", self._whois_user)
        wire.on("whoisaccount", self._whois_account)
        wire.on("endofwhois", self._whois_ended)

    def look_up(self, nick: str, answered: Callable[[User | None], None]) -> None:
        """Send a WHOIS for a nick, and later call `answered` with its user, or `None` if unused."""
        self._askers.setdefault(self._login.fold(nick), []).append(answered)
        self._wire.send(f"WHOIS {nick}")
        self._wire.allowance.spend()  # Servers count it as two lines.

    def _see(self, nick: str, userhost: str, account: str | None, room: str | None) -> User:
        # An account is no use unless each message bears it too.
        if account in ("*", "0") or not self._login.has_accounts:
            account = None
        return self._roster.see(nick, userhost, account, room)

    def _joined(self, line: Line) -> None:
        name, *extended = line.parameters
        channel = self._channels.called(name)
        if channel is None:
            return
        if self._login.is_us(line.nick):
            self._roster.empty(channel.room)  # A bouncer joins again without having left.
            self._channels.enter(channel)
            return
        holder = self._roster.called(line.nick)
        if holder is not None and channel.room in holder.rooms:
            self._roster.forget(holder)  # We missed their going, so this may be someone else.
        account = extended[0] if extended else line.account
        self.on_join(self._see(line.nick, line.userhost, account, channel.room).person)

    def _kicked(self, line: Line) -> None:
        name, nick, *_ = line.parameters
        self._left(nick, name, f"kicked by {line.nick}")

    def _left(self, nick: str, name: str, reason: str) -> None:
        channel = self._channels.called(name)
        if channel is None:
            return
        if self._login.is_us(nick):
            self._roster.empty(channel.room)
            self._channels.put_out(channel, reason)
        elif user := self._roster.called(nick):
            self._roster.leave(user, channel.room)
            if not user.rooms:
                self._roster.note_absence(user.person)

    def _quit(self, line: Line) -> None:
        if user := self._roster.called(line.nick):
            if _NETSPLIT.fullmatch(line.parameters[0]):
                self._roster.note_split(user)
            self._roster.forget(user)
            self._roster.note_absence(user.person)

    def _missing(self, line: Line) -> None:
        if user := self._roster.called(line.parameters[1]):
            self._roster.forget(user)

    def _renamed(self, line: Line) -> None:
        user = self._roster.called(line.nick)
        if user is not None and user.rooms:
            self._roster.rename(user, line.parameters[0])

    def _logged_in(self, line: Line) -> None:
        self._see(line.nick, line.userhost, line.parameters[0], None)

    def _rehosted(self, line: Line) -> None:
        username, host = line.parameters
        if user := self._roster.called(line.nick):
            self._roster.change(user, f"{username}@{host}", user.account)

    def _listed(self, line: Line) -> None:
        _, name, username, host, _, nick, *_ = line.parameters
        user = self._roster.called(nick)
        account = user.account if user is not None and user.rooms else None
        self._count(name, nick, f"{username}@{host}", account)

    def _listed_with_account(self, line: Line) -> None:
        _, name, username, host, nick, account = line.parameters
        self._count(name, nick, f"{username}@{host}", account)

    def _count(self, name: str, nick: str, userhost: str, account: str | None) -> None:
        channel = self._channels.called(name)
        if channel is not None and channel.joined and not self._login.is_us(nick):
            self._see(nick, userhost, account, channel.room)

    def _whois_user(self, line: Line) -> None:
        _, nick, username, host, *_ = line.parameters
        self._whois[self._login.fold(nick)] = Line(nick, f"{username}@{host}", None, [])

    def _whois_account(self, line: Line) -> None:
        _, nick, account, *_ = line.parameters
        if found := self._whois.get(self._login.fold(nick)):
            self._whois[self._login.fold(nick)] = found._replace(account=account)

    def _whois_ended(self, line: Line) -> None:
        nick = self._login.fold(line.parameters[1])
        found = self._whois.pop(nick, None)
        if askers := self._askers.pop(nick, None):
            user = self._see(found.nick, found.userhost, found.account, None) if found else None
            for answered in askers:
                answered(user)
