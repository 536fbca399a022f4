"""Real heisenbridge, with its default settings, between a real Synapse and a real ngIRCd."""

import contextlib
import json
import subprocess
from unittest import SkipTest

from tests.harness.matrix import SYNAPSE_PYTHON, Player, Synapse
from tests.harness.processes import LOOPBACK, Process, free_port

PROGRAM = SYNAPSE_PYTHON.with_name("heisenbridge")
BOT = "@heisenbridge:hs.test"
NICK = "relay"


class Heisenbridge:
    """The bridge's registration, and a homeserver that has it."""

    def __init__(self, folder):
        if not PROGRAM.exists():
            raise SkipTest("heisenbridge is missing. To install it: scripts/test")
        self.port, self.file = free_port(), folder / "heisenbridge.yaml"
        self.command = [PROGRAM, "-c", self.file, "-l", LOOPBACK, "-p", str(self.port)]
        subprocess.run([*self.command, "--generate"], check=True, capture_output=True)
        with self.file.open("a") as registration:  # Or it would look for an address on the web.
            registration.write(f"heisenbridge:\n  media_url: http://{LOOPBACK}:{self.port}\n")
        listed = f"app_service_config_files: {json.dumps([str(self.file)])}\n"
        self.synapse = Synapse(folder / "synapse", more=listed)

    @contextlib.asynccontextmanager
    async def connected_to(self, ircd):
        """Run the bridge, and yield a function that plumbs a public room to a channel."""
        account = await self.synapse.register("owner")
        process = Process([*self.command, "-o", account.id, self.synapse.url])
        async with process, Player(account, BOT) as owner:
            control = await owner.direct_room()
            await owner.hears(control)
            await owner.ask(control, "ADDNETWORK test")
            await owner.ask(control, f"ADDSERVER test {LOOPBACK} {ircd.port}")
            await owner.say(control, "OPEN test")
            network = await owner.direct_room(2)
            await owner.hears(network)
            await owner.ask(network, f"NICK {NICK}")
            await owner.ask(network, "CONNECT", "Welcome to the Internet")

            async def plumb(room, channel):
                await owner.ask(network, f"PLUMB {room} {channel}", "Plumbed")

            yield plumb
