"""A web server on loopback: a site of its own, or a proxy that meddles with a real server."""

import ssl
import subprocess
from fnmatch import fnmatchcase

import aiohttp
from aiohttp import web

from tests.harness.processes import LOOPBACK, free_port, require


class Site:
    """`pages` has an async handler for each path. Other requests go to `upstream`, or are 404.

    A path may have `*` as a wildcard.
    """

    def __init__(self, upstream=None, certificate=None):
        self.pages = {}
        self.asked = []
        self._upstream = upstream
        self._tls = None
        if certificate:
            self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            self._tls.load_cert_chain(certificate, certificate.with_name("key.pem"))
        self._port = free_port()
        self.name = f"{LOOPBACK}:{self._port}"
        self.url = f"{'https' if certificate else 'http'}://{self.name}"

    async def __aenter__(self):
        server = web.Server(self._answer, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, LOOPBACK, self._port, ssl_context=self._tls).start()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def put(self, path, document=None, **options):
        """Answer there with this JSON."""

        async def page(_):
            return web.json_response(document, **options)

        self.pages[path] = page

    async def forward(self, request, data=None):
        """Pass a request on, with its own body or with `data`."""
        if self._upstream is None:
            return web.Response(status=404, text="Not found")
        headers = {
            k: v for k, v in request.headers.items() if k in ("Authorization", "Content-Type")
        }
        url, data = self._upstream + request.raw_path, data or await request.read()
        async with aiohttp.request(request.method, url, data=data, headers=headers) as answer:
            return web.json_response(body=await answer.read(), status=answer.status)

    async def _answer(self, request):
        self.asked.append(request.path)
        pages = (page for path, page in self.pages.items() if fnmatchcase(request.path, path))
        return await next(pages, self.forward)(request)


def make_certificate(folder):
    """A self-signed one for loopback, with `key.pem` beside it."""
    request = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        f"-subj /CN=site.test -addext subjectAltName=IP:{LOOPBACK} -keyout key.pem -out cert.pem"
    )
    openssl = require("openssl", "sudo apt-get install openssl")
    subprocess.run([openssl, *request.split()], cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem"


def contrast(one, other):
    """WCAG's ratio of two colours, each as #rrggbb."""

    def luminance(colour):
        shares = [byte / 255 for byte in bytes.fromhex(colour[1:])]
        r, g, b = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))
