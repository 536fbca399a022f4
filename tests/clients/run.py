"""Starts Synapse and the referee on loopback, and has `match.js` play there."""

import asyncio
import json
import os
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from tests.harness.matrix import MatrixReferee, Synapse


async def play(synapse, folder):
    account, *players = [await synapse.register(name) for name in ("referee", "alice", "bob")]
    async with MatrixReferee(folder, account) as referee:
        await referee.logged("connected")
        table = json.dumps({"referee": referee.id, "players": list(map(asdict, players))})
        script = Path(__file__).with_name("match.js")
        node = await asyncio.create_subprocess_exec(
            "node", script, env=os.environ | {"TABLE": table}
        )
        status = await node.wait()
    for line in referee.lines:
        if '"level": "info"' not in line:
            print("The referee logged:", line)
    return status


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Synapse(Path(folder, "synapse")).running() as server,
    ):
        sys.exit(asyncio.run(play(server, folder)))
