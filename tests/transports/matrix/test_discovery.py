"""Finding the homeserver through `.well-known`."""

import pytest

from tests.harness.matrix import MatrixReferee, Synapse
from tests.harness.web import Site, make_certificate

WELL_KNOWN = "/.well-known/matrix/client"


def pointing_to(url):
    return {"m.homeserver": {"base_url": url}}


@pytest.fixture
def certificate(tmp_path):
    return make_certificate(tmp_path)


@pytest.fixture
def trusting(certificate):
    return {"SSL_CERT_FILE": str(certificate)}


@pytest.fixture
def site(cleanup, certificate):
    def start(upstream=None, *, tls=True):
        return cleanup.enter_async_context(Site(upstream, certificate if tls else None))

    return start


@pytest.mark.server
async def test_the_user_id_is_enough(site, trusting, cleanup, tmp_path):
    home = await site()
    synapse = Synapse(tmp_path / "synapse", name=home.name)
    cleanup.callback(synapse.kill)
    await synapse.start()
    home.put(WELL_KNOWN, pointing_to((await site(synapse.url)).url + "/"))
    account = await synapse.register("referee")
    referee = MatrixReferee(tmp_path, account, homeserver=None, env=trusting)
    await cleanup.enter_async_context(referee)
    await referee.logged("connected")
    assert home.asked == [WELL_KNOWN]


@pytest.mark.parametrize("form", ["name", "url"])
async def test_a_site_that_delegates_is_followed(serve, synapse, site, trusting, form):
    home, www = await site(), await site()
    home.put(WELL_KNOWN, status=301, headers={"Location": www.url + WELL_KNOWN})
    www.put(WELL_KNOWN, pointing_to((await site(synapse.url)).url))
    await (await serve(homeserver=getattr(home, form), env=trusting)).logged("connected")


@pytest.mark.parametrize("tells_versions", [True, False])
async def test_an_address_that_works_is_kept(serve, synapse, site, tells_versions):
    proxy, other = await site(synapse.url, tls=False), await site(synapse.url, tls=False)
    if tells_versions:
        proxy.put(WELL_KNOWN, pointing_to(other.url))
    else:
        proxy.put("/_matrix/client/versions", status=403)
        proxy.put(WELL_KNOWN, status=403)
    await (await serve(homeserver=proxy.url)).logged("connected")
    assert other.asked == []


@pytest.mark.parametrize("by_redirect", [False, True])
async def test_https_never_leads_to_http(serve, synapse, site, trusting, by_redirect):
    home, plain = await site(), await site(synapse.url, tls=False)
    if by_redirect:
        home.put(WELL_KNOWN, status=302, headers={"Location": plain.url + WELL_KNOWN})
    else:
        home.put(WELL_KNOWN, pointing_to(plain.url))
    referee = await serve(homeserver=home.url, env=trusting)
    assert "which is not https" in (await referee.logged("will try again"))["cause"]
    assert plain.asked == []


async def test_each_failure_is_one_line_and_no_password_is_sent(serve, synapse, site, trusting):
    home = await site()
    referee = await serve(homeserver=home.name, env=trusting)

    def says(cause):
        return referee.wait_for_lines(lambda line: cause in line, cause)

    await says("names no homeserver. Set homeserver")
    home.put(WELL_KNOWN, pointing_to("https://["))
    await says("not a web address")
    home.put(WELL_KNOWN, pointing_to(home.url))
    await says("which is not a Matrix homeserver")
    assert set(home.asked) == {WELL_KNOWN, "/_matrix/client/versions"}


async def test_a_certificate_is_checked(serve, synapse, site):
    referee = await serve(homeserver=(await site(synapse.url)).name)
    assert "certificate verify failed" in (await referee.logged("will try again"))["cause"]
