"""The peer for round trips: Sopel, with one trivial command and no flood protection."""

from benchmarks.common import PEERS
from tests.harness.irc import NgIrcd
from tests.harness.processes import Process

SOPEL = """
[core]
nick = sopel
host = 127.0.0.1
port = {port}
use_ssl = false
owner = nobody
channels = "#peer"
homedir = {folder}
extra = {folder}/plugins
enable = echo
prefix = !
flood_burst_lines = 100000000
flood_max_wait = 0
antiloop_threshold = 0
logging_level = WARNING
"""
SOPEL_PLUGIN = """
from sopel import plugin

@plugin.command("echo")
def echo(bot, trigger):
    bot.say(trigger.group(2))
"""


def sopel(server: NgIrcd) -> Process:
    """In the server's scratch folder and as its user, since neither will run as root."""
    folder = server.folder
    (folder / "plugins").mkdir()
    (folder / "plugins" / "echo.py").write_text(SOPEL_PLUGIN)
    (folder / "sopel.cfg").write_text(SOPEL.format(port=server.port, folder=folder))
    command = [PEERS / "sopel", "start", "--config-dir", folder, "-c", "sopel"]
    return Process(command, **server.options)
