"""Whatever a release's manual showed still works, and so do the plugins that it shipped."""

import hashlib
import inspect
import pkgutil
import re
import shlex
import shutil
import sys
import tomllib
from functools import cache
from pathlib import Path

import msgspec
import pytest
from typer.testing import CliRunner

from referee import Result
from referee.app.cli import app
from referee.core.contract import hooks
from referee.loading import config
from referee.loading.plugins import Plugins
from referee.transports import Outgoing
from tests.harness.command import referee, run

HERE = Path(__file__).parent
FROZEN = HERE / "frozen"
SURFACES = [tomllib.loads(file.read_text()) for file in sorted(HERE.glob("surface-*.toml"))]


def each(section):
    """Run a test on every entry of this section, in the surface of every release."""
    entries = [entry for surface in SURFACES for entry in surface.get(section, {}).items()]
    assert entries
    return pytest.mark.parametrize(("place", "shown"), entries, ids=[place for place, _ in entries])


@each("api")
def test_the_api_has_its_names_and_takes_its_calls(place, shown):
    owner = pkgutil.resolve_name(place)
    entries = re.findall(r"(\*?)(\w+)(\([^)]*\))?", shown)
    bases = owner.__mro__ if inspect.isclass(owner) else ()
    declared = {name for base in bases for name in inspect.get_annotations(base)}
    for _, name, call in entries:
        assert hasattr(owner, name) or name in declared, f"{name} is gone"
        if call:
            is_method = inspect.isclass(owner) and inspect.isfunction(getattr(owner, name))
            check_call(getattr(owner, name), re.findall(r"[*\w=]+", call), is_method)
    if to_define := {name for star, name, _ in entries if star}:
        assert owner.__abstractmethods__ <= to_define


def check_call(thing, arguments, is_method):
    """Fail unless the call binds, with and without its optional arguments.

    A function may rename what is given by position, but not move it. A class may do neither.
    """
    signature = inspect.signature(thing)
    positional = [name for name in arguments if not name.endswith("=")]
    if is_method:
        positional.insert(0, "self")
    named = {name.strip("*="): None for name in arguments if name.endswith("=")}
    needed = {name.strip("*="): None for name in arguments if name.startswith("*")}
    signature.bind(*positional, **named)
    for parameter, given in signature.bind(*positional, **needed).arguments.items():
        if parameter in positional or inspect.isclass(thing):
            assert given in (parameter, (parameter,)), f"{thing.__name__}: {given} has moved"


@each("hooks")
def test_a_hook_is_given_what_it_was(place, shown):
    assert set(shown.split()) <= set(inspect.signature(getattr(hooks, place)).parameters)


@each("command-line")
def test_a_command_takes_its_arguments_and_options(place, shown):
    """This reads the help, as the library's own objects change from version to version."""
    command, *arguments = place.split()
    result = CliRunner().invoke(app, [command, "--help"])
    assert result.exit_code == 0
    assert set(shown.split()) <= set(re.findall(r"[\w-]+", result.output))
    slots = result.output.splitlines()[0].partition("[OPTIONS]")[2].split()
    assert sum(not slot.startswith("[") for slot in slots) <= len(arguments)
    assert len(arguments) <= len(slots) or "..." in slots[-1]


def test_the_program_itself_takes_its_options():
    shown = {option for surface in SURFACES for option in surface.get("options", ())}
    assert shown <= set(re.findall(r"[\w-]+", referee("-h").stdout))


def test_the_chat_commands_are_all_there():
    known = {name for one in Plugins.installed().commands() for name in (one.name, *one.aliases)}
    shown = {name for surface in SURFACES for name in surface.get("chat", ())}
    assert shown - known == set()


@cache
def tables():
    """Return the type of each outermost table, by its name in a surface."""
    plugins = Plugins.installed()
    found = {"configuration": config._Keys, "Result": Result, "Outgoing": Outgoing}
    found |= {one.section: one for one in plugins.transports()}
    for game in ("sccg", "smite2"):
        info = plugins.games()[game].info
        found[f"{game} options"] = info.options
        found |= {f"{game} {kind}": card for kind, card in info.cards.kinds.items()}
    return found


def words_of(kind):
    """Return the keys, tags or values that a type takes, each with the type of what it holds."""
    match kind:
        case msgspec.inspect.StructType():
            return {field.encode_name: field.type for field in kind.fields}
        case msgspec.inspect.LiteralType():
            return dict.fromkeys(kind.values)
        case msgspec.inspect.UnionType():
            tagged = {one.tag: one for one in kind.types if getattr(one, "tag", None)}
            return tagged or {word: of for one in kind.types for word, of in words_of(one).items()}
    return {}


def unwrapped(kind):
    """Return the type itself, without its list, mapping, metadata or alternative of None."""
    for attribute in ("type", "item_type", "value_type"):
        if hasattr(kind, attribute):
            return unwrapped(getattr(kind, attribute))
    if isinstance(kind, msgspec.inspect.UnionType) and kind.includes_none and len(kind.types) == 2:
        return unwrapped(next(one for one in kind.types if one != msgspec.inspect.NoneType()))
    return kind


@each("keys")
def test_a_table_takes_its_keys_and_needs_no_more(place, shown):
    table, *path = place.split(".")
    kind = msgspec.inspect.type_info(tables()[table])
    for key in path:
        kind = unwrapped(words_of(kind)[key])
    words = shlex.split(shown)
    assert {word.lstrip("*") for word in words} - set(words_of(kind)) == set()
    needed = {f"*{field.encode_name}" for field in getattr(kind, "fields", ()) if field.required}
    assert needed - set(words) == set()


@pytest.mark.parametrize(
    "plugin",
    ["stones", *(pytest.param(one, marks=pytest.mark.slow) for one in ("tictactoe", "goofspiel"))],
)
def test_a_released_plugin_passes_its_own_tests(plugin, tmp_path):
    folder = shutil.copytree(FROZEN / plugin, tmp_path / plugin)
    assert " passed" in run(sys.executable, "-m", "pytest", cwd=folder).stdout


def test_the_released_plugins_are_never_edited():
    for line in (FROZEN / "SHA256SUMS").read_text().splitlines():
        digest, name = line.split()
        assert hashlib.sha256((FROZEN / name).read_bytes()).hexdigest() == digest, name
