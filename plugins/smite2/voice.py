"""A card's text speaks to its holder. Read out to the room, it must say who that is."""

import re
from collections.abc import Mapping

_PERSONAL = re.compile(
    r"\b(?:of yours|you play|your turn|your|the enemy's|the \w+est enemy|(?<!chosen )enemy)\b"
    r"|\b(?:draw|gain)\b",
    re.IGNORECASE,
)


def for_owner(text: str, owner: str, enemy: str) -> str:
    """`Your Spells cost 1 less` is `Robo's Spells cost 1 less`."""
    return _reworded(
        text,
        {
            "of yours": f"of {owner}'s",
            "you play": f"{owner} plays",
            "your turn": f"{owner}'s turn",
            "your": f"{owner}'s",
            "the enemy's": f"{enemy}'s",
            "the strongest enemy": f"{enemy}'s strongest",
            "the weakest enemy": f"{enemy}'s weakest",
            "enemy": f"{enemy}'s",
            "draw": f"{owner} draws",
            "gain": f"{owner} gains",
        },
    )


def for_anyone(text: str, whoever: str = "a player") -> str:
    """For a card that serves both players, or that both have."""
    return _reworded(
        text,
        {
            "of yours": f"of {whoever}'s",
            "you play": f"{whoever} plays",
            "your turn": f"{whoever}'s turn",
            "your": "their",
            "draw": "they draw",
            "gain": "they gain",
        },
    )


def _reworded(text: str, words: Mapping[str, str]) -> str:
    return _PERSONAL.sub(lambda found: words.get(found[0].lower(), found[0]), text)
