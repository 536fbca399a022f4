"""What all the passives on one side come to for each of its characters.

That depends only on who stands there and what they wear, so it is worked out once per line-up.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import msgspec

from referee import Cards
from sccg import passives
from sccg.card_types import Equipment, Form

Member = tuple[str, str, bool, tuple[str, ...]]
"""One fighter of a line-up: its top card, its character, whether it lives, and its equipment."""


class Traits(msgspec.Struct):
    ap: int
    bonus_hp: int = 0
    armour: int = 0
    thorns: int = 0
    hp_each_turn: int = 0
    mp_each_turn: int = 0
    immunities: list[str] = []
    empowerments: list[passives.Empower] = []
    resistances: list[passives.Resist] = []
    weaknesses: list[passives.Weakness] = []


@lru_cache(maxsize=1024)
def traits_of(cards: Cards, line_up: tuple[Member, ...]) -> list[Traits]:
    granted = list(_granted(cards, line_up))
    traits = []
    for place, (name, character, _, _) in enumerate(line_up):
        form = cards.of(Form)[name]
        # Keyed by where each is printed, so that copies of one card do not stack.
        received = {
            source: passive
            for holder, source, passive in granted
            if (holder == place) == (passive.to == "self") and form.fits(passive.only, character)
        }
        traits.append(_total(form, received.values()))
    return traits


def _granted(
    cards: Cards, line_up: tuple[Member, ...]
) -> Iterator[tuple[int, tuple[str, int], passives.Passive]]:
    """Yield (holder's index, (card name, index on the card), passive) for each active passive."""
    for place, (name, _, is_alive, equipment) in enumerate(line_up):
        worn: list[Form | Equipment] = [cards.of(Equipment)[piece] for piece in equipment]
        for card in (cards.of(Form)[name], *worn):
            for line, passive in enumerate(card.passives):
                if (is_alive or passive.to == "self") and _has_company(passive, place, line_up):
                    yield place, (card.name, line), passive


def _has_company(passive: passives.Passive, holder: int, line_up: tuple[Member, ...]) -> bool:
    return passive.while_ally is None or any(
        is_alive and place != holder and passive.while_ally in (name, character)
        for place, (name, character, is_alive, _) in enumerate(line_up)
    )


def _total(form: Form, active: Iterable[passives.Passive]) -> Traits:
    traits = Traits(form.ap)
    for passive in active:
        match passive:
            case passives.Bonus():
                traits.ap += passive.ap
                traits.bonus_hp += passive.hp
            case passives.Armour():
                traits.armour += passive.amount
            case passives.Thorns():
                traits.thorns += passive.amount
            case passives.Regenerate():
                traits.hp_each_turn += passive.hp
                traits.mp_each_turn += passive.mp
            case passives.Steadfast():
                traits.immunities.append(passive.against)
            case passives.Empower():
                traits.empowerments.append(passive)
            case passives.Resist():
                traits.resistances.append(passive)
            case passives.Weakness():
                traits.weaknesses.append(passive)
    return traits
