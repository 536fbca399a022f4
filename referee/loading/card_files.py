"""Loads a game's cards: its own, and those that an operator adds or overrides."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from inspect import get_annotations
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from referee.core.contract.cards import ART_SUFFIXES, LONGEST_NAME, Card, CardFormat, Cards
from referee.core.contract.game import GameInfo
from referee.core.contract.validation import conform
from referee.core.values.text import clean, did_you_mean, key, listing, quoted
from referee.loading import english_files
from referee.loading.english_files import EnglishFile, NoCards
from referee.loading.files import SHEETS, FileFaults
from referee.loading.toml import read_toml

_LARGEST_ART = 5_000_000
KINDS_OF_FILE = ".txt, .md, .csv, .xlsx or .toml"
_SEEMS_TO_BE_CARDS = re.compile(r"\.(xls|numbers|docx?|rtf|json|ya?ml|toml\.txt)$", re.IGNORECASE)


class CardFile(NamedTuple):
    path: Path
    tables: dict[str, Any]


class _Written(NamedTuple):
    """One card as it stands in a file."""

    path: Path
    kind: str
    name: str
    data: dict[str, Any]

    def fault(self, field: str, message: str) -> str:
        place = f"{self.kind} {quoted(self.name)}" + (f", {field}" if field else "")
        return f"{self.path}: {place}: {message}"


def card_files(paths: Iterable[Path]) -> Iterator[Path]:
    """Yield the paths, replacing each folder with the card files anywhere under it."""
    for path in paths:
        if path.is_dir():
            found = (file for file in path.rglob("*") if not file.name.startswith((".", "~$")))
            yield from sorted(f for f in found if f.suffix.lower() == ".toml" or is_english(f))
        else:
            yield path


def is_english(file: Path) -> bool:
    is_misnamed = _SEEMS_TO_BE_CARDS.search(file.name)
    return file.suffix.lower() in english_files.SUFFIXES and not is_misnamed


def toml_files(paths: Iterable[Path]) -> Iterator[Path]:
    return filterfalse(is_english, card_files(paths))


def english_in(
    paths: Sequence[Path], games: Sequence[GameInfo], faults: list[str], game: str = ""
) -> Iterator[EnglishFile]:
    """Yield the files of cards in English. A folder's text that has no card is passed over."""
    for path in filter(is_english, dict.fromkeys(card_files(paths))):
        try:
            yield from english_files.open_file(path, games, game)
        except FileFaults as error:
            is_text = path.suffix.lower() not in SHEETS
            if path in paths or not (is_text and isinstance(error, NoCards)):
                faults += error.faults


def unread_files(folder: Path) -> list[Path]:
    """Return the files in a folder that seem meant to hold cards, but cannot be read."""
    files = (file for file in sorted(folder.rglob("*")) if not file.name.startswith("."))
    return [file for file in files if _SEEMS_TO_BE_CARDS.search(file.name) and file.is_file()]


def sort_by_game(
    paths: Iterable[Path], games: Sequence[GameInfo], faults: list[str]
) -> dict[str, list[CardFile]]:
    """Read card files, and return them by their games' names. Faults are added to `faults`."""
    by_game: dict[str, list[CardFile]] = {}
    for path in dict.fromkeys(toml_files(paths)):
        try:
            file = CardFile(path, read_toml(path))
            if file.tables:
                by_game.setdefault(_game_of(file, games), []).append(file)
        except FileFaults as error:
            faults += error.faults
    return by_game


def _game_of(file: CardFile, games: Sequence[GameInfo]) -> str:
    kinds = {info.name: set(map(key, info.cards.kinds)) for info in games if info.cards}
    tables = {key(name): value for name, value in file.tables.items()}
    choices = listing((f'game = "{name}"' for name in kinds), "or")
    if "game" in tables:
        named = str(tables["game"])
        for name in kinds:
            if key(name) == key(named):
                return name
        hint = did_you_mean(named, kinds) or f" Write {choices}."
        raise FileFaults([f"{file.path}: game: no game {quoted(named)} has cards.{hint}"])
    fitting = [name for name, own in kinds.items() if own & tables.keys()]
    whole = [name for name in fitting if kinds[name] >= tables.keys()]
    if len(whole or fitting) != 1:
        raise FileFaults([f"{file.path}: game: is missing. Begin the file with {choices}."])
    return (whole or fitting)[0]


def _find_art(card: Card, written: _Written) -> list[str]:
    """Make the path of a card's art absolute, and return a fault if it cannot be used."""
    if not card.art or "art" in get_annotations(type(card)):
        return []  # A field of that name that is a game's own means something else.
    folder = written.path if written.path.is_dir() else written.path.parent
    file = (folder / card.art).resolve()
    card.art = str(file)
    if not file.is_file():
        return [written.fault("art", f"there is no file {file}.")]
    if file.suffix.lower() not in ART_SUFFIXES or file.stat().st_size > _LARGEST_ART:
        return [written.fault("art", "should be a PNG or JPEG file of at most 5 MB.")]
    return []


