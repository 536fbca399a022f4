"""Emptying the outbox: a line at a time, and only forgetting what the server took.

All rooms and people share one allowance of lines. Play goes first, and among that the line that
ends the most waiting, which in a backlog holds several replies. Listings get what is left, and a
small share so that they do not wait for ever. A PING follows every few lines. The server answers in
order, so its PONG shows that all before it was passed on, unless a refusal came first; and nothing
more is sent until then, so a server that is slower than our pace never gets far behind.

After a failure each line is confirmed on its own, so that a message which the server refuses, or
hangs up on, is told from its neighbours and can be given up.
"""

import re
from collections import Counter, deque
from collections.abc import Callable, Sequence
from time import monotonic
from typing import Literal

import structlog

from referee.core.values.documents import Bullets, Line, laid_out
from referee.core.values.messages import Address, Outgoing
from referee.transports.base import Link
from referee.transports.irc.nicks_and_masks import Folding
from referee.transports.irc.recipients import Recipients
from referee.transports.irc.styling import Style, cut, room_for_text, styled_lines, without_codes
from referee.transports.irc.wire import BURST, Wire

log = structlog.get_logger()

_MOST_REFUSALS = 6
_HANG_UP = 2
"""The refusals that a lost connection counts as, since a server may ban whom it often kills."""
_REFUSAL_PAUSE = 2
_NEW_TARGET_PAUSE = 20
_MOST_UNCONFIRMED = 6
_QUIET = 0.01
"""Seconds without a reply after which a PING is unlikely to get in the way of the next one."""
_SLOW_SERVER = 1
_LISTINGS_SHARE = 12
"""The most lines of play that are sent in a row while a listing waits."""
JOINT = " || "
_REFUSAL = re.compile(
    r"(?:@\S+ )?:[^\s!]+ (?:"
    r"(?P<numeric>[4579]\d\d) \S+ (?P<named>\S+)"
    r"|FAIL PRIVMSG \S+ (?P<failed>\S+)"
    r"|NOTICE \S+ :\*\*\* Message to (?P<throttled>\S+) throttled"  # Solanum
    r")"
)

Cause = Literal["gone", "too many targets", "throttled", "forbidden"]
_CAUSES: dict[str, Cause] = {"401": "gone", "439": "too many targets", "707": "too many targets"}


def is_packable(message: Outgoing) -> bool:
    """Return whether a message may share an IRC line: urgent prose, but no multi-part answer."""
    blocks = list(laid_out(message.document, full=False))
    is_prose = all(isinstance(block, str | Line | Bullets) for block in blocks)
    return message.urgent and is_prose and (len(blocks) == 1 or not message.asked)


class Progress:
    """A message's lines that are still to be sent, and those that are still to be confirmed."""

    def __init__(self, message: Outgoing, lines: list[str]) -> None:
        self.message = message
        self.since = monotonic()
        self.unconfirmed = lines
        self.unsent = deque(self.unconfirmed)
        self.target = ""
        """The nick or channel to which its lines have gone since it was last refused."""
        self.refusals = 0

    def go_back(self) -> None:
        self.unsent, self.target = deque(self.unconfirmed), ""
        self.refusals += 1


def next_line(waiting: Sequence[Progress], most: int, *, pack: bool) -> list[tuple[Progress, str]]:
    """Return the unsent texts for one IRC line: the first and, with `pack`, others that fit."""
    parts: list[tuple[Progress, str]] = []
    room_left = most + len(JOINT)
    for progress in waiting:
        for text in progress.unsent:
            room_left -= len(JOINT) + len(text.encode())
            can_share = pack and is_packable(progress.message)
            if parts and (room_left < 0 or not can_share):
                return parts
            parts.append((progress, text))
            if not can_share:
                return parts
    return parts


