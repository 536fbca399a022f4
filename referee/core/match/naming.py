"""The names of those who play together: each is its own, and can be typed."""

import re
from collections.abc import Iterable, Sequence

from referee.core.values.errors import Refusal
from referee.core.values.text import did_you_mean, key, listing, matching, quoted, safe_name

_TEAM = re.compile(r"^(team) ")  # A player on their own is a side, which must not be a team's.
_ADDRESS = re.compile(r"^@([^\s:]+):\S+$")  # From a client that makes no mention of it.


def distinct_name(wanted: str, others: Iterable[str]) -> str:
    """A name that is safe to say, and that none of the others answers to."""
    taken = set(map(key, others))
    base = name = _TEAM.sub(r"\1-", safe_name(wanted)) or "player"
    if key(name).isdecimal():  # It would be taken for the number of a match.
        base = name = f"player{name}"
    number = 1
    while key(name) in taken:
        number += 1
        name = f"{base}({number})"
    return name


def computer_name(others: Sequence[str]) -> str:
    free = (name for name in ("Robo", "Chip", "Gizmo") if distinct_name(name, others) == name)
    return distinct_name(next(free, "Robo"), others)


def place_of_name(name: str, names: Sequence[str], where: str) -> int:
    found = matching(key(_ADDRESS.sub(r"\1", name)), range(len(names)), lambda at: [names[at]])
    if len(found) == 1:
        return found[0]
    hint = did_you_mean(name, names) or f" The players are {listing(names, most=8) or 'none'}."
    raise Refusal(f"{quoted(name)} names no one player in {where}.{hint}")
