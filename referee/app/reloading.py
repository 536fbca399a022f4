"""Taking up a changed configuration while serving: all of it that can be, or if faulty none."""

import asyncio
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields

import structlog

from referee.app.service import Service
from referee.core.match.rulebook import Rulebook
from referee.core.values.text import listing
from referee.loading import config as configuration
from referee.loading.config import Config
from referee.loading.files import FileFaults
from referee.loading.plugins import Plugins
from referee.transports.base import Transport

log = structlog.get_logger()


@dataclass
class Reloader:
    """Reloads the configuration, and keeps `config` equal to what is in force."""

    _service: Service
    _plugins: Plugins
    _config: Config
    _transports: Mapping[str, Transport]
    _stopped: dict[str, asyncio.Event]

    async def answer_requests(self) -> None:
        referee = self._service.referee
        while True:
            while not referee.errands.reloads:
                await self._service.changed()
            referee.answer_late(referee.errands.reloads.pop(0), self.reload())
            self._service.notify()

    def reload(self) -> str:
        """Reload the configuration, log what came of it, and return that in a line."""
        try:
            new = self._read()
        except FileFaults as error:
            for fault in error.faults:
                log.error("not reloaded", cause=fault)
            more = f" My log has all {len(error.faults)} faults." if error.faults[1:] else ""
            return f"Nothing has changed. {error.faults[0]}{more}"
        for line in (*new.oversights, *new.warnings):
            log.warning("check the configuration", cause=line)
        started = self._start_stopped_networks(new)
        waiting = list(self._needing_restart(new))
        changed = [*self._take_up_settings(new), *self._take_up_networks(new)]
        self._service.notify()
        (log.warning if waiting else log.info)("reloaded", changed=changed, needs_restart=waiting)
        answer = f"Reloaded: {listing(changed) or 'nothing'} changed."
        answer += f" I am trying {listing(started)} again." if started else ""
        return f"{answer} A restart is needed for {listing(waiting)}." if waiting else answer

    def _read(self) -> Config:
        if self._config.file is None:
            raise FileFaults(["There is no configuration file, as I was started with URLs."])
        new = configuration.load(self._config.file, self._plugins, adds_plugins=False)
        if self._config.games.keys() - new.games.keys():  # Its own cards have been spoilt.
            raise FileFaults(self._plugins.reports())
        return new

    def _start_stopped_networks(self, new: Config) -> list[str]:
        names = sorted(self._stopped.keys() & new.networks.keys())
        for name in names:
            self._config.networks[name] = new.networks[name]
            self._stopped.pop(name).set()
        return names

    def _needing_restart(self, new: Config) -> Iterator[str]:
        old = self._config
        yield from (k for k in ("data", "plugins", "metrics") if getattr(old, k) != getattr(new, k))
        yield from sorted(old.networks.keys() ^ new.networks.keys())
        for name in sorted(old.networks.keys() & new.networks.keys()):
            keys = self._changed_keys(new, name)
            yield from (f"{name}.{k}" for k in keys if k not in old.networks[name].live_keys)

    def _changed_keys(self, new: Config, network: str) -> list[str]:
        before, after = self._config.networks[network], new.networks[network]
        return [k for k in before.__struct_fields__ if getattr(before, k) != getattr(after, k)]

    def _take_up_settings(self, new: Config) -> list[str]:
        referee, settings = self._service.referee, new.settings
        old = referee.settings
        settings.roomy_networks, settings.file_networks = old.roomy_networks, old.file_networks
        # A link to a room that is not served would stop the others' clocks.
        links = (
            [r for r in rooms if r.network in self._config.networks] for rooms in settings.links
        )
        settings.links = [rooms for rooms in links if len(rooms) > 1]
        names = (field.name for field in fields(settings))
        changed = [name for name in names if getattr(old, name) != getattr(settings, name)]
        games: dict[str, Rulebook] = {
            name: new.games[name]
            for name, rulebook in referee.games.items()
            if new.games[name].cards.digest != rulebook.cards.digest
        }
        referee.reconfigure(settings, games)
        return [*(f"{game.info.title} cards" for game in games.values()), *changed]

    def _take_up_networks(self, new: Config) -> Iterator[str]:
        for name in (name for name in self._transports if name in new.networks):
            running = self._config.networks[name]
            keys = [key for key in self._changed_keys(new, name) if key in running.live_keys]
            for key in keys:
                setattr(running, key, getattr(new.networks[name], key))
                yield f"{name}.{key}"
            if keys:
                self._transports[name].follow_settings()
