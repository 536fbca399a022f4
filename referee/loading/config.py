"""The configuration file, checked whole."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import platformdirs

from referee.core.contract.validation import conform
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Limits, Pages, RoomSettings, Settings
from referee.core.values.durations import CENTURY, TimeControl, read_clock, read_duration
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address
from referee.core.values.records import Record
from referee.core.values.text import clean, did_you_mean, key, listing, quoted
from referee.core.values.times import read_zone
from referee.loading.card_files import KINDS_OF_FILE, card_files, unread_files
from referee.loading.files import FileFaults
from referee.loading.plugins import Plugins
from referee.loading.toml import read_toml
from referee.transports.base import NetworkSettings


class _Keys(Record):
    """The file's own keys. Each kind of transport adds a section."""

    data: str | None = None
    cards: list[str] = []
    plugins: list[str] = []
    prefix: str = "!"
    clock: str = "10m"
    links: list[list[str]] = []
    rooms: dict[str, RoomSettings] = {}
    timezone: str = "UTC"
    rate_guests: bool = True
    keep_matches: str | None = None
    metrics: str | None = None
    pages: Pages | None = None
    limits: Limits = msgspec.field(default_factory=Limits)


OWN_KEYS = _Keys.__struct_fields__


@dataclass
class Config:
    games: dict[str, Rulebook]
    settings: Settings = field(default_factory=Settings)
    networks: dict[str, NetworkSettings] = field(default_factory=dict)
    data: Path | None = None
    folder: Path = field(default_factory=Path.cwd)
    """The folder to which the configuration's paths are relative."""
    file: Path | None = None
    plugins: Sequence[str] = ()
    metrics: tuple[str, int] | None = None
    oversights: list[str] = field(default_factory=list)
    """Faults that are no reason not to serve."""
    warnings: list[str] = field(default_factory=list)
    """Remarks on things that may be no fault at all."""

    def served_data(self) -> Path:
        return self.data or self.folder / "referee-data"


def default_data(purpose: str) -> Path:
    """Return the default data folder. Each `purpose` has its own, so they can run at once."""
    return platformdirs.user_data_path("referee") / purpose


def from_urls(urls: Sequence[str], plugins: Plugins) -> Config:
    """Return a configuration that serves the rooms at these URLs, or raise `Refusal`."""
    networks: dict[str, NetworkSettings] = {}
    for url in urls:
        settings = next(filter(None, (kind.from_url(url) for kind in plugins.transports())), None)
        if settings is None:
            raise Refusal(f"{quoted(url, 80)} is not a URL such as ircs://host/#channel.")
        name = f"{settings.section}.{settings.label()}"
        joined = networks[name].joined_with(settings) if name in networks else settings
        if joined is None:
            raise Refusal(f"{quoted(url, 80)} is a second way to one server. Use a configuration.")
        networks[name] = joined
    return Config(plugins.games(), networks=networks, data=default_data("served"))


def load(path: Path, plugins: Plugins, *, adds_plugins: bool = True) -> Config:
    """Read a configuration, or raise `FileFaults` with every fault in it and in its cards."""
    return _Loader(path, plugins).load(adds_plugins)


