"""Makes and publishes pages. Only `material_for` reads the store: the rest can run elsewhere."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from referee.core.match.live import LiveMatch
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Pages
from referee.core.match.wording import line_up, situation
from referee.core.replay import Recording, recording_of, steps
from referee.core.storage.store import Store
from referee.core.storage.tournaments import Tournaments
from referee.core.tournament import bulletins
from referee.core.tournament.bracket import Tournament
from referee.core.values.documents import Layout, laid_out, spans_of
from referee.core.values.messages import Attachment
from referee.core.values.text import clean
from referee.pages import swing
from referee.pages.swing import Chart, Moment, chart_of

if TYPE_CHECKING:
    from jinja2 import Template


class Material(NamedTuple):
    recording: Recording | None
    tournament: Tournament | None
    game: str
    """The game's title."""


class Step(NamedTuple):
    said: str
    stage: str
    sheet: list[Layout]


class Story(NamedTuple):
    """A match as the room saw it, step by step."""

    title: str
    players: str
    result: str
    steps: list[Step]
    chart: Chart | None
    seed: str
    commitment: str


def story_of(recording: Recording) -> Story:
    """Replay a match and return its steps, result and chart for a page, or raise `ReplayError`."""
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
    result = situation(end)
    if match.outcome and match.outcome.reason:
        result += f" ({match.outcome.reason.rstrip('.')})"
    chart = chart_of(recording.rulebook, moments)
    return Story(
        end.title, line_up(end), result, told, chart, match.play.seed.hex(), match.play.commitment
    )


def material_for(
    store: Store, games: Mapping[str, Rulebook], match_id: int | None, tournament_id: int | None
) -> Material:
    """Load a match's recording and/or a finished tournament for a page, or raise `ReplayError`."""
    match = store.match(match_id) if match_id else None
    tournament_id = match.series.tournament if match else tournament_id
    tournament = Tournaments(store).get(tournament_id) if tournament_id else None
    if match and tournament and tournament.stage != "finished":
        tournament = None
    game = next(each.game for each in (match, tournament) if each)
    title = games[game].info.title if game in games else game
    return Material(recording_of(store, games, match) if match else None, tournament, title)


def page_of(recording: Recording | None, tournament: Tournament | None, game: str) -> Attachment:
    """Render a match or tournament as an unguessably named HTML file, or raise `ReplayError`."""
    story = story_of(recording) if recording else None
    html = _template().render(story=story, event=tournament and _event(tournament, game)).encode()
    name = f"{recording.match.game}-{recording.match.id}" if recording else "tournament"
    return Attachment(f"{name}-{sha256(html).hexdigest()[:16]}.html", html)


def publish(page: Attachment, pages: Pages) -> str:
    """Write the page to the web server's folder, and return its URL."""
    folder = Path(pages.folder)  # The web server is another user, so the modes must let it in.
    if not folder.exists():
        folder.mkdir(parents=True)
        folder.chmod(0o755)
    draft = folder / f".{page.name}"
    draft.write_bytes(page.content)
    draft.chmod(0o644)
    draft.replace(folder / page.name)
    return f"{pages.url.rstrip('/')}/{page.name}"


def _event(tournament: Tournament, game: str) -> dict[str, Any]:
    rounds = {
        bulletins.round_name(tournament, number).capitalize(): pairings
        for number, pairings in enumerate(tournament.rounds, 1)
    }
    is_knockout = tournament.format == "knockout"
    return {
        "title": bulletins.title(tournament, game),
        "result": bulletins.verdict(tournament),
        "name": tournament.name,
        "rounds": rounds,
        "is_knockout": is_knockout,
        "standings": None if is_knockout else bulletins.standings_table(tournament),
    }


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined  # Most runs never need it.
    from markupsafe import Markup

    def text(name: str) -> str:
        return (files(__package__) / name).read_text("utf-8")

    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: clean(value) if type(value) is str else value,
    )
    environment.filters["kind"] = lambda thing: type(thing).__name__
    environment.filters["spans"] = spans_of
    environment.filters["digest"] = lambda code: b64encode(sha256(code.encode()).digest()).decode()
    ours = {"style": Markup(text("page.css")), "script": Markup(text("page.js")), "swing": swing}
    return environment.from_string(text("page.html"), ours)
