"""A match as the room saw it, step by step."""

from typing import NamedTuple

from referee.core.match.live import LiveMatch
from referee.core.match.wording import line_up, situation
from referee.core.replay import Recording, steps
from referee.core.values.documents import Layout, laid_out
from referee.pages.swing import Chart, Moment, chart_of


class Step(NamedTuple):
    said: str
    stage: str
    sheet: list[Layout]


class Story(NamedTuple):
    title: str
    players: str
    result: str
    steps: list[Step]
    chart: Chart | None
    seed: str
    commitment: str


def story_of(recording: Recording) -> Story:
    """Raises `ReplayError`."""
    told, moments = [], []
    for live in steps(recording):
        entry, game = live.new_entries[-1], live.game
        if entry.said or not entry.hidden:
            view = game.observe(live.rulebook.copy(live.state), None)
            sheet = list(laid_out(game.render(view), full=True))
            told.append(Step(entry.said, game.stage(view), sheet))
            moments.append(Moment(game, view, sheet))
    match = recording.match
    end = LiveMatch(match, recording.rulebook, recording.cards)
    reason = (
        f" ({match.outcome.reason.rstrip('.')})" if match.outcome and match.outcome.reason else ""
    )
    chart = chart_of(recording.rulebook, moments)
    result = situation(end) + reason
    return Story(
        end.title, line_up(end), result, told, chart, match.play.seed.hex(), match.play.commitment
    )
