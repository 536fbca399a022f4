"""What `referee check` finds wrong with configuration files, card files and plugins."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.core.storage.database import FILE_NAME
from referee.core.storage.store import Store
from referee.core.values.errors import StoreError
from referee.core.values.text import key
from referee.loading import config
from referee.loading.card_files import toml_files
from referee.loading.plugins import Plugins, shadowed_verbs
from referee.loading.toml import FileFaults, read_toml


class Findings(NamedTuple):
    faults: list[str]
    warnings: list[str]


def findings_in(paths: Sequence[Path], plugins: Plugins) -> Findings:
    """One line for each in the files, and in the plugins that are named by them or are files
    themselves. With no paths, those of all plugins."""
    faults, warnings, cards = [], [], []
    plugins.add_files(path for path in paths if _is_code(path))
    for path in paths:
        try:
            if _is_code(path):
                continue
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
    except FileFaults as error:
        faults += error.faults
    plugins.commands(), plugins.transports()
    failures = plugins.failures.items()
    faults += [f"plugin {n}: {why}" for n, why in failures if not paths or n in plugins.paths]
    return Findings(list(dict.fromkeys(faults + ([] if paths else plugins.clashes))), warnings)


def _faults_in_data(folder: Path) -> Iterator[str]:
    """None if it is another user's, as a service's is."""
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
    """No fault, since a service has an environment of its own."""
    for name, network in found.networks.items():
        for variable in network.secret_variables():
            if not os.environ.get(variable):
                yield f"{found.file}: {name}: the environment variable {variable} is not set here."


def notes_on(plugins: Plugins) -> list[str]:
    """What is no fault, but an author would want to know."""
    commands = plugins.commands()
    verbs = [note for game in plugins.games().values() for note in shadowed_verbs(game, commands)]
    return [*plugins.takeovers, *verbs]


def _is_code(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix == ".py"
    cards = (file for file in toml_files([path]) if file.name != "pyproject.toml")
    return any(path.glob("*.py")) and not any(cards)


def _holds_cards(path: Path, plugins: Plugins) -> bool:
    """As against a configuration. Raises `FileFaults` if it holds nothing."""
    if path.is_dir():
        if not any(toml_files([path])):
            raise FileFaults([f"{path}: holds no file whose name ends in .toml."])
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
