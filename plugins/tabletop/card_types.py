"""A card with any columns, and what a `game.toml` can say. A match pins both."""

from typing import Annotated, Literal

from msgspec import Meta, field

from referee import Card, Cards, Record, key

LARGEST_FIGURE = 999_999
MOST_CARDS = 500
"""The most cards in a zone."""
REST = "rest"
"""What `starts-with` says for all the cards that no other zone starts with."""

Amount = Annotated[int, Meta(ge=0, le=LARGEST_FIGURE)]
Few = Annotated[int, Meta(ge=0, le=50)]
Copies = Annotated[int, Meta(ge=0, le=MOST_CARDS)]


class TableCard(Card, kw_only=True):
    """One row of a spreadsheet."""

    labels: dict[str, str] = {}
    """Its short texts, such as its type, by their columns' headings."""
    figures: dict[str, int] = {}
    text: str = ""
    count: Copies | None = None
    """How many copies there are, if that is not the game's usual number."""

    def describe(self, cards: Cards) -> str:
        labels = (
            label if key(column).endswith(("type", "kind")) else f"{column} {label}"
            for column, label in self.labels.items()
        )
        facts = ", ".join([*labels, *(f"{column} {n}" for column, n in self.figures.items())])
        return ". ".join(filter(None, [facts, self.text]))

    def figure(self, column: str) -> int:
        return next((n for own, n in self.figures.items() if key(own) == key(column)), 0)

    def is_a(self, label: str) -> bool:
        """Return whether the card has this name, or this label in any column."""
        return key(label) in map(key, [self.name, *self.labels.values()])


class ZoneRules(Record, rename="kebab"):
    """A `[zones.NAME]` table. A key that it leaves out is `None`, and takes its usual value."""

    seen_by: Literal["everyone", "owner", "nobody"] | None = None
    shared: bool | None = None
    pile: bool | None = None
    starts_with: str | dict[str, Copies] | None = None
    deal: Few = 0
    source: str = field(default="deck", name="from")
    keep_full: bool = False
    reshuffle: str = ""

    @property
    def is_laid_out(self) -> bool:
        """Whether the zone's cards lie side by side for all to see."""
        return self.seen_by == "everyone" and not self.pile


class Routine(Record, rename="kebab"):
    """What happens by itself as a turn starts or ends, in the order of these fields."""

    discard: list[str] = []
    untap: bool = False
    refill: dict[str, Amount] = {}
    grow: dict[str, Amount] = {}
    add: dict[str, Annotated[int, Meta(ge=-LARGEST_FIGURE, le=LARGEST_FIGURE)]] = {}
    draw: Few = 0


class Cost(Record):
    column: str
    counter: str
    on: Literal["play", "buy"] = "play"


class Ending(Record, rename="kebab"):
    lose_at_zero: str = ""
    win_at: dict[str, Amount] = {}
    win_when_empty: str = ""
    lose_when_empty: str = ""
    stop_when_empty: str = ""
    most_wins: str = ""


class DeckRules(Record, rename="kebab"):
    fewest: Copies = 1
    most: Copies = MOST_CARDS
    most_copies: Copies = MOST_CARDS


class Setup(Card, kw_only=True):
    """A whole `game.toml`. It is kept among the cards, so an edit reaches only new matches."""

    is_listed = False

    name: str = "game.toml"
    title: str = ""
    summary: str = ""
    cards: str = ""
    rules: str = ""
    seats: Annotated[list[Annotated[int, Meta(ge=1, le=12)]], Meta(min_length=1, max_length=2)] = (
        field(default_factory=lambda: [1, 6])
    )
    deck: Literal["personal", "shared"] = "personal"
    copies: Annotated[int, Meta(ge=1, le=MOST_CARDS)] = 1
    hand: Few = 5
    play_to: str = "table"
    one_use: list[str] = []
    ends_turn: list[Literal["play", "draw", "discard", "buy"]] = []
    counters: dict[str, Amount] = field(default_factory=lambda: {"life": 20})
    zones: dict[str, ZoneRules] = {}
    turn_start: Routine = field(default_factory=Routine)
    turn_end: Routine = field(default_factory=Routine)
    cost: Cost | None = None
    gains: dict[str, str] = {}
    end: Ending | None = None
    decks: DeckRules = field(default_factory=DeckRules)

    def ending(self) -> Ending:
        return self.end or Ending(lose_at_zero="life" if self.counters.get("life") else "")

    def all_zones(self) -> dict[str, ZoneRules]:
        """Return the four usual zones and the game's own, with every key filled in."""
        is_shared = self.deck == "shared"
        usual = {
            "deck": ZoneRules("nobody", is_shared, True, REST),
            "hand": ZoneRules("owner", False, False),
            "table": ZoneRules("everyone", False, False),
            "discard": ZoneRules("everyone", is_shared, True),
        }
        names = dict.fromkeys([*usual, *self.zones])
        return {
            name: _filled_in(self.zones.get(name, ZoneRules()), usual.get(name, usual["table"]))
            for name in names
        }


def _filled_in(given: ZoneRules, usual: ZoneRules) -> ZoneRules:
    own = {name: getattr(given, name) for name in given.__struct_fields__}
    return ZoneRules(**{n: getattr(usual, n) if v is None else v for n, v in own.items()})


def setup_of(cards: Cards) -> Setup:
    return next(iter(cards.of(Setup).values()))


def starting_cards(cards: Cards, zone: str) -> list[str]:
    """Return every copy that a zone starts with, in the spreadsheet's order."""
    setup, pool = setup_of(cards), cards.of(TableCard).values()
    wishes = {name: rules.starts_with for name, rules in setup.all_zones().items()}
    if isinstance(wish := wishes[zone], dict):
        counts = {key(name): count for name, count in wish.items()}
        return [card.name for card in pool for _ in range(counts.get(key(card.name), 0))]
    if wish == REST:
        others = [each for each in wishes.values() if each not in (None, REST)]
        taken = [
            name for each in others for name in ([each] if isinstance(each, str) else each or ())
        ]
        chosen = [card for card in pool if not any(map(card.is_a, taken))]
    else:
        chosen = [card for card in pool if wish and card.is_a(wish)]
    return [c.name for c in chosen for _ in range(setup.copies if c.count is None else c.count)]
