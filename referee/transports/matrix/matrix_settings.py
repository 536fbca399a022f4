"""A `[matrix.NAME]` table of the configuration."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from mimetypes import guess_type
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from referee.core.values.errors import Refusal
from referee.core.values.text import quoted
from referee.transports.base import NetworkSettings
from referee.transports.relays import USUAL_FORM, form_faults

_USER_ID = re.compile(r"@[^\s:]+:\S+")
_ROOM_ID = re.compile(r"!\S+")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class MatrixSettings(NetworkSettings):
    section: ClassVar[str] = "matrix"
    takes_files = True
    is_roomy = True
    live_keys = ("invited_by", "operators", "bridges", "bridge_form", "require_encryption")

    user: str
    homeserver: str | None = None
    password_env: str | None = None
    token_env: str | None = None
    invited_by: list[str] = []
    operators: list[str] = []
    bridges: list[str] = []
    """The bots whose lines, if they have the `bridge_form`, count as the named person's."""
    bridge_form: str = USUAL_FORM
    require_encryption: bool = False
    """Whether a player with no encryption keys goes without private messages."""
    replace_identity: bool = False
    """Whether to replace a cross-signing identity whose keys the referee does not hold."""
    display_name: str | None = None
    avatar: str | None = None
    """An image file, relative to the configuration."""

    @property
    def site(self) -> str:
        """The URL where homeserver discovery starts: `homeserver`, or else the user id's domain."""
        site = self.homeserver or self.user.partition(":")[2]
        return (site if "://" in site else f"https://{site}").rstrip("/")

    def faults(self, folder: Path) -> Iterator[tuple[str, str]]:
        yield from form_faults(self.bridge_form)
        if self.homeserver is not None and not (self.homeserver and is_web_address(self.site)):
            yield "homeserver", "must be an address such as https://matrix.example.org"
        if not _USER_ID.fullmatch(self.user):
            yield "user", f"{quoted(self.user)} is not a user id such as @referee:example.org"
        elif self.homeserver is None and not is_web_address(self.site):
            yield "user", "must end in the name of a server, such as example.org"
        if self.password_env is None and self.token_env is None:
            yield "password_env", "is needed, or token_env in its place"
        if self.password_env is not None and self.token_env is not None:
            yield "token_env", "cannot be used together with password_env"
        if self.display_name is not None and not self.display_name.strip():
            yield "display_name", "must not be empty"
        if self.avatar is not None and not (guess_type(self.avatar)[0] or "").startswith("image/"):
            yield "avatar", "must be an image file, such as referee.png"
        elif self.avatar is not None and not (folder / self.avatar).is_file():
            yield "avatar", f"there is no file {folder / self.avatar}"
        for key in ("password_env", "token_env"):
            # The value is not repeated: it may be the secret itself.
            if (name := getattr(self, key)) is not None and not _VARIABLE.fullmatch(name):
                yield key, "must be the name of an environment variable, not the secret itself"
        for key in ("invited_by", "operators", "bridges"):
            for pattern in getattr(self, key):
                if pattern != "*" and not _USER_ID.fullmatch(pattern):
                    cause = f"{quoted(pattern)} is not a user id or a pattern like @*:example.org"
                    yield key, cause

    def oversights(self) -> Iterator[tuple[str, str]]:
        if not (self.invited_by or self.operators):
            # One person, since the referee's server may be a public one.
            example = f'invited_by = ["@you:{self.user.partition(":")[2]}"], with your own user id'
            yield "invited_by", f"is empty, so every invitation is declined. Write {example}"

    def secret_variables(self) -> Iterator[str]:
        return filter(None, [self.password_env, self.token_env])

    def room(self, name: str) -> str:
        if not _ROOM_ID.fullmatch(name):
            raise Refusal(
                f"{quoted(name)} is not a Matrix room id. Use the one that starts with !, "
                "from the room's advanced settings."
            )
        return name

    def may_invite(self, user: str) -> bool:
        return _matches(user, [*self.invited_by, *self.operators])

    def is_operator(self, user: str) -> bool:
        """Return whether a user is an operator. A bridge never is: it says whatever it is told."""
        return _matches(user, self.operators) and not self.is_bridge(user)

    def is_bridge(self, user: str) -> bool:
        return _matches(user, self.bridges)


def _matches(user: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(user, pattern) for pattern in patterns)


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_complete = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    has_extras = "@" in parts.netloc or " " in parts.netloc or parts.query or parts.fragment
    return is_complete and not has_extras
