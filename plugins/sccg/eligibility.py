"""Which cards a character is eligible for at all, and why not the others.

That depends only on the character and its owner's item points, so it is worked out once.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from referee import Option, plural
from sccg.card_types import Action, Equipment, Form
from sccg.pool import Pool

AnyCard = TypeVar("AnyCard", bound=Action | Equipment)


class Eligible(NamedTuple, Generic[AnyCard]):
    usable: list[AnyCard]
    refused: list[Option]


@lru_cache(maxsize=1024)
def powers_and_spells(pool: Pool, name: str, character: str, item_points: int) -> Eligible[Action]:
    form = pool.forms[name]
    usable, refused = _sort_out([*form.powers, *pool.spells.values()], form, character, item_points)
    return Eligible(usable, refused + _powers_of_others(pool, name))


@lru_cache(maxsize=1024)
def _powers_of_others(pool: Pool, name: str) -> list[Option]:
    """Return an option, with a refusal message, for each power that this character lacks.

    Powers are not cards, so without these the referee would take one for conversation.
    """
    return [
        Option(power, power, f"{power} is a power of {owner}, not of {name}")
        for owner, powers in pool.powers.items()
        for power in powers
        if power not in pool.powers[name]
    ]


@lru_cache(maxsize=1024)
def items(pool: Pool, name: str, character: str, item_points: int) -> Eligible[Action]:
    return _sort_out(pool.items.values(), pool.forms[name], character, item_points)


@lru_cache(maxsize=1024)
def equipment(pool: Pool, name: str, character: str) -> Eligible[Equipment]:
    return _sort_out(pool.equipment.values(), pool.forms[name], character, item_points=0)


def _sort_out(
    cards: Iterable[AnyCard], form: Form, character: str, item_points: int
) -> Eligible[AnyCard]:
    eligible: Eligible[AnyCard] = Eligible([], [])
    for card in cards:
        if reason := _refusal(card, form, character, item_points):
            eligible.refused.append(Option(card.name, card.name, reason, aliases=card.aliases))
        else:
            eligible.usable.append(card)
    return eligible


def _refusal(card: Action | Equipment, form: Form, character: str, item_points: int) -> str:
    """Return why a restriction or too few item points rule the card out, or "" if neither does."""
    if card.user_must_be and not form.fits(card.user_must_be, character):
        return f"{card.name} is only for {card.user_must_be.describe()}"
    if isinstance(card, Action) and card.item_points > item_points:
        price = plural(card.item_points, "item point")
        return f"{card.name} costs {price}, and you have {item_points}"
    return ""
