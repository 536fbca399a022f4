"""Plugins that are plain Python files, and the line of one at which a fault lies."""

import inspect
import sys
import traceback
from contextlib import suppress
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from referee.core.contract.game import Game
from referee.core.values.errors import DeclarationError

_NOT_PLUGINS = ("test_*", "*_test.py", "conftest.py", "setup.py", "_*", ".*")


def files_in(path: Path) -> list[Path]:
    """Return a Python file itself, or a folder's files and packages. Raises `DeclarationError`."""
    if not path.exists():
        raise DeclarationError("There is no such file or folder")
    if not path.is_dir():
        if path.suffix != ".py":
            raise DeclarationError("A plugin is a file whose name ends in .py, or a folder of them")
        return [path]
    if (path / "__init__.py").is_file():
        return [path / "__init__.py"]
    wanted = (each for each in sorted(path.iterdir()) if not any(map(each.match, _NOT_PLUGINS)))
    files = (each / "__init__.py" if each.is_dir() else each for each in wanted)
    if found := [file for file in files if file.suffix == ".py" and file.is_file()]:
        return found
    raise DeclarationError("The folder holds no file whose name ends in .py")


def imported(file: Path) -> ModuleType:
    """Import a file under a unique name, so that a game in `chess.py` can import the library."""
    file = file.resolve()
    name = f"referee_plugin_{sha256(bytes(file)).hexdigest()[:12]}"
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    beside = str(file.parent.parent if file.name == "__init__.py" else file.parent)
    if beside not in sys.path:
        sys.path.append(beside)  # Last, so that it can import its neighbours and hides no library.
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def unoffered_game(module: ModuleType) -> type | None:
    """Return a game that the module declares, if the module has no hook to offer it by."""
    things = list(vars(module).values())
    if any(hasattr(thing, "referee_impl") for thing in things if inspect.isfunction(thing)):
        return None
    own = (t for t in things if isinstance(t, type) and t.__module__ == module.__name__)
    return next((each for each in own if issubclass(each, Game) and "info" in vars(each)), None)


def place_of(error: BaseException, file: Path) -> str:
    """Return where in a plugin an error lies: `line 12`, `other.py, line 12`, or nothing."""
    places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    if isinstance(error, DeclarationError) and error.culprit:
        with suppress(OSError, TypeError):  # A class that was made by a call has no source.
            _, first_line = inspect.getsourcelines(error.culprit)
            places.append((inspect.getfile(error.culprit), first_line))
    for name, line in reversed(places):
        if Path(name) == file.resolve():
            return f"line {line}"
        if Path(name).parent == file.resolve().parent:
            return f"{Path(name).name}, line {line}"
    return ""
