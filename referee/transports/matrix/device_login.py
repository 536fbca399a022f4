"""Finding the homeserver, logging in once, and keeping the device together with its keys."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import TypeVar
from urllib.parse import urljoin, urlsplit

import aiohttp
import msgspec
import structlog

from referee.core.values.records import Record
from referee.transports.base import Link, NetworkError
from referee.transports.matrix import files
from referee.transports.matrix.client import KEYS, Client
from referee.transports.matrix.cross_signing import CrossSigning
from referee.transports.matrix.encryption import finish_signing
from referee.transports.matrix.matrix_settings import MatrixSettings, is_web_address
from referee.transports.matrix.retrying import LoggedOut, Refused, Unavailable

log = structlog.get_logger()

SIGNING_PATIENCE = 10
"""Seconds for which play waits for the device to be cross-signed."""
T = TypeVar("T")

REQUEST_SECONDS = 30
MOST_REDIRECTS = 5


class Device(Record):
    """The device whose keys are in the folder."""

    user: str
    id: str
    token: str | None = None
    """The access token, which is kept only if a password earned it."""


class Login:
    def __init__(self, settings: MatrixSettings, secret: str, link: Link) -> None:
        self._settings = settings
        self._secret = secret
        self._folder = link.folder
        self._file = link.folder / "login.json"
        self._keys = link.folder / KEYS
        self._homeserver: str | None = None
        self._signing = CrossSigning(settings, None if settings.token_env else secret, link)

    def new_client(self) -> Client:
        device = self._device()
        device_id = device.id if device else None
        return Client(self._settings.site, self._settings.user, device_id, self._folder)

    async def log_in(self, client: Client) -> None:
        client.homeserver = self._homeserver or await find_homeserver(self._settings)
        try:
            if self._settings.token_env:
                await self._by_token(client)
            else:
                await self._by_password(client)
        except Refused as refusal:
            user = self._settings.user
            raise NetworkError(f"The homeserver refused to log {user} in ({refusal}).") from None
        # Before anything is said, if it can be. Otherwise `tend_keys` goes on, and logs the cause.
        client.signing = partial(self._signing.sign, client)
        with suppress(TimeoutError, Unavailable, Refused, OSError):
            async with asyncio.timeout(SIGNING_PATIENCE):
                await finish_signing(client)
                self._homeserver = client.homeserver  # It works, so the site is needed no more.

    def lost(self, logout: LoggedOut) -> None:
        """Discard the saved login, to log in afresh. Raise `NetworkError` if `token_env` is set."""
        if variable := self._settings.token_env:
            raise NetworkError(f"The homeserver does not accept the access token in {variable}.")
        if logout.device_survives and (device := self._device()):
            self._keep(Device(device.user, device.id))
        else:
            self._file.unlink(missing_ok=True)

    async def _by_password(self, client: Client) -> None:
        device = self._device()
        if device and device.token:
            client.restore_login(device.user, device.id, device.token)
            return
        if device is None:
            self._discard_device()
        await client.login(self._secret, device_name="Referee")
        self._check_user(client)
        self._keep(Device(client.user_id, client.device_id, client.access_token))
        log.info("logged in", user=client.user_id, device=client.device_id)

    async def _by_token(self, client: Client) -> None:
        client.access_token, client.device_id = self._secret, None
        await client.whoami()
        self._check_user(client)
        device = self._device()
        is_new = device is None or device.id != client.device_id
        if is_new:
            await self._check_device_is_unused(client)
            self._discard_device()
        client.load_store()
        if is_new:
            self._keep(Device(client.user_id, client.device_id))

    def _check_user(self, client: Client) -> None:
        if client.user_id != self._settings.user:
            raise NetworkError(f"The login is {client.user_id}'s, not {self._settings.user}'s.")

    async def _check_device_is_unused(self, client: Client) -> None:
        """Raise `NetworkError` if the token has no device, or one that already has keys."""
        if not client.device_id or client.device_id in await client.own_devices_with_keys():
            raise NetworkError(
                f"The access token in {self._settings.token_env} has no device that the referee "
                "can encrypt for: its keys are held elsewhere. Use the token of a fresh login."
            )

    def _device(self) -> Device | None:
        """Return the saved device, or `None` unless it is this user's and its key store exists."""
        device = files.load(self._file, Device)
        is_ours = device is not None and device.user == self._settings.user
        return device if is_ours and self._keys.exists() else None

    def _discard_device(self) -> None:
        self._file.unlink(missing_ok=True)
        self._keys.unlink(missing_ok=True)
        self._keys.touch(mode=0o600)

    def _keep(self, device: Device) -> None:
        files.save(self._file, device)


class _Versions(msgspec.Struct):
    versions: list[str]


class _Homeserver(msgspec.Struct):
    base_url: str


class _WellKnown(msgspec.Struct, rename={"homeserver": "m.homeserver"}):
    homeserver: _Homeserver


async def find_homeserver(settings: MatrixSettings) -> str:
    """Discover and return the homeserver's base URL, or raise `Unavailable` so as to be retried."""
    site = settings.site
    # An address that the operator gave, and that works, is never traded for another.
    if settings.homeserver and await _is_homeserver(site):
        return site
    pointer = urljoin(site, "/.well-known/matrix/client")
    if known := await _get(pointer, _WellKnown, MOST_REDIRECTS):
        found = _checked(pointer, known.homeserver.base_url).rstrip("/")
        if not await _is_homeserver(found):
            raise Unavailable(f"{pointer} names {found}, which is not a Matrix homeserver")
        return found
    # A full address may be a proxy's, which passes on only the requests that it has to.
    if "://" in (settings.homeserver or "") or await _is_homeserver(site):
        return site
    raise Unavailable(f"{pointer} names no homeserver. Set homeserver to its address")


async def _is_homeserver(address: str) -> bool:
    return await _get(f"{address}/_matrix/client/versions", _Versions) is not None


async def _get(url: str, kind: type[T], redirects: int = 0) -> T | None:
    """Fetch and decode a JSON document, or return `None` if there is no such document."""
    timeout = aiohttp.ClientTimeout(total=REQUEST_SECONDS)
    try:
        async with aiohttp.request("GET", url, allow_redirects=False, timeout=timeout) as response:
            body = await response.read()
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise Unavailable(f"cannot get {url}: {str(error) or type(error).__name__}") from None
    if response.status >= 500 or response.status == 429:
        raise Unavailable(f"cannot get {url}: HTTP {response.status}")
    if redirects and response.status // 100 == 3 and "Location" in response.headers:
        target = _checked(url, urljoin(url, response.headers["Location"]), may_have_query=True)
        return await _get(target, kind, redirects - 1)
    try:
        return msgspec.json.decode(body, type=kind) if response.status == 200 else None
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _checked(source: str, target: str, *, may_have_query: bool = False) -> str:
    if not is_web_address(target.partition("?")[0] if may_have_query else target):
        raise Unavailable(f"{source} leads to something that is not a web address")
    if (urlsplit(source).scheme, urlsplit(target).scheme) == ("https", "http"):
        raise Unavailable(f"{source} leads to {target}, which is not https")
    return target
