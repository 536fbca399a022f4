"""Nicks, channels and masks: which are well formed, and when two are the same."""

import re
from collections.abc import Iterable
from string import ascii_lowercase, ascii_uppercase

NICK = re.compile(r"[A-Za-z\[-`{-}][A-Za-z0-9\[-`{-}-]{0,31}")
CHANNEL = re.compile(r"[#&][^\s,:\x00-\x1f]{1,63}")
MASK = re.compile(r"[^\s!@]+![^\s!@]+@(?P<host>[^\s!@]+)")
ACCOUNT = re.compile(r"[^\s!@*?]+")

_ASCII = str.maketrans(ascii_uppercase, ascii_lowercase)
_CASEMAPPINGS = {
    "rfc1459": _ASCII | str.maketrans("[]\\~", "{}|^"),
    "strict-rfc1459": _ASCII | str.maketrans("[]\\", "{}|"),
}


def ascii_lower(name: str) -> str:
    """Return a name with only its ASCII letters in lower case, which suits every server."""
    return name.translate(_ASCII)


class Folding:
    """One server's rule for letter case. Folding more than it does would merge two people."""

    def __init__(self) -> None:
        self.follow("rfc1459")

    def follow(self, casemapping: str) -> None:
        self._table = _CASEMAPPINGS.get(casemapping, _ASCII)

    def __call__(self, name: str) -> str:
        return name.translate(self._table)


def listed(entries: Iterable[str], mask: str, account: str | None, fold: Folding) -> str | None:
    """Return the first of these account names and `nick!user@host` patterns that fits a user."""
    for entry in entries:
        if "@" in entry:
            # Not fnmatch, to which the brackets in a nick are special.
            pattern = re.escape(fold(entry)).replace(r"\*", ".*").replace(r"\?", ".")
            if re.fullmatch(pattern, fold(mask)):
                return entry
        elif account is not None and fold(entry) == fold(account):
            return entry
    return None
