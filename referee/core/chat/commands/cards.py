"""Commands that show cards."""

from referee.core.chat.call import ChatCall, Commands
from referee.core.chat.commands.paging import reply_at_length
from referee.core.contract.cards import Card, Cards
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import Line, Strong
from referee.core.values.errors import Refusal
from referee.core.values.text import closest, key, listing, matching, quoted, sentence, split

commands = Commands()

_MOST_DESCRIBED = 4
_ORIGINS = {"published": "Published", "house-made": "House-made", "custom": "Custom card"}


def _pools(call: ChatCall) -> tuple[list[tuple[Rulebook, Cards]], str]:
    """The games to look in, with the cards of the caller's own match; and what to look for."""
    own, (games, typed) = call.only_match(), call.games_with("cards", lambda game: game.info.cards)
    return [(g, own.cards if own and own.rulebook is g else g.cards) for g in games], typed


def card_line(card: Card, cards: Cards) -> Line:
    origin = "; ".join(filter(None, [_ORIGINS[card.origin], card.credit.rstrip(".")]))
    return Line([Strong(card.name), f": {sentence(card.describe(cards))} ({origin})"])


@commands.add("card NAME")
def card(call: ChatCall) -> None:
    """Shows a card."""
    pools, typed = _pools(call)
    if not key(typed):
        raise Refusal("Which card? Type !card NAME; !cards lists them.")
    everything = [(card, cards) for _, cards in pools for card in cards]
    found = matching(key(typed), everything, lambda pair: (pair[0].name, *pair[0].aliases))
    found = found or [pair for pair in everything if key(typed) in split(pair[0].name)]
    # A part of a card, such as one of its powers, finds the card.
    found = found or [(c, p) for c, p in everything if _mentions(c.describe(p), typed)]
    if not found:
        meant = closest(typed, (card.name for card, _ in everything))
        found = [pair for pair in everything if pair[0].name == meant]
    names = list(dict.fromkeys(card.name for card, _ in found))
    if not names:
        raise Refusal(f"There is no card {quoted(typed)}. !cards lists them.")
    if len(names) > 1:
        raise Refusal(f"Which card: {listing(names, 'or', 10)}?")
    call.reply_for_play(card_line(*found[0]))


def _mentions(text: str, phrase: str) -> bool:
    return f" {' '.join(split(phrase))} " in f" {' '.join(split(text))} "


@commands.add("cards [GAME] [FILTER]")
def cards(call: ChatCall) -> None:
    """Lists the cards, or those of a kind or with some word in their text: !cards heal."""
    pools, typed = _pools(call)
    if call.only_match():
        pools = pools[:1]
    found = [
        (f"{rulebook.info.title} {kind}", card, pool)
        for rulebook, pool in pools
        for kind, of_kind in pool.by_kind.items()
        for card in of_kind
        if _passes(typed, kind, card, pool)
    ]
    if not found:
        raise Refusal(f"No card fits {quoted(typed)}.")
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
