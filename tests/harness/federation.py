"""Real Synapses that federate with each other alone, over links that a test can delay and cut."""

import asyncio
import contextlib
import ipaddress
import json
import threading

from tests.harness.matrix import Synapse
from tests.harness.processes import LOOPBACK, free_port
from tests.harness.web import make_certificate


class Link:
    """A TCP proxy on loopback. It has its own thread, so that it outlives a test's event loop."""

    def __init__(self):
        self.port, self.target = free_port(), free_port()
        self.delay, self.is_cut = 0, False
        self.retried = threading.Event()
        """Set when a server tries the cut link for the second time."""
        self._refused = 0
        self._loop = asyncio.new_event_loop()
        self._writers = set()

    def __enter__(self):
        self._server = self._loop.run_until_complete(
            asyncio.start_server(self._connect, LOOPBACK, self.port)
        )
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def cut(self):
        self.is_cut, self._refused = True, 0
        self.retried.clear()
        self._loop.call_soon_threadsafe(lambda: [w.transport.abort() for w in self._writers])

    def mend(self):
        self.delay, self.is_cut = 0, False

    async def _close(self):
        self._server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for writer in self._writers:
            writer.transport.abort()
        await asyncio.gather(*others, return_exceptions=True)

    async def _connect(self, reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            self._refused += self.is_cut
            if self._refused > 1:
                self.retried.set()
            if not self.is_cut:
                far_reader, far_writer = await asyncio.open_connection(LOOPBACK, self.target)
                self._writers |= {writer, far_writer}
                await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))
                self._writers -= {writer, far_writer}

    async def _pass(self, reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(2**16):
                await asyncio.sleep(self.delay)
                writer.write(data)


def _federating(folder, link, links):
    """Return a Synapse that is known by its link's port, and may reach only those of `links`."""
    server = Synapse(folder, name=f'"{LOOPBACK}:{link.port}"')
    certificate = make_certificate(folder)
    everything = ipaddress.ip_network("0.0.0.0/0")
    elsewhere = everything.address_exclude(ipaddress.ip_network(LOOPBACK))
    listener = {"port": link.target, "bind_addresses": [LOOPBACK], "type": "http", "tls": True}
    listener["resources"] = [{"names": ["federation"]}]
    keys = {
        "tls_certificate_path": str(certificate),
        "tls_private_key_path": str(folder / "key.pem"),
        "federation_verify_certificates": False,
        "federation_domain_whitelist": [f"{LOOPBACK}:{each.port}" for each in links],
        "ip_range_blacklist": [*map(str, elsewhere), "::/0"],
    }
    file = folder / "synapse.yaml"
    config = file.read_text().replace("listeners:\n", f"listeners:\n  - {json.dumps(listener)}\n")
    config = config.replace("federation_domain_whitelist: []\nsend_federation: false\n", "")
    config = config.replace("{local: *fast}", "{local: *fast, remote: *fast}")
    file.write_text(config + "".join(f"{key}: {json.dumps(it)}\n" for key, it in keys.items()))
    return server


class Federation:
    """The referee's homeserver, `home`, and another, `far`."""

    def __init__(self, folder):
        self.links = Link(), Link()
        self.home, self.far = (
            _federating(folder / name, link, self.links)
            for name, link in zip(("home", "far"), self.links, strict=True)
        )

    @contextlib.contextmanager
    def running(self):
        with self.links[0], self.links[1], self.home.running(), self.far.running():
            yield self

    def delay(self, seconds):
        for link in self.links:
            link.delay = seconds

    def cut(self):
        for link in self.links:
            link.cut()

    def mend(self):
        for link in self.links:
            link.mend()
