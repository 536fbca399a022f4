"""Finds plugins, installed or in plain files. A plugin that fails is reported and skipped."""

import inspect
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy
import structlog

from referee.core.chat import commands as built_in
from referee.core.contract import hooks
from referee.core.contract.command import Command
from referee.core.contract.game import AnyGame, Game
from referee.core.contract.results import Result
from referee.core.match.rulebook import Rulebook, check_declaration
from referee.core.values.errors import DeclarationError, Overrun, Refusal
from referee.loading import card_files
from referee.loading.files import SHEETS, FileFaults
from referee.transports.base import NetworkSettings

log = structlog.get_logger()

GAME_FILE = "game.toml"
_BUILT_IN = "built-in commands"
_NOT_PLUGINS = ("test_*", "*_test.py", "conftest.py", "setup.py", "_*", ".*")


class Plugins:
    """The built-in commands, and whatever the given objects offer through their hooks."""

    def __init__(self, *plugins: object) -> None:
        self.failures: dict[str, str] = {}
        self.clashes: list[str] = []
        """A fault for each command name that a plugin lost to an earlier one, set by `commands`."""
        self.takeovers: list[str] = []
        """A note for each command name that a plugin took from a built-in, set by `commands`."""
        self.refused_cards: list[str] = []
        """Why each card in English that `games` last left out could not be read."""
        self.paths: dict[str, Path] = {}
        """The path of each plugin that is a file, by the plugin's name."""
        self._game_folders: list[Path] = []
        self._manager = pluggy.PluginManager("referee")
        self._manager.add_hookspecs(hooks)
        self._manager.register(built_in, _BUILT_IN)
        for plugin in plugins:
            self._manager.register(plugin)

    @classmethod
    def installed(cls, paths: Iterable[Path] = ()) -> "Plugins":
        """Return the plugins that are installed as entry points, and those at these paths."""
        plugins = cls()
        for entry in sorted(entry_points(group="referee"), key=lambda entry: entry.name):
            try:
                plugins._manager.register(entry.load(), entry.name)
            except Exception as error:
                plugins._fail(entry.name, error)
        plugins.add_files(paths)
        return plugins

    def add_files(self, paths: Iterable[Path]) -> None:
        """Load plugins from Python files or folders, each once, and record any failures."""
        for path in paths:
            try:
                files = _files_in(path)
            except (DeclarationError, OSError) as error:
                self.paths[str(path)] = path
                self._fail(str(path), error)
                continue
            for file in files:
                if file.resolve() not in map(Path.resolve, self.paths.values()):
                    self._add_file(file)

    def _add_file(self, file: Path) -> None:
        self.paths[str(file)] = file
        if file.name == GAME_FILE:
            self._game_folders.append(file)
            return
        try:
            module = imported(file)
            if game := _unoffered_game(module):
                raise DeclarationError(
                    f"Nothing offers the game {game.__name__}: return it from a function "
                    "referee_games() that is marked with @hookimpl",
                    game,
                )
            self._manager.register(module, str(file))
        except (Exception, SystemExit) as error:
            self._fail(str(file), error)

    def commands(self) -> list[Command]:
        """Return the built-in and plugin commands, except any whose names are all taken.

        A name goes to the first plugin that wants it, and to a built-in only if none does. Where
        two of the commands returned list one name, it is the earlier one's.
        """
        offered = self._contributions("referee_commands")
        claims = sorted(offered, key=lambda each: each[0] == _BUILT_IN)
        owners: dict[str, tuple[str, Command]] = {}
        self.clashes, self.takeovers = [], []
        for plugin, command in claims:
            for name in command.names:
                owner, holder = owners.setdefault(name, (plugin, command))
                if holder is command:
                    continue
                if plugin == _BUILT_IN:
                    self.takeovers.append(
                        f"The plugin {owner} takes !{name} from a built-in command, though the "
                        "referee's replies may still tell players to type it for the built-in."
                    )
                else:
                    self.clashes.append(f"The plugin {plugin} cannot have !{name}, which is taken.")
                    log.warning("command name taken", plugin=plugin, name=name)
        commands = []
        for plugin, command in offered:
            names = [name for name in command.names if owners[name][1] is command]
            if names and plugin == _BUILT_IN:
                usage = command.usage.replace(command.name, names[0], 1)
                commands.append(replace(command, usage=usage, aliases=names[1:]))
            elif names:
                commands.append(command)
        return commands

    def transports(self) -> list[type[NetworkSettings]]:
        return [kind for _, kind in self._contributions("referee_transports")]

    def games(self, card_paths: Sequence[Path] = ()) -> dict[str, Rulebook]:
        """Return the games by name. Faults in the operator's extra cards raise `FileFaults`."""
        games: dict[str, Rulebook] = {}
        for plugin, game in [*self._contributions("referee_games"), *self._games_in_folders()]:
            try:
                rulebook = with_own_cards(game)
                name = rulebook.info.name
                if name in games:
                    raise DeclarationError(f"Another game is already named {name}", game)
                games[name] = rulebook
            except Exception as error:
                self._fail(plugin, error)
        self.refused_cards = []
        return games | with_extra_cards(list(games.values()), card_paths, self.refused_cards)

    def _games_in_folders(self) -> Iterator[tuple[str, type[AnyGame]]]:
        """Yield each folder's game as its files are now, so that a reload takes up changes."""
        for file in self._game_folders:
            self.failures.pop(str(file), None)
            try:
                game = self._manager.hook.referee_game_in(folder=file.parent)
                if game is None:
                    raise DeclarationError(f"No plugin that reads a {GAME_FILE} is installed")
                yield str(file), game
            except Exception as error:
                self._fail(str(file), error)

    def write_game(self, folder: Path, title: str, cards: Path) -> str:
        said = self._manager.hook.referee_write_game(folder=folder, title=title, cards=cards)
        if said is None:
            raise Refusal("No plugin that makes a game from a file of cards is installed.")
        return str(said)

    def match_finished(self, result: Result) -> None:
        for hook in self._manager.hook.referee_match_finished.get_hookimpls():
            try:
                arguments = [result] if hook.argnames else []  # A hook may leave it out.
                hook.function(*arguments)
            except (Exception, Overrun):
                log.exception("plugin failed", plugin=hook.plugin_name, match=result.match)

    def reports(self) -> list[str]:
        return [f"The plugin {name} failed to load: {why}" for name, why in self.failures.items()]

    def _contributions(self, hook_name: str) -> list[tuple[str, Any]]:
        """Call a hook in every plugin and return (plugin name, item) pairs, recording failures."""
        found = []
        for hook in getattr(self._manager.hook, hook_name).get_hookimpls():
            try:
                found += [(hook.plugin_name, thing) for thing in hook.function()]
            except Exception as error:
                self._fail(hook.plugin_name, error)
        return found

    def _fail(self, plugin: str, error: BaseException) -> None:
        worded = isinstance(error, DeclarationError | FileFaults)
        message = error.msg if isinstance(error, SyntaxError) else str(error)
        place = _place_of(error, self.paths[plugin]) if plugin in self.paths else ""
        parts = (place, "" if worded else type(error).__name__, message)
        self.failures[plugin] = ": ".join(filter(None, parts))
        log.warning("plugin skipped", plugin=plugin, cause=self.failures[plugin])


