"""What can be wrong with a set of cards, beyond the types and bounds that the loader checks."""

from collections.abc import Iterator

from referee import CardFault, Cards, listing
from smite2.card_types import STRUCTURES, GameCard, Item, Location, Structure, Token, UnitCard
from smite2.decks import LOCATIONS, list_faults
from smite2.effects import (
    ABOUT_A_CARD,
    ABOUT_A_LIVING_UNIT,
    Aimed,
    Aura,
    Buff,
    Continuous,
    Destroy,
    Effect,
    Recover,
    Return,
    Scaled,
    Silence,
    Steal,
    Stun,
    Summon,
    Trigger,
    Triggered,
)
from smite2.pool import Pool

_WHILE_IN_PLAY: tuple[Trigger, ...] = (
    *("turn-start", "turn-end", "friend-dies", "item-played"),
    *("enemy-dies", "friend-played", "location-changes"),
)
_OF_A_UNIT: tuple[Trigger, ...] = (
    "attacks",
    "attacked",
    "dies",
    "blocks",
    "damaged",
    "damages",
    "kills",
)

Fault = tuple[str, str]
"""A key of an effect, and what is wrong with it."""


def card_faults(cards: Cards) -> Iterator[CardFault]:
    pool = Pool(cards)
    for card in pool.cards.values():
        for number, effect in enumerate(card.effects, 1):
            for key, message in _effect_faults(pool, card, effect):
                yield CardFault(card.name, f"effects[{number}].{key}", message)
        choices = [e for e in card.effects if isinstance(e, Aimed) and e.is_chosen]
        if len({(effect.to, effect.only.casefold(), effect.where) for effect in choices}) > 1:
            message = "A card has one chosen target: give its chosen effects one `to` and `only`."
            yield CardFault(card.name, "effects", message)
    yield from _structure_faults(pool)
    yield from _deck_faults(pool)


def _effect_faults(pool: Pool, card: GameCard, effect: Effect) -> Iterator[Fault]:
    if isinstance(effect, Triggered) and effect.when not in _triggers(card):
        allowed = listing(_triggers(card), "or")
        yield "when", f'"{effect.when}" never happens to this card. Use {allowed}.'
    if isinstance(effect, Continuous) and isinstance(card, Item) and not card.stays:
        yield "do", "This works only while the item is in play. Give the item `stays`."
    if isinstance(effect, Buff | Aura) and not (effect.atk or effect.hp or effect.keywords):
        yield "atk", "This changes nothing. Give `atk`, `hp` or `keywords`."
    if isinstance(effect, Triggered):
        yield from _condition_faults(pool, card, effect)
    if isinstance(effect, Aura) and isinstance(card, Location) and effect.to != "friends":
        yield "to", "A location's aura already reaches both sides. Leave out `to`."
    if isinstance(effect, Aura):
        yield from _aura_faults(card, effect)
    if isinstance(effect, Summon) and not isinstance(pool.cards.get(effect.token), Token):
        yield "token", f"{effect.token} is not a token. Name a card from a [[token]] table."
    if isinstance(effect, Aimed):
        yield from _aim_faults(card, effect)
    if isinstance(effect, Aimed | Continuous) and effect.only:
        reach = pool.units if isinstance(effect, Aimed | Aura) else pool.playable
        if not any(pool.fits(name, effect.only) for name in reach):
            labels = sorted({label for each in reach.values() for label in each.labels() if label})
            allowed = listing(labels, "or")
            yield "only", f'No card that this reaches is "{effect.only}". Use {allowed}.'


def _condition_faults(pool: Pool, card: GameCard, effect: Triggered) -> Iterator[Fault]:
    provided, for_each = effect.provided, effect.for_each if isinstance(effect, Scaled) else None
    where = effect.where if isinstance(effect, Aimed) else None
    if effect.about and effect.when not in ABOUT_A_CARD:
        yield "about", f"This works only with when = {listing(ABOUT_A_CARD, 'or')}."
    if for_each and isinstance(effect, Stun | Destroy | Return | Silence | Steal):
        yield "for-each", "This has no amount to multiply. Leave out `for-each`."
    for key, bounds in (("provided", provided), ("where", where)):
        if bounds and bounds.at_least is None and bounds.at_most is None:
            yield key, "Give `at-least`, `at-most` or both."
    has_target = any(isinstance(each, Aimed) and each.is_chosen for each in card.effects)
    if provided and provided.of == "target" and not (has_target and effect.when == "played"):
        yield "provided", "There is a target only as a card with a chosen one is played."
    labels = {"about": effect.about, "only": effect.only if isinstance(effect, Recover) else ""}
    for key, counted in (("provided", provided), ("for-each", for_each)):
        labels[key] = counted.only if counted else ""
        if counted and counted.only and counted.of.endswith("hand"):
            yield key, "To count only some of a hand would show it. Leave out `only`."
    for key, label in labels.items():
        if label and not any(pool.fits(name, label) for name in pool.cards):
            yield key, f'No card is "{label}".'


