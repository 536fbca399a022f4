"""What `referee check` finds wrong with configuration files, card files and plugins."""

import os
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from referee.core.storage.database import FILE_NAME
from referee.core.storage.store import Store
from referee.core.values.errors import StoreError
from referee.core.values.text import key
from referee.loading import config
from referee.loading.card_files import KINDS_OF_FILE, card_files, is_english, toml_files
from referee.loading.files import FileFaults
from referee.loading.plugins import GAME_FILE, Plugins, shadowed_verbs
from referee.loading.toml import read_toml


class Findings(NamedTuple):
    faults: list[str]
    warnings: list[str]


def findings_in(paths: Sequence[Path], plugins: Plugins) -> Findings:
    """Check configuration, card and plugin files, and return their faults and warnings.

    A plugin's faults count if it is one of the files, is named by one, or was given by its path.
    With no paths, every plugin's do.
    """
    faults, warnings, cards = [], [], []
    plugins.add_files(filter(_is_code, paths))
    for path in filterfalse(_is_code, paths):
        try:
            if _holds_cards(path, plugins):
                cards.append(path)
            else:
                found = config.load(path, plugins)
                faults += [*found.oversights, *_faults_in_data(found.served_data())]
                warnings += [*found.warnings, *_unset_variables(found)]
        except FileFaults as error:
            faults += error.faults
    try:
        plugins.games(cards)  # Together, since one file's cards may name another's.
        faults += plugins.refused_cards
    except FileFaults as error:
        faults += error.faults
    plugins.commands()  # Calling each hook brings its failures and clashes to light.
    plugins.transports()
    failures = plugins.failures.items()
    faults += [f"plugin {n}: {why}" for n, why in failures if not paths or n in plugins.paths]
    if not paths:
        faults += plugins.clashes
    return Findings(list(dict.fromkeys(faults)), warnings)


def _faults_in_data(folder: Path) -> Iterator[str]:
    """Yield why a data folder or its database cannot be opened, ignoring lack of permission."""
    try:
        if folder.is_file():
            yield f"The data folder {folder} is a file."
        elif os.access(folder / FILE_NAME, os.R_OK):
            Store(folder, read_only=True).close()
    except StoreError as error:
        yield str(error)
    except PermissionError:
        return


def _unset_variables(found: config.Config) -> Iterator[str]:
    """Yield a warning per secret's variable that is unset here, though a service may have it."""
    for name, network in found.networks.items():
        for variable in network.secret_variables():
            if not os.environ.get(variable):
                yield f"{found.file}: {name}: the environment variable {variable} is not set here."


def notes_on(plugins: Plugins) -> list[str]:
    """Return warnings of built-in commands that plugins replace, and moves named like commands."""
    commands = plugins.commands()
    verbs = [note for game in plugins.games().values() for note in shadowed_verbs(game, commands)]
    return [*plugins.takeovers, *verbs]


def _is_code(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix == ".py" or path.name == GAME_FILE
    if (path / GAME_FILE).is_file() or any(path.glob(f"*/{GAME_FILE}")):
        return True
    cards = (file for file in toml_files([path]) if file.name != "pyproject.toml")
    return any(path.glob("*.py")) and not any(cards)


def _holds_cards(path: Path, plugins: Plugins) -> bool:
    """Return whether a path holds cards, not a configuration. Raises `FileFaults` if empty."""
    if path.is_dir():
        if not any(card_files([path])):
            raise FileFaults([f"{path}: holds no file whose name ends in {KINDS_OF_FILE}."])
        return True
    if is_english(path):
        return True
    tables = read_toml(path)
    if not tables:
        raise FileFaults([f"{path}: is empty."])
    sections = (kind.section for kind in plugins.transports())
    keys = set(map(key, tables))
    if "game" in keys:
        return True
    return keys.isdisjoint([*config.OWN_KEYS, *sections]) and any(map(_is_cards, tables.values()))


def _is_cards(value: object) -> bool:
    tables = value if isinstance(value, list) else [value]
    return any(isinstance(table, dict) and "name" in map(key, table) for table in tables)
