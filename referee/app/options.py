"""The options that several commands have."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder that matches are in.")]
File = Annotated[Path | None, typer.Option(metavar="FILE", help="A configuration file.")]
Paths = Annotated[
    list[Path] | None,
    typer.Option("--plugins", metavar="PATH", help="A Python file, or a folder of them, to load."),
]
Format = Annotated[Literal["readable", "json"], typer.Option(help="Of the log, on standard error.")]
LogLevel = Literal["debug", "info", "warning", "error"]
Verbosity = Annotated[LogLevel, typer.Option(help="The least that is worth logging.")]
