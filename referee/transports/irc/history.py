"""Telling live messages from old ones that are replayed outside any batch.

A replay comes between our JOIN and the end of the WHO that is sent with it. Only there are time
stamps compared, since a linked server with a slow clock makes live messages look old.
"""

from referee.transports.irc.channels import Channel, Channels, Stage
from referee.transports.irc.registration import Login
from referee.transports.irc.wire import Line, Wire

_ANNOUNCEMENT = "Replaying up to "


class History:
    def __init__(self, wire: Wire, login: Login, channels: Channels) -> None:
        self._login = login
        self._channels = channels
        self._connected_at = 0.0
        self._joined_at: dict[str, float] = {}
        self._restamped: set[str] = set()

        wire.on("cap welcome", self._connecting)
        wire.on("join", self._joined)
        wire.on("pubnotice", self._noticed)

    def is_old(self, line: Line, channel: Channel | None) -> bool:
        """Return whether a message was said before we came. `channel` is `None` in private."""
        if channel is None:
            is_earlier = line.at is not None and line.at < self._connected_at
            return is_earlier and not self._channels.settled
        if channel.stage is not Stage.COUNTING:
            return False
        if channel.room in self._restamped:
            return True
        joined_at = self._joined_at.get(channel.room, self._connected_at)
        if line.at is not None and joined_at and line.at != joined_at:
            return line.at < joined_at
        # The stamps cannot tell, so it is old if the server has the mode that keeps history.
        return "H" in self._login.features.get("CHANMODES", "")

    def _connecting(self, line: Line) -> None:
        if not self._login.done:
            self._connected_at = max(self._connected_at, line.at or 0)

    def _joined(self, line: Line) -> None:
        channel = self._channels.called(line.parameters[0])
        if channel is not None and self._login.is_us(line.nick):
            # A bouncer may stamp our JOIN with the time at which it joined, long ago.
            self._joined_at[channel.room] = max(self._connected_at, line.at or 0)
            self._restamped.discard(channel.room)

    def _noticed(self, line: Line) -> None:
        # InspIRCd announces a replay only to a client without `batch`. If we have it, that client
        # is our bouncer, which may stamp the old messages with the time at which it got them.
        name, text = line.parameters
        channel = self._channels.called(name)
        is_announcement = not line.userhost and text.startswith(_ANNOUNCEMENT)
        if channel is not None and is_announcement and "batch" in self._login.capabilities.enabled:
            self._restamped.add(channel.room)
