"""Commands that show cards."""

from collections.abc import Iterator

from referee.core.cards import Card, Cards
from referee.core.commands.paging import reply_at_length
from referee.core.documents import Line, Strong
from referee.core.records import Refusal
from referee.core.rulebook import Rulebook
from referee.core.tablecall import Commands, TableCall
from referee.core.words import closest, key, listing, matching, quoted, sentence, split

commands = Commands()

_MOST_DESCRIBED = 4
_ORIGINS = {"published": "Published", "house-made": "House-made", "custom": "Custom card"}


def _pools(call: TableCall) -> Iterator[tuple[Rulebook, Cards]]:
    """The games to look in, each with the cards of the caller's match if it is of that game."""
    own = call.only_match()
    for rulebook in call.take_games():
        if rulebook.info.cards:
            yield rulebook, own.cards if own and own.rulebook is rulebook else rulebook.cards


def card_line(card: Card, cards: Cards) -> Line:
    origin = "; ".join(filter(None, [_ORIGINS[card.origin], card.credit.rstrip(".")]))
    return Line([Strong(card.name), f": {sentence(card.describe(cards))} ({origin})"])


@commands.add("card NAME")
def card(call: TableCall) -> None:
    """Shows a card."""
    pools = [cards for _, cards in _pools(call)]
    if not key(call.text):
        raise Refusal("Which card? Type !card NAME; !cards lists them.")
    everything = [(card, cards) for cards in pools for card in cards]
    found = matching(key(call.text), everything, lambda pair: (pair[0].name, *pair[0].aliases))
    found = found or [pair for pair in everything if key(call.text) in split(pair[0].name)]
    # A part of a card, such as one of its powers, finds the card.
    found = found or [(c, p) for c, p in everything if _mentions(c.describe(p), call.text)]
    if not found:
        meant = closest(call.text, (card.name for card, _ in everything))
        found = [pair for pair in everything if pair[0].name == meant]
    names = list(dict.fromkeys(card.name for card, _ in found))
    if not names:
        raise Refusal(f"There is no card {quoted(call.text)}. !cards lists them.")
    if len(names) > 1:
        raise Refusal(f"Which card: {listing(names, 'or', 10)}?")
    call.reply(card_line(*found[0]))


def _mentions(text: str, phrase: str) -> bool:
    return f" {' '.join(split(phrase))} " in f" {' '.join(split(text))} "


@commands.add("cards [GAME] [FILTER]")
def cards(call: TableCall) -> None:
    """Lists the cards, or those of a kind or with some word in their text: !cards heal."""
    pools = list(_pools(call))
    if call.only_match():
        pools = pools[:1]
    found = [
        (f"{rulebook.info.title} {kind}", card, pool)
        for rulebook, pool in pools
        for kind, of_kind in pool.by_kind.items()
        for card in of_kind
        if _passes(call.text, kind, card, pool)
    ]
    if not found:
        raise Refusal(f"No card fits {quoted(call.text)}." if pools else "No game here has cards.")
    if len(found) <= _MOST_DESCRIBED:
        call.reply(*(card_line(card, pool) for _, card, pool in found))
        return
    groups: dict[str, list[str]] = {}
    for heading, card, _ in found:
        groups.setdefault(heading, []).append(card.name)
    reply_at_length(call, [f"{kind}: {', '.join(names)}" for kind, names in groups.items()])


def _passes(wanted: str, kind: str, card: Card, pool: Cards) -> bool:
    kinds = {key(name) for name in pool.by_kind}
    words = split(f"{card.name} {card.origin} {card.describe(pool)}") if wanted else []
    for word in split(wanted):
        stem = word.removesuffix("s") if len(word) > 3 else word
        if stem in kinds or word in kinds:
            if key(kind) not in (word, stem):
                return False
        elif word != "," and not any(other.startswith(stem) for other in words):
            return False
    return True
