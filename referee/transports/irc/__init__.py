"""The IRC transport. The `irc` library is imported only when a network is served."""

from referee.core.hooks import hookimpl
from referee.transports.base import NetworkSettings
from referee.transports.irc.settings import IrcSettings


@hookimpl
def referee_transports() -> list[type[NetworkSettings]]:
    return [IrcSettings]
