"""Real processes on loopback: the referee, and what it takes to run servers beside it."""

import asyncio
import contextlib
import itertools
import json
import os
import shutil
import signal
import socket
import sys
from pathlib import Path
from unittest import SkipTest

LOOPBACK = "127.0.0.1"
PATIENCE = 30
"""Seconds to wait for what should come at once. Only a failing test waits that long."""

# Each process has its own run of ports, below those that the system gives to connections.
_PORTS = itertools.cycle(range(first := 10_000 + os.getpid() % 110 * 200, first + 200))


def free_port():
    """A loopback port that is free now, and that no other test will be given."""
    while True:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind((LOOPBACK, next(_PORTS)))
            return probe.getsockname()[1]


async def wait_for_port(port, timeout=PATIENCE):
    """Wait until something on loopback accepts connections there."""
    async with asyncio.timeout(timeout):
        while True:
            try:
                _, writer = await asyncio.open_connection(LOOPBACK, port)
            except OSError:
                await asyncio.sleep(0.02)
            else:
                writer.close()
                return


def require(program, install):
    """The path of a program. If it is missing, skip the test and name the `install` command."""
    found = shutil.which(program, path=os.environ.get("PATH", "") + os.pathsep + "/usr/sbin")
    if found is None:
        raise SkipTest(f"{program} is missing. To install it: {install}")
    return found


def hurried(folder, module, constant, seconds):
    """An environment in which one of the referee's long waits is this short."""
    (folder / "sitecustomize.py").write_text(
        f"import {module} as module\n"
        f"module.{constant}  # Fails if it has been renamed.\n"
        f"module.{constant} = {seconds}\n"
    )
    return {"PYTHONPATH": str(folder)}


@contextlib.contextmanager
def frozen(*pids):
    """These processes hang, with their connections open."""
    try:
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


class Process:
    """A program whose output is kept. It can be started again after it ends.

    As an async context manager it is started on entry and killed on exit.
    """

    def __init__(self, command, **options):
        self.command = [str(part) for part in command]
        self.options = options
        self.lines = []
        """What it wrote to either stream, over all its runs."""
        self._run_begins = 0
        self._process = None
        self._reader = None
        self._news = asyncio.Event()

    @property
    def log(self):
        return "\n".join(self.lines)

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.returncode is None

    async def start(self):
        assert not self.running
        self._run_begins = len(self.lines)
        self._process = await asyncio.create_subprocess_exec(
            *self.command,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            limit=2**24,
            **self.options,
        )
        self._reader = asyncio.create_task(self._read(self._process.stdout))

    async def kill(self):
        """End it with SIGKILL, if it is running."""
        if self._process is not None:
            self.signal(signal.SIGKILL)
            await self.wait()

    async def stop(self):
        """End it with SIGTERM, and return its exit status."""
        self.signal(signal.SIGTERM)
        return await self.wait()

    async def wait(self, timeout=PATIENCE):
        """Wait for it to end, and return its exit status."""
        async with asyncio.timeout(timeout):
            await asyncio.shield(self._reader)
            return await self._process.wait()

    def signal(self, number):
        if self.running:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    async def wait_for_lines(self, wanted, what, count=1, timeout=PATIENCE):
        """Wait until this run has written `count` lines that are `wanted`, and return the last."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while True:
                    found = list(filter(wanted, self.lines[self._run_begins :]))
                    if len(found) >= count:
                        return found[count - 1]
                    if self._reader.done():
                        break
                    self._news.clear()
                    await self._news.wait()
        raise AssertionError(f"Never logged: {what}. The log:\n{self.log}")

    async def _read(self, stream):
        async for line in stream:
            self.lines.append(line.decode(errors="replace").rstrip())
            self._news.set()
        self._news.set()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()


class ServedReferee(Process):
    """`referee serve` as an operator runs it, on `folder`/referee.toml.

    To try `referee serve URL`, give no `config_text` and pass `arguments` instead.
    """

    def __init__(self, folder, config_text=None, env=None, arguments=()):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.config = self.folder / "referee.toml"
        if config_text is not None:
            self.config.write_text(config_text, encoding="utf-8")
            arguments = ["--config", self.config, *arguments]
        # The default data folder is under the home folder, which a test must leave alone.
        home = {"HOME": str(self.folder), "XDG_DATA_HOME": str(self.folder)}
        super().__init__(
            [sys.executable, "-m", "referee", "serve", *arguments, "--log-format", "json"],
            cwd=self.folder,
            env=os.environ | home | (env or {}),
        )

    @property
    def events(self):
        """The log's entries as dictionaries, over all its runs."""
        return [entry for entry in map(_entry, self.lines) if entry]

    async def logged(self, event=None, *, count=1, timeout=PATIENCE, **fields):
        """Wait until this run has logged `count` entries with this event and these fields."""
        if event is not None:
            fields["event"] = event

        def wanted(line):
            entry = _entry(line)
            return all(entry.get(name) == value for name, value in fields.items())

        return _entry(await self.wait_for_lines(wanted, fields, count, timeout))


def _entry(line):
    try:
        entry = json.loads(line)
    except ValueError:
        return {}
    return entry if isinstance(entry, dict) else {}
