"""WeeChat in a tmux of its own, with its default look."""

import asyncio
import contextlib
import io
import os
import subprocess

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from tests.harness.processes import PATIENCE

COLUMNS, ROWS = 80, 150
SETUP = [
    "/set weechat.look.paste_max_lines -1",
    "/set irc.server_default.anti_flood_prio_high 0",
    "/set irc.look.notice_as_pv never",
    "/set irc.msgbuffer.notice current",
    "/filter add pings * * ^(!ping|pong)$",
]
# The sixteen colours of xterm, on black.
DIM = "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5"
BRIGHT = "7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"
PAGE = """<meta charset="utf-8"><pre style="width: 80ch; padding: 1ch; overflow: hidden;
font: 14px/16px 'DejaVu Sans Mono'; color: {foreground}; background: {background}">{code}</pre>"""


class WeeChat:
    def __init__(self, folder, url):
        self._folder = folder
        self._url = url

    def __enter__(self):
        weechat = ["weechat", "--dir", self._folder / "weechat", "-r", ";".join(SETUP), self._url]
        self._tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), *weechat)
        return self

    def __exit__(self, *_):
        self._tmux("kill-server")

    def type(self, *lines):
        for line in lines:
            self._tmux("send-keys", "-l", f"{line}\r")

    async def until(self, condition):
        """The screen with its colours, once it meets the condition. tmux has no event for this."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while not condition(screen := self._tmux("capture-pane", "-p", "-e", "-N")):
                    await asyncio.sleep(0.02)
                return screen
        raise AssertionError(f"WeeChat never showed what it should:\n{screen}")

    def _tmux(self, *arguments):
        tmux = ["tmux", "-u", "-f", os.devnull, "-S", self._folder / "tmux", *arguments]
        return subprocess.check_output(tmux, env=os.environ | {"LC_ALL": "C.UTF-8"}).decode()


def as_html(screen, end):
    """The screen down to the row that has `end`, and the two bars at its foot."""
    rows = list(Text.from_ansi(screen.removesuffix("\n")).split(allow_blank=True))
    last = next(number for number, row in enumerate(rows) if end in row.plain)
    console = Console(file=io.StringIO(), record=True)
    console.print(*rows[:last], *rows[-2:], sep="\n", soft_wrap=True)
    dim, bright = ([tuple(bytes.fromhex(each)) for each in row.split()] for row in (DIM, BRIGHT))
    theme = TerminalTheme(dim[0], dim[-1], dim, bright)
    return console.export_html(theme=theme, code_format=PAGE, inline_styles=True)
