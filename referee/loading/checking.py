"""What `referee check` finds wrong with configuration files, card files and plugins."""

from collections.abc import Sequence
from pathlib import Path

from referee.core.values.text import key
from referee.loading import config
from referee.loading.card_files import toml_files
from referee.loading.plugins import Plugins
from referee.loading.toml import FileFaults, read_toml


def faults_in(paths: Sequence[Path], plugins: Plugins) -> list[str]:
    """One line for each fault. With no paths, those of the installed plugins."""
    faults, cards = [], []
    for path in paths:
        try:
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
    if not paths:
        plugins.commands(), plugins.transports()
        faults += [f"plugin {name}: {cause}" for name, cause in plugins.failures.items()]
        faults += plugins.clashes
    return list(dict.fromkeys(faults))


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
