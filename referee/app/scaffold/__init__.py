"""`referee new-game`: a small working game, for its author to turn into their own."""

import keyword
import re
import shlex
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from string import Template

from referee.core.values.errors import Refusal
from referee.core.values.text import quoted
from referee.loading.plugins import GAME_FILE, Plugins

_TEMPLATES = Path(__file__).parent / "template"


def _words_of_name(folder: Path, taken: Collection[str]) -> list[str]:
    """Return the words of a new game's name. Raise `Refusal` if it or its folder is not free."""
    words = re.split(r"[-_ ]+", folder.name.lower())
    name = "-".join(words)
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise Refusal(f"{quoted(folder.name)} will not do: use letters, digits and hyphens.")
    if name in taken:
        raise Refusal(f"A game named {name} is already installed. Choose another name.")
    with _writing(folder):
        if folder.exists() and any(folder.iterdir()):
            raise Refusal(f"{folder} exists and is not empty. Choose another name.")
    return words


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot write {folder}: {error.strerror}.") from error


def write_card_game(folder: Path, cards: Path, plugins: Plugins) -> str:
    """Write a game with no code, and return what was read and what to do next."""
    words = _words_of_name(folder, plugins.games())
    with _writing(folder):
        understood = plugins.write_game(folder, " ".join(words).title(), cards)
    return (
        f"{understood}\nIts rules are in {folder / GAME_FILE}. To play:\n"
        f"  referee play --plugins {shlex.quote(str(folder))}\n"
        f"  !new {'-'.join(words)}\n"
        "  !start"
    )


def write_game(folder: Path, taken: Collection[str]) -> str:
    """Write the package and return what its author should do next, or raise `Refusal`."""
    words = _words_of_name(folder, taken)
    name, module = "-".join(words), "_".join(words)
    if keyword.iskeyword(module) or module in sys.stdlib_module_names or _is_installed(module):
        module += "_game"
    values = {"name": name, "module": module, "title": " ".join(words).title()}
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for template in _TEMPLATES.glob("*.in"):
            file = folder / template.stem.replace("game", module)
            file.write_text(Template(template.read_text("utf-8")).substitute(values), "utf-8")
    place = folder if folder.is_absolute() else f"./{folder}"
    return (
        f"The game is in {folder / module}.py. Next:\n"
        f"  {sys.executable} -m pip install --editable {place} pytest\n"
        f"  {sys.executable} -m pytest {place}\n"
        "  referee"
    )


def _is_installed(module: str) -> bool:
    spec = find_spec(module)
    return spec is not None and spec.origin is not None
