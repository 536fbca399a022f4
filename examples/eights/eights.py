"""Crazy Eights for Referee: a call out of turn, players who join late, and a score over deals."""

from random import Random
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

import referee
from referee import Move, OneOf, Option, Outcome, Prompt, Record, Seat, Timer, Turn, plural

RULES = """
Play a card of the rank or the suit on the pile, or take one from the stock. An eight goes on
anything, and names the next suit: play 8H spades.

## Last card
When you are down to one card, say last card within 10 seconds, or take two.

## Scoring
Whoever goes out scores what the others hold: 50 for an eight, 10 for a court card, and otherwise
the pips. The first to reach the target wins. In the break between deals, newcomers can !join.
"""
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
NAMES = "ace two three four five six seven eight nine ten jack queen king"
RANKS = dict(zip(["A", *map(str, range(2, 11)), "J", "Q", "K"], NAMES.split(), strict=True))
PACK = [rank + suit for suit in SUITS for rank in RANKS]
FACE_DOWN = "?"
TIME_TO_CALL, BREAK = 10, 20


class Options(Record):
    target: Annotated[int, Meta(ge=1, le=1000, description="points to win")] = 100


class Deal(Record):
    """The state; and, with cards `FACE_DOWN`, a view of it."""

    scores: list[int]
    hands: list[list[str]]
    playing: list[Seat]
    stock: list[str] = []
    pile: list[str] = []
    """Empty in the break."""
    suit: str = ""
    on_turn: Seat = 0
    number: int = 0
    yet_to_call: list[Seat] = []


def points(card: str) -> int:
    return 50 if card[0] == "8" else min(list(RANKS).index(card[:-1]) + 1, 10)


def cards(view: Deal, seat: Seat) -> list[Option]:
    def refusal(card: str) -> str:
        if card not in view.hands[seat]:
            return f"You do not hold {card}"
        fits = card[0] == "8" or card[-1] == view.suit or card[:-1] == view.pile[-1][:-1]
        return "" if fits else f"{card} does not go on {top(view)}"

    def in_words(card: str) -> list[str]:
        return [f"{rank} of {SUITS[card[-1]]}" for rank in (card[:-1], RANKS[card[:-1]])]

    return [Option(card, card, refusal(card), aliases=in_words(card)) for card in PACK]


def suits(card: str) -> list[Option]:
    return [Option(s, name, aliases=[s]) for s, name in SUITS.items() if card[0] == "8"]


def top(view: Deal) -> str:
    return view.pile[-1] + f" as {SUITS[view.suit]}" * (view.pile[-1][0] == "8")


class Play(Move):
    """Put a card on the pile. With an eight, name a suit."""

    syntax = ("[i|i'll] play {card} [{suit}]", "[i|i'll] play {card} as|for {suit}")
    example, secret = "play 7H", True
    card: Annotated[str, OneOf(cards, exact=True)]  # Exact, or "as" and "ah" would be cards.
    suit: Annotated[str, OneOf(suits)] = ""


class Take(Move):
    """Take a card from the stock, which ends your turn."""

    syntax, example = "[i'll] take|draw|pick|pass [up] [a] [card|one]", "take"


class LastCard(Move):
    """Say that you hold one card. It need not be your turn."""

    syntax, example = ("last card|one", "one card [left]"), "last card"


