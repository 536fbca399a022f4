"""Chromium, by way of `browser.js`."""

import asyncio
import contextlib
import json
from asyncio.subprocess import PIPE
from pathlib import Path


@contextlib.asynccontextmanager
async def open_browser(pictures):
    """Gives a function that calls one of the script's actions, and returns its result."""
    script = Path(__file__).with_suffix(".js")
    node = await asyncio.create_subprocess_exec("node", script, pictures, stdin=PIPE, stdout=PIPE)

    async def call(action, *arguments):
        node.stdin.write(json.dumps([action, *arguments]).encode() + b"\n")
        answer = await node.stdout.readline()
        assert answer, f"The browser failed at {action}."
        return json.loads(answer)

    try:
        yield call
    finally:
        node.stdin.close()
        await node.wait()
