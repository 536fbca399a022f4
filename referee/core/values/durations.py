"""Lengths of time as people write them: `90s`, `1m 30s`, `3d`."""

import re

from referee.core.values.errors import Refusal
from referee.core.values.text import quoted

_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_PART = re.compile(r"(\d{1,6})\s*(days?|d|hours?|h|minutes?|mins?|m|seconds?|secs?|s)\s*")
_SHORTEST, _LONGEST = 5, 30 * 86400


def read_clock(text: str) -> float | None:
    """Seconds for each move, or `None` for `off`."""
    text = text.strip().lower()
    if text in ("off", "none", "no", "0"):
        return None
    seconds = sum(int(count) * _UNITS[unit[0]] for count, unit in _PART.findall(text))
    if _PART.sub("", text) or not _SHORTEST <= seconds <= _LONGEST:
        raise Refusal(f"clock should be off or from 5s to 30d (90s, 2m, 3d), not {quoted(text)}.")
    return seconds


def spell_duration(seconds: float, units: int = 2) -> str:
    """Its largest units: `2m 30s`."""
    left, parts = max(round(seconds), 1), []
    for unit, size in _UNITS.items():
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count}{unit}")
    return " ".join(parts[:units])


def spell_clock(seconds: float | None) -> str:
    """Exactly, as `read_clock` would read it back."""
    return spell_duration(seconds, len(_UNITS)) if seconds else "off"
