"""One connection to a server: lines in, paced lines out, and noticing when it has died."""

import asyncio
import contextlib
import re
import secrets
import socket
import ssl
import traceback
from collections import deque
from collections.abc import Callable
from datetime import datetime
from time import monotonic
from typing import Any, NamedTuple

import structlog
from irc.client_aio import AioConnection, AioReactor
from irc.connection import AioFactory
from jaraco.stream.buffer import LenientDecodingLineBuffer

from referee.transports.base import NetworkError
from referee.transports.irc.irc_settings import IrcSettings

log = structlog.get_logger()

_QUICKACK: int | None = getattr(socket, "TCP_QUICKACK", None)
BURST = 4
_NEXT_ADDRESS = 0.25
"""Seconds after which a server's next address is tried as well (RFC 8305)."""
_OUT_OF_DATE = (9, 10)
"""OpenSSL's codes for a certificate that is not yet valid, and for one that has expired."""
_BATCH_MEMBER = re.compile(r"@(?:\S*;)?batch=(?P<name>[^; ]+)")
_BATCH_BOUNDARY = re.compile(
    r"(?:@\S+ +)?(?::\S+ +)?BATCH +:?(?P<sign>[+-])(?P<name>\S+) *(?P<kind>\S*)", re.IGNORECASE
)
_HISTORY = re.compile("history|playback")
"""The kinds of batch that are history, such as `chathistory`. Others, like `netjoin`, are live."""


class Allowance:
    """The pace that a server tolerates: a burst of lines, and then one in each interval."""

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._whole_at = 0.0

    def wait(self, lines: int = 1) -> float:
        """Return the seconds until this many lines could be sent together."""
        return max(0.0, self._whole_at - (BURST - lines) * self._interval - monotonic())

    def spend(self) -> None:
        self._whole_at = max(self._whole_at, monotonic()) + self._interval


class Batches:
    """The batches in which a server or bouncer has wrapped lines to mark them as history."""

    def __init__(self) -> None:
        self._open_history: set[str] = set()

    def is_history(self, line: str) -> bool:
        """Return whether a line is in a batch of replayed chat. Pass it every line, in order."""
        member = _BATCH_MEMBER.match(line)
        is_history = member is not None and member["name"] in self._open_history
        if boundary := _BATCH_BOUNDARY.match(line):
            if boundary["sign"] == "+" and (is_history or _HISTORY.search(boundary["kind"])):
                self._open_history.add(boundary["name"])
            else:
                self._open_history.discard(boundary["name"])
        return is_history


class Line(NamedTuple):
    """One line from the server, with the user on whose behalf it was sent."""

    nick: str
    userhost: str
    account: str | None
    """The sender's account, from the `account` tag."""
    parameters: list[str]
    at: float | None = None
    """The `time` tag, in seconds. It is by the server's clock, so never compare it with ours."""

    @classmethod
    def of(cls, event: Any) -> "Line":
        nick, _, userhost = (event.source or "").partition("!")
        tags = {tag["key"]: tag["value"] for tag in event.tags}
        target = [] if event.target is None else [event.target]
        at = _seconds(tags.get("time"))
        return cls(nick, userhost, tags.get("account"), target + event.arguments, at)


def _seconds(stamp: str | None) -> float | None:
    try:
        return datetime.fromisoformat(stamp).timestamp() if stamp else None
    except ValueError:
        return None


class _Connection(AioConnection):  # type: ignore[misc]
    """The library's connection, made to outlive bytes that are not UTF-8 and handlers that fail."""

    buffer_class = LenientDecodingLineBuffer
    heard_at = 0.0

    def __init__(self, reactor: AioReactor, wire: "Wire") -> None:
        super().__init__(reactor)
        self._wire = wire
        self._batches = Batches()

    def process_data(self, new_data: bytes) -> None:
        super().process_data(new_data)
        self._wire.on_caught_up()
        # A server that uses Nagle's algorithm holds its next line until this one is acknowledged.
        # With no reply for the acknowledgement to ride on, that would be 40 ms from now.
        if _QUICKACK is not None and self.connected:
            with contextlib.suppress(OSError):
                self.transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, _QUICKACK, 1)

    def _process_line(self, line: str) -> None:
        self.heard_at = monotonic()
        # Not even the library may see these: it would follow an old change of our nick.
        if self._batches.is_history(line):
            return
        try:
            if self._wire.is_open:
                self._wire.on_raw_line(line)
            super()._process_line(line)
        except Exception as error:
            # The line, and so the error's own message, may hold a secret.
            where = traceback.format_tb(error.__traceback__)
            log.error("irc line skipped", error=type(error).__name__, where="".join(where))


