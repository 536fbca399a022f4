"""From an open socket to a welcome: capabilities, logging in, and getting our nick."""

import base64
import random
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field

import structlog

from referee.core.values.text import clean
from referee.transports.base import NetworkError
from referee.transports.irc.irc_settings import IrcSettings
from referee.transports.irc.nicks_and_masks import MASK, Folding
from referee.transports.irc.nickserv import NickServ
from referee.transports.irc.wire import Line, Wire

log = structlog.get_logger()

_PATIENCE = 60
_NICK_RETRY = 120
_WANTED = {"account-notify", "account-tag", "batch", "chghost", "extended-join", "server-time"}
_SASL_CHUNK = 400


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
        self._is_nick_refused = False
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
        # Services hold a nick for a while with the same reply, so only a second one is definite.
        if self._is_nick_refused and not self._welcomed:
            self._fail(f"The server refuses the nick {self._settings.nick}: {_reason(line)}.")
        self._is_nick_refused = True
        self._try_another_nick(line)

    def _turned_away(self, line: Line) -> None:
        self._fail(f"The server turned us away: {_reason(line)}.")

    def _closing(self, line: Line) -> None:
        # ngIRCd has no other way to say that its password is wrong.
        if not self._welcomed and "password" in _reason(line).lower():
            self._fail(f"The server turned us away ({_reason(line)}): check server_password_env.")
        self._wire.end(ConnectionError(_reason(line)))

    def _welcome(self, _: Line) -> None:
        if self._welcomed:
            # All that we knew of the server is stale, and what we sent meanwhile is lost.
            self._wire.end(ConnectionError("The bouncer has connected to its server anew."))
        self._welcomed = True

    def warn_of_unknown_accounts(self) -> None:
        """Log a warning if the settings name accounts on a server that never says who has one."""
        entries = (*self._settings.operators, *self._settings.bridges)
        names = [entry for entry in entries if not MASK.fullmatch(entry)]
        if names and self.done and not self.has_accounts:
            advice = 'in operators and bridges write "*!*@HOST", with the host that /whois shows'
            log.warning("the irc server gives no accounts", never_match=names, advice=advice)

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
        self._check_accounts()
        if not self._wire.is_open:
            return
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
        self.warn_of_unknown_accounts()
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


class Capabilities:
    """The capabilities that we ask for, at the start and whenever the server's list changes."""

    def __init__(self, wire: Wire, *, wants_sasl: bool) -> None:
        self._wire = wire
        self._wants_sasl = wants_sasl
        self._is_agreed = False
        self.offered: dict[str, str] = {}
        """The server's capabilities, each with its value, such as SASL's list of mechanisms."""
        self.enabled: set[str] = set()
        self.on_agreed: Callable[[], None] = lambda: None
        """A callback that is made once, when the first request has been answered."""
        self.on_withdrawn: Callable[[], None] = lambda: None

        wire.on("cap", self._negotiate)

    def _negotiate(self, line: Line) -> None:
        _, verb, *more_follows, words = line.parameters
        named = {name: value for name, _, value in (word.partition("=") for word in words.split())}
        if verb == "LS":
            self.offered |= named
            wanted = _WANTED | {"sasl"} if self._wants_sasl else _WANTED
            if not more_follows and not self._request(wanted & self.offered.keys()):
                self._agree()
        elif verb == "NEW":
            self.offered |= named
            self._request((_WANTED & named.keys()) - self.enabled)
        elif verb == "DEL":
            self.enabled.difference_update(named)
            self.on_withdrawn()
        elif verb == "ACK":
            self.enabled.update(named)
            self._agree()
        elif verb == "NAK":
            self._agree()

    def _request(self, names: set[str]) -> bool:
        if names:
            self._wire.send_unpaced(f"CAP REQ :{' '.join(sorted(names))}")
        return bool(names)

    def _agree(self) -> None:
        if not self._is_agreed:
            self._is_agreed = True
            self.on_agreed()


class Sasl:
    """A login before the welcome: with a certificate if there is one, and then with a password."""

    def __init__(
        self, wire: Wire, capabilities: Capabilities, settings: IrcSettings, password: str | None
    ) -> None:
        self._wire = wire
        self._capabilities = capabilities
        self._settings = settings
        self._answers: dict[str, str] = {}
        """The answer for each mechanism that is left to try, in order."""
        if settings.cert_file is not None:
            self._answers["EXTERNAL"] = settings.account or ""
        if password is not None:
            self._answers["PLAIN"] = f"\0{settings.account_name}\0{password}"
        self._trying: str | None = None
        self._has_answered = False
        self._was_rejected = False
        self.succeeded = False

        wire.on("authenticate", self._answer)
        wire.on("saslmechs", lambda line: self._keep_only(line.parameters[1]))
        wire.on("saslsuccess", self._accepted)
        # Only services can judge a login. While they are away the server fails it or aborts it.
        wire.on("saslfail sasltoolong nicklocked", lambda _: self._failed(self._has_answered))
        wire.on("saslaborted", lambda _: self._failed(False))

    def begin(self) -> None:
        """Start a SASL login, or go on with registration if no mechanism is usable."""
        if "sasl" not in self._capabilities.enabled:
            self._answers.clear()
        elif mechanisms := self._capabilities.offered.get("sasl"):
            self._keep_only(mechanisms)
        self._try_next()

    def _keep_only(self, mechanisms: str) -> None:
        for mechanism in self._answers.keys() - mechanisms.split(","):
            del self._answers[mechanism]

    def _try_next(self) -> None:
        self._trying, self._has_answered = next(iter(self._answers), None), False
        if self._trying is not None:
            self._wire.send_unpaced(f"AUTHENTICATE {self._trying}")
        elif self._was_rejected:
            account, advice = self._settings.account_name, self._settings.login_advice
            self._wire.end(NetworkError(f"SASL login as {account} failed: {advice}."))
        else:
            self._wire.send_unpaced("CAP END")

    def _answer(self, _: Line) -> None:
        if self._trying is None:
            return
        self._has_answered = True
        answer = base64.b64encode(self._answers[self._trying].encode()).decode()
        # The last chunk must be a short one, even if that makes it empty.
        for start in range(0, len(answer) + 1, _SASL_CHUNK):
            self._wire.send_unpaced(f"AUTHENTICATE {answer[start : start + _SASL_CHUNK] or '+'}")

    def _accepted(self, _: Line) -> None:
        self.succeeded, self._trying = True, None
        self._wire.send_unpaced("CAP END")

    def _failed(self, is_rejection: bool) -> None:
        if self._trying is not None:
            # A mechanism that the server turns out not to have is gone already.
            if self._answers.pop(self._trying, None) is not None:
                self._was_rejected = is_rejection
            self._try_next()
