"""Sets, holds and stops every clock.

A clock does not start when its player is asked, but when they have been told. Until then it is
held, and it is released once the room has had the prompt and nothing more is on its way to the
player. A hand that waits for the player alone does not count as on its way, so nobody can stall by
refusing theirs. A hidden prompt's clock waits for no room. A vote's clock and a game's timer are
held in the same way.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.core.contract.game import Prompt
from referee.core.engine.speech.presence import Presence
from referee.core.engine.speech.replies import Replies
from referee.core.engine.time.remote_servers import RemoteServers
from referee.core.engine.time.room_time import SLACK, RoomTime
from referee.core.match import prompts, windows
from referee.core.match.clocks import Clock, Clocks, Ended, Owner, Wait
from referee.core.match.live import LiveMatch
from referee.core.match.settings import Settings
from referee.core.storage.outbox import Outbox
from referee.core.values.documents import Line, Strong
from referee.core.values.durations import spell_duration
from referee.core.values.messages import Address, Kind, Outgoing, Subject
from referee.core.values.records import Seat
from referee.core.values.text import listing

_WARNING_SHARE = 1 / 4
"""How much of a clock is left at its warning."""
_IDLE_MATCH = 30 * 86400
_IDLE_LOBBY = 3600
_CHECK_LOBBY_EVERY = 300
_SHORTEST_TIMER = 1
_TIME_TO_RETYPE = 15


@dataclass
class Timekeeper:
    settings: Settings
    time: RoomTime
    outbox: Outbox
    replies: Replies
    presence: Presence
    servers: RemoteServers

    # Setting

    def time_prompts(self, live: LiveMatch, *, afresh: bool) -> None:
        """Start, restart or stop each human player's clock to match the moves now asked of them."""
        match, clocks, now = live.match, live.clocks, self.time.now(live.match.room)
        is_timed = bool(match.terms.time.seconds) and not match.paused
        could_idle = not is_timed or all(prompt.optional for prompt in live.prompts)
        clocks.moved_at, clocks.closes_at = now, now + _IDLE_MATCH if could_idle else None
        for entry in live.new_entries:
            if entry.kind == "move" and not entry.hidden:
                clocks.strikes.pop(entry.seat, None)
        self._note_who_is_asked(live)
        for seat, player in enumerate(match.players):
            prompt = live.required_of(seat) if is_timed and player.is_human else None
            if clock := clocks.of.get(seat):
                moves = live.answers_by(seat, hidden=clock.is_secret)
                is_same = prompts.is_same(prompt, prompts.required(live.prompts_before, seat))
                if prompt and is_same and not (moves or afresh):
                    continue
                self._stop(live, seat, now, moves)
            if prompt:
                self._start(live, prompt, now)
        players = (clock for owner, clock in clocks.of.items() if isinstance(owner, int))
        if not any(clock.warns_at is None and not clock.is_secret for clock in players):
            self.replies.withdraw(self.settings.linked(match.room), Subject(match.id, "warning"))

    def _note_who_is_asked(self, live: LiveMatch) -> None:
        """Note when each new prompt began. One that a line caused began when that was typed."""
        line, before = self.replies.answering, live.prompts_before
        began = self.time.wall() - (line.delay if line else 0)
        typed = {entry.seat for entry in live.new_entries if entry.kind == "move"}
        timed_out = {entry.seat for entry in live.new_entries if entry.kind == "timeout"}
        for seat in {prompt.seat for prompt in live.prompts} - typed:
            is_same = prompts.is_same(live.prompt_for(seat), prompts.merged(before, seat))
            if seat in timed_out or not is_same:
                live.clocks.asked_at[seat] = began

    def _stop(self, live: LiveMatch, seat: Seat, now: float, moves: int) -> None:
        match, clock = live.match, live.clocks.of.pop(seat)
        increment = match.terms.time.increment
        if seat in live.clocks.waits:
            live.clocks.waits[seat].counted_at = None
        is_undone = any(entry.kind == "undo" for entry in live.new_entries)
        if clock.is_secret:  # It costs nothing of a total, which the room can see.
            address = match.players[seat].person.address
            self.replies.withdraw([address], Subject(match.id, "warning"))
        elif increment is not None and not is_undone:
            live.clocks.totals[seat] = max(clock.time_left(now), 0) + moves * increment

    def _start(self, live: LiveMatch, prompt: Prompt, now: float) -> None:
        seat, totals, (seconds, increment) = prompt.seat, live.clocks.totals, live.match.terms.time
        assert seconds
        warns_at = seconds * _WARNING_SHARE
        if increment is not None:
            if any((entry.kind, entry.seat) == ("undo", seat) for entry in live.new_entries):
                totals[seat] = max(totals.get(seat, seconds + increment) - increment, 1)
            seconds = totals.setdefault(seat, seconds)
        # Someone who starts so short of time needs no warning: each turn tells them what is left.
        clock = Clock(warns_at=warns_at if seconds > warns_at else None, is_secret=prompt.hidden)
        live.clocks.of[seat] = clock.hold(seconds, now, is_announced=prompt.hidden)
        self.servers.watch(live.match.players[seat].person, live.match.id, seconds)

    def set_timer(self, live: LiveMatch) -> None:
        """Start, hold or drop the game's timer. Call this last, as it waits for queued messages."""
        match, clocks, wanted = live.match, live.clocks, live.timer
        now, has_run_out = self.time.now(match.room), live.has_new("timer")
        if clocks.timer_name and (has_run_out or not wanted or wanted.name != clocks.timer_name):
            is_repeated = wanted is not None and wanted.name == clocks.timer_name
            ended = Ended(clocks.timer_name, now, windows.unanswered(live))
            clocks.ended, clocks.passed = None if is_repeated else ended, []
        if wanted is None:
            clocks.of.pop("timer", None)
            clocks.timer_name = ""
            return
        if "timer" not in clocks.of or has_run_out or clocks.timer_name != wanted.name:
            clocks.of["timer"] = Clock(now + max(wanted.seconds, _SHORTEST_TIMER))
            clocks.timer_name = wanted.name
        elif not match.paused:
            return
        if match.paused or self.replies.has_news_of(match):
            timer = clocks.of["timer"]
            timer.hold(max(timer.time_left(now), 0), now, is_announced=True)

    def note_pass(self, live: LiveMatch, seat: Seat) -> None:
        live.clocks.passed.append(seat)

    def note_too_late(self, live: LiveMatch, seat: Seat) -> None:
        """Record that a player has been told of the new timer, so that their next answer counts."""
        if live.clocks.ended:
            live.clocks.ended.unanswered.pop(seat, None)

    def time_vote(self, live: LiveMatch, seconds: float) -> None:
        now = self.time.now(live.match.room)
        live.clocks.of["vote"] = Clock().hold(seconds, now, is_announced=False)

    def time_pairing(self, live: LiveMatch, seconds: float) -> None:
        """Give a pairing's players so long to be ready."""
        now = self.time.now(live.match.room)
        live.clocks.of["timer"] = Clock().hold(seconds, now, is_announced=True)
        live.clocks.timer_name = "the wait"

    def time_lobby(self, live: LiveMatch, *, has_changed: bool) -> None:
        """Schedule a lobby's next check for absent players; if `has_changed`, delay its expiry."""
        now = self.time.now(live.match.room)
        live.clocks.check_at = now + _CHECK_LOBBY_EVERY
        if has_changed:
            live.clocks.closes_at = now + _IDLE_LOBBY

    def clear(self, live: LiveMatch, seat: Seat | None = None) -> None:
        """Delete one seat's clock and timeout count or, with no seat, all the match's clocks."""
        if seat is None:
            live.clocks = Clocks()
        else:
            live.clocks.of.pop(seat, None)
            live.clocks.strikes.pop(seat, None)
            live.clocks.waits.pop(seat, None)

    def freeze(self, clocks: Clocks, room: Address) -> None:
        """Delete a faulty match's clocks, except its game timer, which is paused with time kept."""
        now, timer = self.time.now(room), clocks.of.get("timer")
        clocks.of, clocks.closes_at = {}, None
        if timer:
            clocks.of["timer"] = timer.hold(max(timer.time_left(now), 0), now, is_announced=False)

    def strike(self, live: LiveMatch, prompt: Prompt) -> int:
        """Count a timeout against a player, once a turn. Return how many turns running that is."""
        count, turn = live.clocks.strikes.get(prompt.seat, (0, None))
        if prompt.turn is None or prompt.turn != turn:
            count += 1
        live.clocks.strikes[prompt.seat] = count, prompt.turn
        return count

    def note_reminder(self, live: LiveMatch, seat: Seat) -> None:
        live.clocks.reminded[seat] = live.match.play.entries

    def warn(self, live: LiveMatch, now: float) -> None:
        """Tell the players whose clocks have just come to their warning."""
        match, late = live.match, {}
        for seat, clock in live.clocks.of.items():
            is_due = clock.warns_at and clock.held is None and clock.alarm() <= now
            if isinstance(seat, int) and is_due:
                clock.warns_at, left = None, clock.time_left(now)
                if not clock.is_secret:
                    late[seat] = left
                elif left > 0:
                    self.replies.tell(match, seat, [_warning(live, [seat], left)], "warning")
        if late and min(late.values()) > 0:
            text = _warning(live, sorted(late), min(late.values()))
            mentions = self.presence.to_mention_in(match, late)
            self.replies.announce(match, text, kind="warning", mentions=mentions)

    # Holding

    def note_delivery(self, live: LiveMatch, message: Outgoing, *, arrived: bool) -> None:
        """Record whether a message arrived, and start the held clocks that need wait no longer."""
        kinds = {subject.kind for subject in message.subjects if subject.match == live.match.id}
        for owner, clock in live.held_clocks():
            if message.to in self._rooms_of(live, owner) and kinds.intersection(_told_by(owner)):
                clock.is_announced = arrived
        self._release(live)

    def note_reach(self, live: LiveMatch, to: Address, *, is_in_reach: bool) -> None:
        """Let a player's clock run while they block private messages; hold it once they unblock."""
        now = self.time.now(live.match.room)
        for seat, player in enumerate(live.match.players):
            clock = live.clocks.of.get(seat)
            if is_in_reach and player.person.address == to and clock and clock.held is None:
                clock.hold(max(clock.time_left(now), 1), now, is_announced=True)
        self._release(live)

    def wait_for_server(self, live: LiveMatch, seat: Seat, since: float) -> None:
        """Hold a player's clock as it stood at `since`, and add to the time waited for them."""
        clocks, now = live.clocks, self.time.now(live.match.room)
        clock, wait = clocks.of[seat], clocks.waits.setdefault(seat, Wait())
        if clock.held is None:
            whole = clocks.totals.get(seat) or live.match.terms.time.seconds or 0
            seconds = min(max(clock.time_left(since), _TIME_TO_RETYPE), whole)
            wait.seconds += max(seconds - clock.time_left(now), 0)
            clock.hold(seconds, now, is_announced=True)
        wait.seconds += 0 if wait.counted_at is None else now - wait.counted_at
        wait.counted_at, clocks.closes_at = now, clocks.closes_at or now + _IDLE_MATCH

    def note_told_of_wait(self, live: LiveMatch, seat: Seat, stage: int) -> None:
        live.clocks.waits[seat].told = stage

    def end_wait(self, live: LiveMatch, seat: Seat) -> None:
        live.clocks.waits[seat] = Wait(live.clocks.waits[seat].seconds)
        self._release(live)

    def hold_for_recap(self, live: LiveMatch, room: Address) -> list[Seat]:
        """Hold the clocks until a room has had its recap, and leave time to type a move again.

        Return the seats that must be asked again in private, since the recap will not name them.
        """
        now, players, to_ask = self.time.now(room), live.match.players, []
        for owner, clock in live.active_clocks():
            seconds = max(clock.time_left(now), _least_time(live, owner))
            if room in self._rooms_of(live, owner):
                clock.hold(seconds, now, is_announced=False)
            elif isinstance(owner, int) and players[owner].person.network == room.network:
                clock.hold(seconds, now, is_announced=True)
                to_ask.append(owner)
        return to_ask

    def check_holds(self, live: LiveMatch, now: float) -> bool:
        """Start clocks whose messages have arrived. Return whether an awaited message is lost."""
        self._release(live)
        is_lost = False
        for owner, clock in live.held_clocks():
            if clock.due <= now + SLACK:
                is_explained = live.clocks.is_waiting(owner) or self._is_on_its_way(live, owner)
                is_lost = is_lost or not is_explained
                clock.hold(clock.time_left(now), now, is_announced=clock.is_announced)
        return is_lost

    def _release(self, live: LiveMatch) -> None:
        for owner, clock in live.held_clocks():
            is_free = clock.is_announced and not live.clocks.is_waiting(owner)
            if is_free and not self._is_on_its_way(live, owner):
                clock.release(self.time.now(live.match.room))

    def _rooms_of(self, live: LiveMatch, owner: Owner) -> Sequence[Address]:
        """Return the rooms that must be told before `owner`'s clock starts; none if secret."""
        rooms = self.settings.linked(live.match.room)
        if not isinstance(owner, int):
            return rooms
        if live.clocks.of[owner].is_secret:
            return ()
        network = live.match.players[owner].person.network
        return [room for room in rooms if room.network == network] or rooms

    def _is_on_its_way(self, live: LiveMatch, owner: Owner) -> bool:
        """Return whether the outbox still has something that a clock must wait for."""
        match, kinds, players = live.match, _told_by(owner), []
        if isinstance(owner, int):
            kinds = (*kinds, "secret")  # The room may be telling them how to get their hand.
            players = [match.players[owner]]
        elif owner == "timer" and live.clocks.of[owner].due > self.time.now(match.room) + SLACK:
            players = match.players  # But not for long, or a stream of secrets could stall it.
        if any(self.outbox.has(room, match.id, kinds) for room in self._rooms_of(live, owner)):
            return True
        people = {player.person.address for player in players} - self.presence.out_of_reach
        return any(self.outbox.has(to, match.id, ("hand", "secret")) for to in people)


def _told_by(owner: Owner) -> tuple[Kind, ...]:
    """Return the kinds of message whose delivery lets `owner`'s clock start."""
    return "vote" if owner == "vote" else "prompt", "recap"


def _least_time(live: LiveMatch, owner: Owner) -> float:
    seconds, increment = live.match.terms.time
    if owner == "vote":
        return 0
    if owner == "timer" or increment is not None:
        return _TIME_TO_RETYPE
    return (seconds or 0) * _WARNING_SHARE


def _warning(live: LiveMatch, seats: list[Seat], left: float) -> Line:
    names = listing(live.match.players[seat].name for seat in seats)
    return Line([Strong(f"{names}: {spell_duration(left)} left to move.")])
