"""What a computer player is asked."""

from dataclasses import dataclass
from random import Random

from referee.core.contract import AnyGame, Prompt
from referee.core.domains import Scope
from referee.core.match import Level
from referee.core.rulebook import Rulebook
from referee.core.sitting import Sitting


@dataclass(frozen=True)
class Question:
    """All that a computer player is given. Its scope holds its seat's view, never the state."""

    rulebook: Rulebook
    game: AnyGame
    scope: Scope
    prompt: Prompt
    level: Level
    rng: Random
    match: int = 0
    entries: int = 0
    """How far the match had come: the answer is void once it has moved on."""


def question_in(sitting: Sitting) -> Question | None:
    match = sitting.match
    for prompt in sitting.prompts:
        if level := match.players[prompt.seat].level:
            scope, rng = sitting.scope(prompt.seat), sitting.rng("computer")
            return Question(
                sitting.rulebook, sitting.game, scope, prompt, level, rng, match.id, match.entries
            )
    return None
