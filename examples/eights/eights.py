"""Crazy Eights for Referee: the card kit, a call out of turn, late joiners, and several deals."""

from typing import Annotated

from msgspec import Meta

import referee
from referee import (
    PLAYING_CARDS,
    SUITS,
    Move,
    OneOf,
    Option,
    Outcome,
    Prompt,
    Seat,
    Timer,
    Turn,
    Zone,
)

RULES = """
Play a card of the rank or the suit on the pile, or take one from the stock. An eight goes on
anything, and names the next suit: play 8H spades.

## Last card
When you are down to one card, say last card within 10 seconds, or take two.

## Scoring
Whoever goes out scores what the others hold: 50 for an eight, 10 for a court card, and otherwise
the pips. The first to reach the target wins. In the break between deals, newcomers can !join.
"""
POINTS = {"8": 50, "A": 1, "J": 10, "Q": 10, "K": 10}


class Options(referee.Record):
    target: Annotated[int, Meta(ge=1, le=1000, description="points to win")] = 100


class Deal(referee.CardState):
    scores: list[int]
    suit: str = ""
    """The suit to follow. There is none in the break."""
    number: int = 0
    yet_to_call: list[Seat] = []

    def top(self) -> str:
        card = self.zone("pile").names()[-1]
        return f"{card} as {SUITS[self.suit]}" if card[0] == "8" else card


def cards(view: Deal, seat: Seat) -> list[Option]:
    def why_not(card: str) -> str:
        fits = card[0] == "8" or card[-1] == view.suit or card[0] == view.top()[0]
        return "" if fits else f"{card} does not go on {view.top()}"

    return referee.names_in(view.zone("hand", seat), PLAYING_CARDS, why_not)


def suits(card: str) -> list[Option]:
    return [Option(s, name, aliases=[s]) for s, name in SUITS.items() if card[0] == "8"]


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


class Eights(referee.CardGame[Deal]):
    info = referee.GameInfo(
        "eights", "Crazy Eights", Deal, [Play, Take, LastCard], "Be the first to shed your cards",
        RULES, seats=(2, 8), options=Options,
    )  # fmt: skip
    zones = Zone("hand", "owner"), Zone("stock", "nobody", True), Zone("pile", "everyone", True)

    def pack(self) -> list[str]:
        return list(PLAYING_CARDS)

    def setup(self, turn: Turn) -> Deal:
        state = self.laid_out(Deal(scores=[0 for _ in self.table.names]))
        turn.say("When you are down to one card, say last card.")
        self.time_up(state, turn)
        return state

    def take(self, state: Deal, seat: Seat, count: int, turn: Turn) -> int:
        stock = state.zone("stock")
        if len(stock.cards) < count:
            state.reshuffle(state.zone("pile"), stock, turn, keep=1)
        state.yet_to_call = [other for other in state.yet_to_call if other != seat]
        return len(state.draw(count, stock, state.zone("hand", seat), turn))

    def status(self, state: Deal) -> list[Prompt] | Outcome:
        if len(state.playing) < 2 or max(state.scores) >= self.table.options.target:
            return Outcome.by_scores({seat: state.scores[seat] for seat in state.playing})
        if not state.suit:
            return []
        calls = [Prompt(s, [LastCard], optional=True) for s in state.yet_to_call]
        text = f"{{player}} to play on {state.top()}, or take"
        return [Prompt(state.on_turn, [Play, Take], text, default=Take()), *calls]

    def timer(self, state: Deal) -> Timer | None:
        if state.yet_to_call:
            return Timer(f"{self.table.names[state.yet_to_call[0]]}'s call", 10)
        return None if state.suit else Timer("the break", 20)

    def time_up(self, state: Deal, turn: Turn) -> None:
        if state.yet_to_call:
            name = self.table.names[seat := state.yet_to_call[0]]
            turn.say(f"{name} did not say last card, and takes {self.take(state, seat, 2, turn)}.")
            return
        state.zone("stock").fill(turn.rng.sample(self.pack(), 52))
        for seat in state.playing:
            self.take(state, seat, 7 if len(state.playing) == 2 else 5, turn)
        state.suit = state.draw(1, state.zone("stock"), state.zone("pile"), turn)[0].name[-1]
        state.on_turn = state.playing[state.number % len(state.playing)]
        state.number += 1
        turn.say(f"Deal {state.number}.")

    def apply(self, state: Deal, move: Play | Take | LastCard, turn: Turn) -> None:
        name, hand = self.table.names[turn.seat], state.zone("hand", turn.seat)
        if isinstance(move, LastCard):
            state.yet_to_call.remove(turn.seat)
            turn.say(f"{name} has one card.")
            return
        if isinstance(move, Take):
            taken = self.take(state, turn.seat, 1, turn)
            turn.say(f"{name} takes a card." if taken else f"{name} passes, as the stock is empty.")
        else:
            state.move(move.card, hand, state.zone("pile"), turn)
            state.suit = move.suit or move.card[-1]
            state.yet_to_call += [turn.seat] if len(hand.cards) == 1 else []
            turn.say(f"{name} plays {state.top()}.")
        if hand.cards:
            state.pass_turn(turn)
            return
        held = (card[:-1] for seat in state.playing for card in state.zone("hand", seat).names())
        won = sum(POINTS.get(rank) or int(rank) for rank in held)
        state.scores[turn.seat] += won
        state.suit, state.yet_to_call = "", []
        for zone in state.zones:
            zone.fill([])
        turn.say(
            f"That is out, for {referee.plural(won, 'point')}: {state.scores[turn.seat]} in all."
        )
        if not isinstance(self.status(state), Outcome):
            turn.say("The next deal is in 20 seconds, and others can !join.")

    def join(self, state: Deal, turn: Turn) -> None:
        if state.suit:
            raise referee.Refusal("A deal is being played. You can !join in the break after it.")
        state.scores.append(0)
        self.seat(state, turn.seat)

    def leave(self, state: Deal, turn: Turn) -> None:
        state.reshuffle(state.zone("hand", turn.seat), state.zone("stock"), turn)
        state.yet_to_call = [seat for seat in state.yet_to_call if seat != turn.seat]
        super().leave(state, turn)

    def evaluate(self, view: Deal, seat: Seat) -> float:
        """Favour few cards, of which many are eights or follow suit."""
        hand = view.zone("hand", seat).names()
        useful = sum(3 * (card[0] == "8") + (card[-1] == view.suit) for card in hand)
        return view.scores[seat] + useful - 10 * len(hand)

    def summary(self, view: Deal, seat: Seat) -> list[str]:
        return [referee.plural(view.scores[seat], "point")]


@referee.hookimpl
def referee_games() -> list[type[Eights]]:
    return [Eights]
