"""Having the account's identity sign our device, without which some clients shut it out.

Each step asks the homeserver what is still to do, so a kill at any point is mended by the next run.
"""

import base64
import secrets
from time import monotonic
from typing import Any

import msgspec
import nio
import structlog
from Crypto.Signature import eddsa

from referee.core.values.records import Record
from referee.transports.base import Link
from referee.transports.matrix import files
from referee.transports.matrix.client import Client
from referee.transports.matrix.matrix_settings import MatrixSettings
from referee.transports.matrix.retrying import NeedsProof, Refused, Unavailable

log = structlog.get_logger()

NOT_OURS = (
    "The account has a cross-signing identity whose keys the referee does not hold, so some "
    "clients will not talk to it. Restore the backup that has them, or set replace_identity = true."
)
APPROVE = (
    "Open {url} in a browser, sign in as {user}, and approve the reset of its identity. "
    "The referee keeps trying, and needs no restart."
)
NO_PASSWORD = "The homeserver wants the account's password. Use password_env in place of token_env."
APPROVAL_PAUSE = 10
"""The fewest seconds between attempts while approval is awaited, which lasts for ten minutes."""
_IN_A_BROWSER = ("m.oauth", "org.matrix.cross_signing_reset")  # The second is its older name.
USAGES = ("master", "self_signing", "user_signing")


class Identity(Record):
    """The account's cross-signing keys, and the signatures that they make."""

    user: str
    seeds: dict[str, bytes]
    """The private key for each usage."""

    @classmethod
    def new(cls, user: str) -> "Identity":
        return cls(user, {usage: secrets.token_bytes(32) for usage in USAGES})

    def __repr__(self) -> str:
        return f"Identity({self.user!r})"  # The seeds must never reach a log.

    def public_key(self, usage: str) -> dict[str, str]:
        """Return `{key id: public key}` for the cross-signing key `usage`, such as `master`."""
        key = eddsa.import_private_key(self.seeds[usage]).public_key()
        public = _base64(key.export_key(format="raw"))
        return {f"ed25519:{public}": public}

    def publication(self) -> dict[str, Any]:
        """Return the request that publishes every public key, signed by the master key."""
        return {
            f"{usage}_key": self.signed(
                {"user_id": self.user, "usage": [usage], "keys": self.public_key(usage)}, "master"
            )
            for usage in USAGES
        }

    def signed(self, value: dict[str, Any], usage: str) -> dict[str, Any]:
        signer = eddsa.new(eddsa.import_private_key(self.seeds[usage]), "rfc8032")
        signature = signer.sign(nio.Api.to_canonical_json(value).encode())
        [key_id] = self.public_key(usage)
        return value | {"signatures": {self.user: {key_id: _base64(signature)}}}


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode().rstrip("=")


class _Key(msgspec.Struct):
    keys: dict[str, str] = {}
    signatures: dict[str, dict[str, str]] = {}


class _KeysAnswer(msgspec.Struct):
    failures: Any = None
    master_keys: dict[str, _Key] = {}
    self_signing_keys: dict[str, _Key] = {}
    device_keys: dict[str, dict[str, _Key]] = {}


