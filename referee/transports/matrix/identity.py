"""The account's cross-signing keys, and the signatures that they make."""

import base64
import secrets
from typing import Any

import nio
from Crypto.Signature import eddsa

from referee.core.values.records import Record

USAGES = ("master", "self_signing", "user_signing")


class Identity(Record):
    user: str
    seeds: dict[str, bytes]
    """The private key for each usage."""

    @classmethod
    def new(cls, user: str) -> "Identity":
        return cls(user, {usage: secrets.token_bytes(32) for usage in USAGES})

    def __repr__(self) -> str:
        return f"Identity({self.user!r})"  # The seeds must never reach a log.

    def public_key(self, usage: str) -> dict[str, str]:
        """Return the public key for a usage under its id, as Matrix lists keys."""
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
