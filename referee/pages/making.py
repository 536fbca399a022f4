"""Makes pages. Only `material_for` reads the store: the rest can run elsewhere."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING, Any, NamedTuple

from referee.core.match.live import SHOWN_OF_HASH
from referee.core.match.rulebook import Rulebook
from referee.core.replay import Recording, ReplayError, recording_of
from referee.core.storage.store import Store
from referee.core.storage.tournaments import Tournaments
from referee.core.tournament import bulletins
from referee.core.tournament.bracket import Tournament
from referee.core.tournament.ranking import TIE_BREAKS
from referee.core.values.messages import Attachment
from referee.core.values.reports import stressed
from referee.core.values.text import clean
from referee.pages import swing
from referee.pages.stories import Story, story_of

if TYPE_CHECKING:
    from jinja2 import Template

_MOST_ENTRIES = 10_000
"""How much play a tournament's page holds. The latest matches come first."""
_TIE_BREAKS = {
    "Direct": "points against those who are level with you",
    "Buchholz": "the sum of your opponents' points",
    "SB": "the points of those whom you beat, and half the points of those with whom you drew",
    "Wins": "pairings won by play",
}


class Material(NamedTuple):
    recording: Recording | None
    tournament: Tournament | None
    game: str
    """The game's title."""
    pairings: list[Recording]
    """The matches that a tournament's own page leads to."""


def material_for(
    store: Store, games: Mapping[str, Rulebook], match_id: int | None, tournament_id: int | None
) -> Material:
    """Load a match's recording or a past tournament for a page, or raise `ReplayError`."""
    match = store.match(match_id) if match_id else None
    tournament_id = match.series.tournament if match else tournament_id
    tournament = Tournaments(store).get(tournament_id) if tournament_id else None
    if match and tournament and tournament.stage != "finished":
        tournament = None
    game = next(each.game for each in (match, tournament) if each)
    title = games[game].info.title if game in games else game
    if match:
        return Material(recording_of(store, games, match), tournament, title, [])
    assert tournament
    pairings, entries = [], 0
    for pairing in reversed(list(tournament.pairings())):
        played = store.match(pairing.match) if pairing.match and game in games else None
        if played and played.has_started and not played.is_open:
            entries += played.play.entries
            if entries <= _MOST_ENTRIES:
                pairings.append(recording_of(store, games, played))
    return Material(None, tournament, title, pairings)


def page_of(
    recording: Recording | None,
    tournament: Tournament | None,
    game: str,
    pairings: Sequence[Recording],
) -> Attachment:
    """Render a match or tournament as an unguessably named HTML file, or raise `ReplayError`."""
    story = story_of(recording) if recording else None
    others: dict[int, Story] = {}
    for each in pairings:
        with suppress(ReplayError):  # Then the bracket gives only its number.
            others[each.match.id] = story_of(each, with_playouts=False)
    event = tournament and _event(tournament, game)
    html = _template().render(story=story, others=others, event=event).encode()
    name = f"{recording.match.game}-{recording.match.id}" if recording else "tournament"
    return Attachment(f"{name}-{sha256(html).hexdigest()[:16]}.html", html)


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
        "told": partial(bulletins.pairing_text, tournament),
        "tie_breaks": {name: _TIE_BREAKS[name] for name in TIE_BREAKS[tournament.format]},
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
    environment.filters["stressed"] = stressed
    environment.filters["digest"] = lambda code: b64encode(sha256(code.encode()).digest()).decode()
    ours: dict[str, Any] = {
        "style": Markup(text("page.css")),
        "script": Markup(text("page.js")),
        "swing": swing,
    }
    ours["shown_of_hash"] = SHOWN_OF_HASH
    return environment.from_string(text("page.html"), ours)
