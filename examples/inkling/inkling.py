"""Inkling for Referee: a house-made co-operative word game, with clues in free text."""

import re
from random import Random
from typing import Annotated

from msgspec.structs import replace

import referee
from referee import Move, OneOf, Option, Outcome, Prompt, Record, Seat, Timer, Turn, listing, plural

RULES = """
Sixteen words lie on the table. In turn, one player is shown two of them in private, and gives one
clue for both: up to three words, none of which is on the table. Anyone else can then guess. A wrong
guess, or two minutes with no right one, is a miss and ends the turn. You all win on finding eight
words, and all lose at the third miss. Computers give poor clues and worse guesses.
"""
WORDS = """acorn anchor attic badger balloon banjo barrel beacon blanket bridge bucket butter cactus
camel candle canyon carpet castle cellar cherry chimney circus cloud comet compass copper crown
curtain desert diamond dragon drum eagle engine feather fiddle forest fossil garden ghost glacier
glove hammer harbour helmet honey house island jungle kettle kite ladder lantern lemon library
lobster magnet marble meadow mirror monk mountain needle nest ocean onion orchard oven owl paddle
palace parrot pebble pepper piano pillow pirate planet pocket potato puppet pyramid rabbit rainbow
river robot rocket saddle scarf shadow shovel snail spider sponge statue storm submarine sugar sword
temple tent thunder tiger tractor train trumpet tunnel umbrella violin volcano wallet whale whistle
window wizard zebra"""
ON_THE_TABLE, TO_FIND, MISSES, LONGEST_CLUE, TIME_TO_GUESS = 16, 8, 3, 3, 120


class Board(Record):
    words: list[str]
    players: list[Seat]
    """Whoever gives the clue is first."""
    targets: list[str] = []
    """Blank in the views of those who guess."""
    clue: str = ""
    misses: int = 0

    @property
    def found(self) -> int:
        return ON_THE_TABLE - len(self.words)


def fair_clue(text: str, view: Board) -> str:
    if len(text.split()) > LONGEST_CLUE or len(text) > 60:
        raise referee.Refusal(f"A clue has at most {LONGEST_CLUE} words, and 60 characters")
    for word in view.words:
        if re.search(rf"\b{word}", text, re.IGNORECASE):
            raise referee.Refusal(f"A clue cannot have {word} in it, as that is on the table")
    return text


def lengths(view: Board) -> list[str]:
    """All that a computer, or a player who is out of time, has to offer."""
    return [f"{'+'.join(str(len(word)) for word in view.targets)} letters"]


def words(view: Board) -> list[Option]:
    gone = [Option(w, w, f"{w} is not on the table") for w in WORDS.split() if w not in view.words]
    return [*(Option(word, word) for word in view.words), *gone]


class Clue(Move):
    """Give one clue for your secret words."""

    syntax, example, secret = "clue {text}", "clue Neptune's home?", True
    text: Annotated[str, referee.Text(check=fair_clue, examples=lengths)]


class Guess(Move):
    """Name a word that the clue is for."""

    syntax, example = ("[i|we] guess {word}", "my|our guess is {word}"), "guess ocean"
    word: Annotated[str, OneOf(words, exact=True, missing="{name} is not on the table")]


class Inkling(referee.Game[Board, Board]):
    info = referee.GameInfo(
        name="inkling",
        title="Inkling",
        summary="Find eight words together, from each other's clues",
        rules=RULES,
        seats=(2, 12),
        state=Board,
        moves=[Clue, Guess],
    )

    def setup(self, turn: Turn) -> Board:
        laid_out = sorted(turn.rng.sample(WORDS.split(), ON_THE_TABLE))
        state = Board(laid_out, list(range(len(self.table.names))))
        self._begin_turn(state, turn)
        return state

    def _begin_turn(self, state: Board, turn: Turn) -> None:
        state.targets, state.clue = turn.rng.sample(state.words, 2), ""
        if not isinstance(self.status(state), Outcome):
            turn.say(f"On the table: {listing(state.words)}.")
            turn.show_hand(state.players[0])

    def _end_turn(self, state: Board, turn: Turn, miss: str = "") -> None:
        if miss:
            state.misses += 1
            turn.say(f"{miss}: it was {listing(state.targets)}. Miss {state.misses} of {MISSES}.")
        state.players.append(state.players.pop(0))
        self._begin_turn(state, turn)

    def status(self, state: Board) -> list[Prompt] | Outcome:
        if state.found >= TO_FIND:
            return Outcome(winners=state.players)
        if state.misses >= MISSES or len(state.players) < 2:
            return Outcome(winners=[], reason=f"You found {plural(state.found, 'word')}")
        giver, *guessers = state.players
        if not state.clue:
            return [Prompt(giver, [Clue], "{player} to give a clue: clue WORDS")]
        return [Prompt(seat, [Guess], "{player} can guess", optional=True) for seat in guessers]

    def timer(self, state: Board) -> Timer | None:
        return Timer(f"word {state.found + 1}", TIME_TO_GUESS) if state.clue else None

    def time_up(self, state: Board, turn: Turn) -> None:
        self._end_turn(state, turn, "Time is up")

    def apply(self, state: Board, move: Clue | Guess, turn: Turn) -> None:
        turn.irreversible()
        if isinstance(move, Clue):
            state.clue, name = move.text, self.table.names[turn.seat]
            turn.say(f'{name}\'s clue is "{move.text}". The others can say: guess WORD')
        elif move.word not in state.targets:
            self._end_turn(state, turn, f"Not {move.word}")
        else:
            state.words.remove(move.word)
            state.targets.remove(move.word)
            turn.say(f"Yes, {move.word}: {state.found} of {TO_FIND}.")
            if not state.targets:
                self._end_turn(state, turn)

    def leave(self, state: Board, turn: Turn) -> None:
        was_giving = state.players[0] == turn.seat
        state.players.remove(turn.seat)
        if was_giving:
            self._begin_turn(state, turn)

    def join(self, state: Board, turn: Turn) -> None:
        state.players.append(turn.seat)

    def observe(self, state: Board, seat: Seat | None) -> Board:
        knows = seat == state.players[0]
        return state if knows else replace(state, targets=[""] * len(state.targets))

    def imagine(self, view: Board, rng: Random) -> Board:
        guessed = rng.sample(view.words, len(view.targets))
        return view if all(view.targets) else replace(view, targets=guessed)

    def evaluate(self, view: Board, seat: Seat) -> float:
        """Nothing looks better than anything else, so a computer leaves the guessing to people."""
        return 0

    def hand(self, view: Board, seat: Seat) -> referee.Document:
        return [f"Your words: {listing(view.targets)}."] if all(view.targets) else []

    def render(self, view: Board) -> referee.Document:
        score = f"Found {view.found} of {TO_FIND}, with {view.misses} of {MISSES} misses."
        return [score + f' The clue is "{view.clue}".' * bool(view.clue), listing(view.words)]


@referee.hookimpl
def referee_games() -> list[type[Inkling]]:
    return [Inkling]
