"""A game with no code is a folder. This reads one, and writes a new one for a spreadsheet."""

import json
import math
import re
import shutil
from pathlib import Path
from string import Template

from referee import FileFaults, key, listing, plural, read_record, read_text
from tabletop.card_types import MOST_CARDS, Setup
from tabletop.checks import setup_faults
from tabletop.english import english_for
from tabletop.game import Tabletop, info_for
from tabletop.spreadsheet import SUFFIXES, read_cards

_FILE = "game.toml"
_USUAL_DECK, _MOST_COPIES = 30, 4


def game_in(folder: Path) -> type[Tabletop]:
    """Return a folder's game, which has the folder's name, or raise `FileFaults`."""
    file, words = folder / _FILE, re.findall(r"[a-z0-9]+", folder.resolve().name.lower())
    setup = read_record(file, Setup)
    if not words or not words[0][0].isalpha():
        raise FileFaults([f"{folder}: names the game, so it must begin with a letter from a to z."])
    cards = read_cards(folder / setup.cards if setup.cards else _only_sheet(folder)).cards.values()
    if faults := [f"{file}: {fault}" for fault in setup_faults(setup, cards)]:
        raise FileFaults(faults)
    here = {file.relative_to(folder).as_posix() for file in folder.rglob("*")}
    for card in cards:  # A sheet that was made for another tool may name pictures elsewhere.
        card.art = card.art if card.art in here else ""
    setup.title = setup.title or " ".join(words).title()
    rules = read_text(folder / setup.rules) if setup.rules else ""
    info = info_for("-".join(words), folder, setup, cards, rules, english_for(cards))
    return type(setup.title, (Tabletop,), {"info": info})


def _only_sheet(folder: Path) -> Path:
    files = (file for file in sorted(folder.iterdir()) if not file.name.startswith((".", "~")))
    sheets = [file for file in files if file.suffix.lower() in SUFFIXES]
    if len(sheets) != 1:
        found = f"has {listing(file.name for file in sheets)}" if sheets else "has no spreadsheet"
        raise FileFaults([f'{folder}: {found}. Name one in {_FILE}, as cards = "cards.csv".'])
    return sheets[0]


def write_game(folder: Path, title: str, sheet: Path) -> str:
    """Write a folder with a copy of a spreadsheet, and return what was read from that."""
    reading = read_cards(sheet)
    cards = reading.cards.values()
    is_counted = any(card.count is not None for card in cards)
    copies = 1 if is_counted else min(math.ceil(_USUAL_DECK / len(cards)), _MOST_COPIES)
    size = sum(copies if card.count is None else card.count for card in cards)
    if not 0 < size <= MOST_CARDS:
        raise FileFaults(
            [f"{sheet}: makes a deck of {size:,}, and one has 1 to {MOST_CARDS} cards."]
        )
    figures = list(dict.fromkeys(column for card in cards for column in card.figures))
    labels = list(dict.fromkeys(column for card in cards for column in card.labels))
    cost = next((c for c in figures if re.search("cost|mana|price", key(c))), "Cost")
    file = f"cards{sheet.suffix.lower()}"
    values = {"title": title, "cards": file, "copies": copies, "cost": cost}
    template = Template((Path(__file__).parent / "game.toml.in").read_text(encoding="utf-8"))
    written = template.substitute({name: json.dumps(value) for name, value in values.items()})

    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(sheet, folder / file)
    (folder / _FILE).write_text(written, encoding="utf-8")
    opening = f"# {title}\n\nIts designer has not written the rules here yet.\n"
    (folder / "rules.md").write_text(opening, encoding="utf-8")
    found = [
        f"{what}: {listing(of)}." for what, of in (("Figures", figures), ("Labels", labels)) if of
    ]
    deck = f"{title} has {plural(len(cards), 'card')}, in a deck of {size} for each player."
    return "\n".join([" ".join([deck, *found]), *reading.notes])
