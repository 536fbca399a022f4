"""The parts of the manual that are made from the product. Run this to write them again."""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.text import Text

from referee.app import local, logs
from referee.app.terminal import screen
from referee.core.match.settings import Settings
from referee.core.referee import Host, Referee
from referee.core.replay import recording_of
from referee.core.storage.store import Store
from referee.core.values.durations import TimeControl
from referee.loading.plugins import Plugins
from referee.pictures.rendering import picture_of_match

DOCS = Path(__file__).parents[2] / "docs"

OFF_SCREEN = ["!new sccg", "!bot", "!start", "pick Sonic, Tails, Knuckles, Amy, Shadow"]
OFF_SCREEN += ["Knuckles equip Power Gloves"]


def cards_page():
    lines = [
        "# The cards",
        "",
        "`scripts/update-docs` writes this page from the card files. Cards are house-made unless",
        "they are marked as published.",
    ]
    for rulebook in (game for game in Plugins.installed().games().values() if not game.info.manual):
        for kind, cards in rulebook.cards.by_kind.items():
            lines += ["", f"## {rulebook.info.title}: {kind}", "", "| Card | Text |", "|---|---|"]
            for card in cards:
                origin = "Published." if card.origin == "published" else card.credit
                text = f"{card.describe(rulebook.cards)} {f'*{origin}*' if origin else ''}"
                lines.append(f"| {card.name} | {text.strip().replace('|', '/')} |")
    return "\n".join(lines) + "\n"


def terminal():
    return _after_a_turn()[0]


def table():
    referee = _after_a_turn()[1]
    return picture_of_match(recording_of(referee.store, referee.games, referee.store.match(1)))


def _after_a_turn():
    """A turn of a real match against the computer, as the terminal draws it; and its referee."""
    plugins = Plugins.installed()
    settings = Settings(clock=TimeControl(), seed=4)
    referee = Referee(Store(None), plugins.games(), plugins.commands(), settings, Host())
    console = Console(record=True, width=96, file=io.StringIO(), force_terminal=True)

    def say(line, shown=True):
        referee.hear(local.said("alice", line))
        local.catch_up(referee)
        parts = [part for reply in local.replies(referee) for part in screen.render(reply.document)]
        for part in [Text.assemble(("alice> ", "green"), line), *parts] if shown else []:
            console.print(part)

    for line in OFF_SCREEN:
        say(line, shown=False)
    target = (
        referee.engine.matches.load(1)
        .game.render(referee.engine.matches.load(1).state)[1]
        .pieces[0]
        .name
    )
    for line in [f"Sonic attack {target} boost 3", f"knu attacks {target}; Tails speed-defend 6"]:
        say(line)
    say("!sheet")
    svg = console.export_svg(title="referee", unique_id="match")
    return re.sub(
        r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL
    ), referee  # It needs no download.


PAGES = {DOCS / "cards.md": cards_page, DOCS / "match.svg": terminal}

if __name__ == "__main__":
    logs.configure("error")
    for path, make in PAGES.items():
        path.write_text(make())
    (DOCS / "table.png").write_bytes(table().content)
