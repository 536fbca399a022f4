"""Logging in once, and keeping the device together with its keys."""

import asyncio
from contextlib import suppress
from functools import partial

import structlog

from referee.core.values.records import Record
from referee.transports.base import Link, NetworkError
from referee.transports.matrix import files
from referee.transports.matrix.client import KEYS, Client
from referee.transports.matrix.cross_signing import CrossSigning
from referee.transports.matrix.discovery import find_homeserver
from referee.transports.matrix.encryption import finish_signing
from referee.transports.matrix.failures import LoggedOut, Refused, Unavailable
from referee.transports.matrix.matrix_settings import MatrixSettings

log = structlog.get_logger()

SIGNING_PATIENCE = 10
"""Seconds for which play waits for the device to be cross-signed."""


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
        """Make ready to log in afresh, or raise `NetworkError` if there is no password for that."""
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
        """Raise `NetworkError` if the token's device has keys already. Publishing ours over another
        program's would break encryption for both."""
        if not client.device_id or client.device_id in await client.own_devices_with_keys():
            raise NetworkError(
                f"The access token in {self._settings.token_env} has no device that the referee "
                "can encrypt for: its keys are held elsewhere. Use the token of a fresh login."
            )

    def _device(self) -> Device | None:
        """Return the device that was kept, if it is this user's and still has its keys."""
        device = files.load(self._file, Device)
        is_ours = device is not None and device.user == self._settings.user
        return device if is_ours and self._keys.exists() else None

    def _discard_device(self) -> None:
        self._file.unlink(missing_ok=True)
        self._keys.unlink(missing_ok=True)
        self._keys.touch(mode=0o600)

    def _keep(self, device: Device) -> None:
        files.save(self._file, device)
