"""Staying connected to one network."""

import asyncio

import structlog

from referee.core.values.messages import Person
from referee.transports.backoff import Backoff
from referee.transports.base import Link, NetworkError, Transport
from referee.transports.irc.login import Credentials
from referee.transports.irc.recipients import Absentees
from referee.transports.irc.session import Session
from referee.transports.irc.settings import IrcSettings

log = structlog.get_logger()

_LOOK_FOR_SESSION = 1


class IrcTransport(Transport):
    def __init__(self, settings: IrcSettings, credentials: Credentials, link: Link) -> None:
        self._settings = settings
        self._credentials = credentials
        self._link = link
        self._absentees = Absentees(link)
        self.session: Session | None = None

    async def run(self) -> None:
        if self._credentials.password is not None and self._credentials.tls is None:
            log.warning("irc password travels unencrypted", advice="use an ircs:// url")
        backoff = Backoff(0.5, 120)
        has_worked = False
        while True:
            self.session = Session(self._settings, self._credentials, self._link, self._absentees)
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
