"""From an open socket to a welcome: capabilities, SASL, and getting our nick."""

import base64
import random
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field

import structlog

from referee.core.values.text import clean
from referee.transports.base import NetworkError
from referee.transports.irc.names import Folding
from referee.transports.irc.settings import IrcSettings
from referee.transports.irc.wire import Line, Wire

log = structlog.get_logger()

_WANTED = {"account-notify", "account-tag", "chghost", "extended-join"}
_SASL_CHUNK = 400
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
        self._account = settings.account or settings.nick
        self._nick_tried = settings.nick
        self._offered: set[str] = set()
        self._enabled: set[str] = set()
        self._authenticated = False
        self._welcomed = False
        self.done = False
        self.fold = Folding()
        self.has_whox = False
        self.on_done: Callable[[], None] = lambda: None

        wire.on("cap", self._negotiate)
        wire.on("authenticate", self._authenticate)
        wire.on("saslsuccess", self._accepted)
        wire.on("saslfail sasltoolong saslaborted nicklocked", self._rejected)
        wire.on("nicknameinuse nickcollision unavailresource", self._try_another_nick)
        wire.on("erroneusnickname", self._nick_refused)
        wire.on("passwdmismatch yourebannedcreep", self._turned_away)
        wire.on("error", self._closing)
        wire.on("welcome", self._welcome)
        wire.on("featurelist", self._note_features)
        wire.on("endofmotd nomotd", self._finish)
        wire.on("quit nick", self._nick_freed)
        wire.after(_PATIENCE, self._time_out)

    @property
    def has_accounts(self) -> bool:
        """Whether the server says, with each message, which account its sender is logged in to."""
        return "account-tag" in self._enabled

    def _negotiate(self, line: Line) -> None:
        _, verb, *more_follows, names = line.parameters
        capabilities = {name.partition("=")[0] for name in names.split()}
        if verb == "LS":
            self._offered |= capabilities
            if not more_follows:
                self._request(self._offered & (_WANTED | {"sasl"} if self._password else _WANTED))
        elif verb == "ACK":
            self._enabled |= capabilities
            self._wire.send_unpaced("AUTHENTICATE PLAIN" if "sasl" in capabilities else "CAP END")
        elif verb == "NAK":
            self._wire.send_unpaced("CAP END")

    def _request(self, capabilities: set[str]) -> None:
        names = " ".join(sorted(capabilities))
        self._wire.send_unpaced(f"CAP REQ :{names}" if names else "CAP END")

    def _authenticate(self, _: Line) -> None:
        if self._password is None or self._welcomed:
            return
        answer = base64.b64encode(f"\0{self._account}\0{self._password}".encode()).decode()
        # The last chunk must be a short one, even if that makes it empty.
        for start in range(0, len(answer) + 1, _SASL_CHUNK):
            self._wire.send_unpaced(f"AUTHENTICATE {answer[start : start + _SASL_CHUNK] or '+'}")

    def _accepted(self, _: Line) -> None:
        self._authenticated = True
        self._wire.send_unpaced("CAP END")

    def _rejected(self, _: Line) -> None:
        variable = self._settings.password_env
        self._fail(f"SASL login as {self._account} failed: check the password in {variable}.")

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
        if self._password is not None and not self._authenticated:
            self._fail(f"The server does not offer SASL, so {self._account} cannot log in.")
        elif self._settings.require_accounts and not self.has_accounts:
            self._fail("require_accounts is set, but the server does not offer account-tag.")

    def _note_features(self, line: Line) -> None:
        # The library's own list leaves out features that have no value, such as WHOX.
        for feature in line.parameters[1:-1]:
            name, _, value = feature.partition("=")
            if name == "CASEMAPPING":
                self.fold.follow(value)
            elif name == "WHOX":
                self.has_whox = True

    def _finish(self, _: Line) -> None:
        if self._welcomed and not self.done:
            self.done = True
            self._wire.cancel(self._time_out)
            self._wire.after(_NICK_RETRY, self._regain_nick)
            log.info("irc connected", nick=self._wire.nick, accounts=self.has_accounts)
            self.on_done()

    def _nick_freed(self, line: Line) -> None:
        if self.fold(line.nick) == self.fold(self._settings.nick):
            self._regain_nick()

    def _regain_nick(self) -> None:
        if self.fold(self._wire.nick) != self.fold(self._settings.nick):
            self._wire.command(f"NICK {self._settings.nick}")
            self._wire.after(_NICK_RETRY, self._regain_nick)

    def _time_out(self) -> None:
        self._wire.end(TimeoutError(f"The server did not welcome us in {_PATIENCE} s."))

    def _fail(self, cause: str) -> None:
        self._wire.end(NetworkError(cause))


def _reason(line: Line) -> str:
    return clean(line.parameters[-1]).rstrip(".")
