"""Finding the client API, which a server's own site may delegate through `.well-known`."""

from typing import TypeVar
from urllib.parse import urljoin, urlsplit

import aiohttp
import msgspec

from referee.transports.matrix.failures import Unavailable
from referee.transports.matrix.matrix_settings import MatrixSettings, is_web_address

T = TypeVar("T")

REQUEST_SECONDS = 30
MOST_REDIRECTS = 5


class _Versions(msgspec.Struct):
    versions: list[str]


class _Homeserver(msgspec.Struct):
    base_url: str


class _WellKnown(msgspec.Struct, rename={"homeserver": "m.homeserver"}):
    homeserver: _Homeserver


async def find_homeserver(settings: MatrixSettings) -> str:
    """Return the client API's address. Any failure is `Unavailable`, since a site may be mended."""
    site = settings.site
    # An address that the operator gave, and that works, is never traded for another.
    if settings.homeserver and await _is_homeserver(site):
        return site
    pointer = urljoin(site, "/.well-known/matrix/client")
    if known := await _get(pointer, _WellKnown, MOST_REDIRECTS):
        found = _checked(pointer, known.homeserver.base_url).rstrip("/")
        if not await _is_homeserver(found):
            raise Unavailable(f"{pointer} names {found}, which is not a Matrix homeserver")
        return found
    # A full address may be a proxy's, which passes on only the requests that it has to.
    if "://" in (settings.homeserver or "") or await _is_homeserver(site):
        return site
    raise Unavailable(f"{pointer} names no homeserver. Set homeserver to its address")


async def _is_homeserver(address: str) -> bool:
    return await _get(f"{address}/_matrix/client/versions", _Versions) is not None


async def _get(url: str, kind: type[T], redirects: int = 0) -> T | None:
    """Fetch and decode a JSON document, or return `None` if there is no such document."""
    timeout = aiohttp.ClientTimeout(total=REQUEST_SECONDS)
    try:
        async with aiohttp.request("GET", url, allow_redirects=False, timeout=timeout) as response:
            body = await response.read()
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise Unavailable(f"cannot get {url}: {str(error) or type(error).__name__}") from None
    if response.status >= 500 or response.status == 429:
        raise Unavailable(f"cannot get {url}: HTTP {response.status}")
    if redirects and response.status // 100 == 3 and "Location" in response.headers:
        target = _checked(url, urljoin(url, response.headers["Location"]), may_have_query=True)
        return await _get(target, kind, redirects - 1)
    try:
        return msgspec.json.decode(body, type=kind) if response.status == 200 else None
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _checked(source: str, target: str, *, may_have_query: bool = False) -> str:
    if not is_web_address(target.partition("?")[0] if may_have_query else target):
        raise Unavailable(f"{source} leads to something that is not a web address")
    if (urlsplit(source).scheme, urlsplit(target).scheme) == ("https", "http"):
        raise Unavailable(f"{source} leads to {target}, which is not https")
    return target
