"""Logging in after the welcome, on a server that has no SASL for us.

Services word their answers as they like, so we ask the server whether we are logged in. Nothing
that NickServ says is logged: it may quote the password.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from referee.core.values.text import clean
from referee.transports.base import NetworkError
from referee.transports.irc.irc_settings import IrcSettings
from referee.transports.irc.nicks_and_masks import Folding
from referee.transports.irc.wire import Line, Wire

_NICKSERV = "nickserv"
_PATIENCE = 20
_REST_OF_ANSWER = 0.2
"""Seconds to wait for more of NickServ's lines, so that one WHOIS follows them all."""
_WRONG_PASSWORD = re.compile("invalid password|incorrect password|password incorrect")


@dataclass
class NickServ:
    """A login that begins as soon as it is made, and calls `done` or ends the connection."""

    _wire: Wire
    _settings: IrcSettings
    _password: str | None
    _fold: Folding
    _network: str
    _done: Callable[[], None]

    def __post_init__(self) -> None:
        self._is_finished = False
        self._is_logged_in = False
        self._is_service = False
        self._has_looked = False
        self._server = ""

        self._on("whoisaccount 307", self._whois_logged_in)
        self._on("whoisoperator 309 310", self._whois_service)
        self._on("whoisserver", self._whois_server)
        self._on("endofwhois", self._whois_ended)
        self._on("unknowncommand", self._no_command)
        self._on("privnotice", self._noticed)
        self._on("loggedin umode", lambda _: self._check_soon())
        self._wire.after(_PATIENCE, self._give_up)
        self._check()  # A certificate or a bouncer may have logged us in already.

    def _on(self, events: str, handle: Callable[[Line], object]) -> None:
        def unless_finished(line: Line) -> None:
            if not self._is_finished:
                handle(line)

        self._wire.on(events, unless_finished)

    def _check(self) -> None:
        self._wire.command(f"WHOIS {self._wire.nick}")

    def _check_soon(self) -> None:
        self._wire.after(_REST_OF_ANSWER, self._check)

    def _is_about(self, line: Line, nick: str) -> bool:
        return self._fold(line.parameters[1]) == self._fold(nick)

    def _whois_logged_in(self, line: Line) -> None:
        self._is_logged_in |= self._is_about(line, self._wire.nick)

    def _whois_service(self, line: Line) -> None:
        # Only the network can make someone an operator or a service. Anyone might take the nick.
        self._is_service |= self._is_about(line, _NICKSERV)

    def _whois_server(self, line: Line) -> None:
        if self._is_about(line, _NICKSERV):
            self._server = line.parameters[2]

    def _whois_ended(self, line: Line) -> None:
        if self._is_logged_in:
            self._is_finished = True
            self._wire.cancel(self._give_up)
            self._wire.cancel(self._check)
            self._done()
        elif not self._has_looked:
            self._has_looked = True
            self._wire.command("WHOIS NickServ")
        elif self._is_about(line, _NICKSERV) and not self._is_service:
            # Services that are split off look just like none at all.
            self._fail("the server does not offer SASL now, and has no NickServ that is a service")
        elif self._is_about(line, _NICKSERV):
            # The server passes this command to its services only, whoever has the nick by then.
            self._identify("NICKSERV ")

    def _no_command(self, line: Line) -> None:
        if self._is_about(line, _NICKSERV) and self._is_service:
            self._identify(f"PRIVMSG NickServ@{self._server} :")

    def _identify(self, route: str) -> None:
        if self._password is None:
            return
        account = self._settings.account_name
        if self._fold(account) == self._fold(self._wire.nick):
            arguments = self._password
        elif self._network == "OFTC":
            arguments = f"{self._password} {account}"
        else:
            arguments = f"{account} {self._password}"
        self._wire.command(f"{route}IDENTIFY {arguments}")

    def _noticed(self, line: Line) -> None:
        if self._fold(line.nick) != _NICKSERV:
            return
        if self._is_service and _WRONG_PASSWORD.search(clean(line.parameters[-1]).lower()):
            self._fail(f"NickServ refused; {self._settings.login_advice}", NetworkError)
        self._check_soon()

    def _give_up(self) -> None:
        advice = f"see that the account is registered, and {self._settings.login_advice}"
        self._fail(f"NickServ did not accept it in {_PATIENCE} s; {advice}")

    def _fail(self, cause: str, kind: type[Exception] = ConnectionError) -> None:
        self._wire.end(kind(f"Login as {self._settings.account_name} failed: {cause}."))
