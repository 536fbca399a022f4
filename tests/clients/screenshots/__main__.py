"""Photographs the referee's replies in real clients, and checks the sheets' layout on a phone."""

import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from tests.clients.screenshots import irc, matrix
from tests.clients.screenshots.browser import open_browser
from tests.harness.matrix import Synapse

PICTURES = Path(__file__).parents[3] / "screenshots"


async def main(synapse, folder):
    shutil.rmtree(PICTURES, ignore_errors=True)
    async with open_browser(PICTURES) as browser:
        faults = await matrix.photograph(browser, synapse, folder / "matrix")
        await irc.photograph(browser, folder / "irc")
    print(f"ok      The screenshots are in {PICTURES.name}/ ({len(list(PICTURES.iterdir()))})")
    for name, found in faults.items():
        check = f"At a phone's width, {name} splits no word and does not overflow"
        print(f"FAILED  {check}: {', '.join(found)}" if found else f"ok      {check}")
    return any(faults.values())


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Synapse(Path(folder, "synapse")).running() as server,
    ):
        sys.exit(asyncio.run(main(server, Path(folder))))
