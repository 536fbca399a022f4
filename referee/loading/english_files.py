"""Loads cards that are written in English, from text files and spreadsheets."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.core.card_text.layout import Unread, game_named
from referee.core.card_text.reading import Batch, ReadCard, read_cards, written_in
from referee.core.card_text.tables import Rows
from referee.core.contract.card_english import WrittenCard
from referee.core.contract.cards import CardFormat, Cards
from referee.core.contract.game import GameInfo
from referee.core.values.errors import Refusal
from referee.core.values.text import did_you_mean, key, listing, quoted
from referee.loading.files import SHEETS, FileFaults, read_sheets, read_text

SUFFIXES = (".txt", ".md", *SHEETS)
MOST_CARDS = 2000


class NoCards(FileFaults):
    """A file has nothing that looks like a card, as a folder's README has not."""


class EnglishFile(NamedTuple):
    """The cards of a text file, or of one sheet of a workbook, with their headings read."""

    place: str
    game: str
    written: Sequence[WrittenCard | Unread]

    def faults_of(self, card: ReadCard) -> list[str]:
        where = f"{self.place}: line {card.line}, {quoted(card.name)}"
        return [f"{where}: {fault}" for fault in card.faults]

    def read(self, form: CardFormat, known: Cards) -> Batch:
        return read_cards(self.written, form, known)


def open_file(path: Path, games: Sequence[GameInfo], game: str = "") -> list[EnglishFile]:
    """Find a file's cards and their game, which `game` can give. Raise `FileFaults` if unclear."""
    forms = {info.name: info.cards for info in games if info.cards and info.cards.english}
    found, notes = [], []
    for place, source in _sources(path):
        named = game_named(source if isinstance(source, str) else _top_of(source)) or game
        try:
            found.append(_for_its_game(place, source, _candidates(place, named, games, forms)))
        except NoCards as error:  # A workbook's other sheets may hold anything.
            notes += error.faults
    if not found:
        raise NoCards(notes or [f"{path}: is empty."])
    return found


def _sources(path: Path) -> Iterator[tuple[str, str | Rows]]:
    if path.suffix.lower() not in SHEETS:
        yield str(path), read_text(path)
        return
    sheets = read_sheets(path)
    for name, rows in sheets.items():
        yield f"{path}, sheet {name}" if len(sheets) > 1 else str(path), rows


def _top_of(rows: Rows) -> str:
    return next((" ".join(row) for row in rows if any(row)), "")


def _candidates(
    place: str, named: str, games: Sequence[GameInfo], forms: dict[str, CardFormat]
) -> dict[str, CardFormat]:
    if not named:
        return forms
    for info in games:
        if info.name in forms and key(named) in (key(info.name), key(info.title)):
            return {info.name: forms[info.name]}
    hint = did_you_mean(named, forms) or f" Those that do are {listing(forms) or 'none'}."
    raise FileFaults([f"{place}: no game {quoted(named)} has cards in English.{hint}"])


def _for_its_game(place: str, source: str | Rows, forms: dict[str, CardFormat]) -> EnglishFile:
    """Return a source's cards for the game in whose words its headings say the most."""
    try:
        files = [EnglishFile(place, name, written_in(source, form)) for name, form in forms.items()]
    except Refusal as refusal:
        raise NoCards([f"{place}: {refusal}."]) from refusal
    best = max(map(_fit, files), default=0)
    files = [file for file in files if _fit(file) == best]
    if not best and (len(files) != 1 or not files[0].written):
        raise NoCards([f"{place}: I found no card: a name, and then its kind and figures."])
    if len(files) > 1:
        choices = listing((f"game: {file.game}" for file in files), "or")
        raise FileFaults([f"{place}: fits more than one game. Begin it with {choices}."])
    if len(files[0].written) > MOST_CARDS:
        raise FileFaults([f"{place}: is over the limit of {MOST_CARDS:,} cards. Split it."])
    return files[0]


def _fit(file: EnglishFile) -> int:
    """Return how much a game finds in a file's headings. Kinds count less, as games share them."""
    cards = (card for card in file.written if isinstance(card, WrittenCard))
    return sum(1 if field == "kind" else 3 for card in cards for field in card.marks)
