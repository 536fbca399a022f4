"""Adds cards to a game's pool and takes them out, keeping the pool one that the game accepts."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import msgspec

from referee.core.contract.card_english import CardData
from referee.core.contract.cards import Card, CardFormat, Cards
from referee.core.contract.validation import conform
from referee.core.values.errors import Refusal
from referee.core.values.text import key, sentence

Faults = dict[int, list[str]]
"""What is wrong with each new card, by its place among them."""


def with_cards(
    new: Sequence[Sequence[CardData]], form: CardFormat, known: Cards
) -> tuple[Cards, Faults]:
    """Return the pool with new cards added or in their namesakes' places, and their faults.

    Each of `new` is a card, and then any that it brings. The pool is sound only with no faults.
    """
    pool = {key(c.name): (kind, c) for kind, cards in known.by_kind.items() for c in cards}
    own = [(at, data) for at, group in enumerate(new) for data in group[:1]]
    brought = [(at, data) for at, group in enumerate(new) for data in group[1:]]
    names = {key(data["name"]): data["name"] for _, data in (*brought, *own)} | dict(known.keys)
    owners: dict[str, int] = {}
    faults: Faults = {}
    for at, data in (*own, *brought):
        name, kind = key(data["name"]), data["kind"]
        card, messages = _fitted(data, form, names)
        old_kind, old = pool.get(name, (kind, None))
        if old_kind != kind:
            messages = [f"A {old_kind} has the name {data['name']}. Choose another."]
        elif data is not new[at][0] and old not in (None, card):
            messages = [f"There is another {data['name']} already."]
        if card is None or messages:
            faults.setdefault(at, []).extend(messages)
        else:
            card.name = old.name if old else card.name
            pool[name], owners[name] = (kind, card), at
    cards = Cards({kind: [c for k, c in pool.values() if k == kind] for kind in form.kinds})
    return cards, faults or _game_faults(form, cards, owners)


def _fitted(
    data: CardData, form: CardFormat, names: Mapping[str, str]
) -> tuple[Card | None, list[str]]:
    given = {name: value for name, value in data.items() if name != "kind"}
    card, faults = conform(given, form.kinds[data["kind"]], names)
    return card, [sentence(f"Its {fault.place()}: {fault.message}") for fault in faults]


def _game_faults(form: CardFormat, cards: Cards, owners: Mapping[str, int]) -> Faults:
    """Return the game's own faults. One in a card that was there before is laid to a new one."""
    faults: Faults = {}
    for name, _, message in form.check(cards) if owners else ():
        named = (at for own, at in owners.items() if own in key(message))
        at = owners.get(key(name), next(named, max(owners.values())))
        faults.setdefault(at, []).append(message)
    return faults


def without_cards(banned: Collection[str], form: CardFormat, known: Cards) -> Cards:
    """Return the pool without some cards, or raise `Refusal` if the game cannot spare them.

    Another card loses any part that names one of them, such as a Super or a summoning. If it is
    nothing without that part, as a deck is, it goes too.
    """
    by_kind = _without_nulls(msgspec.json.decode(known.encoded))
    left = {key(card.name): card.name for card in known.everything if card.name not in banned}
    while True:
        kept = {
            kind: [_unlinked(d, form.kinds[kind], left) for d in each if key(d["name"]) in left]
            for kind, each in by_kind.items()
        }
        cards = Cards({kind: filter(None, each) for kind, each in kept.items()})
        if len(cards.everything) == len(left):
            break
        left = {key(card.name): card.name for card in cards.everything}
    for name, _, message in form.check(cards):
        raise Refusal(f"That ban leaves {name or 'the game'} unplayable. {message}")
    return cards


def _unlinked(data: CardData, kind: type[Card], names: Mapping[str, str]) -> Card | None:
    """Return a card without its parts that name no card of `names`, or `None` if it needs them."""
    card, faults = conform(data, kind, names)
    if card:
        return card
    fields = {fault.path[0] for fault in faults if len(fault.path) == 1}
    items = {fault.path[:2] for fault in faults}
    rest = {name: value for name, value in data.items() if name not in fields}
    for name, value in rest.items():
        if isinstance(value, list):
            rest[name] = [item for at, item in enumerate(value) if (name, at) not in items]
    return conform(rest, kind, names)[0]


def _without_nulls(data: Any) -> Any:
    """Return data as a card file would have it, where a key with no value is left out."""
    if isinstance(data, dict):
        return {name: _without_nulls(value) for name, value in data.items() if value is not None}
    return list(map(_without_nulls, data)) if isinstance(data, list) else data
