"""Asking for the capabilities that we use, at the start and whenever the server's list changes."""

from collections.abc import Callable

from referee.transports.irc.wire import Line, Wire

_WANTED = {"account-notify", "account-tag", "batch", "chghost", "extended-join", "server-time"}


class Capabilities:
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