class Sender:
    def __init__(
        self,
        wire: Wire,
        link: Link,
        recipients: Recipients,
        fold: Folding,
        style: Style,
        failures: Counter[Address],
    ) -> None:
        self._style = style
        self._plain_only: set[Address] = set()
        """The channels that have refused a line with codes in it, as some modes make them do."""
        self._wire = wire
        self._link = link
        self._recipients = recipients
        self._fold = fold
        self._progress: dict[str, Progress] = {}
        self._askers: list[Callable[[float], object]] = []
        self._slowest_while_asked = 0.0
        self._unconfirmed_lines = 0
        self._is_confirming = False
        self._refusals = failures
        """The failures of each address since it last got a message. This outlives a connection."""
        self._is_behind = False
        self._lines_since_listing = 0
        self._listed_at: dict[Address, float] = {}

        wire.on_raw_line = self._check_for_refusal
        recipients.on_found = self._found
        recipients.on_release = self.flush_soon

    def flush(self, *, up_to_date: bool = False) -> None:
        """Send as many queued lines as the rate limit permits, and schedule sending the rest.

        A private line waits until we are `up_to_date` with the socket, since a nick may have
        changed hands while we were busy.
        """
        wire = self._wire
        wire.send_commands()
        wire.cancel(self.confirm)
        while wire.is_open and (head := self._choose()):
            to = head.message.to
            only_listings = not (head.message.urgent or self._is_play_waiting())
            # In a backlog, listings leave the burst to any move that may come.
            if wait := wire.allowance.wait(BURST if only_listings and self._is_behind else 1):
                self._is_behind = True
                wire.after(wait, self._resume)
                return
            is_ping_due = self._is_at_limit() or (only_listings and self._askers)
            if is_ping_due and not self._is_confirming:
                self.confirm()
            elif self._is_at_limit():
                return
            elif to.private and not up_to_date:
                self.flush_soon()
                return
            elif target := self._recipients.target(to):
                self._send_line(head, target)
            else:
                self._recipients.look_for(to)
        self._is_behind = False
        if (self._unconfirmed_lines or self._askers) and not self._is_confirming:
            # The PING waits until it leaves enough of the allowance for the next reply.
            wire.after(max(_QUIET, wire.allowance.wait(BURST - 1)), self.confirm)

    def flush_soon(self) -> None:
        self._wire.after(0, self._resume)

    def _resume(self) -> None:
        # The event loop reads its sockets before it runs its timers.
        self.flush(up_to_date=True)

    def round_trip(self, then: Callable[[float], object]) -> None:
        """Call back after the next PING, with the seconds that its answer took."""
        self._askers.append(then)
        self.flush_soon()

    def confirm(self, then: Callable[[], object] = lambda: None) -> None:
        self._wire.cancel(self.confirm)
        begun = [(p, p.refusals, list(p.unsent)) for p in self._progress.values() if p.target]
        askers, lines, asked_at = self._askers, self._unconfirmed_lines, monotonic()
        self._askers, self._is_confirming = [], True

        def answered() -> None:
            seconds, self._is_confirming = monotonic() - asked_at, False
            self._is_behind |= seconds > _SLOW_SERVER
            self._unconfirmed_lines = max(0, self._unconfirmed_lines - lines)
            for progress, refusals, rest in begun:
                if progress.refusals == refusals and progress.unconfirmed:
                    progress.unconfirmed = rest
                    self._recipients.reached(progress.message.to)
                    if not rest:
                        del self._refusals[progress.message.to]
                        self._link.sent(progress.message)
            for asker in askers:
                asker(max(seconds, self._slowest_while_asked))
            # A hang that holds up this PONG also holds up the PING that those still waiting want.
            self._slowest_while_asked = seconds if self._askers else 0.0
            then()

        self._wire.ping(answered)

    def _is_at_limit(self) -> bool:
        return self._unconfirmed_lines >= _MOST_UNCONFIRMED

    # What goes next

    def _choose(self) -> Progress | None:
        queues, known = self._link.queues(), self._progress
        self._progress = {m.id: known.get(m.id) or self._new(m) for q in queues.values() for m in q}
        self._listed_at = {to: at for to, at in self._listed_at.items() if to in queues}
        for progress in self._progress.values():
            if not progress.unconfirmed:  # The message is blank.
                self._link.sent(progress.message)
        ready = [self._waiting(to) for to in queues if self._recipients.is_worth_trying(to)]
        play = [self._in_order(waiting) for waiting in ready if waiting]
        play = [waiting for waiting in play if waiting[0].message.urgent]
        listings = [each for waiting in ready for each in waiting if not each.message.urgent]
        if play and not (listings and self._lines_since_listing >= _LISTINGS_SHARE):
            chosen = play[0] if len(play) == 1 else max(play, key=self._waiting_ended)
            return chosen[0]
        return min(listings, key=lambda each: self._listed_at.get(each.message.to, 0), default=None)

    def _new(self, message: Outgoing) -> Progress:
        most = room_for_text(self._wire.nick, message.to.target)
        return Progress(message, styled_lines(message, self._style, most))

    def _waiting(self, to: Address) -> list[Progress]:
        known = (self._progress.get(message.id) for message in self._link.queues().get(to, ()))
        return [progress for progress in known if progress and progress.unsent]

    def _in_order(self, waiting: list[Progress]) -> list[Progress]:
        """Return the messages in their given order, but with urgent ones first during a backlog."""
        return sorted(waiting, key=lambda each: self._is_behind and not each.message.urgent)

    def _is_play_waiting(self) -> bool:
        unsent = (each.message for each in self._progress.values() if each.unsent)
        return any(m.urgent and self._recipients.is_worth_trying(m.to) for m in unsent)

    def _waiting_ended(self, waiting: list[Progress]) -> float:
        most, now = room_for_text(self._wire.nick, waiting[0].message.to.target), monotonic()
        return sum(now - progress.since for progress, _ in next_line(waiting, most, pack=True))

    def _send_line(self, head: Progress, target: str) -> None:
        to, most = head.message.to, room_for_text(self._wire.nick, target)
        waiting = self._in_order(self._waiting(to))
        is_suspect = self._refusals[to] or head.refusals
        pack = self._is_behind and not self._refusals[to]
        parts = next_line(waiting[waiting.index(head) :], most, pack=pack)
        text, rest = cut(JOINT.join(text for _, text in parts), most)
        for progress, _ in parts:
            self._link.begin(progress.message)
            progress.target = self._fold(target)
            progress.unsent.popleft()
            if rest.strip():
                progress.unsent.appendleft(rest)
        text = without_codes(text) if to in self._plain_only else text
        self._wire.send(f"PRIVMSG {target} :{text}")
        self._unconfirmed_lines += _MOST_UNCONFIRMED if is_suspect else 1
        if head.message.urgent:
            self._lines_since_listing += 1
        else:
            self._lines_since_listing = 0
            self._listed_at[to] = monotonic()

    def _found(self, to: Address, nick: str) -> None:
        # One line cannot wait for the allowance, or what the server told us would be stale.
        while waiting := self._in_order(self._waiting(to)):
            self._send_line(waiting[0], nick)
            if self._wire.allowance.wait() or self._is_at_limit():
                break

    # Refusals

    def _check_for_refusal(self, line: str) -> None:
        """On an error line, retry or give up on its target's unconfirmed lines: any may be lost."""
        if (refusal := refusal_in(line)) is None:
            return
        target, cause = refusal
        refused = [each for each in self._progress.values() if each.target == self._fold(target)]
        if not refused:
            return
        for progress in refused:
            progress.go_back()
        first = refused[0].message
        if cause == "throttled":
            _log_refusal("throttled", target)
            self._recipients.pause(first.to, _REFUSAL_PAUSE)
        elif cause == "too many targets":
            _log_refusal("delayed", target)
            self._recipients.delay(first.to, _NEW_TARGET_PAUSE)
        elif cause == "forbidden" and self._may_forbid_codes(refused):
            log.info("irc channel gets plain text", target=target)
            self._plain_only.add(first.to)
            self._recipients.pause(first.to, _REFUSAL_PAUSE)
        elif cause == "gone" and first.to.private:
            self._count_failure(first)  # They are looked for, and may have another nick.
        else:
            tries = self._refusals[first.to] + 1
            _log_refusal("refused", target, tries=tries)
            if self._count_failure(first):
                self._recipients.refuses(first.to, _REFUSAL_PAUSE * 2 ** (tries - 1))

    def blame_unconfirmed(self) -> None:
        """Count a lost connection against each address that had a line unconfirmed, since a spam
        filter may hang up on the same message every time."""
        doubtful = [p.message for p in self._progress.values() if list(p.unsent) != p.unconfirmed]
        for message in {message.to: message for message in reversed(doubtful)}.values():
            self._count_failure(message, _HANG_UP)

    def _may_forbid_codes(self, refused: list[Progress]) -> bool:
        to, lines = refused[0].message.to, (line for each in refused for line in each.unsent)
        has_codes = any(without_codes(line) != line for line in lines)
        return has_codes and not to.private and to not in self._plain_only

    def _count_failure(self, message: Outgoing, weight: int = 1) -> bool:
        """Return whether a message that has failed may be tried again. If not, abandon it."""
        self._refusals[message.to] += weight
        if self._refusals[message.to] < _MOST_REFUSALS:
            return True
        # A filter may object to this one message, and the others are stuck behind it.
        log.error("irc message abandoned", target=message.to.target, seldom=True)
        del self._refusals[message.to]
        self._link.abandon(message)
        return False


def _log_refusal(how: str, target: str, **details: object) -> None:
    log.info(f"irc message {how}", target=target, **details)
    advice = "give the referee voice in the channel (+v)"
    log.warning(f"the irc server has {how} a line", target=target, advice=advice, seldom=True)


def refusal_in(raw: str) -> tuple[str, Cause] | None:
    """Return the target and the cause if a raw line is any error that names a target."""
    found = _REFUSAL.match(raw)
    if found is None:
        return None
    if found["throttled"]:
        return found["throttled"], "throttled"
    return found["named"] or found["failed"], _CAUSES.get(found["numeric"], "forbidden")
