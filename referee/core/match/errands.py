"""Slow work that the core asks of the rest of the program: computer play, pages and pictures."""

from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from referee.core.contract.cards import Cards
from referee.core.contract.game import AnyGame, Move, Prompt, Table
from referee.core.match.lessons import next_lesson
from referee.core.match.live import LiveMatch
from referee.core.match.pacing import next_for_computer
from referee.core.match.record import Level
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import Line
from referee.core.values.messages import Incoming
from referee.core.values.records import Seat


class Export(NamedTuple):
    asker: Incoming
    match: int | None = None
    tournament: int | None = None


class Face(NamedTuple):
    """What the picture of a card shows."""

    name: str
    kind: str
    lines: list[str]
    origin: str
    art: str


class PictureRequest(NamedTuple):
    subject: int | Face
    """A match's number, or a card."""
    asker: Incoming | None = None
    """The line that asked for it. With none, it is a change of turn, for the match's rooms."""
    seat: Seat | None = None
    """The player whose hand it shows too."""


class Playtest(NamedTuple):
    asker: Incoming
    rulebook: Rulebook
    cards: Cards
    card: str


class HintRequest(NamedTuple):
    asker: Incoming
    match: int
    seat: Seat


class Hint(NamedTuple):
    line: Line
    move: Move | None = None
    """What a yes would play."""


@dataclass
class Errands:
    """The requests that are waiting, oldest first."""

    reloads: list[Incoming] = field(default_factory=list)
    hints: list[HintRequest] = field(default_factory=list)
    exports: list[Export] = field(default_factory=list)
    pictures: list[PictureRequest] = field(default_factory=list)
    playtests: list[Playtest] = field(default_factory=list)


@dataclass(frozen=True)
class Question:
    """A request for a computer's move, which can be pickled. It has a view, never the state."""

    game: type[AnyGame]
    table: Table[Any]
    view: Any
    prompt: Prompt
    level: Level
    rng: Random
    match: int = 0
    entries: int = 0
    """How far the match had come: the answer is void once it has moved on."""
    barred: frozenset[str] = frozenset()
    """The cards that it must not use, besides those with text by hand."""


def question_in(live: LiveMatch) -> Question | None:
    match, prompt = live.match, next_for_computer(live)
    if prompt is None:
        return None
    if (lesson := next_lesson(live)) and lesson.step.seat == prompt.seat:
        prompt = replace(prompt, default=lesson.move, preparing=True)  # So that it takes that.
    return question_for(live, prompt, match.players[prompt.seat].level or "normal")


def question_for(live: LiveMatch, prompt: Prompt, level: Level) -> Question:
    match, game = live.match, live.game
    view, rng = game.observe(live.state, prompt.seat), live.rng("computer", hidden=prompt.hidden)
    return Question(type(game), game.table, view, prompt, level, rng, match.id, match.play.entries)
