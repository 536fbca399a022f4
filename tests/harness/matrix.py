"""A real Synapse on loopback, and people on it with real, encrypting clients."""

import asyncio
import base64
import contextlib
import itertools
import json
import logging
import os
import re
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path
from unittest import SkipTest
from urllib.parse import quote

import aiohttp
import nio
from nio.store import SqliteMemoryStore

from tests.harness.processes import LOOPBACK, PATIENCE, ServedReferee, free_port, wait_for_port

SYNAPSE_PYTHON = Path(__file__).parents[2] / ".venv-synapse/bin/python"
TEMPLATE = Path(__file__).parent / "servers/synapse.yaml"
PASSWORD = "correct-horse-battery"
ENCRYPTION = {
    "type": "m.room.encryption",
    "state_key": "",
    "content": {"algorithm": "m.megolm.v1.aes-sha2"},
}

logging.getLogger("nio").setLevel(logging.CRITICAL)


class Synapse:
    """Not tied to an event loop, so that one can serve many tests. It can be started again."""

    def __init__(self, folder, *, default_limits=False, name="hs.test", more=""):
        if not SYNAPSE_PYTHON.exists():
            raise SkipTest("Synapse is missing. To install it: scripts/test")
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self._process = None
        self._numbers = itertools.count(1)

        config = TEMPLATE.read_text().replace("server_name: hs.test", f"server_name: {name}")
        if default_limits:
            config = config.partition("# The harness cuts")[0]
        config = config.replace("@DIR@", str(self.folder)).replace("@PORT@", str(self.port))
        (self.folder / "synapse.yaml").write_text(config + more)
        seed = base64.b64encode(os.urandom(32)).decode().rstrip("=")
        (self.folder / "signing.key").write_text(f"ed25519 test {seed}\n")

    async def start(self):
        with (self.folder / "synapse.log").open("a") as log:
            self._process = subprocess.Popen(
                [SYNAPSE_PYTHON, "-m", "synapse.app.homeserver", "-c", "synapse.yaml"],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            await wait_for_port(self.port, timeout=4 * PATIENCE)
        except BaseException:
            self.kill()
            raise

    @property
    def pid(self):
        return self._process.pid

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    @contextlib.contextmanager
    def running(self):
        """For use outside any event loop, as in a fixture that outlives a test."""
        asyncio.run(self.start())
        try:
            yield self
        finally:
            self.kill()

    async def register(self, name):
        """A new account that is displayed as `name`. Its id is `name` with a number."""
        login = {"username": f"{name}{next(self._numbers)}", "password": PASSWORD}
        answer = await Account(self.url).request(
            "POST", "register", login | {"auth": {"type": "m.login.dummy"}}
        )
        account = Account(self.url, answer["user_id"], answer["device_id"], answer["access_token"])
        await account.rename(name)
        return account


@dataclass
class Account:
    url: str
    id: str = ""
    device: str = ""
    token: str = ""

    async def request(self, method, path, body=None, **query):
        """Call the client API, waiting out rate limits. Any other refusal is a failure."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        url = f"{self.url}/_matrix/client/v3/{quote(path)}"
        while True:
            async with aiohttp.request(method, url, json=body, params=query, headers=headers) as r:
                answer = await r.json()
            if r.status != 429:
                assert r.ok, f"{method} {path}: {answer}"
                return answer
            await asyncio.sleep(answer["retry_after_ms"] / 1000)

    async def rename(self, name):
        await self.request("PUT", f"profile/{self.id}/displayname", {"displayname": name})

    async def another_device(self):
        identifier = {"type": "m.id.user", "user": self.id}
        login = {"type": "m.login.password", "identifier": identifier, "password": PASSWORD}
        answer = await self.request("POST", "login", login)
        return Account(self.url, self.id, answer["device_id"], answer["access_token"])

    def section(self, **keys):
        """A `[matrix.home]` table that has the referee use this account. `None` omits a key."""
        defaults = {"homeserver": self.url, "user": self.id, "invited_by": ["@*:hs.test"]}
        if "token_env" not in keys:
            defaults["password_env"] = "MATRIX_PASSWORD"
        return _table("matrix.home", {k: v for k, v in (defaults | keys).items() if v is not None})


def _table(name, keys):
    return f"[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


class MatrixReferee(ServedReferee):
    """`referee serve` on one account. `top` and `tables` go before and after its section."""

    def __init__(self, folder, account, *, top="", tables="", limits=None, env=None, **keys):
        limits = _table("limits", {"commands_per_minute": 0} | (limits or {}))
        config = "\n".join(['data = "data"', top, account.section(**keys), tables, limits])
        # It starts hundreds of times, and without bytecode each start compiles it afresh.
        usual = {"MATRIX_PASSWORD": PASSWORD, "PYTHONDONTWRITEBYTECODE": ""}
        super().__init__(folder, config, usual | (env or {}))
        self.account = account
        self.id = account.id
        self.data = self.folder / "data"

    async def connect(self):
        await self.start()
        await self.logged("connected", user=self.id)

    async def crash_and_return(self):
        await self.kill()
        await self.connect()


@dataclass
class Message:
    id: str
    room: str
    sender: str
    content: dict
    """Empty if it could not be decrypted."""
    encrypted: bool

    @property
    def body(self):
        return self.content.get("body", "")


class Player:
    """Someone at a Matrix client, who keeps every message that they see.

    Without `keys` the client knows nothing of encryption. With `accepts` it joins when invited.
    """

    def __init__(self, account, referee_id, *, keys=True, accepts=True):
        self.account = account
        self.id = account.id
        self.referee_id = referee_id
        self.accepts = accepts
        self.messages = []
        self.invitations = []
        config = nio.AsyncClientConfig(
            store=SqliteMemoryStore, encryption_enabled=keys, max_timeout_retry_wait_time=0.5
        )
        self.client = nio.AsyncClient(account.url, account.id, config=config)
        self.client.restore_login(account.id, account.device, account.token)
        self._read = {}
        self._news = asyncio.Event()
        self._filter = self._syncing = None

    async def __aenter__(self):
        everything = {"timeline": {"limit": 1000}, "ephemeral": {"not_types": ["*"]}}
        self._filter = (await self.client.upload_filter(room=everything)).filter_id
        await self._sync()
        self._syncing = asyncio.create_task(self._keep_syncing())
        return self

    async def __aexit__(self, *_):
        self._syncing.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await self._syncing
        await self.client.close()

    async def create_room(self, *guests, encrypted=False, **options):
        options |= {"invite": list(guests), "initial_state": [ENCRYPTION] if encrypted else []}
        room = (await self.account.request("POST", "createRoom", options))["room_id"]
        await self.until(lambda: room in self.client.rooms, "the new room")
        return room

    async def join(self, room):
        via = {"via": self.referee_id.partition(":")[2]}
        await self.account.request("POST", f"join/{room}", {}, **via)
        await self.sees(self.id, room)

    async def leave(self, room):
        await self.account.request("POST", f"rooms/{room}/leave", {})

    async def invite(self, user, room):
        await self.account.request("POST", f"rooms/{room}/invite", {"user_id": user})

    async def set_state(self, room, kind, content):
        await self.account.request("PUT", f"rooms/{room}/state/{kind}", content)

    async def say(self, room, text, **content):
        """Send a message, encrypted if the room is, and return its event id."""
        return await self.send(room, {"msgtype": "m.text", "body": text} | content)

    async def send(self, room, content, kind="m.room.message"):
        transaction = uuid.uuid4().hex
        while True:
            # The server may be killed in the middle of an answer.
            with contextlib.suppress(aiohttp.ClientPayloadError):
                if self.client.should_query_keys:
                    await self.client.keys_query()
                answer = await self.client.room_send(room, kind, content, transaction, True)
                assert isinstance(answer, nio.RoomSendResponse), answer
                return answer.event_id

    async def ask(self, room, text, pattern="", **content):
        """Say something, and return the first reply there after it that matches."""
        asked = await self.say(room, text, **content)
        await self.until(lambda: any(m.id == asked for m in self.messages), f"{text!r} itself")
        before = itertools.takewhile(lambda m: m.id != asked, self.messages)
        self._read[room] = sum(m.room == room and m.sender == self.referee_id for m in before)
        return await self.hears(room, pattern)

    async def hears(self, room, pattern="", timeout=PATIENCE):
        """The next of the referee's messages there that matches. Those before it count as read."""

        def found():
            unread = itertools.islice(enumerate(self.replies(room)), self._read.get(room, 0), None)
            return next(((n, m) for n, m in unread if re.search(pattern, m.body)), None)

        index, message = await self.until(found, f"{pattern!r} in {room}", timeout)
        self._read[room] = index + 1
        return message

    def replies(self, room):
        return [m for m in self.messages if m.room == room and m.sender == self.referee_id]

    def lines(self, room):
        """What the referee has said there, however it was merged into events."""
        return [line for message in self.replies(room) for line in message.body.split("\n")]

    async def direct_room(self, count=1):
        """The room of the referee's `count`th invitation."""
        await self.until(lambda: len(self.invitations) >= count, "an invitation")
        return self.invitations[count - 1]

    async def sees(self, user, room):
        """Wait until this client knows that the user has joined."""

        def has_joined():
            member = room in self.client.rooms and self.client.rooms[room].users.get(user)
            return member and not member.invited

        await self.until(has_joined, f"{user} in {room}")

    async def until(self, condition, what, timeout=PATIENCE):
        """Wait until something holds after a sync, and return its value."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while not (value := condition()):
                    self._news.clear()
                    await self._news.wait()
                return value
        seen = "\n".join(f"{m.room[:8]} {m.sender}: {m.body[:300]}" for m in self.messages[-30:])
        raise AssertionError(f"{self.id} never saw {what}. The last messages:\n{seen}")

    async def _keep_syncing(self):
        while True:
            with contextlib.suppress(aiohttp.ClientPayloadError):
                await self._sync()

    async def _sync(self):
        news = await self.client.sync(10_000 if self.client.next_batch else 0, self._filter)
        if not isinstance(news, nio.SyncResponse):
            await asyncio.sleep(0.1)
            return
        for room, info in news.rooms.join.items():
            self.messages += filter(None, (_message(room, e) for e in info.timeline.events))
        for room, info in news.rooms.invite.items():
            ours = (e for e in info.invite_state if getattr(e, "state_key", "") == self.id)
            if any(event.sender == self.referee_id for event in ours):
                self.invitations.append(room)
                if self.accepts:
                    await self.client.join(room)
        if self.client.should_upload_keys:
            await self.client.keys_upload()
        self._news.set()


def _message(room, event):
    if isinstance(event, nio.MegolmEvent):
        return Message(event.event_id, room, event.sender, {}, encrypted=True)
    if isinstance(event, nio.RoomMessage | nio.RoomEncryptedFile):
        return Message(event.event_id, room, event.sender, event.source["content"], event.decrypted)
    return None


async def open_table(referee, host, *guests, **options):
    """A room that the referee has greeted and that everyone has joined."""
    room = await host.create_room(referee.id, *(guest.id for guest in guests), **options)
    for guest in guests:
        # Of two who join at once from different servers, one may not hear of the other.
        if len({each.id.partition(":")[2] for each in (referee, host, guest)}) > 1:
            await host.sees(referee.id, room)
        await guest.join(room)
    await host.hears(room)
    for player, other in itertools.product([host, *guests], [referee, host, *guests]):
        await player.sees(other.id, room)
    return room
