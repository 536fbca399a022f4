"""All that an outside program can rely on, as one line for each fact.

After a release, write its lines with: python -m tests.release.surface > surface-COMMIT.txt
"""

import inspect
import re

import msgspec
from typer.testing import CliRunner

import referee
import referee.testing
import referee.transports
from referee.app.cli import app
from referee.core.contract import hooks
from referee.loading import config
from referee.loading.plugins import Plugins

WITH_METHODS = {"Call", "Card", "Cards", "ChatTable", "Deck", "Game", "OpenGame", "Reply", "Turn"}
WITH_METHODS |= {"Link", "NetworkSettings", "Transport"}
MADE_BY_THE_REFEREE = {"Call", "Link", "Outgoing", "Reply"}


def facts():
    plugins = Plugins.installed()
    yield from _api()
    yield from _command_line()
    yield from _keys("configuration: ", config._Keys)
    for network in plugins.transports():
        yield from _keys(f"configuration: {network.section}.", network)
    for command in plugins.commands():
        yield from (f"chat: !{name}" for name in (command.name, *command.aliases))
    for name, rulebook in plugins.games().items():
        yield from _keys(f"{name} option: ", rulebook.info.options)
        for kind, card in rulebook.info.cards.kinds.items() if rulebook.info.cards else ():
            yield from _keys(f"{name} card: {kind}.", card)


def _api():
    for module in (referee, referee.testing, referee.transports):
        for name in module.__all__:
            thing, place = getattr(module, name), f"{module.__name__}.{name}"
            yield place
            if name not in MADE_BY_THE_REFEREE and _is_ours(thing):
                yield from _signature(place, thing)
            for member, value in inspect.getmembers(thing) if name in WITH_METHODS else ():
                if not member.startswith("_") and (_is_ours(value) or isinstance(value, property)):
                    yield f"{place}.{member}"
                    yield from _signature(f"{place}.{member}", value)
    yield f"a Game must have {sorted(referee.Game.__abstractmethods__)}"
    for name, hook in vars(hooks).items():
        if name.startswith("referee_"):
            yield from _signature(f"hook {name}", hook)


def _is_ours(thing):
    is_error = isinstance(thing, type) and issubclass(thing, Exception)
    home = getattr(thing, "__module__", None) or ""
    return callable(thing) and home.startswith("referee") and not is_error


def _signature(place, thing):
    parameters = inspect.signature(thing).parameters.values() if callable(thing) else ()
    yield f"{place} needs {[each.name for each in parameters if each.default is each.empty]}"
    for number, each in enumerate(parameters):
        where = "by name" if each.kind is each.KEYWORD_ONLY else f"at {number}"
        is_plain = isinstance(each.default, str | int | tuple | None)
        yield f"{place} takes {each.name} {where}{f', or {each.default!r}' if is_plain else ''}"


def _command_line(*words):
    """Read from its help, as the library's own objects change from version to version."""
    help, place = CliRunner().invoke(app, [*words, "--help"]).output, " ".join(["referee", *words])
    arguments = help.splitlines()[0].partition("[OPTIONS]")[2].split()
    yield f"{place} takes {len(arguments)}, and needs {sum(each[0] != '[' for each in arguments)}"
    for option, choices in re.findall(
        r"^  (--[\w-]+)(?: [<\[](\S+\|\S+)[>\]])?", help, re.MULTILINE
    ):
        yield from (f"{place} {option} {choice}".strip() for choice in ["", *choices.split("|")])
    for name in re.findall(r"^  ([a-z-]+)", help.partition("Commands:")[2], re.MULTILINE):
        yield from _command_line(name)


def _keys(place, kind):
    if isinstance(kind, type):
        kind = msgspec.inspect.type_info(kind)
    if isinstance(kind, msgspec.inspect.StructType):
        place += f"({kind.tag})." if kind.tag else ""
        for field in kind.fields:
            yield f"{place}{field.encode_name}"
            yield from [] if field.required else [f"{place}{field.encode_name} can be left out"]
            yield from _keys(f"{place}{field.encode_name}.", field.type)
    elif isinstance(kind, msgspec.inspect.LiteralType):
        yield from (f"{place[:-1]} = {value}" for value in kind.values)
    elif isinstance(kind, msgspec.inspect.Type | tuple):
        for inner in kind if isinstance(kind, tuple) else msgspec.structs.astuple(kind):
            if not isinstance(inner, type):
                yield from _keys(place, inner)


if __name__ == "__main__":
    print(*sorted(set(facts())), sep="\n")
