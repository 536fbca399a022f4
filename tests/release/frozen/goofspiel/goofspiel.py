"""Goofspiel for Referee: sealed bids, all made at once, for prizes from a shuffled pile."""

from random import Random
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from referee import (
    Document,
    Game,
    GameInfo,
    Move,
    OneOf,
    Option,
    Outcome,
    Prompt,
    Record,
    Seat,
    Side,
    Turn,
    hookimpl,
    listing,
)

RULES = """
Everyone holds the same number cards, and the same numbers lie shuffled in a pile of prizes.
For each prize everyone bids a card, in private. The highest bid wins the prize; if it is tied,
nobody does. Bids are spent either way. The most points win.
"""

HIDDEN = 0


class Options(Record):
    cards: Annotated[int, Meta(ge=2, le=13, description="cards in each hand")] = 7


class Auction(Record):
    """The state, and with `HIDDEN` in place of each secret, a view of it."""

    prizes: list[int]
    hands: list[list[int]]
    bids: list[int | None]
    points: list[int]


def my_cards(view: Auction, seat: Seat) -> list[Option]:
    return [Option(card, str(card)) for card in view.hands[seat]]


class Bid(Move):
    """Bid one of your cards for the prize. Do it in private, or the others will see."""

    syntax = "bid {card}"
    example = "bid 2"
    secret = True
    card: Annotated[int, OneOf(my_cards, missing="You do not hold {name}")]


class Goofspiel(Game[Auction, Auction]):
    info = GameInfo(
        name="goofspiel",
        title="Goofspiel",
        summary="Outbid the others with sealed bids",
        rules=RULES,
        seats=(2, 6),
        options=Options,
        state=Auction,
        moves=[Bid],
    )

    def setup(self, turn: Turn) -> Auction:
        cards, seats = self._cards(), range(len(self.table.names))
        for seat in seats:
            turn.show_hand(seat)
        return Auction(
            prizes=turn.rng.sample(cards, len(cards)),
            hands=[self._cards() for _ in seats],
            bids=[None for _ in seats],
            points=[0 for _ in seats],
        )

    def _cards(self) -> list[int]:
        return list(range(1, self.table.options.cards + 1))

    def status(self, state: Auction) -> list[Prompt] | Outcome:
        seats = range(len(state.bids))
        if not state.prizes:
            scores = sorted(set(state.points), reverse=True)
            return Outcome([[s for s in seats if state.points[s] == score] for score in scores])
        text = f"{{player}} to bid in private for the {state.prizes[0]}"
        return [Prompt(seat, [Bid], text) for seat in seats if state.bids[seat] is None]

    def apply(self, state: Auction, move: Bid, turn: Turn) -> None:
        state.bids[turn.seat] = move.card
        turn.say(f"{self.table.names[turn.seat]} has bid.")
        if None not in state.bids:
            self._reveal(state, [bid for bid in state.bids if bid], turn)

    def _reveal(self, state: Auction, bids: list[int], turn: Turn) -> None:
        turn.irreversible()
        names, prize = self.table.names, state.prizes.pop(0)
        turn.say(f"The bids: {listing(f'{names[s]} {bid}' for s, bid in enumerate(bids))}.")
        if bids.count(max(bids)) == 1:
            winner = bids.index(max(bids))
            state.points[winner] += prize
            turn.say(f"{names[winner]} wins the {prize}, and has {state.points[winner]}.")
        else:
            turn.say(f"Nobody wins the {prize}.")
        for seat, bid in enumerate(bids):
            state.hands[seat].remove(bid)
            state.bids[seat] = None
            turn.show_hand(seat)

    def observe(self, state: Auction, seat: Seat | None) -> Auction:
        bids = [bid if s == seat or bid is None else HIDDEN for s, bid in enumerate(state.bids)]
        # Which prizes are left is known; their order is not.
        return replace(state, bids=bids, prizes=[*state.prizes[:1], *sorted(state.prizes[1:])])

    def imagine(self, view: Auction, rng: Random) -> Auction:
        bids = [rng.choice(view.hands[s]) if b == HIDDEN else b for s, b in enumerate(view.bids)]
        later = view.prizes[1:]
        return replace(view, bids=bids, prizes=[*view.prizes[:1], *rng.sample(later, len(later))])

    def hand(self, view: Auction, seat: Seat) -> Document:
        return [f"You hold {listing(map(str, view.hands[seat]))}."]

    def render(self, view: Auction) -> Document:
        return [
            Side(seat, name, [f"points {view.points[seat]}"], notes=[f"holds {view.hands[seat]}"])
            for seat, name in enumerate(self.table.names)
        ]


@hookimpl
def referee_games() -> list[type[Goofspiel]]:
    return [Goofspiel]
