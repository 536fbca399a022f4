"""Commands that show cards, and find them by kind, by figures or by words in their text."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.contract.cards import Card, Cards
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import Block, Bullets, Coloured, Either, Line, Strong
from referee.core.values.errors import Refusal
from referee.core.values.text import closest, key, listing, matching, quoted, split

commands = Commands()

_MOST_DESCRIBED = 4
_MOST_DESCRIBED_IN_FULL = 20
_MOST_COMPARED = 40
_BETWEEN_NAMES = re.compile(r",|;| (?:and|or|vs\.?|versus|&) ", re.IGNORECASE)
_ORIGINS = {"published": "Published", "house-made": "House-made", "custom": "Custom card"}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    words: compare
    for compare, listed in {
        operator.eq: ("", "=", "==", ":", "of", "is"),
        operator.ne: ("!=", "<>", "not"),
        operator.lt: ("<", "under", "below", "less than"),
        operator.gt: (">", "over", "above", "more than"),
        operator.le: ("<=", "at most", "up to", "or less", "or under"),
        operator.ge: (">=", "at least", "+", "or more", "or over"),
    }.items()
    for words in listed
}
_SIGN = "|".join(map(re.escape, sorted(_COMPARISONS, key=len, reverse=True)))
_SMALL_WORDS = frozenset([",", "and", "with", "that", "the", "a", "of", "card", "cards"])


def _pools(call: ChatCall) -> tuple[list[tuple[Rulebook, Cards]], str]:
    """Return (game, cards) pairs to search, using the caller's match's cards, and the query."""
    games, typed = call.games.having("cards", lambda game: game.cards.keys)
    return [(game, game.cards) for game in games], typed


def card_line(card: Card, cards: Cards) -> Line:
    return Line([Strong(card.name), f": {card.whole_text(cards)} ({origin_of(card)})"])


def origin_of(card: Card) -> str:
    origin = f"From the set {card.from_set}" if card.from_set else _ORIGINS[card.origin]
    return "; ".join(filter(None, [origin, card.credit.rstrip(".")]))


def _shown(card: Card, cards: Cards) -> Block:
    """Return a card's description: bulleted if it has 3 or more sentences and there is room."""
    parts = card.whole_text(cards).removesuffix(".").split(". ")
    if len(parts) < 3:
        return card_line(card, cards)
    title = Line([Strong(card.name), " ", Coloured(f"({origin_of(card)})", "grey")])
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


def card_meant(call: ChatCall) -> tuple[Card, Cards]:
    """Return the one card that a command's arguments name, and its pool."""
    pools, typed = _pools(call)
    if _BETWEEN_NAMES.search(typed) and not any(key(typed) in cards.keys for _, cards in pools):
        raise Refusal("Name one card at a time.")
    return _card_named(typed, [(card, cards) for _, cards in pools for card in cards])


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
            kind: [c for c in of if c.is_listed and search.passes(kind, c)]
            for kind, of in pool.by_kind.items()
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
    return Either([Bullets([card_text(card, pool) for card in found], heading)], [names])


def card_text(card: Card, pool: Cards) -> Line:
    return Line([Strong(card.name), f": {card.describe(pool)} {card.reminder()}".rstrip()])


def _compared(heading: str, found: Sequence[Card], pool: Cards) -> Block:
    """Return a list of the cards with the numeric stats they share, in full and brief forms."""
    figures = [figures_of(card) for card in found]
    labels = [name for name in figures[0] if all(each.get(name) is not None for each in figures)]
    labels = [name for name in labels if any(each[name] for each in figures)]
    full: list[str | Line] = []
    brief: list[str | Line] = []
    for card, own in zip(found, figures, strict=True):
        stats = " ".join(f"{_label(name)} {own[name]}" for name in labels)
        parts = ", ".join(_parts_of(card))
        outline = Line([Strong(card.name), f" {stats} ", Coloured(f"({parts})", "grey")])
        full.append(outline if parts else card_text(card, pool))
        brief.append(f"{card.name} {'/'.join(str(own[name]) for name in labels)}".strip())
    key = f" ({'/'.join(map(_label, labels))})" if labels else ""
    return Either([Bullets(full, heading)], [Bullets(brief, heading + key, ", ")])