class _Loader:
    def __init__(self, path: Path, plugins: Plugins) -> None:
        self._path = path
        self._folder = path.resolve().parent
        self._plugins = plugins
        self._faults: list[str] = []
        self._oversights: list[str] = []
        self._warnings: list[str] = []
        self._networks: dict[str, NetworkSettings] = {}

    def load(self, adds_plugins: bool) -> Config:
        tables = read_toml(self._path)
        if adds_plugins:
            self._add_plugins(tables)
        sections = {kind.section: kind for kind in self._plugins.transports()}
        fields = [(name, dict[str, kind], {}) for name, kind in sections.items()]  # type: ignore[valid-type,var-annotated]
        shape = msgspec.defstruct("Configuration", fields, bases=(_Keys,))
        for name, table in tables.items():
            inner = table.values() if isinstance(table, dict) and key(name) in sections else ()
            if any(isinstance(value, str) for value in inner):
                fault = f"{self._path}: {name}: needs a name of yours, as [{name}.home]."
                raise FileFaults([fault])
        keys, faults = conform(tables, shape)
        if not isinstance(keys, _Keys):
            raise FileFaults(f"{self._path}: {f.place()}: {f.message}" for f in faults)
        for section in sections:
            for name, network in getattr(keys, section).items():
                self._networks[f"{section}.{name}"] = network
                for place, cause in network.faults(self._folder):
                    self._fault(f"{section}.{name}.{place}", cause)
                for place, cause in network.oversights():
                    self._oversights.append(f"{self._path}: {section}.{name}.{place}: {cause}")
        games = self._games(keys.cards)
        settings = Settings(
            prefix=self._prefix(keys.prefix, "prefix"),
            limits=keys.limits,
            rooms=self._rooms(keys.rooms, list(games)),
            links=self._links(keys.links),
            clock=self._clock(keys.clock),
            roomy_networks=[name for name, network in self._networks.items() if network.is_roomy],
            file_networks=[name for name, network in self._networks.items() if network.takes_files],
            timezone=self._zone(keys.timezone, "timezone"),
            rate_guests=keys.rate_guests,
            keep_matches=self._keep_matches(keys.keep_matches),
            pages=keys.pages and self._pages(keys.pages),
        )
        data = None if keys.data is None else self._resolved(keys.data, "data")
        metrics = None if keys.metrics is None else self._metrics(keys.metrics)
        if self._faults:
            raise FileFaults(self._faults)
        config = Config(games, settings, self._networks, data, self._folder, self._path)
        config.plugins, config.metrics = keys.plugins, metrics
        config.oversights, config.warnings = self._oversights, self._warnings
        return config

    def _add_plugins(self, tables: Mapping[str, object]) -> None:
        """Load the plugins listed under `plugins`. If that key is invalid, it is reported later."""
        keys, _ = conform({n: value for n, value in tables.items() if key(n) == "plugins"}, _Keys)
        if isinstance(keys, _Keys):
            self._plugins.add_files(self._resolved(path, "plugins") for path in keys.plugins)

    def _fault(self, place: str, cause: str) -> None:
        self._faults.append(f"{self._path}: {place}: {cause}")

    def _resolved(self, path: str, place: str) -> Path:
        if not path.isprintable():
            self._fault(place, "has a control character, as \\t or \\n make. Write / for \\.")
        try:
            return self._folder / Path(clean(path).strip()).expanduser()
        except RuntimeError:
            self._fault(place, f"{quoted(path)} names the home of a user who does not exist.")
            return self._folder

    def _games(self, card_paths: Sequence[str]) -> dict[str, Rulebook]:
        paths = [self._resolved(path, "cards") for path in card_paths]
        for folder in filter(Path.is_dir, paths):
            self._check_cards_are_read(folder)
        try:
            games = self._plugins.games(paths)
        except FileFaults as error:
            self._faults += error.faults
            return self._plugins.games()
        self._oversights += self._plugins.refused_cards
        return games

    def _check_cards_are_read(self, folder: Path) -> None:
        unread = listing((file.name for file in unread_files(folder)), "or", 3)
        advice = f" Cards are not read from {unread}: use {KINDS_OF_FILE}." if unread else ""
        if not any(card_files([folder])):
            notes = self._oversights if unread else self._warnings
            notes.append(f"{self._path}: cards: {folder} holds no card file.{advice}")
        elif unread:
            self._warnings.append(f"{self._path}: cards:{advice}")

    def _keep_matches(self, text: str | None) -> float | None:
        try:
            return None if text is None else read_duration("keep_matches", text, CENTURY)
        except Refusal as refusal:
            self._fault("keep_matches", str(refusal).removeprefix("keep_matches "))
            return None

    def _metrics(self, text: str) -> tuple[str, int] | None:
        found = re.fullmatch(r"(?:\[([\da-fA-F:]+)\]|([\w.-]+)):([0-9]{1,5})", text.strip())
        if not found or not 0 < int(found[3]) < 2**16:
            self._fault("metrics", f'should be such as "127.0.0.1:9464", not {quoted(text)}.')
            return None
        return found[1] or found[2], int(found[3])

    def _prefix(self, prefix: str, place: str) -> str:
        if not 1 <= len(prefix) <= 3 or prefix[-1].isalnum() or set(prefix) & set(" ;\t\n"):
            self._fault(place, f'should be a sign such as "!" or ".", not {quoted(prefix)}.')
        return prefix

    def _zone(self, name: str, place: str) -> str:
        try:
            read_zone(name)
        except Refusal as refusal:
            self._fault(place, str(refusal))
        return name

    def _clock(self, text: str) -> TimeControl:
        try:
            return read_clock(text)
        except Refusal as refusal:
            self._fault("clock", str(refusal).removeprefix("clock "))
            return TimeControl()

    def _pages(self, pages: Pages) -> Pages:
        folder, url = self._resolved(pages.folder, "pages.folder"), pages.url.strip()
        if not re.fullmatch(r"https?://[^\s?#]+", url, re.IGNORECASE):
            example = "https://example.org/games"
            self._fault("pages.url", f"should be such as {example}, not {quoted(url)}.")
        if folder.is_file():
            self._fault("pages.folder", f"{folder} is a file, not a folder.")
        return Pages(str(folder), url)

    def _room(self, text: str, place: str) -> Address:
        named, _, room = text.strip().partition("/")
        network = next((name for name in self._networks if name.lower() == named.lower()), None)
        try:
            if network is None or not room:
                known = listing(self._networks, "or") or "a network's section"
                raise Refusal(f"should be NETWORK/ROOM, where NETWORK is {known}.")
            return Address(network, self._networks[network].room(room))
        except Refusal as refusal:
            self._fault(f"{place} {quoted(text, 80)}", str(refusal))
            return Address(named, room)

    def _rooms(
        self, rooms: dict[str, RoomSettings], games: list[str]
    ) -> dict[Address, RoomSettings]:
        for name, room in rooms.items():
            if room.prefix is not None:
                self._prefix(room.prefix, f"rooms.{name}.prefix")
            if room.timezone is not None:
                self._zone(room.timezone, f"rooms.{name}.timezone")
            room.games = room.games and [game.strip().lower() for game in room.games]
            for game in room.games or ():
                if game not in games:
                    hint = did_you_mean(game, games) or f" The games are {listing(games)}."
                    self._fault(f"rooms.{name}.games", f"there is no game {quoted(game)}.{hint}")
        return {self._room(name, "rooms"): room for name, room in rooms.items()}

    def _links(self, links: list[list[str]]) -> list[list[Address]]:
        groups = [[self._room(name, "links") for name in names] for names in links]
        everyone = [room for rooms in groups for room in rooms]
        if any(len(rooms) < 2 for rooms in groups):
            self._fault("links", 'each link is a list of two rooms or more: [["a", "b"]].')
        for room in dict.fromkeys(room for room in everyone if everyone.count(room) > 1):
            self._fault("links", f"{room} is named twice. Put all of a table's rooms in one list.")
        return groups
