"""The commands that work on a data folder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from referee.app import forgetting
from referee.app.options import Data, File, Paths
from referee.app.service import open_referee
from referee.core import replay as replaying
from referee.core.storage import backups
from referee.core.storage.database import FILE_NAME
from referee.core.storage.runs import CountedStore
from referee.core.storage.store import Store
from referee.core.values.errors import Refusal
from referee.core.values.messages import Attachment
from referee.core.values.text import clean, plural
from referee.loading import config as configuration
from referee.loading.config import Config, default_data
from referee.loading.plugins import Plugins
from referee.pages.making import material_for, page_of
from referee.pictures.rendering import picture_of_step

app = typer.Typer()


@app.command()
def replay(
    id: Annotated[int, typer.Argument(min=1, max=10**15)],
    data: Data = None,
    config: File = None,
    paths: Paths = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it as a page.")] = None,
    png: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a picture.")] = None,
    step: Annotated[int | None, typer.Option(min=0, help="The picture's step: the last.")] = None,
) -> None:
    """Replay a finished match from its seed and its log, and verify both."""
    if step is not None and not png:
        raise Refusal("--step chooses the step of a picture, so give --png FILE too.")
    plugins = Plugins.installed(paths or [])
    with _reading(_folder(data, config, plugins)) as store:
        try:
            match = store.match(id)
            if match is None or not match.has_started:
                raise Refusal(f"There is no match {id} that was played and is still kept.")
            if match.is_open:
                raise Refusal(f"Match {id} is not over, so its seed is still secret.")
            lines = list(replaying.replay(store, plugins.games(), match))
            if html:
                _write(html, page_of(*material_for(store, plugins.games(), id, None)))
            if png:
                recording = replaying.recording_of(store, plugins.games(), match)
                _write(png, picture_of_step(recording, len(lines) - 1 if step is None else step))
        except (replaying.ReplayError, msgspec.MsgspecError) as error:
            raise Refusal(f"Match {id} is NOT verified: {error}.") from error
    for number, said in enumerate([] if html or png else lines):
        typer.echo(f"{number}. {clean(said)}" if said else "", nl=bool(said))
    typer.echo(f"Seed:    {match.play.seed.hex()}\nSHA-256: {match.play.commitment}")
    steps = plural(match.play.entries, "step")
    typer.echo(f"Match {id} is verified: the seed has that hash, and its {steps} give its end.")


def _write(file: Path, made: Attachment) -> None:
    try:
        file.write_bytes(made.content)
    except OSError as error:
        raise Refusal(f"Cannot write {file}: {error.strerror}.") from error
    typer.echo(f"Wrote {file}.")


@app.command()
def backup(file: Path, data: Data = None, config: File = None) -> None:
    """Copy the store to FILE and verify the copy, safely, even while the referee is serving."""
    with _reading(_folder(data, config, Plugins.installed())) as store:
        backups.back_up(store, file)
    typer.echo(f"Copied to {file}, and verified. To bring it back: referee restore FILE")


@app.command()
def restore(file: Path, data: Data = None, config: File = None) -> None:
    """Verify the backup FILE and make it the store. Stop the referee first."""
    folder = _folder(data, config, Plugins.installed())
    aside = backups.restore(file, folder)
    typer.echo(f"Restored {file} to {folder}. Each room will be told when the referee starts.")
    if aside:
        typer.echo(f"The store that was there is now {aside}.")


@app.command()
def forget(person: str, data: Data = None, config: File = None, paths: Paths = None) -> None:
    """Erase all that is stored about PERSON: a name, account, mask or Matrix id. Stop the referee
    first."""
    plugins = Plugins.installed(paths or [])
    chosen = configuration.load(config, plugins) if config else Config(plugins.games())
    folder = data or (chosen.served_data() if config else _usual_folder())
    if not (folder / FILE_NAME).exists():
        raise Refusal(f"There is no {FILE_NAME} in {folder}.")
    with open_referee(plugins, chosen, CountedStore(folder)) as referee:
        typer.echo(clean(forgetting.forget(referee, plugins, folder, person.strip())))


def _folder(data: Path | None, config: Path | None, plugins: Plugins) -> Path:
    served = configuration.load(config, plugins).served_data() if config else None
    return data or served or _usual_folder()


def _usual_folder() -> Path:
    usual = [default_data("served"), default_data("terminal")]
    return next((folder for folder in usual if (folder / FILE_NAME).exists()), usual[0])


@contextmanager
def _reading(folder: Path) -> Iterator[Store]:
    with closing(Store(folder, read_only=True)) as store, store.naming_damage():
        yield store
