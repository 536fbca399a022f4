"""Lengths of time as people write them: `90s`, `2m`, `3d`."""

import re

from referee.core.records import Refusal
from referee.core.words import quoted

_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_DURATION = re.compile(r"(\d{1,6})\s*(d|days?|h|hours?|m|mins?|minutes?|s|secs?|seconds?)")
_SHORTEST, _LONGEST = 5, 30 * 86400


def read_clock(text: str) -> float | None:
    """Seconds for each move, or `None` for `off`."""
    text = text.strip().lower()
    if text in ("off", "none", "no", "0"):
        return None
    found = _DURATION.fullmatch(text)
    seconds = int(found[1]) * _UNITS[found[2][0]] if found else 0
    if not _SHORTEST <= seconds <= _LONGEST:
        raise Refusal(f"clock should be off or from 5s to 30d (90s, 2m, 3d), not {quoted(text)}.")
    return seconds


def spell_duration(seconds: float) -> str:
    """The two largest units: `2m 30s`."""
    left, parts = max(round(seconds), 1), []
    for unit, size in _UNITS.items():
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count}{unit}")
    return " ".join(parts[:2])
