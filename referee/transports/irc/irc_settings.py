"""One `[irc.NAME]` table of the configuration, and the TLS files that it names."""

import os
import ssl
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, ClassVar, NamedTuple, NoReturn
from urllib.parse import unquote, urlsplit

import msgspec

from referee.core.values.errors import Refusal
from referee.core.values.text import quoted
from referee.transports.base import NetworkError, NetworkSettings
from referee.transports.irc.nicks_and_masks import ACCOUNT, CHANNEL, MASK, NICK, ascii_lower
from referee.transports.relays import USUAL_FORM, form_faults

_DEFAULT_PORTS = {"irc": 6667, "ircs": 6697}


class Server(NamedTuple):
    host: str
    port: int
    tls: bool

    @classmethod
    def at(cls, url: str) -> "Server":
        """Parse a URL, or raise a `Refusal` that never quotes it: it might hold a password."""
        try:
            parts = urlsplit(url)
            host, port = parts.hostname or "", parts.port
            host.encode("idna")
        except ValueError:
            raise Refusal("The host or port is malformed: write ircs://host:6697.") from None
        if parts.scheme not in _DEFAULT_PORTS or not host or port == 0:
            raise Refusal("An IRC address looks like ircs://host:6697, or irc:// without TLS.")
        if parts.username is not None:
            raise Refusal("An IRC address takes no user or password: use nick and password_env.")
        return cls(host, port or _DEFAULT_PORTS[parts.scheme], parts.scheme == "ircs")

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class IrcSettings(NetworkSettings):
    section: ClassVar[str] = "irc"
    live_keys = ("channels", "channel_keys", "operators", "bridges", "bridge_form")

    url: str
    nick: str = "referee"
    channels: list[str] = []
    channel_keys: dict[str, str] = {}
    password_env: str | None = None
    """The environment variable that holds the account's password."""
    account: str | None = None
    """The account to log in to, if it is not named after the nick."""
    server_password_env: str | None = None
    ca_file: str | None = None
    cert_file: str | None = None
    """A client certificate to log in with."""
    key_file: str | None = None
    """The certificate's private key, if that is not in `cert_file`."""
    line_interval: Annotated[float, msgspec.Meta(ge=0, le=30)] = 1.1
    keepalive: Annotated[float, msgspec.Meta(ge=1, le=3600)] = 90
    """Seconds of silence before a PING, and then before the connection is given up."""
    require_accounts: bool = False
    operators: list[str] = []
    bridges: list[str] = []
    bridge_form: str = USUAL_FORM
    colour: bool = True
    bold: bool = True
    quiet_nicks: bool = True
    """Whether narration writes a nick so that it does not highlight its owner."""

    @classmethod
    def from_url(cls, url: str) -> "IrcSettings | None":
        scheme, _, rest = url.partition("://")
        if scheme.lower() not in _DEFAULT_PORTS:
            return None
        Server.at(url)
        host, path = _split_host(rest)
        if not path:
            raise Refusal(f"Name a channel to join, in quotes: '{scheme}://{host}/#cards'.")
        names = unquote(path).split(",")
        channels = [name if name.startswith(("#", "&")) else f"#{name}" for name in names]
        settings = cls(url=f"{scheme}://{host}", channels=channels)
        for channel in channels:
            settings.room(channel)
        return settings

    def joined_with(self, other: NetworkSettings) -> "IrcSettings | None":
        if not isinstance(other, IrcSettings) or other.server != self.server:
            return None
        channels = {ascii_lower(name): name for name in self.channels + other.channels}
        return msgspec.structs.replace(self, channels=list(channels.values()))

    def label(self) -> str:
        host, port, _ = self.server
        return host if port in _DEFAULT_PORTS.values() else f"{host}-{port}"

    @property
    def server(self) -> Server:
        return Server.at(self.url)

    @property
    def logs_in(self) -> bool:
        return self.password_env is not None or self.cert_file is not None

    @property
    def account_name(self) -> str:
        return self.account or self.nick

    @property
    def login_advice(self) -> str:
        """The advice to give the operator when a login fails."""
        password = self.password_env and f"check the password in {self.password_env}"
        certificate = self.cert_file and f"add {self.cert_file} to the account (NickServ CERT ADD)"
        return ", or ".join(filter(None, [password, certificate]))

    def room(self, name: str) -> str:
        if not CHANNEL.fullmatch(name):
            raise Refusal(_not_a_channel(name))
        if ascii_lower(name) not in map(ascii_lower, self.channels):
            raise Refusal(f"{name} is not one of this network's channels.")
        return ascii_lower(name)

    def faults(self, folder: Path) -> Iterator[tuple[str, str]]:
        yield from self._server_faults(folder)
        yield from self._channel_faults()
        yield from form_faults(self.bridge_form)
        if not NICK.fullmatch(self.nick):
            yield "nick", f"{quoted(self.nick)} is not a nick: use letters, digits, - and _."
        if self.account is not None and not ACCOUNT.fullmatch(self.account):
            yield "account", f"{quoted(self.account)} is not an account name."
        if self.account is not None and not self.logs_in:
            yield "account", "Logging in needs password_env or cert_file too."
        for key in ("password_env", "server_password_env"):
            variable = getattr(self, key)
            if variable is not None and not variable.isidentifier():
                yield key, "Give the name of an environment variable, not the password itself."
        for key in ("operators", "bridges"):
            for entry in getattr(self, key):
                if cause := _entry_fault(entry):
                    yield key, cause

    def secret_variables(self) -> Iterator[str]:
        return filter(None, [self.password_env, self.server_password_env])

    def _server_faults(self, folder: Path) -> Iterator[tuple[str, str]]:
        try:
            server = self.server
        except Refusal as refusal:
            yield "url", str(refusal)
            return
        if _split_host(self.url.partition("://")[2])[1]:
            yield "url", 'End it at the port, and list channels as channels = ["#cards"].'
        if self.key_file is not None and self.cert_file is None:
            yield "key_file", "It has no effect without cert_file."
        files = [key for key in ("ca_file", "cert_file") if getattr(self, key) is not None]
        if files and not server.tls:
            yield files[0], "It has no effect without TLS: begin the url with ircs://."
        elif files:
            try:
                self.tls(folder)
            except UnusableFile as error:
                yield error.key, str(error)

    def _channel_faults(self) -> Iterator[tuple[str, str]]:
        if not self.channels:
            yield "channels", 'Name at least one, as in channels = ["#cards"].'
        rooms = set()
        for name in self.channels:
            if not CHANNEL.fullmatch(name):
                yield "channels", _not_a_channel(name)
            elif ascii_lower(name) in rooms:
                yield "channels", f"{name} is listed twice."
            rooms.add(ascii_lower(name))
        for name, key in self.channel_keys.items():
            if ascii_lower(name) not in rooms:
                yield "channel_keys", f"{quoted(name)} is not in channels."
            elif not (0 < len(key) <= 64 and key.isprintable()) or {" ", ","} & set(key):
                yield "channel_keys", f"The key of {name} must be one short word, with no comma."

    def tls(self, folder: Path) -> ssl.SSLContext:
        names = self.ca_file, self.cert_file, self.key_file
        return tls_context(*(None if name is None else _find(name, folder) for name in names))


