"""What it takes to deal with people on other homeservers, which fail and lag by themselves."""

import asyncio
import time
from contextlib import suppress

from referee.core.values.records import Record
from referee.transports.matrix.client import Client
from referee.transports.matrix.retrying import Refused, Unavailable

_PROBE_SECONDS = 10
_PAUSES_BEFORE_JOINING_AGAIN = (0.5, 1, 2, 4, 8, 16)
_LAGS_KEPT, _SERVERS_KEPT = 12, 50


def server_of(user: str) -> str:
    return user.partition(":")[2]


async def answers(client: Client, user: str) -> bool:
    """Return whether a user's homeserver answers when ours asks it for their profile.

    Synapse caches no profile, and asks even a server that it has given up on. An answer also makes
    both servers send what they had been holding back.
    """
    try:
        async with asyncio.timeout(_PROBE_SECONDS):
            await client.get_profile(user)
    except Refused:
        return True  # It keeps its profiles to itself, but it is there.
    except (Unavailable, TimeoutError):
        return False
    return True


async def accept_invitation(client: Client, room_id: str, inviter: str) -> None:
    """Join a room. Another server may refuse that until it has stored its own invitation."""
    is_remote = server_of(inviter) != server_of(client.user_id)
    for pause in _PAUSES_BEFORE_JOINING_AGAIN if is_remote else ():
        with suppress(Refused):
            await client.join_through(room_id, inviter)
            return
        await asyncio.sleep(pause)
    await client.join_through(room_id, inviter)


class Lags(Record):
    """How long after their timestamps each homeserver's latest events reached us.

    A server's clock may be wrong by any amount, so a timestamp means nothing by itself. The least
    of its lags is its error plus its usual delay, and whatever is more than that was held up.
    """

    of: dict[str, list[int]] = {}
    """The lags in milliseconds, by server. The server that was heard longest ago is first."""

    def note(self, user: str, stamped: float) -> None:
        lags = [*self.of.pop(server_of(user), ()), round(1000 * (time.time() - stamped))]
        self.of[server_of(user)] = lags[-_LAGS_KEPT:]
        self.of = dict(list(self.of.items())[-_SERVERS_KEPT:])

    def delay_of(self, user: str, stamped: float) -> float:
        """Return for how many seconds an event has been held up by now."""
        usual = self.of.get(server_of(user))
        return max(time.time() - stamped - min(usual) / 1000, 0) if usual else 0