class Eights(referee.Game[Deal, Deal]):
    info = referee.GameInfo(
        name="eights",
        title="Crazy Eights",
        summary="Be the first to shed your cards",
        rules=RULES,
        seats=(2, 8),
        options=Options,
        state=Deal,
        moves=[Play, Take, LastCard],
    )

    def setup(self, turn: Turn) -> Deal:
        seats = range(len(self.table.names))
        state = Deal([0 for _ in seats], [[] for _ in seats], list(seats))
        turn.say("When you are down to one card, say last card.")
        self._deal(state, turn)
        return state

    def _deal(self, state: Deal, turn: Turn) -> None:
        state.stock = turn.rng.sample(PACK, len(PACK))
        for seat in state.playing:
            self._take(state, seat, 7 if len(state.playing) == 2 else 5, turn)
        state.pile = [state.stock.pop()]
        state.suit = state.pile[0][-1]
        state.on_turn = state.playing[state.number % len(state.playing)]
        state.number += 1
        turn.say(f"Deal {state.number}.")

    def _take(self, state: Deal, seat: Seat, count: int, turn: Turn) -> int:
        if len(state.stock) < count:
            under, state.pile = state.pile[:-1], state.pile[-1:]
            state.stock += turn.rng.sample(under, len(under))
        taken, state.stock = state.stock[:count], state.stock[count:]
        state.hands[seat] = sorted(state.hands[seat] + taken, key=PACK.index)
        state.yet_to_call = [other for other in state.yet_to_call if other != seat]
        turn.irreversible()
        turn.show_hand(seat)
        return len(taken)

    def status(self, state: Deal) -> list[Prompt] | Outcome:
        if len(state.playing) < 2 or max(state.scores) >= self.table.options.target:
            scores = sorted({state.scores[seat] for seat in state.playing}, reverse=True)
            return Outcome([[s for s in state.playing if state.scores[s] == n] for n in scores])
        if not state.pile:
            return []
        calls = [Prompt(seat, [LastCard], optional=True) for seat in state.yet_to_call]
        text = f"{{player}} to play on {top(state)}, or take"
        return [Prompt(state.on_turn, [Play, Take], text, default=Take()), *calls]

    def timer(self, state: Deal) -> Timer | None:
        if state.yet_to_call:
            return Timer(f"{self.table.names[state.yet_to_call[0]]}'s call", TIME_TO_CALL)
        return None if state.pile else Timer("the break", BREAK)

    def time_up(self, state: Deal, turn: Turn) -> None:
        if state.yet_to_call:
            name = self.table.names[seat := state.yet_to_call[0]]
            turn.say(f"{name} did not say last card, and takes {self._take(state, seat, 2, turn)}.")
        else:
            self._deal(state, turn)

    def apply(self, state: Deal, move: Play | Take | LastCard, turn: Turn) -> None:
        name, hand = self.table.names[turn.seat], state.hands[turn.seat]
        if isinstance(move, LastCard):
            state.yet_to_call.remove(turn.seat)
            turn.say(f"{name} has one card.")
            return
        if isinstance(move, Take):
            taken = self._take(state, turn.seat, 1, turn)
            turn.say(f"{name} takes a card." if taken else f"{name} passes, as the stock is empty.")
        else:
            hand.remove(move.card)
            state.pile.append(move.card)
            state.suit = move.suit or move.card[-1]
            state.yet_to_call += [turn.seat] * (len(hand) == 1)
            turn.irreversible()
            turn.say(f"{name} plays {top(state)}.")
        if state.hands[turn.seat]:
            self._pass_turn(state, turn)
        else:
            self._score(state, turn)

    def _pass_turn(self, state: Deal, turn: Turn) -> None:
        state.on_turn = next((s for s in state.playing if s > state.on_turn), state.playing[0])
        turn.show_hand(state.on_turn)

    def _score(self, state: Deal, turn: Turn) -> None:
        won = sum(points(card) for hand in state.hands for card in hand)
        state.scores[turn.seat] += won
        state.hands, state.stock, state.pile = [[] for _ in state.hands], [], []
        state.yet_to_call = []
        turn.say(f"That is out, for {plural(won, 'point')}: {state.scores[turn.seat]} in all.")
        if not isinstance(self.status(state), Outcome):
            turn.say(f"The next deal is in {BREAK} seconds, and others can !join.")

    def join(self, state: Deal, turn: Turn) -> None:
        if state.pile:
            raise referee.Refusal("A deal is being played. You can !join in the break after it.")
        state.scores.append(0)
        state.hands.append([])
        state.playing.append(turn.seat)

    def leave(self, state: Deal, turn: Turn) -> None:
        state.playing.remove(turn.seat)
        state.stock, state.hands[turn.seat] = state.stock + state.hands[turn.seat], []
        state.yet_to_call = [seat for seat in state.yet_to_call if seat != turn.seat]
        if state.pile and state.on_turn == turn.seat:
            self._pass_turn(state, turn)

    def observe(self, state: Deal, seat: Seat | None) -> Deal:
        hands = [h if s == seat else [FACE_DOWN] * len(h) for s, h in enumerate(state.hands)]
        return replace(state, hands=hands, stock=[FACE_DOWN] * len(state.stock))

    def imagine(self, view: Deal, rng: Random) -> Deal:
        seen = {card for cards in (view.pile, *view.hands) for card in cards}
        unseen = [card for card in PACK if card not in seen]
        rng.shuffle(unseen)
        hands = [[unseen.pop() if c == FACE_DOWN else c for c in hand] for hand in view.hands]
        return replace(view, hands=hands, stock=unseen[: len(view.stock)])

    def evaluate(self, view: Deal, seat: Seat) -> float:
        """Few cards, of which many are eights or follow suit."""
        hand = view.hands[seat]
        useful = sum(3 * (card[0] == "8") + (card[-1] == view.suit) for card in hand)
        return view.scores[seat] + useful - 10 * len(hand) - 5 * (seat in view.yet_to_call)

    def stage(self, view: Deal) -> str:
        return f"deal {view.number}"

    def hand(self, view: Deal, seat: Seat) -> referee.Document:
        hand = view.hands[seat]
        spans = [referee.Coloured(f" {c}", "red") if c[-1] in "DH" else f" {c}" for c in hand]
        return [referee.Line(["You hold", *spans])] if spans else []

    def render(self, view: Deal) -> referee.Document:
        def side(seat: Seat) -> referee.Side:
            facts = [plural(view.scores[seat], "point"), plural(len(view.hands[seat]), "card")]
            return referee.Side(seat, self.table.names[seat], facts)

        return list(map(side, view.playing))


@referee.hookimpl
def referee_games() -> list[type[Eights]]:
    return [Eights]