def _label(field: str) -> str:
    return field.upper() if len(field) <= 3 else field.replace("-", " ")


def _parts_of(card: Card) -> list[str]:
    lists = (value for value in msgspec.structs.astuple(card) if isinstance(value, list | tuple))
    return [part.name for parts in lists for part in parts if isinstance(part, Card)]


class Bound(NamedTuple):
    field: str
    compare: Callable[[int, int], bool]
    number: int


def figures_of(card: Card) -> dict[str, int]:
    """Return a card's whole numbers by their keys in a card file, with any table of `figures`."""
    fields = zip(card.__struct_encode_fields__, msgspec.structs.astuple(card), strict=True)
    own = {name: value for name, value in fields if type(value) is int}
    return own | {name.lower(): value for name, value in getattr(card, "figures", {}).items()}


class CardSearch:
    """A filter such as `heal`, `equipment` or `gods atk > 5`. A card must pass every part of it."""

    def __init__(self, text: str, cards: Cards, search_words: Mapping[str, Sequence[str]]) -> None:
        self._cards = cards
        self._kinds = {key(kind) for kind in cards.by_kind}
        self.bounds: list[Bound] = []
        rest = " ".join(text.lower().split())
        names = {name for card in cards for name in figures_of(card)}
        self._fields = {typed: name for name in names for typed in (name, name.replace("-", " "))}
        for word, others in search_words.items():
            for name in names.intersection(others):
                self._fields[word] = name
        field = "|".join(map(re.escape, self._fields)) or "(?!)"
        number = rf"(?P<before>{_SIGN}) ?\b(?P<number>\d{{1,6}})\b ?(?P<after>{_SIGN})"
        for pattern in (
            rf"\b(?P<field>{field})s? ?{number}",
            rf"{number}[- ]?(?P<field>{field})\b",
        ):
            rest = re.sub(pattern, self._take_bound, rest)
        self.is_unclear = bool(re.search("[<>=]", rest))
        """Whether the filter compares something that these cards have no figure for."""
        words = set(split(rest)) - _SMALL_WORDS
        self._wanted_kinds = {kind for word in words if (kind := self._kind_named(word))}
        self._beginnings = [
            _beginnings(word, search_words, names) for word in words if not self._kind_named(word)
        ]
        self.is_by_text = bool(self._beginnings)

    def _take_bound(self, found: re.Match[str]) -> str:
        compare = _COMPARISONS[found["after"] or found["before"]]
        self.bounds.append(Bound(self._fields[found["field"]], compare, int(found["number"])))
        return " "

    def _kind_named(self, word: str) -> str | None:
        return next((kind for kind in (word, word.removesuffix("s")) if kind in self._kinds), None)

    def passes(self, kind: str, card: Card) -> bool:
        figures = figures_of(card) if self.bounds else {}
        return (
            not self.is_unclear
            and self._wanted_kinds <= {key(kind)}
            and all(
                b.field in figures and b.compare(figures[b.field], b.number) for b in self.bounds
            )
            and all(
                any(beginning in _words_of(self._cards)[card.name] for beginning in either)
                for either in self._beginnings
            )
        )


def _beginnings(word: str, others: Mapping[str, Sequence[str]], fields: Set[str]) -> list[str]:
    """Return space-led search strings for a word: its stem and synonyms, or an exact number."""
    stem = re.sub(r"(?<=\w{4})(ing|er|ers)$|(?<=\w{3})s$", "", word)
    wider = (other for other in others.get(stem, ()) if other not in fields)
    return [f" {word} "] if word.isdecimal() else [f" {each}" for each in (stem, *wider)]


@lru_cache(maxsize=16)
def _words_of(cards: Cards) -> dict[str, str]:
    """Map each card's name to the words of its text and data, joined and padded with spaces."""

    def words(card: Card) -> str:
        data = msgspec.to_builtins(card) | {"credit": ""}
        return " ".join(split(" ".join([card.describe(cards), *_texts_in(data)])))

    return {card.name: f" {words(card)} " for card in cards}


def _texts_in(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _texts_in(inner)
