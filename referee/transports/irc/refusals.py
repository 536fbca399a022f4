"""The ways in which servers say that they did not pass a line on."""

import re
from typing import Literal

_REFUSAL = re.compile(
    r"(?:@\S+ )?:[^\s!]+ (?:"
    r"(?P<numeric>[4579]\d\d) \S+ (?P<named>\S+)"
    r"|FAIL PRIVMSG \S+ (?P<failed>\S+)"
    r"|NOTICE \S+ :\*\*\* Message to (?P<throttled>\S+) throttled"  # Solanum
    r")"
)

Cause = Literal["gone", "too many targets", "throttled", "forbidden"]
_CAUSES: dict[str, Cause] = {"401": "gone", "439": "too many targets", "707": "too many targets"}


def refusal_in(raw: str) -> tuple[str, Cause] | None:
    """Return the target and the cause if a raw line refuses a message, or else `None`. There are
    too many errors to list, so any that names a target counts."""
    found = _REFUSAL.match(raw)
    if found is None:
        return None
    if found["throttled"]:
        return found["throttled"], "throttled"
    return found["named"] or found["failed"], _CAUSES.get(found["numeric"], "forbidden")
