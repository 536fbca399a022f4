"""Real IRC servers on loopback, and a plain client to play through them.

Each is an async context manager. A server that is killed starts again on the same ports.
"""

import asyncio
import base64
import contextlib
import hashlib
import itertools
import json
import os
import re
import shutil
import sqlite3
import ssl
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import msgspec

from tests.harness.processes import LOOPBACK, PATIENCE, Process, free_port, require, wait_for_port

_TEMPLATES = Path(__file__).with_name("servers")
_INVISIBLE = re.compile("[\x02\x0f\u200b]|\x03\\d\\d")
_USER = "irc" if os.geteuid() == 0 else None
"""The servers refuse to run as root."""


def make_certificate(folder, name="insp.test"):
    """Write a self-signed certificate for loopback, and its key. Returns their paths."""
    openssl = require("openssl", "sudo apt-get install openssl")
    request = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        f"-subj /CN={name} -addext subjectAltName=IP:{LOOPBACK} "
        "-keyout key.pem -out cert.pem"
    )
    folder.mkdir(exist_ok=True)
    subprocess.run([openssl, *request.split()], cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem", folder / "key.pem"


class _Server(Process):
    """A Debian package's server, in a scratch folder that lasts until the context is left."""

    def __init__(self, program, template, **values):
        self.program = require(program, f"sudo apt-get install {program}")
        self.folder = Path(tempfile.mkdtemp(prefix=f"referee-{program}-"))
        self.config = self.folder / template
        values["DIR"] = self.folder
        text = (_TEMPLATES / template).read_text()
        self.config.write_text(re.sub(r"@([A-Z_]+)@", lambda name: str(values[name[1]]), text))
        command = [self.program, *self.arguments()]
        super().__init__(command, cwd=self.folder, user=_USER, group=_USER)

    async def start(self):
        if _USER:
            for path in [self.folder, *self.folder.rglob("*")]:
                shutil.chown(path, _USER, _USER)
        await super().start()
        try:
            await self.ready()
        except BaseException as error:
            await self.kill()
            error.add_note(self.log)
            raise

    async def __aexit__(self, *_):
        await self.kill()
        shutil.rmtree(self.folder)


class _Ircd(_Server):
    @property
    def url(self):
        return f"irc://{LOOPBACK}:{self.port}"

    async def ready(self):
        await wait_for_port(self.port)


class NgIrcd(_Ircd):
    """No accounts or capabilities. It has its default flood limits only if `throttled`."""

    def __init__(self, *, throttled=False, password="", name="ng.test"):
        self.name = name
        self.port = free_port()
        values = {"NAME": name, "PORT": self.port, "PASSWORD": password}
        super().__init__("ngircd", "ngircd.conf", PENALTY=-1 if throttled else 0, **values)
        (self.folder / "included").mkdir()

    def arguments(self):
        return ["--nodaemon", "--config", self.config]

    def peer_with(self, other):
        """Before starting: let the operator `admin` link the two with CONNECT."""
        for near, far in [(self, other), (other, self)]:
            (near.folder / "included" / "peer.conf").write_text(
                f"[Server]\nName = {far.name}\nHost = {LOOPBACK}\nPort = {far.port}\n"
                "MyPassword = link\nPeerPassword = link\nPassive = yes\n"
            )


class InspIrcd(_Ircd):
    """`url` and `tls_url` are unthrottled. `strict_url` disconnects whoever floods.

    It can be `without` any of the `OPTIONAL` modules, and have `more` configuration. Anyone can
    become an operator with `OPER admin admin`.
    """

    OPTIONAL = ("ircv3_batch", "ircv3_servertime", "sasl")

    def __init__(self, *, without=(), more="", network="Test"):
        self.port, self.tls_port, self.strict_port, self.services_port = (
            free_port() for _ in range(4)
        )
        self.tls_url = f"ircs://{LOOPBACK}:{self.tls_port}"
        self.strict_url = f"irc://{LOOPBACK}:{self.strict_port}"
        modules = [f'<module name="{name}">' for name in self.OPTIONAL if name not in without]
        super().__init__(
            "inspircd",
            "inspircd.conf",
            PORT=self.port,
            TLS_PORT=self.tls_port,
            STRICT_PORT=self.strict_port,
            SERVICES_PORT=self.services_port,
            MODULES="\n".join([*modules, more]),
            NETWORK=network,
        )
        self.certificate, _ = make_certificate(self.folder)

    def arguments(self):
        return ["--nofork", "--config", self.config]


class Atheme(_Server):
    """NickServ and SASL for a running InspIRCd."""

    def __init__(self, ircd):
        self.ircd = ircd
        super().__init__("atheme-services", "atheme.conf", SERVICES_PORT=ircd.services_port)
        # With no database Atheme will not start, and it takes a separate run to make one.
        (self.folder / "services.db").write_text("DBV 12\n")

    def arguments(self):
        files = ["-l", self.folder / "atheme.log", "-p", self.folder / "atheme.pid"]
        return ["-n", "-c", self.config, "-D", self.folder, *files]

    async def start(self):
        (self.folder / "atheme.pid").unlink(missing_ok=True)
        await super().start()

    async def ready(self):
        async with Client(self.ircd.port, "probe") as probe, asyncio.timeout(PATIENCE):
            while True:
                probe.send("ISON NickServ SaslServ")
                if len((await probe.expect("303")).text.split()) == 2:
                    return
                await asyncio.sleep(0.05)

    async def register(self, account, password, certificate=None):
        async with Client(self.ircd.port, account) as owner:
            await owner.register(password)
            if certificate is not None:
                digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate.read_text()))
                owner.say(f"CERT ADD {digest.hexdigest()}", to="NickServ")
                while "Added" not in (await owner.expect("NOTICE", nick="NickServ")).text:
                    pass


