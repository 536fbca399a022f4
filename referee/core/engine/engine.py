"""Builds the engine's parts, and gives each only the others that it uses."""

import time
from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field

from referee.core.contract.results import Result
from referee.core.engine.bans import Bans
from referee.core.engine.events.calendar import Calendar
from referee.core.engine.events.organising import Organiser
from referee.core.engine.events.outages import Outages
from referee.core.engine.events.recaps import Recaps
from referee.core.engine.events.sequels import Sequels
from referee.core.engine.events.timeouts import Timeouts
from referee.core.engine.guard import Guard, TimeLimit
from referee.core.engine.health import Health
from referee.core.engine.lobby.leaving import Leaving
from referee.core.engine.lobby.lobbies import Lobbies
from referee.core.engine.lobby.seating import Seats
from referee.core.engine.lobby.seeking import Seeking
from referee.core.engine.matches import Matches
from referee.core.engine.play.adjusting import Adjusting
from referee.core.engine.play.playing import Playing, Settler
from referee.core.engine.play.voting import Voting
from referee.core.engine.speech.announcements import Announcer
from referee.core.engine.speech.illustrations import Illustrator
from referee.core.engine.speech.presence import Presence, Rooms
from referee.core.engine.speech.private_news import PrivateNews
from referee.core.engine.speech.replies import Replies
from referee.core.engine.time.listening import Listening
from referee.core.engine.time.remote_servers import RemoteServers
from referee.core.engine.time.room_time import RoomTime
from referee.core.engine.time.timekeeper import Timekeeper
from referee.core.engine.transaction import Chore, Transaction
from referee.core.match.errands import Errands
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings
from referee.core.storage.outbox import Outbox
from referee.core.storage.store import Store
from referee.core.storage.tournaments import Tournaments


@dataclass
class Host:
    """What the program around the core provides."""

    clock: Callable[[], float] = time.time
    rooms: Rooms = field(default_factory=Rooms)
    on_finished: Callable[[Result], None] = lambda result: None
    defer: Callable[[Chore], object] = lambda chore: chore()
    time_limit: TimeLimit = nullcontext
    raises_faults: bool = False


class Engine:
    """The parts, by name. Only `chat` and the facade are given the whole."""

    def __init__(
        self,
        store: Store,
        games: Mapping[str, Rulebook],
        settings: Settings,
        command_words: Collection[str],
        host: Host,
    ) -> None:
        self.store, self.games, self.settings, wall = store, dict(games), settings, host.clock
        self.health, self.bans, self.errands = Health(wall()), Bans(store, wall), Errands()
        self.outbox = Outbox(store, wall)
        self.time = RoomTime(store, settings, wall)
        self.listening = Listening(store, settings, self.time)
        self.servers = servers = RemoteServers(store, self.time)
        self.replies = replies = Replies(store, self.outbox, settings, command_words)
        self.presence = presence = Presence(store, settings, host.rooms, wall)
        self.news = news = PrivateNews(store, settings, replies)
        self.matches = matches = Matches(store, self.games, settings, self.time, replies)
        self.transaction = transaction = Transaction(store, matches, replies, host.defer)
        keeper = Timekeeper(settings, self.time, self.outbox, replies, presence, servers)
        self.timekeeper, outages = keeper, Outages(servers, keeper, replies)
        self.guard = Guard(transaction, keeper, self.health, host.time_limit, host.raises_faults)

        announcer = Announcer(settings, replies, presence)
        self.illustrator = Illustrator(
            settings, transaction.afterwards, replies, self.outbox, self.errands
        )
        settler = Settler(settings, transaction, wall, host.on_finished)
        self.play = play = Playing(
            matches, transaction, keeper, announcer, news, self.illustrator, settler, self.health,
            after_match=lambda live: sequels.follow(live),
        )  # fmt: skip
        self.votes = votes = Voting(matches, replies, presence, keeper, play)
        self.adjusting = Adjusting(play, votes)
        self.lobbies = lobbies = Lobbies(settings, matches, presence, announcer, keeper, play)
        self.seats = Seats(settings, matches, news, lobbies, play)
        self.leaving = Leaving(matches, replies, presence, lobbies, self.seats, play, votes)
        self.recaps = Recaps(matches, replies, news, keeper, votes)
        self.timeouts = Timeouts(
            matches, self.listening, outages, keeper, self.recaps, lobbies, play, votes
        )
        self.organiser = Organiser(
            settings, Tournaments(store), matches, replies, presence, lobbies
        )
        self.seeking = Seeking(matches, presence, lobbies, self.seats)
        sequels: Sequels = Sequels(self.guard, replies, lobbies, self.organiser, self.seeking)
        self.calendar = Calendar(self.time, self.organiser, sequels)
