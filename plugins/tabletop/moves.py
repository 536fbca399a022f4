"""What players can do at the table, and what they can change by hand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace

from referee import (
    AnyChange,
    Between,
    Change,
    DeckList,
    Move,
    OneOf,
    Option,
    Refusal,
    Seat,
    SomeOf,
    Table,
    Text,
    key,
    listing,
)
from tabletop import choices
from tabletop.card_types import LARGEST_FIGURE, TableCard, setup_of
from tabletop.choices import Pick, Place
from tabletop.state import COUNTERS, Options, State

_I = "[i|i'll] "
_NOT_HELD = "{name} is not in your hand"
_NOT_OWN = "You have no {name} in your hand or on the table"
_NOT_ON_SHOW = "You have no {name} on the table"
_UNSEEN = "You can see no {name}"
_TOKEN_NAME = re.compile(r"[^\W_][^,;?#]{0,39}")


def _targets(view: State, table: Table[Options]) -> list[Option]:
    """Return what a card can be played on. It is only named, so its words are its value."""
    public = replace(view, zones=[zone.as_seen_by(None) for zone in view.zones])
    options = [*choices.players(view, table), *choices.on_show(public, table)]
    for option in options:
        owner = "" if option.owner is None else f"{table.names[option.owner]}'s "
        option.value, option.tag, option.likeness = owner + option.name, None, None
    return [Option("", "no target", aliases=["table"], implied=True), *options]


def _audiences(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    return [Option(None, "everyone", implied=True), *choices.others(view, seat, table)]


def _next_players(view: State, table: Table[Options]) -> list[Option]:
    return [Option(None, "next player", implied=True), *choices.players(view, table)]


def _sought(table: Table[Options]) -> list[Option]:
    return [Option("", "no card", implied=True), *choices.any_name(table)]


def _few_words(text: str) -> str | None:
    """Return a text that is short enough to be a name. A longer one is talk."""
    words = text.lower().replace(",", " ").split()
    return text if len(words) <= 5 and len(text) <= 100 and "as" not in words else None


def _token_name(text: str, table: Table[Options]) -> str | None:
    if not _few_words(text):
        return None
    if not _TOKEN_NAME.fullmatch(text):
        raise Refusal("A token's name has up to 40 characters, with no , ; ? or #")
    return table.cards.keys.get(key(text), text)


def _deck_faults(cards: Sequence[str], table: Table[Options]) -> Iterator[str]:
    rules = setup_of(table.cards).decks
    if not rules.fewest <= len(cards) <= rules.most:
        wanted = (
            f"at least {rules.fewest}" if len(cards) < rules.fewest else f"at most {rules.most}"
        )
        yield f"A deck has {wanted} cards, not {len(cards)}."
    if excess := [f"{n} {name}" for name, n in Counter(cards).items() if n > rules.most_copies]:
        yield f"A deck has at most {rules.most_copies} of a card, not {listing(excess)}."


Picks = tuple[Pick, ...]
Count = Annotated[int, Between(1, 50)]
Pile = Annotated[int, OneOf(choices.piles)]
PileOrDeck = Annotated[int, OneOf(choices.piles_or_deck)]
Player = Annotated[Seat, OneOf(choices.players)]
Target = Annotated[str, OneOf(_targets, missing="{name} is not on the table")]


class Play(Move):
    """Play cards from your hand, and pay any cost."""

    syntax = f"{_I}play {{cards}} [on|at {{target}}]"
    example, secret = "play CARD", True
    cards: Annotated[Picks, SomeOf(choices.affordable, missing=_NOT_HELD, most=20)]
    target: Target = ""


class PlayUnpaid(Move):
    """Play cards free, or face down, which pays no cost either."""

    syntax = f"{_I}play {{cards}} {{manner}} [on|at {{target}}]"
    example, secret = "play CARD face down", True
    cards: Annotated[Picks, SomeOf(choices.held, missing=_NOT_HELD, most=20)]
    manner: Annotated[str, OneOf(["face down", Option("free", "free", aliases=["for free"])])]
    target: Target = ""


class PlayAs(Move):
    """Play cards, and say what they stand for or call for, such as a colour."""

    syntax, example, secret = "play {cards} as|naming {what}", "play CARD as blue", True
    cards: Annotated[Picks, SomeOf(choices.affordable, missing=_NOT_HELD, most=4)]
    what: Annotated[str, Text(check=_few_words)]


class Draw(Move, kw_only=True):
    """Draw from your deck, or from another zone. Type no prefix, as !draw offers a drawn match."""

    syntax, example = f"{_I}draw [a] [{{count}}] [card|cards] [from {{pile}}]", "draw 2"
    count: Count = 1
    pile: PileOrDeck = choices.OWN_DECK


class Discard(Move):
    """Discard cards from your hand or the table, a random card, the top card, or your hand."""

    syntax, example, secret = f"{_I}discard {{cards}}", "discard random card", True
    cards: Annotated[Picks, SomeOf(choices.own_cards, missing=_NOT_OWN, most=20)]


class Carry(Move, kw_only=True):
    """Move any cards that you can see, a top card or a whole zone: to hand, to bob's table, to
    bottom of deck. If you have namesakes in two zones, say which: Wolf from hand."""

    syntax = f"{_I}move|put|return {{cards}} to|into|onto {{place}} [{{face}}]"
    example, secret = "move top card to discard", True
    cards: Annotated[Picks, SomeOf(choices.any_cards, missing=_UNSEEN, most=20)]
    place: Annotated[Place, OneOf(choices.places)]
    face: Annotated[str, OneOf([Option("", "face up", implied=True), "face down"])] = ""


class Tap(Move):
    """Mark your cards on the table as used."""

    syntax, example = "tap|exhaust {cards}", "tap all"
    cards: Annotated[Picks, SomeOf(choices.untapped, everything="all", missing=_NOT_ON_SHOW)]


class Untap(Move):
    """Make your tapped cards ready again."""

    syntax, example = "untap {cards}", "untap all"
    cards: Annotated[Picks, SomeOf(choices.tapped, everything="all", missing=_NOT_ON_SHOW)]


class TurnOver(Move):
    """Turn a card of yours on the table face down or face up. Type no prefix, as !turn says whose
    turn it is."""

    syntax, example = "turn {card} {face}", "turn face-down card face up"
    card: Annotated[Pick, OneOf(choices.own_on_show, missing=_NOT_ON_SHOW)]
    face: Annotated[str, OneOf(choices.faces)]


class Reveal(Move):
    """Show cards, your hand or the top card to everyone, or to one player. They stay put."""

    syntax, example, secret = "reveal|show {cards} [to {player}]", "reveal hand", True
    cards: Annotated[Picks, SomeOf(choices.own_cards, missing=_NOT_OWN, most=20)]
    player: Annotated[Seat | None, OneOf(_audiences)] = None


class Look(Move):
    """Look at the top of your deck, or of another pile, in private."""

    syntax = (
        "peek [{count}] [at {pile}]",
        "look|peek [at] [the] top [{count}] [card|cards] [of {pile}]",
    )
    example = "look at top 3"
    count: Count = 1
    pile: PileOrDeck = choices.OWN_DECK


class Search(Move):
    """See what a pile holds, in private; or take a card from it, with for CARD. A hidden pile is
    then shuffled."""

    syntax = ("search {pile} [for {card}]", "search for {card}")
    example = "search deck"
    pile: Pile = choices.OWN_DECK
    card: Annotated[str, OneOf(_sought)] = ""


class Shuffle(Move):
    """Shuffle your deck, or another zone."""

    syntax, example = "shuffle [{pile}]", "shuffle"
    pile: PileOrDeck = choices.OWN_DECK


class ShuffleIn(Move):
    """Shuffle cards, or a whole zone, into a pile."""

    syntax, example, secret = "shuffle {cards} into {pile}", "shuffle hand into deck", True
    cards: Annotated[Picks, SomeOf(choices.any_cards, missing=_UNSEEN, most=20)]
    pile: Pile


class Give(Move):
    """Give cards to a player: from the table to their table, and otherwise to their hand."""

    syntax = ("give {cards} to {player}", "give {player} {cards}")
    example, secret = "give random card to bob", True
    cards: Annotated[Picks, SomeOf(choices.own_cards, missing=_NOT_OWN, most=20)]
    player: Annotated[Seat, OneOf(choices.others)]


class Token(Move, kw_only=True):
    """Put tokens of any name on your table. One that leaves the table is gone."""

    syntax = (
        "make|create {count} {name} token|tokens",
        "make|create [a|an] {name} token",
        "token {count} {name}",
        "token {name}",
    )
    example = "make 2 Wolf tokens"
    count: Annotated[int, Between(1, 20)] = 1
    name: Annotated[str, Text(check=_token_name)]


class Buy(Move):
    """In a game with a market, pay for cards in it, which go to your discard."""

    syntax, example = f"{_I}buy {{cards}}", "buy CARD"
    cards: Annotated[Picks, SomeOf(choices.for_sale, missing="{name} is not for sale", most=20)]


class End(Move):
    """End your turn. To skip players or to reverse, name who is next: end to carol."""

    syntax, example = f"{_I}end|pass [my] [turn] [to {{player}}]", "end"
    player: Annotated[Seat | None, OneOf(_next_players)] = None


class BringDeck(Move):
    """Before your first move, replace your deck with a list of your own, and get a new hand."""

    syntax, example, secret = "deck {cards}", "deck LIST", True
    cards: Annotated[tuple[str, ...], DeckList(_deck_faults)]


AT_ANY_TIME: Sequence[type[Move]] = (
    *(Play, PlayUnpaid, PlayAs, Draw, Discard, Carry, Tap, Untap, TurnOver, Reveal, Look, Search),
    *(Shuffle, ShuffleIn, Give, Token),
)


def _counters(table: Table[Options]) -> list[str]:
    return list(setup_of(table.cards).counters)


def _figures(table: Table[Options]) -> list[Option]:
    columns = dict.fromkeys(c for card in table.cards.of(TableCard).values() for c in card.figures)
    short = {"attack": ["atk"], "health": ["hp"]}
    options = [Option(c, c, aliases=short.get(key(c), ())) for c in columns if key(c) != COUNTERS]
    return [*options, Option(COUNTERS, COUNTERS, aliases=["counter"])]


class SetCounter(Move):
    """Change a player's counter: by +N or -N, or to N."""

    syntax, example = "{player} {counter} {change}", "bob life -3"
    player: Player
    counter: Annotated[str, OneOf(_counters)]
    change: Annotated[Change, AnyChange(LARGEST_FIGURE)]


class SetFigure(Move):
    """Change any figure of a card on the table, or the counters on it."""

    syntax, example = "{card} {figure} {change}", "CARD counters +1"
    card: Annotated[Pick, OneOf(choices.on_show, missing="{name} is not on the table")]
    figure: Annotated[str, OneOf(_figures)]
    change: Annotated[Change, AnyChange(LARGEST_FIGURE)]


class Deal(Move):
    """Have a player draw."""

    syntax, example = "{player} draws|draw [{count}]", "bob draws 2"
    player: Player
    count: Count = 1


class Decide(Move):
    """End the match with a winner, or put one player out."""

    syntax, example = "{player} {result}", "bob wins"
    player: Player
    result: Annotated[str, OneOf(["wins", "loses"], exact=True)]


ADJUSTMENTS = (SetCounter, SetFigure, Deal, Decide)
