"""Emptying the outbox: a line at a time, in turns, and only forgetting what the server took."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import structlog

from referee.core.values.documents import plain
from referee.core.values.messages import Address, Outgoing
from referee.transports.base import Link
from referee.transports.irc.names import Folding
from referee.transports.irc.pacing import BURST
from referee.transports.irc.recipients import Recipients
from referee.transports.irc.splitting import cut, room_for_text
from referee.transports.irc.wire import Line, Wire

log = structlog.get_logger()

_REFUSALS = "cannotsendtochan nochanmodes 486 531 707 716"
_MOST_REFUSALS = 6
_REFUSAL_PAUSE = 2
_MOST_UNCONFIRMED = 8
_QUIET = 0.01
"""Seconds without a reply after which a PING is unlikely to get in the way of the next one."""
_FAIR_SHARE = 4
"""One line in this many goes strictly by turns, so that no listing waits for ever."""


@dataclass(eq=False)
class _Delivery:
    """A message that has been begun."""

    message: Outgoing
    unsent: deque[str]
    target: str = ""


class Sender:
    def __init__(self, wire: Wire, link: Link, recipients: Recipients, fold: Folding) -> None:
        self._wire = wire
        self._link = link
        self._recipients = recipients
        self._fold = fold
        self._begun: dict[str, _Delivery] = {}
        self._unconfirmed: list[_Delivery] = []
        self._refusals: Counter[Address] = Counter()
        self._is_behind = False
        self._lines_sent = 0
        self._last_served: dict[Address, int] = {}

        wire.on("nosuchnick", self._take_back)
        wire.on(_REFUSALS, self._refused)
        recipients.on_found = self._found
        recipients.on_release = self.flush_soon

    def flush(self, *, up_to_date: bool = False) -> None:
        """Send all that the allowance permits, and plan when to go on.

        A private line waits until we are `up_to_date` with the socket, since a nick may have
        changed hands while we were busy.
        """
        self._wire.send_commands()
        while self._wire.is_open and (message := self._choose()):
            if wait := self._wire.allowance.wait():
                self._is_behind = True
                self._wire.after(wait, self._resume)
                return
            if message.to.private and not up_to_date:
                self.flush_soon()
                return
            if len(self._unconfirmed) >= _MOST_UNCONFIRMED:
                self.confirm()
            elif target := self._recipients.target(message.to):
                self._send_line(message, target)
            else:
                self._take_turn(message.to)
                self._recipients.look_for(message.to)
        self._is_behind = False
        if self._unconfirmed:
            # The PING waits until it leaves enough of the allowance for the next reply.
            self._wire.after(max(_QUIET, self._wire.allowance.wait(BURST - 1)), self.confirm)

    def flush_soon(self) -> None:
        self._wire.after(0, self._resume)

    def _resume(self) -> None:
        # The event loop reads its sockets before it runs its timers.
        self.flush(up_to_date=True)

    def confirm(self, then: Callable[[], object] = lambda: None) -> None:
        """Ask for a PONG. The server answers in order, so any refusal will have come before it."""
        self._wire.cancel(self.confirm)
        deliveries, self._unconfirmed = self._unconfirmed, []

        def answered() -> None:
            for delivery in deliveries:
                if self._begun.get(delivery.message.id) is delivery:
                    self._recipients.reached(delivery.message.to)
                    self._finish(delivery.message)
            self._forget_empty_queues()
            then()

        self._wire.ping(answered)

    def _choose(self) -> Outgoing | None:
        heads = [
            head
            for address, queue in list(self._link.queues().items())
            if (head := self._head(queue)) and self._recipients.is_worth_trying(address)
        ]
        by_turns = self._lines_sent % _FAIR_SHARE == _FAIR_SHARE - 1
        return min(
            heads,
            key=lambda head: (not (head.urgent or by_turns), self._last_served.get(head.to, 0)),
            default=None,
        )

    def _head(self, queue: Sequence[Outgoing]) -> Outgoing | None:
        """The oldest message that has lines left. Urgent ones overtake only in a backlog."""
        waiting = (m for m in queue if m.id not in self._begun or self._begun[m.id].unsent)
        return min(
            waiting, key=lambda message: self._is_behind and not message.urgent, default=None
        )

    def _take_turn(self, address: Address) -> None:
        self._lines_sent += 1
        self._last_served[address] = self._lines_sent

    def _send_line(self, message: Outgoing, target: str) -> None:
        self._take_turn(message.to)
        if message.id not in self._begun:
            lines = deque(filter(str.strip, plain(message.document)))
            self._begun[message.id] = _Delivery(message, lines)
        delivery = self._begun[message.id]
        delivery.target = self._fold(target)
        if delivery.unsent:
            text, rest = cut(delivery.unsent.popleft(), room_for_text(self._wire.nick, target))
            self._wire.send(f"PRIVMSG {target} :{text}")
            if rest.strip():
                delivery.unsent.appendleft(rest)
        if not delivery.unsent:
            self._unconfirmed.append(delivery)

    def _found(self, address: Address, nick: str) -> None:
        # One line cannot wait for the allowance, or what the server told us would be stale.
        while message := self._head(self._link.queues().get(address, ())):
            self._send_line(message, nick)
            if self._wire.allowance.wait():
                break

    def _take_back(self, line: Line) -> list[Outgoing]:
        """Start again on whatever was on its way to the target that this error names."""
        target = self._fold(line.parameters[1])
        messages = [each.message for each in self._begun.values() if each.target == target]
        for message in messages:
            del self._begun[message.id]
        return messages

    def _refused(self, line: Line) -> None:
        messages = self._take_back(line)
        if not messages:
            return
        first = messages[0]
        self._refusals[first.to] += 1
        tries = self._refusals[first.to]
        log.warning("irc message refused", target=line.parameters[1], tries=tries)
        if tries < _MOST_REFUSALS:
            self._recipients.refuses(first.to, _REFUSAL_PAUSE * 2 ** (tries - 1))
        else:
            # A filter may object to this one message, and the others are stuck behind it.
            log.error("irc message abandoned", target=line.parameters[1])
            self._finish(first)

    def _finish(self, message: Outgoing) -> None:
        self._begun.pop(message.id, None)
        del self._refusals[message.to]
        self._link.sent(message)

    def _forget_empty_queues(self) -> None:
        queues = self._link.queues()
        self._begun = {id: each for id, each in self._begun.items() if each.message.to in queues}
        for address in self._last_served.keys() - queues.keys():
            del self._last_served[address], self._refusals[address]
