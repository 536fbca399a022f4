"""From an empty table to the first turn: decks, the deal and mulligans."""

from collections import Counter
from collections.abc import Sequence

from referee import Refusal, Seat, Table, listing
from smite2.action import Action
from smite2.decks import DECK_SIZE, cards_to_try, filled_out, piles_from, random_list, starter_decks
from smite2.naming import counted
from smite2.pool import pool_of
from smite2.state import SEATS, Board, Building, Options, Piles, Player, State
from smite2.turns import begin_turn

OPENING_HAND = 5


def first_state(table: Table[Options]) -> State:
    pool, options = pool_of(table.cards), table.options
    if options.location and options.location not in pool.locations:
        choices = listing(pool.locations, "or")
        raise Refusal(f"{options.location} is not a location. You can choose {choices}.")
    if len(pool.playable) * options.copies < DECK_SIZE:
        raise Refusal(f"With copies={options.copies} there are too few cards to make a deck.")

    board = Board(players=[], choosing=list(SEATS))
    for seat in SEATS:
        structures = []
        for card in pool.structures:
            hp = card.hp or options.titan
            structures.append(Building(card.name, seat, board.new_id(), hp, hp, hp))
        board.players.append(Player(structures))
    return State(board, [Piles() for _ in SEATS])


def choose_random_deck(action: Action, seat: Seat, around: Sequence[str]) -> None:
    copies, rng = action.options.copies, action.turn.rng
    decks = starter_decks(action.pool, copies)
    if around := around or cards_to_try(action.pool, copies, rng):
        action.turn.tell(seat, f"Your deck is dealt around {counted(around)}.")
        choose_deck(action, seat, filled_out(action.pool, around, copies, rng))
    elif starters := [deck for deck in decks if action.pool.by_hand.isdisjoint(deck.cards)]:
        deck = rng.choice(starters)
        action.turn.tell(seat, f"Your deck is {deck.name}. {deck.about}".strip())
        choose_deck(action, seat, deck.names())
    else:
        action.turn.tell(seat, "No starter deck is legal in this match, so yours is dealt.")
        choose_deck(action, seat, random_list(action.pool, copies, rng))


def choose_deck(action: Action, seat: Seat, cards: Sequence[str]) -> None:
    action.piles[seat] = piles_from(action.pool, cards)
    counts = dict(Counter(cards))
    for deck in action.pool.decks.values():
        if deck.cards == counts:
            action.turn.tally(seat, "deck", deck.name)
    action.say(f"{action.names[seat]} has chosen a deck.")
    action.board.choosing.remove(seat)
    if not action.board.choosing:
        _deal(action)


def _deal(action: Action) -> None:
    board, rng = action.board, action.turn.rng
    board.on_turn = action.creator if action.options.first == "creator" else rng.choice(SEATS)
    action.say(f"{action.names[board.on_turn]} goes first.")
    for seat in SEATS:
        rng.shuffle(action.piles[seat].deck)
        rng.shuffle(action.piles[seat].locations)
        action.draw(seat, OPENING_HAND)
        action.turn.show_hand(seat)
    if action.options.location:
        _put_on_top(action.piles[board.on_turn].locations, action.options.location)
    if action.options.mulligan:
        board.phase, board.choosing = "mulligan", list(SEATS)
    else:
        begin_turn(action)


def _put_on_top(locations: list[str], location: str) -> None:
    """Move the location to the top. If the pile lacks it, it takes the top card's place."""
    locations.remove(location if location in locations else locations[-1])
    locations.append(location)


def keep_hand(action: Action, seat: Seat) -> None:
    action.say(f"{action.names[seat]} keeps.")
    _hand_settled(action, seat)


def mulligan(action: Action, seat: Seat) -> None:
    piles = action.piles[seat]
    piles.deck += piles.hand
    piles.hand = []
    action.turn.rng.shuffle(piles.deck)
    action.draw(seat, OPENING_HAND)
    action.turn.show_hand(seat)
    action.say(f"{action.names[seat]} shuffles back and draws {OPENING_HAND} new cards.")
    _hand_settled(action, seat)


def _hand_settled(action: Action, seat: Seat) -> None:
    action.board.choosing.remove(seat)
    if not action.board.choosing:
        begin_turn(action)
