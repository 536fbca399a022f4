"""Finds what a `game.toml` names that its game does not have, and what is over a limit."""

import re
from collections.abc import Collection, Iterator

from referee import CardFault, Cards, key, listing
from tabletop.card_types import MOST_CARDS, REST, Setup, TableCard, setup_of, starting_cards

_MOST_NAMES = 12
_TYPABLE = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+){0,2}")


def card_faults(cards: Cards) -> Iterator[CardFault]:
    """Yield what sets, bans and an operator's cards can spoil too: the sizes of the zones."""
    sizes = {zone: len(starting_cards(cards, zone)) for zone in setup_of(cards).all_zones()}
    for zone, size in sizes.items():
        if size > MOST_CARDS:
            yield CardFault("", "", f"The {zone} has {size} cards, over the limit of {MOST_CARDS}.")
    if not any(sizes.values()):
        yield CardFault("", "", "No zone starts with any card.")


def setup_faults(setup: Setup, cards: Collection[TableCard]) -> Iterator[str]:
    """Yield each fault, beginning with its key."""
    zones, end = setup.all_zones(), setup.ending()
    own = [name for name, rules in zones.items() if not rules.shared]
    shared = [name for name in zones if name not in own]
    columns = list(dict.fromkeys(column for card in cards for column in card.figures))
    labels = [text for card in cards for text in (*card.labels.values(), card.name)]
    counters = list(setup.counters)

    yield from _unknown("play-to", [setup.play_to], "zone", zones)
    yield from _unknown("one-use", setup.one_use, "type or card", labels, is_loose=True)
    yield from _unknown("gains", setup.gains, "column of numbers", columns, is_loose=True)
    yield from _unknown("gains", setup.gains.values(), "counter", counters)
    if cost := setup.cost:
        yield from _unknown(
            "cost.column", [cost.column], "column of numbers", columns, is_loose=True
        )
        yield from _unknown("cost.counter", [cost.counter], "counter", counters)
    for place, routine in {"turn-start": setup.turn_start, "turn-end": setup.turn_end}.items():
        yield from _unknown(f"{place}.discard", routine.discard, "zone", zones)
        yield from _unknown(
            place, [*routine.refill, *routine.grow, *routine.add], "counter", counters
        )
    yield from _unknown("end", [end.lose_at_zero, *end.win_at], "counter", counters)
    yield from _unknown("end", [end.win_when_empty, end.lose_when_empty], "player's zone", own)
    yield from _unknown("end.stop-when-empty", [end.stop_when_empty], "shared zone", shared)
    if end.most_wins not in counters:
        yield from _unknown(
            "end.most-wins", [end.most_wins], "counter or column", columns, is_loose=True
        )
    if bool(end.stop_when_empty) != bool(end.most_wins):
        yield "end: needs both stop-when-empty and most-wins, or neither."
    if setup.counters.get(end.lose_at_zero) == 0:
        yield f"end.lose-at-zero: {end.lose_at_zero} starts at 0, so everyone would lose at once."
    if setup.seats[0] > setup.seats[-1]:
        yield "seats: should be the fewest and then the most, as [2, 4]."
    for name in {"hand", "copies", "seats"}.intersection(counters):
        yield f"counters: {name} is a setting. Put it above the first line in [brackets]."
    yield from _faults_in_names("counters", counters)
    yield from _faults_in_names("zones", zones)
    yield from _faults_in_zones(setup, labels)


def _faults_in_zones(setup: Setup, labels: Collection[str]) -> Iterator[str]:
    zones = setup.all_zones()
    for name, rules in zones.items():
        place, wish = f"zones.{name}", rules.starts_with
        wanted = [] if wish in (None, REST) else [wish] if isinstance(wish, str) else wish or []
        yield from _unknown(f"{place}.starts-with", wanted, "type or card", labels, is_loose=True)
        yield from _unknown(place, [rules.source, rules.reshuffle], "zone", zones)
        if rules.shared and rules.seen_by == "owner":
            yield f"{place}: is shared, so it has no owner to see it."
        if rules.keep_full and not rules.deal:
            yield f"{place}: needs deal, the number of cards that keep it full."
        feeders = filter(None, [rules.source if rules.deal else "", rules.reshuffle])
        for feeder in (each for each in feeders if each in zones):
            if feeder == name or (rules.shared and not zones[feeder].shared):
                yield f"{place}: cannot be filled from {feeder}. Name another, shared zone."
    if (zones["hand"].shared, zones["hand"].seen_by) not in [(False, "owner"), (False, "everyone")]:
        yield "zones.hand: must be a player's own, and seen by them."


def _faults_in_names(place: str, names: Collection[str]) -> Iterator[str]:
    if len(names) > _MOST_NAMES:
        yield f"{place}: there can be at most {_MOST_NAMES}, not {len(names)}."
    if len(set(map(key, names))) < len(names):
        yield f"{place}: two of them differ only in case or spacing. Keep one."
    for name in names:
        if not _TYPABLE.fullmatch(name):
            yield f'{place}: "{name}" could not be typed in a move. Use up to three words.'


def _unknown(
    place: str, names: Collection[str], what: str, known: Collection[str], *, is_loose: bool = False
) -> Iterator[str]:
    """Yield a fault for each name that is not known. With `is_loose`, case makes no difference."""
    for name in filter(None, names):
        if name not in known and not (is_loose and key(name) in map(key, known)):
            others = listing(dict.fromkeys(known), "and", 8) or "none"
            yield f'{place}: there is no {what} "{name}". The game has {others}.'
