"""Answers `!playtest`: plays its matches a few at a time, within bounds, and words the result."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import structlog

from referee.app.simulation.report import rate
from referee.app.workers import Workers
from referee.computer.playtest import Trial, trial
from referee.core.match.errands import Playtest
from referee.core.match.record import Match
from referee.core.match.rulebook import with_pool
from referee.core.match.terms import Terms
from referee.core.referee import Referee
from referee.core.replay import Recording
from referee.core.values.durations import TimeControl
from referee.core.values.text import plural

log = structlog.get_logger()

MOST_MATCHES = 400
MOST_SECONDS = 60
"""The time for which a playtest may work, not counting its waits behind other work."""
_FOR_A_PAIR = 30


@dataclass
class Run:
    playtest: Playtest
    trials: list[Trial] = field(default_factory=list)
    seconds: float = 0

    @property
    def is_over(self) -> bool:
        return len(self.trials) >= MOST_MATCHES or self.seconds >= MOST_SECONDS

    def position(self) -> Recording:
        """Return the cards as a match that has not begun, which is what a worker can be given."""
        asker, rulebook, cards, _ = self.playtest
        terms = Terms({}, TimeControl(), cards=cards.digest)
        return Recording(Match(0, rulebook.info.name, asker.origin, terms), rulebook, cards, [])

    def add(self, trials: Sequence[Trial], seconds: float) -> None:
        self.trials += trials
        self.seconds += seconds


def _next_pair(position: Recording, card: str, first: int) -> tuple[list[Trial], float]:
    rulebook, start = with_pool(position.rulebook, position.cards), time.monotonic()
    return [trial(rulebook, card, first + each) for each in (0, 1)], time.monotonic() - start


def run_here(referee: Referee, playtest: Playtest) -> None:
    run = Run(playtest)
    while not run.is_over:
        run.add(*_next_pair(run.position(), playtest.card, len(run.trials)))
    referee.answer_late(playtest.asker, verdict(playtest.card, run.trials))


async def run_in_workers(referee: Referee, playtest: Playtest, workers: Workers) -> None:
    """Run a playtest two matches at a time, so that no person's game waits for more than that."""
    run, card = Run(playtest), playtest.card
    try:
        while not run.is_over:
            pair = await workers.run(
                _next_pair, run.position(), card, len(run.trials),
                seconds=_FOR_A_PAIR, is_slow=True, is_awaited=False,
            )  # fmt: skip
            run.add(*pair)
    except Exception as error:
        log.warning("a playtest failed", card=card, cause=str(error))
        referee.answer_late(playtest.asker, f"I cannot tell: a match with {card} did not end.")
    else:
        referee.answer_late(playtest.asker, verdict(card, run.trials))


def verdict(card: str, trials: Sequence[Trial]) -> str:
    used, copies = sum(each.was_used for each in trials), max(each.copies for each in trials)
    if not (used or copies):
        return f"I cannot tell: in {plural(len(trials), 'match')}, no computer chose to use {card}."
    won = rate(each.has_won for each in trials if each.has_won is not None)
    holding = f"{copies} of {card}" if copies > 1 else card
    figures = (
        f"The side with {holding} won {won.rate:.0%} of {plural(won.matches, 'decided match')} "
        f"(95% interval: {won.low:.0%} to {won.high:.0%})."
    )
    if won.low > 0.5:
        return f"{figures} It is stronger than the usual cards."
    if won.high < 0.5:
        return f"{figures} It is weaker than the usual cards."
    return f"{figures} I cannot tell that from an even 50%."
