"""The cards that a character could use at all, set apart from those that are beyond it.

Most cards are beyond most characters, for reasons that take no more than a name and a number to
give. So those reasons are worded once, and not for every move.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from referee import Card, Option
from sccg import refusals
from sccg.kinds import Action, Equipment
from sccg.pool import Pool

AnyCard = TypeVar("AnyCard", bound=Card)


class Shelf(NamedTuple, Generic[AnyCard]):
    usable: list[AnyCard]
    refused: list[Option]


@lru_cache(maxsize=1024)
def powers_and_spells(pool: Pool, name: str, character: str, item_points: int) -> Shelf[Action]:
    form = pool.forms[name]
    actions = [*form.powers, *pool.spells.values()]
    shelf = _shelve(actions, lambda card: refusals.of_taking(card, form, character, item_points))
    return Shelf(shelf.usable, shelf.refused + _powers_of_others(pool, name))


@lru_cache(maxsize=1024)
def _powers_of_others(pool: Pool, name: str) -> list[Option]:
    """Powers are not cards, so the referee would take someone else's for conversation."""
    return [
        Option(power, power, f"{power} is a power of {owner}, not of {name}")
        for owner, powers in pool.powers.items()
        for power in powers
        if power not in pool.powers[name]
    ]


@lru_cache(maxsize=1024)
def items(pool: Pool, name: str, character: str, item_points: int) -> Shelf[Action]:
    form = pool.forms[name]
    return _shelve(
        pool.items.values(), lambda card: refusals.of_taking(card, form, character, item_points)
    )


@lru_cache(maxsize=1024)
def equipment(pool: Pool, name: str, character: str) -> Shelf[Equipment]:
    form = pool.forms[name]
    return _shelve(
        pool.equipment.values(), lambda card: refusals.of_restriction(card, form, character)
    )


def _shelve(cards: Iterable[AnyCard], refusal: Callable[[AnyCard], str]) -> Shelf[AnyCard]:
    shelf: Shelf[AnyCard] = Shelf([], [])
    for card in cards:
        if reason := refusal(card):
            shelf.refused.append(Option(card.name, card.name, reason, aliases=card.aliases))
        else:
            shelf.usable.append(card)
    return shelf
