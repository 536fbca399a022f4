"""What `referee check` finds wrong with configuration files, card files and plugins."""

from collections.abc import Sequence
from pathlib import Path

from referee.core.values.text import key
from referee.loading import config
from referee.loading.card_files import toml_files
from referee.loading.plugins import Plugins, shadowed_verbs
from referee.loading.toml import FileFaults, read_toml


def faults_in(paths: Sequence[Path], plugins: Plugins) -> list[str]:
    """One line for each fault in the files, and in the plugins that are named by them or are files
    themselves. With no paths, those of all plugins."""
    faults, cards = [], []
    plugins.add_files(path for path in paths if _is_code(path))
    for path in paths:
        try:
            if _is_code(path):
                continue
            if _holds_cards(path, plugins):
                cards.append(path)
            else:
                config.load(path, plugins)
        except FileFaults as error:
            faults += error.faults
    try:
        plugins.games(cards)  # Together, since one file's cards may name another's.
    except FileFaults as error:
        faults += error.faults
    plugins.commands(), plugins.transports()
    failures = plugins.failures.items()
    faults += [f"plugin {n}: {why}" for n, why in failures if not paths or n in plugins.paths]
    return list(dict.fromkeys(faults + ([] if paths else plugins.clashes)))


def notes_on(plugins: Plugins) -> list[str]:
    """What is no fault, but an author would want to know."""
    commands = plugins.commands()
    return [note for game in plugins.games().values() for note in shadowed_verbs(game, commands)]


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
