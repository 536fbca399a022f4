"""A referee with several rooms and games, for what `ChatTable` keeps out of an author's way."""

import resource
from contextlib import contextmanager
from functools import cache

from referee.app import local
from referee.core.match.settings import Settings
from referee.core.referee import Host, Referee, Rooms
from referee.core.storage.store import Store
from referee.core.values.documents import plain
from referee.core.values.messages import Address, Incoming, Person
from referee.loading.plugins import Plugins

IRC = Address("irc.test", "#cards")
OTHER = Address("irc.test", "#other")
MATRIX = Address("matrix.test", "!room:test")


@cache
def installed_games():
    return Plugins.installed().games()


class Hall:
    def __init__(self, folder=None, games=None, plugins=(), seed=0, **settings):
        self.folder, self.settings = folder, Settings(seed=seed, **settings)
        self.games = dict(installed_games() if games is None else games)
        self.plugins = Plugins(*plugins)
        self.now = 1000.0
        self.absent = set()
        """Ids of those who have left every room."""
        self.open()

    def open(self):
        self.store = Store(self.folder)
        commands = self.plugins.commands()
        rooms = Rooms()
        rooms.is_present = lambda room, person: person not in self.absent
        host = Host(lambda: self.now, rooms, self.plugins.match_finished)
        self.referee = Referee(self.store, self.games, commands, self.settings, host)
        self.referee.entered([IRC, OTHER, MATRIX])

    def restart(self):
        self.referee.close()
        self.open()

    def crash(self):
        """Stop as a kill would: with nothing more written."""
        self.store._later.clear()
        self.store.close()

    def hear(self, name, text, room=IRC, *, id=None, private=False, reachable=True, **more):
        person = Person(room.network, id or name, name, reachable, more.pop("is_guest", False))
        more["id"] = more.pop("event", None)
        self.referee.hear(Incoming(person, None if private else room, text, **more))

    def say(self, name, text, room=IRC, **more):
        """What the sender is told, where they said it. Everything that was said is in `last`."""
        self.hear(name, text, room, **more)
        origin = private(more.get("id") or name, room) if more.get("private") else room
        return self.drain().get(origin, "")

    def drain(self):
        local.catch_up(self.referee)
        self.last = {}
        for network in (IRC.network, MATRIX.network):
            for address, queue in list(self.referee.outbox.queues(network).items()):
                self.last[address] = "\n".join(line for m in queue for line in plain(m.document))
                for message in queue:
                    self.referee.delivery.sent(message)
        return self.last

    def waiting(self, address=IRC):
        return list(self.referee.outbox.waiting(address))

    def deliver(self, address=IRC):
        """What waits for one address alone."""
        messages = self.waiting(address)
        for message in messages:
            self.referee.delivery.sent(message)
        return "\n".join(line for message in messages for line in plain(message.document))

    def lag(self, seconds):
        """Let time pass with nothing delivered."""
        until = self.now + seconds
        while (due := self.referee.next_tick()) is not None and due <= until:
            self.now = max(self.now, due)
            self.referee.tick()
        self.now = until

    def wait(self, seconds):
        self.now += seconds
        return self.drain().get(IRC, "")

    def start(self, game="sccg", players=("alice", "bob"), room=IRC):
        self.say(players[0], f"!new {game}", room)
        for player in players[1:]:
            self.say(player, f"!join {players[0]}", room)
        return self.say(players[0], "!start", room)


def private(name, room=IRC):
    return Address(room.network, name, private=True)


@contextmanager
def full_disk(folder):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    full = (folder / "referee.db-wal").stat().st_size
    resource.setrlimit(resource.RLIMIT_FSIZE, (full, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
