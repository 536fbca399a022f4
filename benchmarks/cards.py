"""How many fresh cards are playable and automatic, and how fast they are read.

`fresh_cards/` has cards that were model-written without sight of the grammar. `readings.tsv` there
has a second model's verdict on each text that we made of one, by that text's digest.
"""

import csv
import hashlib
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import GAMES, PEERS, Figure
from referee.core.card_text.parsing import parses_of
from referee.core.card_text.reading import Batch, read_cards, written_in
from referee.core.match.rulebook import Rulebook
from referee.loading.plugins import Plugins

FRESH = Path(__file__).parent / "fresh_cards"


class Reading(NamedTuple):
    name: str
    written: str
    ours: str
    is_automatic: bool

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.name}: {self.ours}".encode()).hexdigest()[:12]


def read(text: str, rulebook: Rulebook) -> Batch:
    form = rulebook.info.cards
    return read_cards(written_in(text, form), form, rulebook.cards)


def readings(text: str, rulebook: Rulebook) -> Iterator[Reading]:
    """What became of each playable card of a text that has one to a paragraph."""
    batch, lines = read(text, rulebook), text.splitlines()
    for each in (each for each in batch.read if not each.faults):
        card, written = batch.card_of(each), "\n".join(lines[each.line - 1 :]).split("\n\n")[0]
        yield Reading(card.name, written, card.whole_text(batch.cards), not card.texts_by_hand())


def _scored(title: str, text: str, rulebook: Rulebook, automatic: int) -> Iterator[Figure]:
    with (FRESH / "readings.tsv").open(encoding="utf-8") as file:
        verdicts = {row["digest"]: row["verdict"] for row in csv.DictReader(file, delimiter="\t")}
    found = list(readings(text, rulebook))
    count = len([p for p in text.strip().split("\n\n") if not p.lower().startswith("game:")])
    yield Figure(f"{title}: playable", 100 * len(found) / count, "%", f"of {count}", at_least=98)
    share = 100 * sum(each.is_automatic for each in found) / count
    yield Figure(f"{title}: wholly automatic", share, "%", at_least=automatic)
    judged = [verdicts.get(each.digest) for each in found]
    unjudged = f"{judged.count(None)} not yet judged" if None in judged else ""
    yield Figure(f"{title}: automated wrongly", judged.count("wrong"), "cards", unjudged, at_most=0)


def hearthstone() -> str:
    script = Path(__file__).with_name("hearthstone.py")
    return subprocess.check_output([PEERS / "python", script], text=True)


def cards(folder: Path) -> Iterator[Figure]:
    games = Plugins.installed().games()
    for game in GAMES:
        text = (FRESH / f"{game}.txt").read_text(encoding="utf-8")
        yield from _scored(f"Fresh {game} cards", text, games[game], 65)
        yield from _timed(text.strip().split("\n\n"), games[game], folder)
    yield from _scored("Hearthstone's Classic minions", hearthstone(), games["smite2"], 50)


def _timed(paragraphs: list[str], rulebook: Rulebook, folder: Path) -> Iterator[Figure]:
    name, seconds = rulebook.info.name, []
    for paragraph in paragraphs:
        parses_of.cache_clear()
        start = time.perf_counter()
        read(paragraph, rulebook)
        seconds.append(1000 * (time.perf_counter() - start))
    worst = f"longest {max(seconds):.0f} ms"
    yield Figure(f"One {name} card, median", statistics.median(seconds), "ms", worst, at_most=20)
    # Each copy gets a new name. The copies share their sentences, as the cards of a real file do.
    marked = [f"{'ABCDEFGHIJ'[at // 100]}x {paragraphs[at % 100 + 1]}" for at in range(1000)]
    (file := folder / "cards.txt").write_text("\n\n".join(marked), encoding="utf-8")
    command, start = [sys.executable, "-m", "referee", "cards", file], time.perf_counter()
    subprocess.run([*command, "--game", name], capture_output=True, check=False)
    yield Figure(f"referee cards, on 1,000 for {name}", time.perf_counter() - start, "s", at_most=5)