class Znc(_Ircd):
    """A bouncer that keeps `referee` in #cards on a running server."""

    PASSWORD = "referee:bounce"

    def __init__(self, ircd):
        self.port = free_port()
        values = {"PORT": self.port, "SERVER_PORT": ircd.port, "PASSWORD": "bounce"}
        super().__init__("znc", "znc.conf", **values)
        (self.folder / "configs").mkdir()
        self.config = self.config.rename(self.folder / "configs" / "znc.conf")

    def arguments(self):
        return ["--foreground", "--datadir", self.folder]


class Cable:
    """A way to a running server, which can be cut, or stall with its connections open."""

    def __init__(self, ircd):
        self.port, self._far_port = free_port(), ircd.port
        self._writers = []
        self._flows = asyncio.Event()

    async def __aenter__(self):
        self._listener = None
        await self.mend()
        return self

    async def __aexit__(self, *_):
        self.cut()

    def stall(self):
        self._flows.clear()

    def cut(self):
        self._listener.close()
        for writer in self._writers:
            writer.transport.abort()
        self._flows.set()

    async def mend(self):
        self._flows.set()
        if not (self._listener and self._listener.is_serving()):
            self._listener = await asyncio.start_server(self._join, LOOPBACK, self.port)

    async def _join(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, self._far_port)
        self._writers += [writer, far_writer]
        await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def _carry(self, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while data := await reader.read(2**16):
                await self._flows.wait()
                writer.write(data)


def irc_config(url, name="test", **keys):
    """An `[irc.NAME]` table: unpaced and in #cards, unless `keys` say otherwise."""

    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{toml(k)} = {toml(v)}" for k, v in value.items()) + "}"
        return json.dumps(value, default=str)

    keys = {"url": url, "channels": ["#cards"], "line_interval": 0} | keys
    lines = (f"{key} = {toml(value)}\n" for key, value in keys.items() if value is not None)
    return f"[irc.{name}]\n{''.join(lines)}"


async def start_again(referee):
    """Unconfirmed replies are said again, and an old `pong` would end a later `ask` too soon."""
    with contextlib.closing(sqlite3.connect(referee.folder / "data" / "referee.db")) as db, db:
        db.execute("DELETE FROM outbox WHERE instr(message, ?)", [msgspec.msgpack.encode("pong")])
    await referee.start()
    await referee.logged("irc joined")


class Message(NamedTuple):
    nick: str
    command: str
    parameters: list[str]
    raw: bytes

    @classmethod
    def parse(cls, raw):
        line = re.sub(r"^@\S+ ", "", raw.decode(errors="replace").rstrip("\r\n"))
        source, _, line = line[1:].partition(" ") if line.startswith(":") else ("", "", line)
        middle, colon, trailing = line.partition(" :")
        command, *parameters = middle.split() + ([trailing] if colon else [])
        return cls(source.partition("!")[0], command, parameters, raw)

    @property
    def target(self):
        return self.parameters[0] if self.parameters else ""

    @property
    def text(self):
        """As it reads on a screen. `raw` has the formatting."""
        return _INVISIBLE.sub("", self.parameters[-1]) if self.parameters else ""


