"""Finds what is installed. A plugin that fails is reported and skipped."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import pluggy
import structlog

from referee.core.chat import commands as built_in
from referee.core.chat.commands import RESERVED
from referee.core.contract import hooks
from referee.core.contract.command import Command
from referee.core.contract.game import AnyGame
from referee.core.contract.results import Result
from referee.core.match.rulebook import Rulebook, check_declaration
from referee.core.values.errors import DeclarationError
from referee.loading import card_files
from referee.loading.toml import FileFaults
from referee.transports.base import NetworkSettings

log = structlog.get_logger()

_BUILT_IN = "built-in commands"


class Plugins:
    """The built-in commands, and the given objects with hooks. `installed` adds entry points."""

    def __init__(self, *plugins: object) -> None:
        self.failures: dict[str, str] = {}
        self.clashes: list[str] = []
        self._manager = pluggy.PluginManager("referee")
        self._manager.add_hookspecs(hooks)
        self._manager.register(built_in, _BUILT_IN)
        for plugin in plugins:
            self._manager.register(plugin)

    @classmethod
    def installed(cls) -> "Plugins":
        plugins = cls()
        for entry in sorted(entry_points(group="referee"), key=lambda entry: entry.name):
            try:
                plugins._manager.register(entry.load(), entry.name)
            except Exception as error:
                plugins._fail(entry.name, error)
        return plugins

    def commands(self) -> list[Command]:
        """Of two with one name, the earlier is meant. A built-in gives up a name that is not
        `RESERVED` to any plugin that wants it."""
        offered = self._contributions("referee_commands")
        wanted = {n for p, command in offered if p != _BUILT_IN for n in command.names} - RESERVED
        commands: list[Command] = []
        self.clashes = []
        for plugin, command in offered:
            taken = wanted if plugin == _BUILT_IN else {n for c in commands for n in c.names}
            names = [name for name in command.names if name not in taken]
            if plugin != _BUILT_IN:
                for name in sorted(taken.intersection(command.names)):
                    self.clashes.append(f"The plugin {plugin} cannot have !{name}, which is taken.")
                    log.warning("command name taken", plugin=plugin, name=name)
            elif names:
                usage = command.usage.replace(command.name, names[0], 1)
                command = replace(command, usage=usage, aliases=names[1:])
            commands += [command] if names else []
        return commands

    def transports(self) -> list[type[NetworkSettings]]:
        return [kind for _, kind in self._contributions("referee_transports")]

    def games(self, card_paths: Iterable[Path] = ()) -> dict[str, Rulebook]:
        """Raises `FileFaults` for faults in the extra cards, which are the operator's to mend."""
        games: dict[str, Rulebook] = {}
        for plugin, game in self._contributions("referee_games"):
            try:
                rulebook = with_own_cards(game)
                if rulebook.info.name in games:
                    raise DeclarationError(f"Another game is already named {rulebook.info.name}")
                games[rulebook.info.name] = rulebook
            except Exception as error:
                self._fail(plugin, error)
        return games | with_extra_cards(list(games.values()), card_paths)

    def match_finished(self, result: Result) -> None:
        for hook in self._manager.hook.referee_match_finished.get_hookimpls():
            try:
                hook.function(*(result for _ in hook.argnames))
            except Exception:
                log.exception("plugin failed", plugin=hook.plugin_name, match=result.match)

    def _contributions(self, hook_name: str) -> list[tuple[str, Any]]:
        """Each plugin is called by itself, so that one's failure is not another's."""
        found = []
        for hook in getattr(self._manager.hook, hook_name).get_hookimpls():
            try:
                found += [(hook.plugin_name, thing) for thing in hook.function()]
            except Exception as error:
                self._fail(hook.plugin_name, error)
        return found

    def _fail(self, plugin: str, error: Exception) -> None:
        worded = isinstance(error, DeclarationError | FileFaults)
        self.failures[plugin] = str(error) if worded else f"{type(error).__name__}: {error}"
        log.warning("plugin skipped", plugin=plugin, cause=self.failures[plugin])


def with_own_cards(game: type[AnyGame]) -> Rulebook:
    check_declaration(game)
    return Rulebook(game, card_files.load(game.info.cards) if game.info.cards else None)


def with_extra_cards(games: Sequence[Rulebook], paths: Iterable[Path]) -> dict[str, Rulebook]:
    """New rulebooks for those games that the files have cards for."""
    faults: list[str] = []
    files = card_files.sort_by_game(paths, [rulebook.info for rulebook in games], faults)
    changed = {}
    for rulebook in games:
        if rulebook.info.cards and rulebook.info.name in files:
            try:
                cards = card_files.load(rulebook.info.cards, files[rulebook.info.name])
                custom = cards.digest != rulebook.cards.digest
                changed[rulebook.info.name] = Rulebook(rulebook.game, cards, custom)
            except FileFaults as error:
                faults += error.faults
    if faults:
        raise FileFaults(faults)
    return changed
