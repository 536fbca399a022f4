"""Trivia for Referee: open seating, silent guesses, pinned data, and a score that lasts."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

import referee
from referee import Move, Outcome, Prompt, Record, Seat, Text, Timer, Turn, key

RULES = """
Anyone in the room can answer, just by saying it. The first right answer scores a point, and a wrong
one costs nothing. Your points from every match add up, and !record shows them.
"""


class Question(referee.Card, kw_only=True):
    is_listed = False  # Or !card would show the answer.

    asks: str
    answers: Annotated[list[str], Meta(min_length=1)]


class Options(Record):
    questions: Annotated[int, Meta(ge=1, le=100, description="how many are asked")] = 5


class Quiz(Record):
    points: dict[Seat, int]
    asked: list[str] = []
    """The questions so far. The next is drawn only when it is asked, so nothing is hidden."""
    is_over: bool = False
    gone: list[Seat] = []


class Guess(Move):
    """Say your answer."""

    syntax, example = "{text}", "Paris"
    text: Annotated[str, Text()]


class Trivia(referee.OpenGame[Quiz]):
    info = referee.GameInfo(
        name="trivia",
        title="Trivia",
        summary="Anyone in the room can answer",
        rules=RULES,
        seats=(1, 100),
        options=Options,
        state=Quiz,
        moves=[Guess],
        cards=referee.CardFormat(Path(__file__).parent / "questions", {"question": Question}),
        open_seating=True,
        starting_score=0,
    )

    def setup(self, turn: Turn) -> Quiz:
        state = Quiz(dict.fromkeys(range(len(self.table.names)), 0))
        turn.say("Anyone can answer.")
        self.ask(state, turn)
        return state

    def question(self, state: Quiz) -> Question:
        return self.table.cards.of(Question)[state.asked[-1]]

    def ask(self, state: Quiz, turn: Turn) -> None:
        left = [name for name in self.table.cards.of(Question) if name not in state.asked]
        state.is_over = not left or len(state.asked) == self.table.options.questions
        if not state.is_over:
            state.asked.append(turn.rng.choice(left))
            turn.say(f"Question {len(state.asked)}: {self.question(state).asks}")

    def status(self, state: Quiz) -> list[Prompt] | Outcome:
        playing = {seat: points for seat, points in state.points.items() if seat not in state.gone}
        if playing and not state.is_over:
            return [Prompt(seat, [Guess], "anyone to answer", optional=True) for seat in playing]
        outcome = Outcome.by_scores(playing) if any(playing.values()) else Outcome(winners=[])
        outcome.scores = [self.table.brought[seat] + n for seat, n in state.points.items()]
        return outcome

    def timer(self, state: Quiz) -> Timer:
        return Timer(f"question {len(state.asked)}", 30)

    def time_up(self, state: Quiz, turn: Turn) -> None:
        turn.say(f"Time is up. It was {self.question(state).answers[0]}.")
        self.ask(state, turn)

    def apply(self, state: Quiz, move: Guess, turn: Turn) -> None:
        answers = self.question(state).answers
        if key(move.text) in map(key, answers):
            state.points[turn.seat] += 1
            name, points = self.table.names[turn.seat], state.points[turn.seat]
            turn.say(f"{name} has it: {answers[0]}. That makes {referee.plural(points, 'point')}.")
            self.ask(state, turn)

    def join(self, state: Quiz, turn: Turn) -> None:
        state.points[turn.seat] = 0

    def leave(self, state: Quiz, turn: Turn) -> None:
        state.gone.append(turn.seat)

    def render(self, view: Quiz) -> referee.Document:
        scores = (f"{self.table.names[seat]} {points}" for seat, points in view.points.items())
        return [self.question(view).asks, referee.Bullets([*scores], "Points")]


@referee.hookimpl
def referee_games() -> list[type[Trivia]]:
    return [Trivia]