def load(form: CardFormat, extra: Sequence[CardFile] = ()) -> Cards:
    """Return a game's TOML cards, with `extra` adding or replacing, or raise `FileFaults`."""
    faults: list[str] = []
    if form.given is None:
        own = [CardFile(path, read_toml(path)) for path in toml_files([form.folder])]
    else:
        own = [CardFile(form.folder, {kind: list(cards) for kind, cards in form.given.items()})]
    written, added = _by_key(own, form, faults), _by_key(extra, form, faults)
    for name, card in added.items():
        old = written.get(name)
        if old and old.kind != card.kind:
            faults.append(card.fault("name", f"a {old.kind} has that name. Choose another."))
        else:
            written[name] = card._replace(name=old.name) if old else card
    names = {name: card.name for name, card in written.items()}
    by_kind: dict[str, list[Card]] = {kind: [] for kind in form.kinds}
    broken = set()
    for card in written.values():
        fitted, found = conform(card.data, form.kinds[card.kind], names)
        faults += [card.fault(fault.place(), fault.message) for fault in found]
        if fitted:
            fitted.name = card.name
            faults += _find_art(fitted, card)
            by_kind[card.kind].append(fitted)
        else:
            broken.add(card.name)
    cards = Cards(by_kind)
    faults += _game_faults(form, cards, written, added, broken)
    if faults:
        raise FileFaults(faults)
    return cards


def names_in(files: Sequence[CardFile], form: CardFormat) -> list[str]:
    return [card.name for card in _by_key(files, form, []).values()]


def _game_faults(
    form: CardFormat,
    cards: Cards,
    written: Mapping[str, _Written],
    added: Mapping[str, _Written],
    broken: set[str],
) -> Iterator[str]:
    """Yield the game's own faults. One in a built-in card is laid to an added card it names."""
    try:
        for name, field, message in form.check(cards):
            card = written.get(key(name))
            culprits = [each for own, each in added.items() if own in key(message)]
            if card and key(name) not in added and culprits:
                card, field, message = culprits[0], "", f"clashes with {name}: {message}"
            # A card that could not be read seems missing to those that name it.
            if not any(other in message for other in broken):
                yield card.fault(field, message) if card else f"{form.folder}: {message}"
    except KeyError:
        if not broken:
            raise


def _by_key(files: Sequence[CardFile], form: CardFormat, faults: list[str]) -> dict[str, _Written]:
    found: dict[str, _Written] = {}
    for file in files:
        for card in _cards_in(file, form, faults):
            if twin := found.get(key(card.name)):
                faults.append(card.fault("name", f"is already used in {twin.path}. Rename one."))
            else:
                found[key(card.name)] = card
    return found


def _cards_in(file: CardFile, form: CardFormat, faults: list[str]) -> Iterator[_Written]:
    kinds = {key(kind): kind for kind in form.kinds}
    for table, entries in file.tables.items():
        if key(table) == "game":
            continue
        kind = kinds.get(key(table))
        if kind is None:
            hint = did_you_mean(table, form.kinds) or f" The kinds are {listing(form.kinds)}."
            faults.append(f"{file.path}: {table}: is not a kind of card.{hint}")
            continue
        for number, data in enumerate(entries if isinstance(entries, list) else [entries], 1):
            fields = data.items() if isinstance(data, dict) else ()
            name = next((value for field, value in fields if key(field) == "name"), None)
            if problem := _name_problem(name):
                faults.append(f"{file.path}: {kind} number {number}, name: {problem}")
            else:
                yield _Written(file.path, kind, _clean_name(str(name)), _with_clean_names(data))


def _clean_name(name: str) -> str:
    return " ".join(clean(unicodedata.normalize("NFC", name)).split())


def _with_clean_names(data: Any) -> Any:
    """Return a card's data with its name, and those of its parts, in their plain spelling."""
    if isinstance(data, list):
        return list(map(_with_clean_names, data))
    if not isinstance(data, dict):
        return data
    return {
        field: _clean_name(part)
        if key(field) == "name" and isinstance(part, str)
        else _with_clean_names(part)
        for field, part in data.items()
    }


def _name_problem(name: object) -> str:
    if not isinstance(name, str) or not key(name):
        return 'is missing. Under a line such as [[item]], write name = "...".'
    if len(name) > LONGEST_NAME:
        return f"can have at most {LONGEST_NAME} characters."
    if set(name) & set(",;?#"):
        return f"{quoted(name)} could not be typed in a move. Leave out , ; ? and #."
    return ""
