"""Commands that show cards and keep decks."""

from collections.abc import Iterator

from referee.core import decks
from referee.core.calls import Commands, TableCall
from referee.core.cards import Card, Cards, Deck
from referee.core.decklists import spell_list
from referee.core.documents import Block, Line, Strong
from referee.core.match import safe_name
from referee.core.records import Refusal
from referee.core.rulebook import Rulebook
from referee.core.words import closest, key, listing, matching, quoted, sentence, split

commands = Commands()

_MOST_DESCRIBED = 4
_MOST_SAVED_DECKS = 20
_ORIGINS = {"published": "Published", "house-made": "House-made", "custom": "Custom card"}


def _pools(call: TableCall) -> Iterator[tuple[Rulebook, Cards]]:
    """The games to look in, each with the cards of the caller's match if it is of that game."""
    own = call.own()
    for rulebook in call.take_games():
        if rulebook.info.cards:
            yield rulebook, own[0].cards if own and own[0].rulebook is rulebook else rulebook.cards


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
    if call.own():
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
        return call.reply(*(card_line(card, pool) for _, card, pool in found))
    groups: dict[str, list[str]] = {}
    for heading, card, _ in found:
        groups.setdefault(heading, []).append(card.name)
    return call.reply_at_length([f"{kind}: {', '.join(names)}" for kind, names in groups.items()])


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


def _deck_game(call: TableCall) -> Rulebook:
    for rulebook in call.take_games():
        if rulebook.deck_form:
            return rulebook
    raise Refusal("No game here has decks.")


@commands.add("decks [GAME] [NAME]")
def list_decks(call: TableCall) -> None:
    """Lists the ready-made decks, and in private your own; with a name, the cards in one."""
    rulebook = _deck_game(call)
    ready, saved = rulebook.cards.of(Deck).values(), decks.saved(call, rulebook)
    if call.text:
        if found := matching(key(call.text), ready, lambda deck: [deck.name]):
            return call.reply(card_line(found[0], rulebook.cards))
        names = matching(key(call.text), saved, lambda name: [name])
        lists = [f"{name}: {spell_list(saved[name])}" for name in names]
        return call.whisper(*(lists or [f"You have no deck {quoted(call.text)}."]))
    verb = rulebook.deck_form.verb if rulebook.deck_form else ""
    lines: list[Block] = [Line([Strong(deck.name), f": {deck.about}"]) for deck in ready]
    lines.append(
        f"Choose one with: {verb} NAME. Or send me a list in private, as {verb} 3 NAME, "
        f"NAME x2, ... or between {verb} begin and {verb} done; then !deck save NAME keeps it."
    )
    call.reply(*lines)
    if saved:
        call.whisper(f"Your decks: {', '.join(saved)}.")
    return None


@commands.add("deck save NAME", "decks save")
def save_deck(call: TableCall) -> None:
    """Keeps the list that you last gave me, under a name."""
    rulebook = _deck_game(call)
    name, cards = safe_name(call.text), decks.latest(call, rulebook)
    saved = {n: kept for n, kept in decks.saved(call, rulebook).items() if key(n) != key(name)}
    taken = {*rulebook.cards.keys, "random", "begin", "done", "cancel", "save", "forget"}
    if not name or key(name) in taken or ";" in name or "?" in name:
        answer = "Give the deck a name of its own: !deck save NAME"
    elif cards is None:
        answer = "There is no list to save. Send me one first: !decks says how."
    elif len(saved) >= _MOST_SAVED_DECKS:
        answer = f"You can keep {_MOST_SAVED_DECKS} decks. Make room with: !deck forget NAME"
    else:
        decks.keep(call, rulebook, saved | {name: cards})
        answer = f"Saved as {name}: {spell_list(cards)}."
    call.whisper(answer)


@commands.add("deck forget NAME", "deck delete", "decks forget")
def forget_deck(call: TableCall) -> None:
    """Forgets one of your saved decks."""
    rulebook = _deck_game(call)
    saved = decks.saved(call, rulebook)
    kept = {name: cards for name, cards in saved.items() if key(name) != key(call.text)}
    decks.keep(call, rulebook, kept)
    call.whisper(f"You have no deck {quoted(call.text)}." if kept == saved else "It is forgotten.")
