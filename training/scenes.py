"""The labelled lines, and the stored positions in which alice types them."""

import csv
import json
import runpy
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from referee.core.contract.game import AnyGame, Move
from referee.core.match.live import LiveMatch
from referee.core.match.record import Match, Player
from referee.core.match.rulebook import Rulebook
from referee.core.match.terms import read_terms
from referee.core.values.messages import Address, Person
from referee.loading.plugins import Plugins
from training.toy_games import TOYS

HERE = Path(__file__).parent
ROOM = Address("irc.test", "#cards")
NAMES = ["alice", "bob", "carol", "dave", "erin", "frank"]
TALK = "silence"
"""The label of a line that is no move."""
_EXAMPLES = ["tictactoe", "goofspiel", "eights", "werewolf"]


class Row(NamedTuple):
    position: str
    line: str
    meaning: str
    """The moves in their declared form with `;` between them, or `TALK`."""


def rows_in(file: Path) -> list[Row]:
    with file.open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Row(**row) for row in rows]


@cache
def games() -> dict[str, Rulebook]:
    files = (HERE.parent / "examples" / name / f"{name}.py" for name in _EXAMPLES)
    examples: list[type[AnyGame]] = [runpy.run_path(str(f))["referee_games"]()[0] for f in files]
    return Plugins.installed().games() | {g.info.name: Rulebook(g) for g in (*examples, *TOYS)}


@cache
def positions() -> dict[str, Any]:
    return json.loads((HERE / "positions.json").read_text(encoding="utf-8"))


def match_at(position: str) -> LiveMatch:
    """Return a new match that stands at a stored position, with alice in the first seat."""
    stored = positions()[position]
    rulebook = games()[stored["game"]]
    names = NAMES[: stored.get("players", rulebook.info.seats[0])]
    terms = read_terms(rulebook, stored.get("options", ""))
    players = [Player(Person(ROOM.network, name, name), name) for name in names]
    match = Match(1, rulebook.info.name, ROOM, terms, players=players)
    live = LiveMatch(match, rulebook, rulebook.cards)
    live.start(b"training")
    live.state = msgspec.convert(stored["state"], rulebook.info.state, str_keys=True)
    live.keep_edits()
    return live


def play_through(live: LiveMatch, meaning: str) -> Iterator[Move]:
    """Yield each move of a label just before it is played. Raise `ValueError` if it is illegal."""
    for text in meaning.split(";"):
        scan, prompt = live.grammar.scan(text), live.prompt_for(0)
        reading = scan and prompt and live.grammar.read(scan, live.scope(0), prompt.moves)
        if not (reading and reading.move):
            why = reading.refusal if reading else ""
            raise ValueError(f'"{text.strip()}" is no legal move there. {why}')
        yield reading.move
        live.play(0, reading.move)