class Client:
    """A person at an IRC client. It shares no code with the transport that it tests.

    Waiting reads on from where the last wait stopped, and `messages` keeps everything.
    """

    def __init__(
        self, port, nick, *, user=None, sasl=None, password=None, room="#cards", referee="referee"
    ):
        self.port = port
        self.nick = nick
        self.user = user or re.sub(r"\W", "", nick)
        self.room = room
        self.referee = referee
        self.messages = []
        self._sasl = sasl
        self._password = password
        self._read_to = 0
        self._tokens = itertools.count()
        self._news = asyncio.Event()

    async def connect(self):
        reader, self._writer = await asyncio.open_connection(LOOPBACK, self.port)
        self._reader = asyncio.create_task(self._read(reader))
        self._read_to = len(self.messages)
        if self._password:
            self.send(f"PASS :{self._password}")
        if self._sasl:
            self.send("CAP REQ :sasl")
        self.send(f"NICK {self.nick}\r\nUSER {self.user} 0 * :Player")
        if self._sasl:
            self.send("AUTHENTICATE PLAIN")
            await self.expect("AUTHENTICATE")
            account, password = self._sasl
            secret = base64.b64encode(f"\0{account}\0{password}".encode()).decode()
            self.send(f"AUTHENTICATE {secret}")
            await self.expect("903")
            self.send("CAP END")
        await self.expect("376", "422")
        return self

    async def quit(self):
        """Leave, and wait until the server has let go of the nick."""
        if not self._reader.done():
            self.send("QUIT :bye")
            await asyncio.wait_for(self._reader, PATIENCE)
        self._writer.close()

    async def __aenter__(self):
        return await self.connect()

    async def __aexit__(self, *_):
        await self.quit()

    def send(self, line):
        self._writer.write((line if isinstance(line, bytes) else line.encode()) + b"\r\n")

    async def do(self, line):
        """Send a command, and wait until the server has carried it out."""
        token = f"done{next(self._tokens)}"
        start = len(self.messages)
        self.send(line)
        self.send(f"PING :{token}")
        await self._find(lambda each: each.command == "PONG" and each.text == token, token, start)

    async def join(self, channel=None, key=""):
        self.send(f"JOIN {channel or self.room} {key}".strip())
        await self.expect("366")

    async def rename(self, nick):
        self.send(f"NICK {nick}")
        await self.expect("NICK", text=nick)
        self.nick = nick

    async def register(self, password):
        """Make an account named after the nick, which logs in to it."""
        self.say(f"REGISTER {password} {self.user}@example.org", to="NickServ")
        await self.expect("900")

    def say(self, text, to=None):
        self.send(f"PRIVMSG {to or self.room} :{text}")

    async def expect(self, *commands, timeout=PATIENCE, **fields):
        """Wait for the next message with one of these commands and these values."""

        def wanted(message):
            matches = (getattr(message, name) == value for name, value in fields.items())
            return message.command in commands and all(matches)

        return await self._next(wanted, (commands, fields), timeout)

    async def hear(self, pattern="", *, where=None, timeout=PATIENCE):
        """Wait for the referee's next line that matches, in `where` (a channel or our nick)."""

        def wanted(message):
            return self._is_reply(message, where) and re.search(pattern, message.text)

        return (await self._next(wanted, pattern, timeout)).text

    async def ask(self, text, to=None):
        """Say something, and return all the lines that the referee answers with in that place.

        A `!ping` marks the end, so the referee must have no limit on commands.
        """
        await self._ping_referee("", to)
        start = self._read_to
        await self._ping_referee(text, to)
        return self.heard(self._place(to), start, self._read_to - 1)

    def heard(self, where=None, start=0, end=None):
        """The referee's lines so far: all of them, or those sent to a channel or to our nick."""
        return [each.text for each in self.messages[start:end] if self._is_reply(each, where)]

    async def _ping_referee(self, first, to):
        # Once the server has answered, no earlier `pong` of anyone's can still be on its way here.
        await self.do("PONG :nothing")
        self._read_to = len(self.messages)
        if first:
            self.say(first, to)
        self.say("!ping", to)
        await self.hear("^pong$", where=self._place(to))

    def _place(self, to):
        return self.nick if to == self.referee else to or self.room

    def _is_reply(self, message, where):
        is_ours = message.command == "PRIVMSG" and message.nick == self.referee
        return is_ours and where in (None, message.target)

    async def _next(self, wanted, what, timeout):
        self._read_to = await self._find(wanted, what, self._read_to, timeout) + 1
        return self.messages[self._read_to - 1]

    async def _find(self, wanted, what, place, timeout=PATIENCE):
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while place < len(self.messages) or not self._reader.done():
                    if place == len(self.messages):
                        self._news.clear()
                        await self._news.wait()
                    elif wanted(self.messages[place]):
                        return place
                    else:
                        place += 1
        last = b"".join(each.raw for each in self.messages[-25:]).decode(errors="replace")
        raise AssertionError(f"{self.nick} never got {what!r}. The last lines:\n{last}")

    async def _read(self, reader):
        with contextlib.suppress(ConnectionError):
            async for raw in reader:
                message = Message.parse(raw)
                if message.command == "PING":
                    self.send(f"PONG :{message.text}")
                self.messages.append(message)
                self._news.set()
        self._news.set()