class CrossSigning:
    def __init__(self, settings: MatrixSettings, password: str | None, link: Link) -> None:
        self._user = settings.user
        self._may_replace = settings.replace_identity
        self._password = password
        self._link = link
        self._key = f"{settings.user}/identity"
        self._file = link.folder / "identity.json"
        self._warned = ""
        self._approval: dict[str, Any] = {}
        """What a request adds to claim the operator's approval, while that is awaited."""
        self._next_try = 0.0

    async def sign(self, client: Client) -> bool:
        """Sign our device if needed, and return false if that awaits the operator's approval.

        Log a refusal, or raise `Unavailable` if a retry may work.
        """
        if monotonic() < self._next_try:
            return False
        if client.should_upload_keys:
            await client.keys_upload()
        try:
            await self._sign(client)
        except Refused as refusal:
            if str(refusal) != self._warned:
                log.warning("not cross-signed", cause=str(refusal))
            self._warned = str(refusal)
            if self._approval:
                self._next_try = monotonic() + APPROVAL_PAUSE
                return False
        return True

    async def _sign(self, client: Client) -> None:
        identity = self._recall()
        keys, signers = await self._published(client)
        is_foreign = keys["master"] and not (identity and _has(keys, identity, "master"))
        if is_foreign and not self._may_replace:
            if signers & keys["self_signing"].keys():
                return  # Whoever holds the identity has verified this device.
            raise Refused(NOT_OURS)

        identity = identity or self._create()
        if not all(_has(keys, identity, usage) for usage in ("master", "self_signing")):
            await self._publish(client, identity, keys["master"])
            log.info("published an identity", replaced=bool(is_foreign))
        if signers.isdisjoint(identity.public_key("self_signing")):
            device = identity.signed(client.own_device_keys(), "self_signing")
            body = {self._user: {client.device_id: device}}
            if (await client.post("keys/signatures/upload", body)).get("failures"):
                raise Refused("The homeserver rejected the signature of this device's keys.")
            log.info("cross-signed", device=client.device_id)

    async def _published(self, client: Client) -> tuple[dict[str, Any], set[str]]:
        """Fetch the account's public keys by usage, and the ids of our device's signers."""
        user = self._user
        body = await client.post("keys/query", {"device_keys": {user: []}})
        try:
            answer = msgspec.convert(body, _KeysAnswer)
        except msgspec.ValidationError:
            raise Unavailable("the homeserver's answer made no sense (keys/query)") from None
        if answer.failures:
            raise Unavailable("the homeserver could not look up the account's keys")
        master = answer.master_keys.get(user, _Key()).keys
        self_signing = answer.self_signing_keys.get(user, _Key()).keys
        device = answer.device_keys.get(user, {}).get(client.device_id, _Key())
        signers = set(device.signatures.get(user, ()))
        return {"master": master, "self_signing": self_signing}, signers

    async def _publish(self, client: Client, identity: Identity, old_master: object) -> None:
        path, body = "keys/device_signing/upload", identity.publication()
        try:
            await client.post(path, body | self._approval)
        except NeedsProof as challenge:
            keys, _ = await self._published(client)
            if keys["master"] != old_master:  # The password would overwrite that one.
                raise Unavailable("the account's identity changed meanwhile") from None
            for stage in _IN_A_BROWSER:
                match challenge.stages.get(stage):
                    case {"url": str(url)}:
                        self._approval = {"auth": {"session": challenge.session}}
                        raise Refused(APPROVE.format(url=url, user=self._user)) from None
            if "m.login.password" not in challenge.stages:
                raise
            if self._password is None:
                raise Refused(NO_PASSWORD) from None
            auth = {
                "type": "m.login.password",
                "identifier": {"type": "m.id.user", "user": self._user},
                "password": self._password,
                "session": challenge.session,
            }
            await client.post(path, body | {"auth": auth})
        except Refused:
            if not self._approval:
                raise
            self._approval = {}  # Its session may have expired, so ask for another.
            await self._publish(client, identity, old_master)

    def _recall(self) -> Identity | None:
        if identity := self._link.recall(self._key, Identity):
            return identity
        identity = files.load(self._file, Identity)
        if identity is None or identity.user != self._user:
            return None
        self._link.remember(self._key, identity)
        return identity

    def _create(self) -> Identity:
        """Generate and return new cross-signing keys, saved both in a file and in the store.

        The store is what a backup copies, but only a file tells us when the disk is full, and an
        identity that is published and then lost takes the operator to replace.
        """
        identity = Identity.new(self._user)
        try:
            files.save(self._file, identity)
        except OSError as error:
            raise Unavailable(f"cannot save the cross-signing keys: {error}") from None
        self._link.remember(self._key, identity)
        return identity


def _has(keys: dict[str, Any], identity: Identity, usage: str) -> bool:
    return bool(keys[usage] == identity.public_key(usage))
