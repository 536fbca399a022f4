"""A match as the room saw it, step by step, in the form that its page needs."""

import gzip
from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import msgspec

from referee.core.contract.game import AnyGame
from referee.core.match.live import LiveMatch
from referee.core.match.rulebook import Rulebook
from referee.core.match.wording import line_up, situation
from referee.core.replay import Recording, steps
from referee.core.values.documents import Grid, Layout, laid_out, plain
from referee.core.values.text import sentence
from referee.pages.swing import Chart, Moment, chart_of
from referee.pictures.boards import own_drawing
from referee.pictures.panels import panel_of
from referee.pictures.rendering import Boards

_MOST_TURNING_POINTS = 5


class Step(NamedTuple):
    said: str
    stage: str
    panels: list[int]
    """Its sheet, as places in the story's `panels`."""
    is_play: bool
    """Whether it comes after the choice of decks or rosters."""


class Story(NamedTuple):
    id: int
    title: str
    players: str
    result: str
    steps: list[Step]
    panels: list[str]
    """The SVG of each different block of the sheets, which many steps can share."""
    chart: Chart | None
    turning_points: list[int]
    seed: str
    commitment: str

    def packed(self) -> str:
        """Return what the page's script needs to draw any step, as gzipped JSON in base 64."""
        data = {"panels": self.panels, "steps": [[s.stage, s.panels] for s in self.steps]}
        return b64encode(gzip.compress(msgspec.json.encode(data), mtime=0)).decode()


class _Gallery:
    """Draws each different block once."""

    def __init__(self) -> None:
        self.panels: list[str] = []
        self._boards = Boards()
        self._known: dict[bytes | str, tuple[int, Layout]] = {}

    def add(self, game: AnyGame, view: Any) -> tuple[list[int], list[Layout]]:
        """Return the places of a view's panels, and its sheet in blocks that steps can share."""
        sheet = list(laid_out(game.render(view), full=True))
        self._boards.note(sheet)
        if own := game.drawing(view):
            self.panels.append(own_drawing(own).svg(" ".join(plain(sheet))))
            return [len(self.panels) - 1], sheet
        found = [self._drawn(block, game.table.sides) for block in sheet]
        return [place for place, _ in found], [block for _, block in found]

    def _drawn(self, block: Layout, sides: Sequence[str]) -> tuple[int, Layout]:
        before = self._boards.before if isinstance(block, Grid) else None
        key = msgspec.msgpack.encode([block, before])
        if key not in self._known:
            self._known[key] = len(self.panels), block
            panel = panel_of(block, sides, before)
            self.panels.append(panel.svg(" ".join(plain([block]))) if panel.shapes else "")
        return self._known[key]


def story_of(recording: Recording, *, with_playouts: bool = True) -> Story:
    """Replay a match and return its story, or raise `ReplayError`."""
    match, rulebook, gallery = recording.match, recording.rulebook, _Gallery()
    told, moments = [], []
    for live in steps(recording):
        entry, game = live.new_entries[-1], live.game
        if entry.said or not entry.hidden:
            view_again = partial(_public_view, rulebook, game, live.match.play.snapshot)
            panels, sheet = gallery.add(game, view := view_again())
            told.append(Step(entry.said, game.stage(view), panels, not entry.preparing))
            moments.append(Moment(game, view_again, sheet))
    end = LiveMatch(match, rulebook, recording.cards)
    result = situation(end)
    if match.outcome and match.outcome.reason:
        result += f" ({match.outcome.reason.rstrip('.!')})"
    told[-1] = told[-1]._replace(said=f"{told[-1].said} Result: {sentence(result)}".strip())
    chart = chart_of(rulebook, moments, match.outcome, with_playouts=with_playouts)
    return Story(
        match.id, end.title, line_up(end), result, told, gallery.panels, chart,
        _turning_points(told, chart), match.play.seed.hex(), match.play.commitment,
    )  # fmt: skip


def _public_view(rulebook: Rulebook, game: AnyGame, snapshot: bytes) -> Any:
    return game.observe(rulebook.decode_state(snapshot, rulebook.info.version), None)


def _turning_points(told: Sequence[Step], chart: Chart | None) -> list[int]:
    """Return the few steps before the last that swung most, with deaths and falls first."""
    swings = chart.swings if chart else [0] * len(told)
    in_play = (swing for swing, step in zip(swings[:-1], told, strict=False) if step.is_play)
    least = max(in_play, default=0) / 4
    swings = [swing if swing >= least else 0 for swing in swings]
    weights = {at: ("! " in f"{step.said} ", swings[at]) for at, step in enumerate(told[:-1])}
    notable = [
        at for at, weight in weights.items() if any(weight) and told[at].is_play and told[at].said
    ]
    most = min(_MOST_TURNING_POINTS, len(told) // 5)
    return sorted(sorted(notable, key=weights.__getitem__, reverse=True)[:most])
