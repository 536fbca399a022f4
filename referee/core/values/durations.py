"""Lengths of time as people write them: `90s`, `1m 30s`, `3d`, `5m+3s`."""

import re
from typing import NamedTuple

from referee.core.values.errors import Refusal
from referee.core.values.text import quoted

_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_PART = re.compile(
    r"(\d{1,6}(?:\.\d{1,2})?|\ban? )\s*"
    r"(weeks?|w|days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)\s*"
)
_AS_IN_CHESS = re.compile(r"^(\d+)\s*\+\s*(\d+)$")
_SHORTEST, _LONGEST = 5, 30 * 86400
CENTURY = 36500 * 86400


class TimeControl(NamedTuple):
    """The time allowed: `seconds` for each move or, with an `increment`, for all of a player's."""

    seconds: float | None = None
    increment: float | None = None


def read_clock(text: str) -> TimeControl:
    text = text.strip().lower()
    if text in ("off", "none", "no", "0"):
        return TimeControl()
    total, plus, more = map(str.strip, _AS_IN_CHESS.sub(r"\1m+\2", text).partition("+"))
    seconds, increment = _seconds(total), _seconds(f"{more}s" if more.isdecimal() else more)
    if seconds is None or not _SHORTEST <= seconds <= _LONGEST:
        raise Refusal(
            f"clock should be off or from 5s to 30d, for each move (90s, 2m, 3d) or in all with an "
            f"increment (5m+3s), not {quoted(text)}."
        )
    if plus and (increment is None or increment > _LONGEST):
        raise Refusal(f"clock should have 0s to 30d after its + (5m+3s), not {quoted(more)}.")
    return TimeControl(seconds, increment)


def read_duration(name: str, text: str, longest: int = _LONGEST) -> int:
    seconds = _seconds(text.strip().lower())
    if seconds is None or not _SHORTEST <= seconds <= longest:
        limit = spell_duration(longest)
        raise Refusal(f"{name} should be from 5s to {limit}, as in 10m or 3d, not {quoted(text)}.")
    return seconds


def _seconds(text: str) -> int | None:
    if not text or _PART.sub("", text):
        return None
    sizes = _UNITS | {"w": 7 * _UNITS["d"]}
    parts = ((1 if count[0] == "a" else float(count), unit) for count, unit in _PART.findall(text))
    return round(sum(count * sizes[unit[0]] for count, unit in parts))


def spell_duration(seconds: float, units: int = 2) -> str:
    """Return a length of time in its largest units, as `2m 30s`."""
    left, parts = max(round(seconds), 1), []
    for unit, size in _UNITS.items():
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count}{unit}")
    return " ".join(parts[:units])


def spell_clock(clock: TimeControl) -> str:
    """Return a time control as text, such as `5m+3s` or `off`, that `read_clock` can parse."""
    if not clock.seconds:
        return "off"
    given = (time for time in clock if time is not None)
    return "+".join(spell_duration(time, len(_UNITS)) if time else "0s" for time in given)