def _aura_faults(card: GameCard, aura: Aura) -> Iterator[Fault]:
    if aura.to == "self" and not isinstance(card, UnitCard):
        yield "to", "Only a unit has a self. Try friends."
    if aura.to == "self" and not (aura.provided or aura.for_each or aura.from_level):
        yield "to", "This always holds, so put it in the unit's own figures and keywords."
    for key, counted in (("provided", aura.provided), ("for-each", aura.for_each)):
        if counted and counted.of in ("hand", "enemy-hand", "target"):
            yield key, "An aura can count only what is on the board or in the discard pile."
    if aura.provided and aura.provided.at_least is None and aura.provided.at_most is None:
        yield "provided", "Give `at-least`, `at-most` or both."


def _triggers(card: GameCard) -> tuple[Trigger, ...]:
    match card:
        case Token():
            return (*_OF_A_UNIT, *_WHILE_IN_PLAY)
        case UnitCard():
            return ("played", *_OF_A_UNIT, *_WHILE_IN_PLAY)
        case Structure():
            return ("attacked", "dies", *_WHILE_IN_PLAY)
        case Item(stays=None):
            return ("played",)
        case Item(stays="forever"):
            return ("played", *_WHILE_IN_PLAY)
        case Item():
            return ("played", "expires", *_WHILE_IN_PLAY)
        case _:
            return _WHILE_IN_PLAY


def _aim_faults(card: GameCard, effect: Aimed) -> Iterator[Fault]:
    if effect.is_chosen and effect.when != "played":
        yield "to", "A target is chosen only as a card is played. Try strongest-enemy or friends."
    if effect.to == "attackers" and effect.when not in ("attacked", "blocks"):
        yield "to", 'There are attackers only with when = "attacked" or "blocks".'
    if effect.to == "that-unit" and effect.when not in ABOUT_A_LIVING_UNIT:
        yield "to", f"There is such a unit only with when = {listing(ABOUT_A_LIVING_UNIT, 'or')}."
    if effect.to == "self" and not isinstance(card, UnitCard):
        yield "to", "Only a unit has a self. Try friends or own-structure."
    if effect.to == "self" and effect.when == "dies":
        yield "to", "A unit that has died is gone. Try friends."
    if effect.to.endswith("structure") and (effect.only or effect.where):
        yield "only", "A structure has no class or tribe. Leave out `only`."


def _structure_faults(pool: Pool) -> Iterator[CardFault]:
    holders: dict[int, str] = {}
    for card in pool.structures:
        holder = holders.setdefault(card.place, card.name)
        if holder != card.name:
            message = f'{holder} has place {card.place}. To replace it, use name = "{holder}".'
            yield CardFault(card.name, "place", message)
        if card.place < STRUCTURES and card.hp is None:
            yield CardFault(card.name, "hp", "Give this structure its `hp`.")
        if card.place == STRUCTURES and card.hp is not None:
            message = "The last structure's HP comes from the `titan` option. Leave out `hp`."
            yield CardFault(card.name, "hp", message)
    for place in range(1, STRUCTURES + 1):
        if place not in holders:
            yield CardFault("", "place", f"No structure has place {place}. Add a [[structure]].")


def _deck_faults(pool: Pool) -> Iterator[CardFault]:
    if len(pool.locations) < LOCATIONS:
        yield CardFault("", "", f"A match needs {LOCATIONS} locations. Add a [[location]].")
    for deck in pool.decks.values():
        if "random" in (name.casefold() for name in (deck.name, *deck.aliases)):
            yield CardFault(deck.name, "name", "`deck random` is a move. Use another name.")
        for message in list_faults(pool, deck.names()):
            yield CardFault(deck.name, "cards", message)
