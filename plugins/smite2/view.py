"""What a seat may know of a match, and a guess at the rest."""

from random import Random

from referee import Record, Seat
from smite2.pool import Pool
from smite2.state import SEATS, Board, Piles, State


class Sizes(Record):
    hand: int
    deck: int
    locations: int


class View(Record):
    board: Board
    sizes: list[Sizes]
    seat: Seat | None
    own: Piles
    """The seat's hand, and what is left in its decks but not in what order. Empty for the room."""


def observe(state: State, seat: Seat | None) -> View:
    sizes = [Sizes(len(p.hand), len(p.deck), len(p.locations)) for p in state.piles]
    if seat is None:
        return View(state.board, sizes, None, Piles())
    own = state.piles[seat]
    return View(state.board, sizes, seat, Piles(own.hand, sorted(own.deck), sorted(own.locations)))


def imagine(pool: Pool, view: View, rng: Random) -> State:
    piles = [
        _reshuffled(view.own, rng) if seat == view.seat else _made_up(pool, view, seat, rng)
        for seat in SEATS
    ]
    return State(view.board, piles)


def _reshuffled(own: Piles, rng: Random) -> Piles:
    deck, locations = (rng.sample(pile, len(pile)) for pile in (own.deck, own.locations))
    return Piles(own.hand, deck, locations)


def _made_up(pool: Pool, view: View, seat: Seat, rng: Random) -> Piles:
    sizes, location = view.sizes[seat], view.board.location
    face_up = location.card if location and location.owner == seat else None
    cards = list(pool.playable)
    return Piles(
        hand=rng.choices(cards, k=sizes.hand),
        deck=rng.choices(cards, k=sizes.deck),
        locations=rng.sample([name for name in pool.locations if name != face_up], sizes.locations),
    )
