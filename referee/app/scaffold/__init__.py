"""`referee new-game`: a small working game, for its author to turn into their own."""

import keyword
import re
import sys
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from string import Template

from referee.core.values.errors import Refusal
from referee.core.values.text import quoted

_TEMPLATES = Path(__file__).parent / "template"


def write_game(folder: Path, taken: Collection[str]) -> str:
    """Write the package and return what its author should do next, or raise `Refusal`."""
    words = re.split(r"[-_ ]+", folder.name.lower())
    name, module = "-".join(words), "_".join(words)
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise Refusal(f"{quoted(folder.name)} will not do: use letters, digits and hyphens.")
    if name in taken:
        raise Refusal(f"A game named {name} is already installed. Choose another name.")
    if keyword.iskeyword(module) or module in sys.stdlib_module_names or _is_installed(module):
        module += "_game"
    values = {"name": name, "module": module, "title": " ".join(words).title()}
    try:
        if folder.exists() and any(folder.iterdir()):
            raise Refusal(f"{folder} exists and is not empty. Choose another name.")
        folder.mkdir(parents=True, exist_ok=True)
        for template in _TEMPLATES.glob("*.in"):
            file = folder / template.stem.replace("game", module)
            file.write_text(Template(template.read_text("utf-8")).substitute(values), "utf-8")
    except OSError as error:
        raise Refusal(f"Cannot write {folder}: {error.strerror}.") from error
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
