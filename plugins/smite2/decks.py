"""Deck lists: which are legal, and how one becomes a player's piles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from referee import Deck, listing, plural
from smite2.pool import Pool
from smite2.state import Piles

DECK_SIZE = 40
LOCATIONS = 5


def list_faults(pool: Pool, cards: Sequence[str], most_copies: int = DECK_SIZE) -> Iterator[str]:
    """Yield a sentence for each thing that is wrong with a deck list."""
    counts = Counter(cards)
    main = {name: count for name, count in counts.items() if name in pool.playable}
    locations = {name: count for name, count in counts.items() if name in pool.locations}

    if strays := [name for name in counts if name not in main and name not in locations]:
        yield f"{listing(strays)} cannot go in a deck: only Gods, Minions, Items and locations can."
    if (size := sum(main.values())) != DECK_SIZE:
        mend = f"{'add' if size < DECK_SIZE else 'take out'} {abs(DECK_SIZE - size)}"
        yield f"A deck has exactly {DECK_SIZE} Gods, Minions and Items, not {size}: {mend}."
    excess = [f"{count} {name}" for name, count in main.items() if count > most_copies]
    if excess and most_copies < DECK_SIZE:
        yield f"This match allows {most_copies} of a card, not {listing(excess)}."
    if repeated := [name for name, count in locations.items() if count > 1]:
        yield f"Locations must all differ: name {listing(repeated)} only once."
    if len(locations) not in (0, LOCATIONS):
        yield f"Name {plural(LOCATIONS, 'location')} or none, not {len(locations)}."


def starter_decks(pool: Pool, most_copies: int) -> list[Deck]:
    """Return the ready-made decks that keep to the limit on copies."""
    return [deck for deck in pool.decks.values() if max(deck.cards.values()) <= most_copies]


def random_list(pool: Pool, most_copies: int, rng: Random) -> list[str]:
    return rng.sample([*pool.playable] * most_copies, DECK_SIZE)


def piles_from(pool: Pool, cards: Sequence[str]) -> Piles:
    locations = [name for name in cards if name in pool.locations]
    return Piles(
        deck=[name for name in cards if name in pool.playable],
        locations=locations or _default_locations(pool),
    )


def _default_locations(pool: Pool) -> list[str]:
    return sorted(pool.locations, key=lambda name: not pool.locations[name].default)[:LOCATIONS]
