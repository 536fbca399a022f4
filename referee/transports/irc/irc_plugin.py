"""The entry point for IRC, which imports the `irc` library only when a network is served."""

from pathlib import Path

from referee.transports.base import Link, NetworkError, NetworkNotes, Transport, hookimpl, secret_in
from referee.transports.irc.identities import forget_seat
from referee.transports.irc.irc_settings import IrcSettings


class IrcNetwork(IrcSettings):
    def transport(self, link: Link, folder: Path) -> Transport:
        from referee.transports.irc.registration import Credentials
        from referee.transports.irc.session import IrcTransport

        credentials = Credentials(
            tls=self.tls(folder) if self.server.tls else None,
            password=_password(self.password_env),
            server_password=_password(self.server_password_env),
        )
        return IrcTransport(self, credentials, link)

    @classmethod
    def forget_notes(cls, notes: NetworkNotes, person: str) -> None:
        forget_seat(notes, person)


@hookimpl
def referee_transports() -> list[type[IrcNetwork]]:
    return [IrcNetwork]


def _password(variable: str | None) -> str | None:
    if variable is None:
        return None
    password = secret_in(variable)
    if not password.isprintable() or len(password.encode()) > 400:
        raise NetworkError(f"The password in {variable} is too long or has a control character.")
    return password
