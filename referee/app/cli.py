"""The command line. Heavy libraries are imported by the command that needs them."""

import asyncio
import io
import os
import signal
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from referee.app import card_report, data_commands, local, logs, service
from referee.app.options import Data, File, Format, Paths, Verbosity
from referee.app.serve import serve_networks
from referee.core.match.record import Level
from referee.core.match.settings import Pages
from referee.core.storage.store import Store
from referee.core.values.durations import TimeControl
from referee.core.values.errors import Refusal, StoreError
from referee.core.values.text import clean, did_you_mean, listing, quoted
from referee.loading import checking
from referee.loading import config as configuration
from referee.loading.config import Config, default_data
from referee.loading.files import FileFaults
from referee.loading.plugins import Plugins
from referee.transports.base import NetworkError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def main() -> None:
    """Run the command line. What a user can put right is reported without a traceback."""
    try:
        app(prog_name="referee", help_option_names=["-h", "--help"])
    except (Refusal, FileFaults, StoreError, NetworkError) as error:
        sys.exit("\n".join(map(clean, str(error).splitlines())))


@app.callback(invoke_without_command=True)
def _referee(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Referees turn-based games in IRC, in Matrix and here. By itself, offers you a match."""
    logs.configure("error")
    if version:
        typer.echo(f"referee {metadata.version('chat-referee')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        logs.configure("warning")
        _play(Plugins.installed(), None, None, None, welcome=True)


@app.command()
def play(
    data: Data = None,
    seed: Annotated[int | None, typer.Option(help="Makes shuffles repeatable.")] = None,
    config: File = None,
    log_format: Format = "readable",
    log_level: Verbosity = "warning",
    paths: Paths = None,
) -> None:
    """Play at this keyboard, or pipe in lines such as "alice: !new sccg"."""
    logs.configure(log_level, json=log_format == "json")
    _play(Plugins.installed(paths or []), data, seed, config, welcome=False)


def _configured(file: Path | None, plugins: Plugins) -> Config:
    return configuration.load(file, plugins) if file else Config(plugins.games())


def _play(
    plugins: Plugins, data: Path | None, seed: int | None, file: Path | None, *, welcome: bool
) -> None:
    config = _configured(file, plugins)
    _warn_of(plugins.refused_cards)
    limits = msgspec.structs.replace(config.settings.limits, commands_per_minute=0)
    at_keyboard = sys.stdin.isatty()
    config.settings = replace(
        config.settings,
        limits=limits,
        clock=TimeControl(),
        page_lines=0,
        one_screen=at_keyboard,
        seed=seed,
    )
    # A script starts afresh unless it is told where to carry on; a person's match always waits.
    data = data or config.data or (default_data("terminal") if at_keyboard else None)
    config.settings.pages = Pages(str((data / "pages" if data else Path()).absolute()), "")
    store = Store(data)
    with service.open_referee(plugins, config, store, rooms=local.Everyone()) as referee:
        referee.entered([local.ROOM])
        if at_keyboard and data:
            from referee.app.terminal import keyboard

            keyboard.run(service.Service(referee, plugins), data, welcome=welcome)
        else:
            from referee.app.terminal import pipe

            lines = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace", newline="\n")
            pipe.run(referee, lines, io.TextIOWrapper(sys.stdout.buffer, "utf-8", "replace"))


@app.command()
def serve(
    urls: Annotated[list[str] | None, typer.Argument(help="ircs://host[:port]/#channel")] = None,
    config: File = None,
    data: Data = None,
    log_format: Format = "readable",
    log_level: Verbosity = "info",
    paths: Paths = None,
) -> None:
    """Referee in IRC channels and Matrix rooms, until stopped."""
    if bool(urls) == bool(config):
        raise Refusal("Give either URLs, such as ircs://irc.example.org/#cards, or --config FILE.")
    logs.configure(log_level, json=log_format == "json")
    os.umask(0o077)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Until there is something to reload.
    plugins = Plugins.installed(paths or [])
    chosen = configuration.load(config, plugins) if config else None
    chosen = chosen or configuration.from_urls(urls or [], plugins)
    if not chosen.networks:
        raise Refusal(f"{config}: there is no network to serve. Add [irc.NAME] or [matrix.NAME].")
    data = data or chosen.served_data()
    if not asyncio.run(serve_networks(plugins, chosen, data)):
        raise typer.Exit(1)


@app.command()
def check(
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...")] = None,
    paths: Paths = None,
) -> None:
    """Check configuration, card and plugin files; with none, the installed games."""
    plugins = Plugins.installed(paths or [])
    faults, warnings = checking.findings_in(files or [], plugins)
    _warn_of(warnings)
    for note in checking.notes_on(plugins):
        typer.echo(f"Note: {note}")
    if faults:
        typer.echo("\n".join(faults))
        raise typer.Exit(1)
    checked = listing(map(str, [*(files or []), *(paths or [])])) or "the installed games"
    typer.echo(f"No faults in {checked}.")


@app.command()
def cards(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    game: Annotated[str, typer.Option(metavar="NAME", help="For files that name no game.")] = "",
    json: Annotated[bool, typer.Option("--json", help="Print the cards as JSON.")] = False,
    paths: Paths = None,
) -> None:
    """Show each card in some files as it was understood, and what is left to hand."""
    plugins = Plugins.installed(paths or [])
    installed, faults = plugins.games(), list[str]()
    game = game and _game_called(game, installed, plugins)
    found = list(card_report.understood_in(files, installed, game, faults))
    if json:
        _print_json(found)
    elif found:
        lines = (line for card in found for line in card.lines())
        typer.echo("\n".join([*lines, card_report.summary(found)]))
    if faults or not found:
        raise FileFaults(faults or ["There is no card in those files."])
    if any(card.faults for card in found):
        raise typer.Exit(1)


def _game_called(name: str, installed: Collection[str], plugins: Plugins) -> str:
    if name.lower() not in installed:
        hint = did_you_mean(name, installed) or f" The games are {listing(installed)}."
        raise Refusal("\n".join([f"There is no game {quoted(name)}.{hint}", *plugins.reports()]))
    return name.lower()


@app.command()
def games(config: File = None, paths: Paths = None) -> None:
    """List the games that are installed, and plugins that failed to load."""
    plugins = Plugins.installed(paths or [])
    found = _configured(config, plugins).games
    width = max(map(len, found), default=0)
    for name, rulebook in found.items():
        typer.echo(f"{name:{width}}  {rulebook.summary()}")
    plugins.commands()
    plugins.transports()
    for line in [*plugins.reports(), *plugins.clashes, *checking.notes_on(plugins)]:
        typer.echo(line)


@app.command()
def new_game(
    name: str,
    cards: Annotated[Path | None, typer.Option(metavar="FILE", help="A spreadsheet.")] = None,
) -> None:
    """Write a game into the folder NAME: from your cards with no code, or else as a plugin."""
    from referee.app import scaffold

    folder, plugins = Path(name), Plugins.installed()
    if cards:
        typer.echo(scaffold.write_card_game(folder, cards, plugins))
    else:
        typer.echo(scaffold.write_game(folder, taken=plugins.games()))


@app.command()
def simulate(
    game: str,
    options: Annotated[list[str] | None, typer.Argument(metavar="[option=value]...")] = None,
    matches: Annotated[int, typer.Option(min=1)] = 200,
    seed: int = 0,
    json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    players: Annotated[int | None, typer.Option(help="Two, or the game's fewest.")] = None,
    teams: Annotated[int, typer.Option(help="How many teams the players make.")] = 0,
    level: Level = "normal",
    cards: Annotated[list[Path] | None, typer.Option(help="More card files or folders.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Processes; all cores.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="For its plugins.")] = None,
    paths: Paths = None,
    search_decks: Annotated[
        bool, typer.Option("--search-decks", help="Hunt for the strongest decks or rosters.")
    ] = False,
    generations: Annotated[int, typer.Option(min=1, help="Of that hunt.")] = 25,
) -> None:
    """Play computer against computer, and report on the game's balance."""
    from referee.app.simulation import charts, list_search, runner

    plugins = Plugins.installed(paths or [])
    _configured(config, plugins)
    installed = plugins.games(cards or [])
    game = _game_called(game, installed, plugins)
    installed[game].check_computers_can_play()
    _warn_of(plugins.refused_cards)
    plan = runner.Plan(game, cards or [], " ".join(options or []), players, teams, seed)
    plan.levels, plan.plugins = [level], list(plugins.paths.values())
    if search_decks:
        found = list_search.search(installed[plan.game], plan, generations, matches, jobs)
        _print_json(found) if json else charts.show_lists(found)
    else:
        report = runner.simulate(installed[plan.game], plan, matches, jobs)
        _print_json(report) if json else charts.show(report)


def _warn_of(warnings: Iterable[str]) -> None:
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)


def _print_json(value: object) -> None:
    typer.echo(msgspec.json.format(msgspec.json.encode(value)))


app.registered_commands += data_commands.app.registered_commands
