"""Logging in before the welcome: with a certificate if there is one, and then with a password."""

import base64

from referee.transports.base import NetworkError
from referee.transports.irc.capabilities import Capabilities
from referee.transports.irc.settings import IrcSettings
from referee.transports.irc.wire import Line, Wire

_CHUNK = 400


class Sasl:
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
        self._was_rejected = False
        self.succeeded = False

        wire.on("authenticate", self._answer)
        wire.on("saslmechs", lambda line: self._keep_only(line.parameters[1]))
        wire.on("saslsuccess", self._accepted)
        wire.on("saslfail sasltoolong saslaborted nicklocked", self._rejected)

    def begin(self) -> None:
        """Log in if the server has a mechanism that suits, and then let it welcome us."""
        if "sasl" not in self._capabilities.enabled:
            self._answers.clear()
        elif mechanisms := self._capabilities.offered.get("sasl"):
            self._keep_only(mechanisms)
        self._try_next()

    def _keep_only(self, mechanisms: str) -> None:
        for mechanism in self._answers.keys() - mechanisms.split(","):
            del self._answers[mechanism]

    def _try_next(self) -> None:
        self._trying = next(iter(self._answers), None)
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
        answer = base64.b64encode(self._answers[self._trying].encode()).decode()
        # The last chunk must be a short one, even if that makes it empty.
        for start in range(0, len(answer) + 1, _CHUNK):
            self._wire.send_unpaced(f"AUTHENTICATE {answer[start : start + _CHUNK] or '+'}")

    def _accepted(self, _: Line) -> None:
        self.succeeded, self._trying = True, None
        self._wire.send_unpaced("CAP END")

    def _rejected(self, _: Line) -> None:
        if self._trying is not None:
            # A mechanism that the server turns out not to have is gone already.
            self._was_rejected |= self._answers.pop(self._trying, None) is not None
            self._try_next()
