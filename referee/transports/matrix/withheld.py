"""Why a sender's client gave us no key, by its own account."""

import json
from collections.abc import Iterable
from typing import Any

MOST_KEPT = 100

_NO_REASON = "If it was for me, send it again."
_OTHER_REASON = "Their client withheld its key from me. Check its encryption settings."
_REASONS = {
    "m.unverified": (
        "Their client encrypts only for verified devices. To play, turn that off for this room."
    ),
    "m.blacklisted": "Their client has blocked my device. To play, unblock it.",
    "m.no_olm": "Their client could not set up encryption with my device. Restarting it may help.",
}


def note(codes: dict[str, str], notices: Iterable[dict[str, Any]]) -> None:
    """Keep each notice's code under its sender and session. `m.no_olm` names no session."""
    for notice in notices:
        content = notice["content"]
        key = _key(notice["sender"], content.get("session_id"))
        codes.pop(key, None)
        codes[key] = ascii(content.get("code")).strip("'")[:50]
    for key in list(codes)[:-MOST_KEPT]:
        del codes[key]


def code_for(codes: dict[str, str], sender: str, sealed: str | None) -> str | None:
    session = json.loads(sealed)["content"].get("session_id") if sealed else None
    return codes.get(_key(sender, session), codes.get(_key(sender, None)))


def advice(code: str | None) -> str:
    """Return advice for a code. A notice's own `reason` could make the referee say anything."""
    return _NO_REASON if code is None else _REASONS.get(code, _OTHER_REASON)


def _key(sender: str, session: object) -> str:
    return f"{sender} {session!a:.100}"  # Anyone can put anything in a notice.
