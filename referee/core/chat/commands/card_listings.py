"""Commands that show cards."""

import re
from collections.abc import Sequence

import msgspec

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.card_search import CardSearch, figures_of
from referee.core.chat.commands.paging import reply_at_length
from referee.core.chat.commands.registry import Commands
from referee.core.contract.cards import Card, Cards
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import Block, Bullets, Coloured, Either, Line, Strong
from referee.core.values.errors import Refusal
from referee.core.values.text import closest, key, listing, matching, quoted, sentence, split

commands = Commands()

_MOST_DESCRIBED = 4
_MOST_DESCRIBED_IN_FULL = 20
_MOST_COMPARED = 40
_BETWEEN_NAMES = re.compile(r",|;| (?:and|or|vs\.?|versus|&) ", re.IGNORECASE)
_ORIGINS = {"published": "Published", "house-made": "House-made", "custom": "Custom card"}


def _pools(call: ChatCall) -> tuple[list[tuple[Rulebook, Cards]], str]:
    """Return the games to search, with the cards of the caller's own match, and the words to
    find."""
    own = call.only_match()
    games, typed = call.games.having("cards", lambda game: game.info.cards)
    return [(g, own.cards if own and own.rulebook is g else g.cards) for g in games], typed


def card_line(card: Card, cards: Cards) -> Line:
    return Line([Strong(card.name), f": {sentence(card.describe(cards))} ({_origin(card)})"])


def _origin(card: Card) -> str:
    return "; ".join(filter(None, [_ORIGINS[card.origin], card.credit.rstrip(".")]))


def _shown(card: Card, cards: Cards) -> Block:
    """Return a card's description, with a row for each of its parts if it has many and there is
    room."""
    parts = sentence(card.describe(cards)).removesuffix(".").split(". ")
    if len(parts) < 3:
        return card_line(card, cards)
    title = Line([Strong(card.name), " ", Coloured(f"({_origin(card)})", "grey")])
    return Either([Bullets(list(parts), title)], [card_line(card, cards)])


@commands.add("card NAME")
def card(call: ChatCall) -> None:
    """Shows a card, or several: !card Sonic, Shadow."""
    pools, typed = _pools(call)
    if not key(typed):
        raise Refusal("Which card? Type !card NAME; !cards lists them.")
    everything = [(card, cards) for _, cards in pools for card in cards]
    is_one = any(key(typed) in cards.keys for _, cards in pools)
    names = [typed] if is_one else list(filter(key, _BETWEEN_NAMES.split(typed)))
    if len(names) > _MOST_DESCRIBED + 1:
        raise Refusal(f"I show at most {_MOST_DESCRIBED + 1} cards at once, not {len(names)}.")
    found = [_card_named(name, everything) for name in names]
    call.reply_for_play(*{card.name: _shown(card, cards) for card, cards in found}.values())


def _card_named(typed: str, everything: Sequence[tuple[Card, Cards]]) -> tuple[Card, Cards]:
    found = matching(key(typed), everything, lambda pair: (pair[0].name, *pair[0].aliases))
    found = found or [pair for pair in everything if key(typed) in split(pair[0].name)]
    # A part of a card, such as one of its powers, finds the card.
    phrase = _spaced(typed)
    found = found or [(c, p) for c, p in everything if phrase in _spaced(c.describe(p))]
    if not found:
        meant = closest(typed, (card.name for card, _ in everything))
        found = [pair for pair in everything if pair[0].name == meant]
    names = list(dict.fromkeys(card.name for card, _ in found))
    if not names:
        raise Refusal(f"There is no card {quoted(typed)}. !cards lists them.")
    if len(names) > 1:
        raise Refusal(f"Which card: {listing(names, 'or', 10)}?")
    return found[0]


def _spaced(text: str) -> str:
    return f" {' '.join(split(text))} "


@commands.add("cards [GAME] [FILTER]")
def cards(call: ChatCall) -> None:
    """Lists the cards, or those of a kind, a meaning or a figure: !cards characters, !cards heal,
    !cards gods cost 3 or less."""
    pools, typed = _pools(call)
    groups: list[tuple[str, list[Card], Cards]] = []
    is_by_text = False
    for rulebook, pool in pools[:1] if call.only_match() else pools:
        assert rulebook.info.cards
        search = CardSearch(typed, pool, rulebook.info.cards.search_words)
        found = {
            kind: [c for c in of if search.passes(kind, c)] for kind, of in pool.by_kind.items()
        }
        groups += [(f"{rulebook.info.title} {kind}", of, pool) for kind, of in found.items() if of]
        is_by_text |= any(found.values()) and (search.is_by_text or bool(search.bounds))
    count = sum(len(found) for _, found, _ in groups)
    if not count:
        raise Refusal(f"No card fits {quoted(typed)}. Try a kind, a word such as heal, or hp > 5.")
    if count <= _MOST_DESCRIBED:
        call.reply(*(card_line(card, pool) for _, found, pool in groups for card in found))
    elif len(groups) == 1 and not is_by_text and count <= _MOST_COMPARED:
        reply_at_length(call, [_compared(*groups[0])])
    else:
        is_described = count <= _MOST_DESCRIBED_IN_FULL
        reply_at_length(call, [_listed(*group, is_described) for group in groups])


def _listed(heading: str, found: Sequence[Card], pool: Cards, is_described: bool) -> Block:
    names = Line([Strong(heading), f": {', '.join(card.name for card in found)}"])
    if not is_described:
        return Either([Bullets([names])], [names])
    return Either([Bullets([_described(card, pool) for card in found], heading)], [names])


def _described(card: Card, pool: Cards) -> Line:
    return Line([Strong(card.name), f": {card.describe(pool)}"])


def _compared(heading: str, found: Sequence[Card], pool: Cards) -> Block:
    """Return cards of one kind with their figures. Parts that have names are only named."""
    figures = [figures_of(card) for card in found]
    labels = [name for name in figures[0] if all(each.get(name) is not None for each in figures)]
    labels = [name for name in labels if any(each[name] for each in figures)]
    full: list[str | Line] = []
    brief: list[str | Line] = []
    for card, own in zip(found, figures, strict=True):
        stats = " ".join(f"{_label(name)} {own[name]}" for name in labels)
        parts = ", ".join(_parts_of(card))
        outline = Line([Strong(card.name), f" {stats} ", Coloured(f"({parts})", "grey")])
        full.append(outline if parts else _described(card, pool))
        brief.append(f"{card.name} {'/'.join(str(own[name]) for name in labels)}".strip())
    key = f" ({'/'.join(map(_label, labels))})" if labels else ""
    return Either([Bullets(full, heading)], [Bullets(brief, heading + key, ", ")])


def _label(field: str) -> str:
    return field.upper() if len(field) <= 3 else field.replace("-", " ")


def _parts_of(card: Card) -> list[str]:
    lists = (value for value in msgspec.structs.astuple(card) if isinstance(value, list | tuple))
    return [part.name for parts in lists for part in parts if isinstance(part, Card)]