def _find(name: str, folder: Path) -> Path:
    """Return systemd's copy of a file if the unit loads it as a credential, or else the file."""
    credentials = os.environ.get("CREDENTIALS_DIRECTORY")
    if credentials and Path(credentials, name).exists():
        return Path(credentials, name)
    return folder / name


def _split_host(address: str) -> tuple[str, str]:
    """Return `host:port` and the rest, keeping a `#channel` that a URL parser would split off."""
    host, mark, rest = address.partition("#")
    host, _, path = host.partition("/")
    return host, path + mark + rest


def _not_a_channel(name: str) -> str:
    return f"{quoted(name)} is not a channel: it must begin with # and have no space or comma."


def _entry_fault(entry: str) -> str | None:
    mask = MASK.fullmatch(entry)
    if mask is None and not ACCOUNT.fullmatch(entry):
        return f"{quoted(entry)} is neither an account name nor a nick!user@host mask."
    if mask is not None and not mask["host"].strip("*?.:"):
        return f"{quoted(entry)} would fit anyone who took the nick: name the host."
    return None


class UnusableFile(NetworkError):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key
        """The configuration key that names the file."""


def tls_context(
    ca_file: Path | None, cert_file: Path | None, key_file: Path | None
) -> ssl.SSLContext:
    context = _trusting("ca_file", ca_file)
    if ca_file is not None:
        # From Python 3.13 this rejects an authority made by plain `openssl req -x509`.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if cert_file is None:
        return context
    _trusting("cert_file", cert_file)  # `load_cert_chain` does not say which file is at fault.
    key, path = ("key_file", key_file) if key_file else ("cert_file", cert_file)

    def ask_for_passphrase() -> NoReturn:
        raise UnusableFile(key, f"The key in {path} has a passphrase: save it without one.")

    try:
        context.load_cert_chain(cert_file, key_file, ask_for_passphrase)
    except ssl.SSLError:
        cause = f"{path} does not hold the certificate's private key: name that in key_file."
        raise UnusableFile(key, cause) from None
    except OSError as error:
        raise UnusableFile(key, f"{path} cannot be read: {error.strerror}.") from None
    return context


def _trusting(key: str, path: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=path)
    except ssl.SSLError:
        raise UnusableFile(key, f"{path} holds no PEM certificate.") from None
    except OSError as error:
        raise UnusableFile(key, f"{path} cannot be read: {error.strerror}.") from None
