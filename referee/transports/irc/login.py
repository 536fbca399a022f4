"""From an open socket to a welcome: capabilities, logging in, and getting our nick."""

import random
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field

import structlog

from referee.core.values.text import clean
from referee.transports.base import NetworkError
from referee.transports.irc.capabilities import Capabilities
from referee.transports.irc.names import Folding
from referee.transports.irc.nickserv import NickServ
from referee.transports.irc.sasl import Sasl
from referee.transports.irc.settings import IrcSettings
from referee.transports.irc.wire import Line, Wire

log = structlog.get_logger()

_PATIENCE = 60
_NICK_RETRY = 120


@dataclass(frozen=True)
class Credentials:
    tls: ssl.SSLContext | None
    password: str | None = field(repr=False)
    server_password: str | None = field(repr=False)


class Login:
    def __init__(self, wire: Wire, settings: IrcSettings, password: str | None) -> None:
        self._wire = wire
        self._settings = settings
        self._password = password
        self._nick_wanted = self._nick_tried = settings.nick
        self._welcomed = False
        self._greeted = False
        self.capabilities = Capabilities(wire, wants_sasl=settings.logs_in)
        self._sasl = Sasl(wire, self.capabilities, settings, password)
        self.done = False
        self.fold = Folding()
        self.features: dict[str, str] = {}
        """The features that the server lists in ISUPPORT, with their values."""
        self.on_done: Callable[[], None] = lambda: None

        self.capabilities.on_agreed = self._sasl.begin
        self.capabilities.on_withdrawn = self._check_accounts
        wire.on("nicknameinuse nickcollision unavailresource", self._try_another_nick)
        wire.on("erroneusnickname", self._nick_refused)
        wire.on("passwdmismatch yourebannedcreep", self._turned_away)
        wire.on("error", self._closing)
        wire.on("welcome", self._welcome)
        wire.on("featurelist", self._note_features)
        wire.on("endofmotd nomotd", self._greeting_ended)
        wire.on("loggedout", self._logged_out)
        wire.on("quit nick", self._nick_freed)
        wire.after(_PATIENCE, self._time_out)

    @property
    def has_accounts(self) -> bool:
        """Whether the server says, with each message, which account its sender is logged in to."""
        return "account-tag" in self.capabilities.enabled

    def is_us(self, nick: str) -> bool:
        return self.fold(nick) == self.fold(self._wire.nick)

    def _try_another_nick(self, _: Line) -> None:
        if self._welcomed:
            return
        nick = self._settings.nick
        # Nine characters fit every server.
        numbered = f"{nick[:6]}{random.randrange(1000)}"
        self._nick_tried = f"{nick}_" if self._nick_tried == nick else numbered
        self._wire.send_unpaced(f"NICK {self._nick_tried}")

    def _nick_refused(self, line: Line) -> None:
        if self._nick_tried == self._settings.nick and not self._welcomed:
            self._fail(f"The server refuses the nick {self._nick_tried}: {_reason(line)}.")
        elif self._nick_tried == f"{self._settings.nick}_":
            self._try_another_nick(line)

    def _turned_away(self, line: Line) -> None:
        self._fail(f"The server turned us away: {_reason(line)}.")

    def _closing(self, line: Line) -> None:
        # ngIRCd has no other way to say that its password is wrong.
        if not self._welcomed and "password" in _reason(line).lower():
            self._fail(f"The server turned us away ({_reason(line)}): check server_password_env.")
        self._wire.end(ConnectionError(_reason(line)))

    def _welcome(self, _: Line) -> None:
        self._welcomed = True
        self._check_accounts()

    def _check_accounts(self) -> None:
        if self._settings.require_accounts and not self.has_accounts:
            self._fail("require_accounts is set, but the server does not offer account-tag.")

    def _note_features(self, line: Line) -> None:
        # The library's own list leaves out features that have no value, such as WHOX.
        for feature in line.parameters[1:-1]:
            name, _, value = feature.partition("=")
            self.features[name] = value
            if name == "CASEMAPPING":
                self.fold.follow(value)

    def _greeting_ended(self, _: Line) -> None:
        if not self._welcomed or self._greeted:
            return
        self._greeted = True
        self._wire.cancel(self._time_out)
        if self._settings.logs_in and not self._sasl.succeeded:
            network = self.features.get("NETWORK", "")
            NickServ(self._wire, self._settings, self._password, self.fold, network, self._finish)
        else:
            self._finish()

    def _finish(self) -> None:
        self.done = True
        if self.is_us(self._settings.account_name) and not self.is_us(self._nick_tried):
            # OFTC gives us the account's nick, and would log us out if we changed back.
            self._nick_wanted = self._wire.nick
        self._wire.after(_NICK_RETRY, self._regain_nick)
        if mode := self.features.get("BOT"):
            self._wire.command(f"MODE {self._wire.nick} +{mode}")
        log.info("irc connected", nick=self._wire.nick, accounts=self.has_accounts)
        self.on_done()

    def _logged_out(self, _: Line) -> None:
        if self.done and self._settings.logs_in:
            self._fail(f"The network logged us out of {self._settings.account_name}.")

    def _nick_freed(self, line: Line) -> None:
        if self.done and self.fold(line.nick) == self.fold(self._nick_wanted):
            self._regain_nick()

    def _regain_nick(self) -> None:
        if not self.is_us(self._nick_wanted):
            self._wire.command(f"NICK {self._nick_wanted}")
            self._wire.after(_NICK_RETRY, self._regain_nick)

    def _time_out(self) -> None:
        self._wire.end(TimeoutError(f"The server did not welcome us in {_PATIENCE} s."))

    def _fail(self, cause: str) -> None:
        # Once the settings have worked, it is worth connecting again.
        self._wire.end(ConnectionError(cause) if self.done else NetworkError(cause))


def _reason(line: Line) -> str:
    return clean(line.parameters[-1]).rstrip(".")
