"""The Prometheus endpoint. Its only label is a network's name in the configuration."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.process_collector import ProcessCollector
from prometheus_client.registry import Collector

from referee.core.referee import Event, Referee
from referee.core.values.errors import Refusal

_COUNTERS: dict[Event, str] = {
    "moves": "Moves played, by people and computers.",
    "timeouts": "Moves made for a player who ran out of time.",
    "forfeits": "Matches lost on time.",
    "faults": "Bugs, overruns, lost workers and failures to save.",
    "throttled": "Lines ignored for being over a person's limit.",
}
_DELAYS = (0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 120, 300)


class _Figures(Collector):
    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    def collect(self) -> Iterator[Metric]:
        referee = self._referee
        for event, meaning in _COUNTERS.items():
            yield CounterMetricFamily(f"referee_{event}", meaning, referee.health.counts[event])
        yield GaugeMetricFamily("referee_open_matches", "Lobbies too.", referee.store.count_open())
        up = GaugeMetricFamily("referee_connected", "1 if connected.", labels=["network"])
        queued = GaugeMetricFamily("referee_queued_replies", "Not yet sent.", labels=["network"])
        for network, is_up in referee.health.connections().items():
            up.add_metric([network], is_up)
            queued.add_metric([network], referee.outbox.count(network))
        yield from (up, queued)


@asynccontextmanager
async def serving_metrics(referee: Referee, host: str, port: int) -> AsyncIterator[None]:
    registry = CollectorRegistry()
    registry.register(_Figures(referee))
    ProcessCollector(registry=registry)
    meaning = "From saving a reply for a room until the server has it."
    delay = Histogram(
        "referee_reply_delay_seconds", meaning, ["network"], registry=registry, buckets=_DELAYS
    )
    by_network = {network: delay.labels(network) for network in referee.health.connections()}
    referee.health.on_reply = lambda network, seconds: by_network[network].observe(seconds)

    async def page(_: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(registry), headers=headers)

    application = web.Application()
    application.add_routes([web.get("/", page), web.get("/metrics", page)])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise Refusal(f"metrics: cannot listen on {host}:{port}: {error.strerror}.") from error
        yield
    finally:
        await runner.cleanup()
