"""Which cards a character is eligible for at all, and why not the others.

That depends only on the character and its owner's item points, so it is worked out once.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from referee import Card, Option
from sccg import refusals
from sccg.card_types import Action, Equipment
from sccg.pool import Pool

AnyCard = TypeVar("AnyCard", bound=Card)


class Eligible(NamedTuple, Generic[AnyCard]):
    usable: list[AnyCard]
    refused: list[Option]


@lru_cache(maxsize=1024)
def powers_and_spells(pool: Pool, name: str, character: str, item_points: int) -> Eligible[Action]:
    form = pool.forms[name]
    actions = [*form.powers, *pool.spells.values()]
    eligible = _sort_out(
        actions, lambda card: refusals.of_eligibility(card, form, character, item_points)
    )
    return Eligible(eligible.usable, eligible.refused + _powers_of_others(pool, name))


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
def items(pool: Pool, name: str, character: str, item_points: int) -> Eligible[Action]:
    form = pool.forms[name]
    return _sort_out(
        pool.items.values(),
        lambda card: refusals.of_eligibility(card, form, character, item_points),
    )


@lru_cache(maxsize=1024)
def equipment(pool: Pool, name: str, character: str) -> Eligible[Equipment]:
    form = pool.forms[name]
    return _sort_out(
        pool.equipment.values(), lambda card: refusals.of_restriction(card, form, character)
    )


def _sort_out(cards: Iterable[AnyCard], refusal: Callable[[AnyCard], str]) -> Eligible[AnyCard]:
    eligible: Eligible[AnyCard] = Eligible([], [])
    for card in cards:
        if reason := refusal(card):
            eligible.refused.append(Option(card.name, card.name, reason, aliases=card.aliases))
        else:
            eligible.usable.append(card)
    return eligible
