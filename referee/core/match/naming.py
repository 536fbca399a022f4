"""The names of those who play together: each is its own, and can be typed."""

import re
from collections.abc import Iterable, Sequence

from referee.core.values.person_names import folded
from referee.core.values.text import key, safe_name

_TEAM = re.compile(r"^(team) ")  # A player on their own is a side, which must not be a team's.


def distinct_name(wanted: str, others: Iterable[str]) -> str:
    """Return a name that is safe to say, and that differs from the others in more than case."""
    taken = set(map(folded, others))
    base = name = _TEAM.sub(r"\1-", safe_name(wanted)) or "player"
    if key(name).isdecimal():  # It would be taken for the number of a match.
        base = name = f"player{name}"
    number = 1
    while folded(name) in taken:
        number += 1
        name = f"{base}({number})"
    return name


def computer_name(others: Sequence[str]) -> str:
    free = (name for name in ("Robo", "Chip", "Gizmo") if distinct_name(name, others) == name)
    return distinct_name(next(free, "Robo"), others)
