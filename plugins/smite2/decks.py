"""Deck lists: which are legal, and how one becomes a player's piles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from referee import Deck, listing, plural
from smite2.pool import Pool
from smite2.state import Piles

DECK_SIZE = 40
LOCATIONS = 5
_TRIAL_COPIES = 4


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
    """Return a deck by chance, of cards with nothing by hand if there are enough."""
    automatic = [name for name in pool.playable if name not in pool.by_hand] * most_copies
    is_enough = len(automatic) >= DECK_SIZE
    return rng.sample(automatic if is_enough else [*pool.playable] * most_copies, DECK_SIZE)


def part_faults(pool: Pool, cards: Sequence[str], most_copies: int) -> Iterator[str]:
    """Yield what is wrong with some cards, if a deck is to be filled out around them."""
    return list_faults(pool, filled_out(pool, cards, most_copies, Random(0)), most_copies)


def cards_to_try(pool: Pool, most_copies: int, rng: Random) -> list[str]:
    """Return the cards of the match's sets, in enough copies to be half of a deck."""
    cards = [name for name, card in pool.playable.items() if card.from_set]
    places = [name for name, card in pool.locations.items() if card.from_set]
    copies = max(1, min(_TRIAL_COPIES, most_copies, DECK_SIZE // 2 // max(1, len(cards))))
    chosen = rng.sample(cards, min(len(cards), DECK_SIZE)) * copies
    return chosen + rng.sample(places, min(len(places), LOCATIONS))


def filled_out(pool: Pool, cards: Sequence[str], most_copies: int, rng: Random) -> list[str]:
    """Return the cards, and enough others at random to make a deck, from a starter if one fits."""
    decks = [d for d in starter_decks(pool, most_copies) if pool.by_hand.isdisjoint(d.cards)]
    spare = Counter(rng.choice(decks).names() if decks else random_list(pool, most_copies, rng))
    spare -= Counter(cards)
    main = [name for name in spare.elements() if name in pool.playable]
    places = [name for name in spare if name in pool.locations] + _default_locations(pool)
    places = [name for name in dict.fromkeys(places) if name not in cards]
    room = max(0, DECK_SIZE - sum(name in pool.playable for name in cards))
    room_for_places = max(0, LOCATIONS - sum(name in pool.locations for name in cards))
    return [*cards, *rng.sample(main, room), *places[:room_for_places]]


def piles_from(pool: Pool, cards: Sequence[str]) -> Piles:
    locations = [name for name in cards if name in pool.locations]
    return Piles(
        deck=[name for name in cards if name in pool.playable],
        locations=locations or _default_locations(pool),
    )


def _default_locations(pool: Pool) -> list[str]:
    return sorted(pool.locations, key=lambda name: not pool.locations[name].default)[:LOCATIONS]
