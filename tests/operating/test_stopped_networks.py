"""A network that has stopped for its operator starts again at a reload."""

import signal

from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.processes import frozen
from tests.transports.irc.test_fairness import NO_ANSWER


async def test_a_reload_starts_a_stopped_network_with_all_of_its_new_keys(site):
    other = await site.enter_async_context(NgIrcd())
    with frozen(other.pid):  # It stops in the middle of a check, which has stopped its clocks.
        top = irc_config(other.url, "other", require_accounts=True)
        referee = await site.serve(top, hurry=("referee.app.service", "_OVERDUE", 1))
        (olga,) = await site.people("olga")
        for line in ("!new sccg clock=5s", "!bot easy", "!start"):
            await olga.ask(line)
        await referee.logged(NO_ANSWER, network="irc.other")
        await olga.ask("!cancel 1")
    await referee.logged("network stopped", network="irc.other")
    referee.signal(signal.SIGHUP)
    await referee.logged("network stopped", network="irc.other", count=2)

    site.configure(irc_config(other.url, "other"))
    olga.say("!reload")

    await olga.hear("^Reloaded: nothing changed. I am trying irc.other again.$")
    await referee.logged("irc joined", network="irc.other")
    assert "irc.other connected" in (await olga.ask("!health"))[0]
    alice = await site.enter_async_context(Client(other.port, "alice"))
    await alice.join()
    for line in ("!new sccg clock=5s", "!bot easy", "!start"):
        await alice.ask(line)
    await alice.hear("alice is out of time")
    assert await referee.stop() == 0


async def test_a_reload_starts_a_network_that_could_not_be_set_up(site):
    other = await site.enter_async_context(NgIrcd())
    referee = await site.serve(irc_config(other.url, "other", password_env="NOT_SET"))
    referee.signal(signal.SIGHUP)
    await referee.logged("network stopped", network="irc.other", count=2)
    site.configure(irc_config(other.url, "other"))
    referee.signal(signal.SIGHUP)
    await referee.logged("irc joined", network="irc.other")
