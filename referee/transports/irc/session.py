"""Staying connected to one network, by one session after another."""

import asyncio
import contextlib
from collections import Counter

import structlog

from referee.core.values.messages import Address, Person
from referee.core.values.text import clean
from referee.transports.backoff import Backoff
from referee.transports.base import Link, NetworkError, Transport
from referee.transports.irc.channels import Channels, History, Stage
from referee.transports.irc.irc_settings import IrcSettings
from referee.transports.irc.privmsg import BRIDGE, Reader
from referee.transports.irc.recipients import Absentees, Recipients
from referee.transports.irc.registration import Credentials, Login
from referee.transports.irc.roster import Roster
from referee.transports.irc.sender import Sender
from referee.transports.irc.styling import Style
from referee.transports.irc.tracking import Tracker
from referee.transports.irc.wire import Line, Wire

log = structlog.get_logger()

_LOOK_FOR_SESSION = 1
_CONNECT_PATIENCE = 30
_GOODBYE_PATIENCE = 3
_FAREWELL = "Matches are saved, and carry on when I am back."
_CTCP = "\x01"
_BOUNCER = "*"
"""The prefix of ZNC's own nicks, which are ignored: `*status` would answer our answers for ever."""


class IrcTransport(Transport):
    def __init__(self, settings: IrcSettings, credentials: Credentials, link: Link) -> None:
        self._settings = settings
        self._credentials = credentials
        self._link = link
        self._absentees = Absentees(link)
        self._failures: Counter[Address] = Counter()
        self.session: Session | None = None

    async def run(self) -> None:
        if self._credentials.password is not None and self._credentials.tls is None:
            log.warning("irc password travels unencrypted", advice="use an ircs:// url")
        backoff = Backoff(0.5, 120)
        has_worked = False
        while True:
            self.session = Session(
                self._settings, self._credentials, self._link, self._absentees, self._failures
            )
            try:
                await self.session.run()
            except NetworkError as error:
                # Settings that worked before are sound: services are down, or the like.
                if not has_worked:
                    raise
                report, reason = log.error, str(error)
            except OSError as error:
                report, reason = log.warning, str(error) or "The server did not answer."
            has_worked = has_worked or self.session.login.done
            pause = backoff.pause()
            server = str(self._settings.server)
            report("irc disconnected", server=server, reason=reason, retry_in=round(pause, 1))
            await asyncio.sleep(pause)

    async def round_trip(self) -> float:
        answer: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        asked: Session | None = None
        while not answer.done():
            session = self.session
            if session and session is not asked and session.login.done:
                asked = session
                session.sender.round_trip(answer.set_result)
            await asyncio.wait([answer], timeout=_LOOK_FOR_SESSION)
        return answer.result()

    def is_connected(self) -> bool:
        return self.session is not None and self.session.wire.is_open and self.session.login.done

    def follow_settings(self) -> None:
        if self.session:
            self.session.follow_settings()

    def is_present(self, room: str, person: str) -> bool:
        return self.session is None or self.session.is_present(room, person)

    def people(self, room: str) -> list[Person]:
        return self.session.people(room) if self.session else []

    def name_of(self, room: str, person: str) -> str | None:
        return self.session.nick_of(person) if self.session else None


class Session:
    """One stay on a server, from connecting to losing the connection, with all of its parts."""

    def __init__(
        self,
        settings: IrcSettings,
        credentials: Credentials,
        link: Link,
        absentees: Absentees,
        failures: Counter[Address],
    ) -> None:
        self._credentials = credentials
        self._link = link
        self._leaving = False
        self.wire = wire = Wire(settings)
        self.login = login = Login(wire, settings, credentials.password)
        self._channels = channels = Channels(wire, login, settings, link)
        self._roster = roster = Roster(link, login.fold)
        self._tracker = Tracker(wire, login, channels, roster)
        self._history = History(wire, login, channels)
        self._reader = Reader(link.name, settings, login.fold)
        self._recipients = Recipients(wire, link, channels, roster, self._tracker, absentees)
        style = Style(settings.bold, settings.colour, settings.quiet_nicks)
        self.sender = Sender(wire, link, self._recipients, login.fold, style, failures)

        login.on_done = channels.join_all
        channels.on_change = self.sender.flush_soon
        roster.on_arrival = self._recipients.seen
        self._tracker.on_join = link.came_back
        # Not after each message: the very next line may say that a nick has changed hands.
        wire.on_caught_up = self.sender.flush
        wire.on("pubmsg privmsg", self._hear)

    async def run(self) -> None:
        """Serve until the connection ends, and raise the cause."""
        watcher = asyncio.create_task(self._watch_outbox())
        try:
            async with asyncio.timeout(_CONNECT_PATIENCE):
                await self.wire.open(self._credentials.tls, self._credentials.server_password)
            await self.wire.serve()
        except asyncio.CancelledError:
            await self._say_goodbye()
            raise
        except TimeoutError:
            raise  # A server that has hung objects to no message.
        except Exception:
            self.sender.blame_unconfirmed()
            raise
        finally:
            watcher.cancel()
            self.wire.end(ConnectionAbortedError())
            self._channels.leave_all()

    def follow_settings(self) -> None:
        self.login.warn_of_unknown_accounts()
        for room in self._channels.follow_settings():
            self._roster.empty(room)

    def is_present(self, room: str, person: str) -> bool:
        channel = self._channels.of(room)
        can_tell = self.wire.is_open and channel is not None and channel.stage is Stage.INSIDE
        return not can_tell or person.startswith(BRIDGE) or self._roster.may_be_in(room, person)

    def people(self, room: str) -> list[Person]:
        return list(map(self._reader.person, self._roster.users_in(room)))

    def nick_of(self, person: str) -> str | None:
        user = self._roster.find(person)
        return user.nick if user else None

    def _hear(self, line: Line) -> None:
        target, text = line.parameters
        channel = self._channels.called(target)
        is_for_us = channel.joined if channel else self.login.is_us(target)
        is_from_user = line.userhost and not self.login.is_us(line.nick)
        if not (is_for_us and is_from_user and self.login.done) or _CTCP in text or self._leaving:
            return
        if line.nick.startswith(_BOUNCER) or self._history.is_old(line, channel):
            return
        user = self._roster.see(line.nick, line.userhost, line.account)
        if channel is None:
            self._roster.try_word(user, clean(text).strip().rpartition(" ")[2])
        self._roster.speaks(user)
        self._recipients.seen(user.person)
        room = channel.room if channel else None
        if incoming := self._reader.incoming(user, room, text, self.wire.nick):
            self._link.hear(incoming)
            self._roster.keep(user)

    async def _watch_outbox(self) -> None:
        try:
            while True:
                await self._link.changed()
                self.sender.flush()
        except Exception as error:
            self.wire.end(error)

    async def _say_goodbye(self) -> None:
        """Send QUIT once the server confirms the last replies, so a restart will not repeat any."""
        self._leaving = True
        if self.login.done:
            self.sender.confirm(then=lambda: self.wire.quit(_FAREWELL))
            with contextlib.suppress(OSError):
                async with asyncio.timeout(_GOODBYE_PATIENCE):
                    await self.wire.serve()
