"""Where a guided match is in its tutorial. Each entry of its log is one step."""

from typing import NamedTuple

from referee.core.contract.game import Move, Step
from referee.core.match.live import LiveMatch


class Lesson(NamedTuple):
    step: Step
    move: Move


def next_lesson(live: LiveMatch) -> Lesson | None:
    """`None` after the last, or if the step is not legal, as when its cards have been changed."""
    tutorial = live.rulebook.info.tutorial
    if not (live.match.is_guided and tutorial):
        return None
    for step in [*tutorial.opening, *tutorial.steps][live.match.entries - 1 :][:1]:
        scan, prompt = live.grammar.scan(step.move), live.prompt_for(step.seat)
        reading = scan and prompt and live.grammar.read(scan, live.scope(step.seat), prompt.moves)
        if reading and reading.move:
            return Lesson(step, reading.move)
    return None