class Wire:
    def __init__(self, settings: IrcSettings) -> None:
        self._settings = settings
        self._loop = asyncio.get_running_loop()
        self._reactor = AioReactor(on_connect=self._connected, loop=self._loop)
        self._connection = _Connection(self._reactor, self)
        self._commands: deque[tuple[str, ...]] = deque()
        self._pings: dict[str, Callable[[], object]] = {}
        self._peer = ""
        """The name of whatever is at the other end of the socket."""
        self._is_bounced = False
        self._timers: dict[object, asyncio.TimerHandle] = {}
        self._closed = asyncio.Event()
        self._ending: Exception | None = None
        self.allowance = Allowance(settings.line_interval)
        self.on_caught_up: Callable[[], None] = lambda: None
        """A callback for when every line that has been read is handled."""
        self.on_raw_line: Callable[[str], None] = lambda line: None
        self.on("cap", self._note_peer)
        self.on("welcome", self._note_server)
        self.on("pong", lambda line: self._answered(line.parameters[-1]))
        self.on("endofwho", lambda line: self._answered(line.parameters[1]))
        self.on("disconnect", lambda _: self.end(ConnectionError("The server hung up.")))

    @property
    def nick(self) -> str:
        return str(self._connection.get_nickname())

    @property
    def is_open(self) -> bool:
        return self._ending is None

    def on(self, events: str, handle: Callable[[Line], object]) -> None:
        """Register `handle` for `events`, the IRC library's event names separated by spaces."""

        def handler(_: object, event: Any) -> None:
            if self.is_open or event.type == "disconnect":
                handle(Line.of(event))

        for event in events.split():
            self._reactor.add_global_handler(event, handler)

    async def open(self, tls: ssl.SSLContext | None, password: str | None) -> None:
        host, port, _ = self._settings.server
        try:
            # asyncio turns on TCP_NODELAY itself.
            await self._connection.connect(
                host,
                port,
                self._settings.nick,
                password=password and f":{password}",
                username="referee",
                ircname="Referee of turn-based games: say !help",
                connect_factory=AioFactory(ssl=tls, happy_eyeballs_delay=_NEXT_ADDRESS),
            )
        except ssl.SSLCertVerificationError as error:
            raise self._distrust(error) from None
        self.after(self._settings.keepalive, self._keep_alive)

    def _distrust(self, error: ssl.SSLCertVerificationError) -> Exception:
        server, ca_file = self._settings.server, self._settings.ca_file
        cause = f"The certificate of {server} is not trusted: {error.verify_message.rstrip('.')}."
        if error.verify_code in _OUT_OF_DATE:  # It will be renewed, or our clock will be set.
            return ConnectionError(cause)
        advice = "" if ca_file else " For a private authority, set ca_file."
        return NetworkError(cause + advice)

    def _connected(self, *_: object) -> None:
        # Only if this precedes NICK and USER does the server wait for us to log in.
        self._connection.send_raw("CAP LS 302")

    def send_unpaced(self, line: str) -> None:
        if self.is_open:
            self._connection.send_raw(line)

    def send(self, line: str) -> None:
        """Send a line now, counting it against the rate limit. The caller must wait for that."""
        self.allowance.spend()
        self.send_unpaced(line)

    def command(self, *lines: str) -> None:
        """Queue lines to be sent together, in one packet, as soon as the rate limit permits."""
        self._commands.append(lines)
        self.send_commands()

    def send_commands(self) -> None:
        while self._commands and self.is_open:
            if wait := self.allowance.wait():
                self.after(wait, self.send_commands)
                return
            lines = self._commands.popleft()
            for _ in lines:
                self.allowance.spend()
            self._connection.transport.write("".join(f"{line}\r\n" for line in lines).encode())

    def ping(self, answered: Callable[[], object]) -> None:
        """Call `answered` once the server itself shows that it has handled all earlier lines.

        A bouncer answers a PING on its own, so there we ask who is in a channel that does not
        exist. With no answer in `keepalive` seconds the connection ends, whatever else arrives.
        """
        # A bouncer may pass on the answer to an earlier connection's question.
        token = f"#{secrets.token_hex(4)}"
        if not self._pings:
            self.after(self._settings.keepalive, self._unanswered)
        self._pings[token] = answered
        self.send(f"WHO {token}" if self._is_bounced else f"PING :{token}")

    def _note_peer(self, line: Line) -> None:
        self._peer = self._peer or line.nick

    def _note_server(self, line: Line) -> None:
        # A bouncer negotiates in its own name, and passes the welcome on in the server's.
        self._is_bounced = self._peer not in ("", line.nick)

    def _answered(self, token: str) -> None:
        if answered := self._pings.pop(token, None):
            self.cancel(self._unanswered)
            if self._pings:
                self.after(self._settings.keepalive, self._unanswered)
            answered()

    def _unanswered(self) -> None:
        patience = self._settings.keepalive
        self.end(TimeoutError(f"The server did not answer a PING in {patience:g} s."))

    def _keep_alive(self) -> None:
        wait = self._connection.heard_at + self._settings.keepalive - monotonic()
        if wait > 0:
            self.after(wait, self._keep_alive)
        else:
            self.ping(self._keep_alive)

    def after(self, seconds: float, act: Callable[[], object]) -> None:
        """Call `act` later, if the connection lasts, in place of any earlier plan to call it."""

        def due() -> None:
            del self._timers[act]
            act()

        self.cancel(act)
        if self.is_open:
            self._timers[act] = self._loop.call_later(seconds, due)

    def cancel(self, act: Callable[[], object]) -> None:
        if timer := self._timers.pop(act, None):
            timer.cancel()

    def end(self, cause: Exception) -> None:
        """Drop the connection. `serve` raises the first cause given."""
        self._fall_silent(cause)
        self._closed.set()
        if self._connection.connected:
            self._connection.transport.abort()

    def quit(self, farewell: str) -> None:
        """Send QUIT and leave the server to hang up, since closing first could lose `farewell`."""
        self.send_unpaced(f"QUIT :{farewell}")
        self._fall_silent(ConnectionError(farewell))

    def _fall_silent(self, cause: Exception) -> None:
        self._ending = self._ending or cause
        while self._timers:
            self._timers.popitem()[1].cancel()

    async def serve(self) -> None:
        """Wait for the connection to end, and raise the cause."""
        await self._closed.wait()
        assert self._ending is not None
        raise self._ending
