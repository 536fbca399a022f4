"""Where a guided match is in its tutorial. Each entry of its log is one step."""

from typing import NamedTuple

from referee.core.contract.game import Move, Step
from referee.core.match.live import LiveMatch
from referee.core.values.errors import Refusal


class Lesson(NamedTuple):
    step: Step
    move: Move


def next_lesson(live: LiveMatch) -> Lesson | None:
    """Return a tutorial match's next step and its move; `None` if none is left or it is illegal."""
    tutorial, done = live.rulebook.info.tutorial, live.match.play.entries - 1
    steps = [*tutorial.opening, *tutorial.steps] if tutorial and live.match.is_guided else []
    if not 0 <= done < len(steps):
        return None
    step = steps[done]
    scan, prompt = live.grammar.scan(step.move), live.prompt_for(step.seat)
    reading = scan and prompt and live.grammar.read(scan, live.scope(step.seat), prompt.moves)
    return Lesson(step, reading.move) if reading and reading.move else None


def play_opening(live: LiveMatch) -> None:
    """Start a match as its game's tutorial, and play in silence up to the first lesson."""
    info = live.rulebook.info
    assert info.tutorial
    live.match.is_guided, live.match.recorded = True, False
    live.start(b"tutorial")
    for _ in info.tutorial.opening:
        if lesson := next_lesson(live):
            live.play(lesson.step.seat, lesson.move)
    if next_lesson(live) is None:
        raise Refusal(f"The tutorial of {info.title} does not fit the cards used here.")
    for turn in live.turns:
        turn.reports, turn.told = [], []
