"""Getting into the configured channels, and back into them, and skipping their history."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

import structlog

from referee.core.values.text import clean
from referee.transports.backoff import Backoff
from referee.transports.base import Link
from referee.transports.irc.irc_settings import IrcSettings
from referee.transports.irc.nicks_and_masks import ascii_lower
from referee.transports.irc.registration import Login
from referee.transports.irc.wire import Line, Wire

log = structlog.get_logger()

_REFUSALS = (
    "nosuchchannel toomanychannels unavailresource channelisfull inviteonlychan bannedfromchan "
    "badchannelkey badchanmask nochanmodes cannotknock 470 479 489 495 520 926"
)
_PATIENCE = 60
_REPLAY_NOTICE = "Replaying up to "


class Stage(Enum):
    ARRIVING = auto()
    OUTSIDE = auto()
    """We were refused or put out, and will try again."""
    COUNTING = auto()
    """We are in, and have asked who else is. Any history is replayed before the answer ends."""
    INSIDE = auto()


@dataclass
class Channel:
    name: str
    key: str | None
    stage: Stage = Stage.ARRIVING
    has_asked_who: bool = False
    backoff: Backoff = field(default_factory=lambda: Backoff(2, 300))

    @property
    def room(self) -> str:
        return ascii_lower(self.name)

    @property
    def joined(self) -> bool:
        return self.stage in (Stage.COUNTING, Stage.INSIDE)


class Channels:
    def __init__(self, wire: Wire, login: Login, settings: IrcSettings, link: Link) -> None:
        self._wire = wire
        self._login = login
        self._link = link
        self._settings = settings
        self._by_room: dict[str, Channel] = {}
        self._by_name: dict[str, Channel] = {}
        self._joined_early: set[str] = set()
        self._knocks: dict[str, Callable[[], None]] = {}
        self._has_begun = False
        self.follow_settings()
        self.on_change: Callable[[], None] = lambda: None

        wire.on(_REFUSALS, self._refused)
        wire.on("join", self._note_early_join)
        wire.on("invite", self._invited)
        wire.on("endofwho", self._counted)

    def called(self, name: str) -> Channel | None:
        return self._by_name.get(self._login.fold(name))

    def of(self, room: str) -> Channel | None:
        return self._by_room.get(room)

    @property
    def settled(self) -> bool:
        """Whether every channel has either finished listing its members or shut us out."""
        return all(each.stage in (Stage.INSIDE, Stage.OUTSIDE) for each in self._by_room.values())

    @property
    def _patience(self) -> float:
        """Seconds to wait for a JOIN and its WHO, which may queue behind every other channel's."""
        return _PATIENCE + 2 * len(self._by_room) * self._settings.line_interval

    def follow_settings(self) -> list[str]:
        """Join and part channels to match the settings, and return the rooms that were left."""
        names = {ascii_lower(name): name for name in self._settings.channels}
        keys = {ascii_lower(name): key for name, key in self._settings.channel_keys.items()}
        gone = [room for room in self._by_room if room not in names]
        for room in gone:
            self._part(self._by_room.pop(room))
        for room, name in names.items():
            channel = self._by_room.setdefault(room, Channel(name, None))
            is_new_key = channel.key != keys.get(room)
            channel.key = keys.get(room)
            is_new = room not in self._knocks
            self._knocks.setdefault(room, partial(self._knock, channel))
            if self._has_begun and (is_new or (is_new_key and not channel.joined)):
                self._join(channel)
        return gone

    def join_all(self) -> None:
        """Join every configured channel. Call this once the server's case mapping is known."""
        for channel in self._by_room.values():
            self._join(channel)
        self._has_begun = True
        self._joined_early.clear()

    def _join(self, channel: Channel) -> None:
        self._by_name[self._login.fold(channel.name)] = channel
        if self._login.fold(channel.name) in self._joined_early:
            self.enter(channel)
        else:
            self._knock(channel)

    def _part(self, channel: Channel) -> None:
        self._wire.cancel(self._knocks.pop(channel.room))
        if self._by_name.pop(self._login.fold(channel.name), None):
            self._wire.command(f"PART {channel.name}")
            self._link.exited([channel.room])
            log.info("irc parted", channel=channel.name)

    def enter(self, channel: Channel) -> None:
        channel.stage = Stage.COUNTING
        if not channel.has_asked_who:
            self._ask_who(channel)
        self._link.entered([channel.room], recap=True)
        self.on_change()

    def put_out(self, channel: Channel, reason: str) -> None:
        self._link.exited([channel.room])
        self._retry(channel, "irc channel lost", reason)

    def leave_all(self) -> None:
        if rooms := [channel.room for channel in self._by_room.values() if channel.joined]:
            self._link.exited(rooms)

    def _note_early_join(self, line: Line) -> None:
        # A bouncer or services can put us in a channel while we are still logging in.
        if not self._login.done and self._login.is_us(line.nick):
            self._joined_early.add(self._login.fold(line.parameters[0]))

    def _knock(self, channel: Channel) -> None:
        key = f" :{channel.key}" if channel.key else ""
        # Sent with the JOIN, the WHO leaves no time for a live message to be taken for history.
        self._ask_who(channel, f"JOIN {channel.name}{key}")
        self._wire.after(self._patience, self._stop_waiting)

    def _ask_who(self, channel: Channel, *first: str) -> None:
        channel.has_asked_who = True
        fields = " %cuhna" if "WHOX" in self._login.features else ""
        self._wire.command(*first, f"WHO {channel.name}{fields}")
        # Servers have more ways to refuse than can be listed, and some say nothing.
        self._wire.after(self._patience, self._knocks[channel.room])

    def _stop_waiting(self) -> None:
        for channel in self._by_room.values():
            if channel.stage is Stage.ARRIVING:
                self._retry(channel, "irc join refused", "no answer")

    def _refused(self, line: Line) -> None:
        channel = self.called(line.parameters[1])
        if channel is not None and not channel.joined:
            self._retry(channel, "irc join refused", line.parameters[-1])

    def _retry(self, channel: Channel, event: str, reason: str) -> None:
        channel.stage = Stage.OUTSIDE
        pause = channel.backoff.pause()
        log.warning(event, channel=channel.name, reason=clean(reason), retry_in=round(pause, 1))
        self._wire.after(pause, self._knocks[channel.room])
        self.on_change()

    def _invited(self, line: Line) -> None:
        channel = self.called(line.parameters[1])
        if channel is not None and channel.stage is Stage.OUTSIDE:
            self._wire.after(1, self._knocks[channel.room])

    def _counted(self, line: Line) -> None:
        channel = self.called(line.parameters[1])
        if channel is None:
            return
        channel.has_asked_who = False
        if channel.stage is Stage.COUNTING:
            self._wire.cancel(self._knocks[channel.room])
            channel.stage = Stage.INSIDE
            log.info("irc joined", channel=channel.name)
            self.on_change()


class History:
    """A filter that tells live messages from old ones that are replayed outside any batch.

    A replay comes between our JOIN and the end of the WHO that is sent with it. Only there are time
    stamps compared, since a linked server with a slow clock makes live messages look old.
    """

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
        is_announcement = not line.userhost and text.startswith(_REPLAY_NOTICE)
        if channel is not None and is_announcement and "batch" in self._login.capabilities.enabled:
            self._restamped.add(channel.room)