def shadowed_verbs(rulebook: Rulebook, commands: Iterable[Command]) -> list[str]:
    """Return a warning for each move whose verb is also a command, so works only without `!`.

    A move whose help names the command has told its players already.
    """
    names = {name for command in commands for name in command.names} - built_in.AFTER_MOVES
    return [
        f"In {rulebook.info.title}, the move {form.move.__name__} begins with {form.verb}, but "
        f"!{form.verb} is a command, which players will get if they type the prefix. Consider "
        "another verb."
        for form in rulebook.grammar.forms.values()
        if form.verb in names and (form.verb, "") in form.openings()
        if f"!{form.verb}" not in form.help
    ]


def with_own_cards(game: type[AnyGame]) -> Rulebook:
    check_declaration(game)
    return Rulebook(game, card_files.load(game.info.cards) if game.info.cards else None)


def with_extra_cards(
    games: Sequence[Rulebook], paths: Sequence[Path], refused: list[str]
) -> dict[str, Rulebook]:
    """Return new rulebooks for the games that the files have cards for.

    A fault in TOML raises `FileFaults`. A card in English is only left out, with why in `refused`.
    """
    faults: list[str] = []
    infos = [rulebook.info for rulebook in games]
    tomls = card_files.sort_by_game(paths, infos, faults)
    english = list(card_files.english_in(paths, infos, refused))
    changed = {}
    for rulebook in games:
        name, form = rulebook.info.name, rulebook.info.cards
        if form is None:
            continue
        try:
            cards = card_files.load(form, tomls[name]) if name in tomls else rulebook.cards
        except FileFaults as error:
            faults += error.faults
            continue
        for file in (file for file in english if file.game == name):
            read, cards = file.read(form, cards)
            refused += [fault for card in read for fault in file.faults_of(card)]
        if cards is not rulebook.cards:
            changed[name] = Rulebook(rulebook.game, cards)
    if faults:
        raise FileFaults(faults)
    return changed


def _files_in(path: Path) -> list[Path]:
    """Return a plugin path's Python files and game files, or raise `DeclarationError` if none."""
    if not path.exists():
        raise DeclarationError("There is no such file or folder")
    if not path.is_dir():
        if path.suffix.lower() in SHEETS:
            raise DeclarationError(f"Make a game of it first: referee new-game NAME --cards {path}")
        if path.suffix != ".py" and path.name != GAME_FILE:
            raise DeclarationError("A plugin is a file whose name ends in .py, or a folder of them")
        return [path]
    if own := _main_file(path):
        return [own]
    wanted = (each for each in sorted(path.iterdir()) if not any(map(each.match, _NOT_PLUGINS)))
    files = (_main_file(e) if e.is_dir() else e for e in wanted if e.is_dir() or e.suffix == ".py")
    if found := [file for file in files if file and file.is_file()]:
        return found
    raise DeclarationError(f"The folder holds no file whose name ends in .py, and no {GAME_FILE}")


def _main_file(folder: Path) -> Path | None:
    """Return the file that makes a folder one plugin, if it is a package or a game with no code."""
    return next(filter(Path.is_file, (folder / "__init__.py", folder / GAME_FILE)), None)


def imported(file: Path) -> ModuleType:
    """Import a file and return its module, named uniquely so that it shadows no library."""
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


def _unoffered_game(module: ModuleType) -> type | None:
    """Return a `Game` subclass that the module defines, if it has no plugin hooks; else `None`."""
    things = list(vars(module).values())
    if any(hasattr(thing, "referee_impl") for thing in things if inspect.isfunction(thing)):
        return None
    own = (t for t in things if isinstance(t, type) and t.__module__ == module.__name__)
    return next((each for each in own if issubclass(each, Game) and "info" in vars(each)), None)


def _place_of(error: BaseException, file: Path) -> str:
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
