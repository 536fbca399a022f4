"""Tells people again where their matches stand, when they may have missed that."""

from dataclasses import dataclass

from referee.core.engine.matches import Matches
from referee.core.engine.play.voting import Voting
from referee.core.engine.speech.private_news import PrivateNews
from referee.core.engine.speech.replies import Replies
from referee.core.engine.time.timekeeper import Timekeeper
from referee.core.match.disclosure import announced, has_secrets
from referee.core.match.live import LiveMatch
from referee.core.match.wording import own_standing, situation, suggestion
from referee.core.storage import runs
from referee.core.storage.store import room_key
from referee.core.values.documents import Bullets, Line, Span
from referee.core.values.durations import spell_duration
from referee.core.values.messages import Address, Person, Subject
from referee.core.values.text import sentence


@dataclass
class Recaps:
    matches: Matches
    replies: Replies
    news: PrivateNews
    timekeeper: Timekeeper
    votes: Voting

    def recap_room(self, room: Address, opening: str) -> None:
        """Post a summary of the room's running matches per thread; their clocks wait for it."""
        threads: dict[str | None, list[LiveMatch]] = {}
        for live in self.matches.open_in(room):
            if live.match.stage == "playing" and not live.match.is_between_computers:
                thread = live.match.thread if live.match.room == room else None
                threads.setdefault(thread, []).append(live)
        for thread, running in threads.items():
            self._recap(room, thread, running, opening)

    def _recap(
        self, room: Address, thread: str | None, running: list[LiveMatch], opening: str
    ) -> None:
        spans: list[Span] = [opening]
        for live in running:
            for seat in self.timekeeper.hold_for_recap(live, room):
                self.news.ask_in_secret(live, seat)
            spans += [" " if live is running[0] else " | ", self._standing(live)]
            subject = Subject(live.match.id, "recap")
            self.replies.withdraw([room], subject)
            self.replies.post(room, [], urgent=True, subject=subject, thread=thread)
            self.matches.save_clocks(live)
        if len(running) == 1:
            spans += suggestion(live, announced(live.prompts))
        self.replies.post(room, [Line(spans)], subject=subject, thread=thread)

    def repeat(self, live: LiveMatch) -> None:
        """Announce a match's position again, after a message needed to start a clock was lost."""
        self.replies.announce(live.match, self._standing(live), kind="recap")

    def _standing(self, live: LiveMatch) -> str:
        vote = f" {self.votes.describe(live)}" if live.match.vote else ""
        return f"{live.title}: {sentence(situation(live))}{vote}"

    def tell_of_restore(self, room: Address) -> bool:
        """Tell a room, once, that the store has gone back to a backup. Return whether it was told.

        Hands are sent again. A match with secrets may have shown its seed since the backup, so it
        no longer counts, and any of its players may cancel it.
        """
        store, now = self.matches.store, self.matches.time.wall()
        restore = runs.latest_restore(store)
        if restore is None or room_key(room) not in restore.untold:
            return False
        runs.note_told(store, restore, room_key(room))
        age = f" from {spell_duration(now - restore.as_of)} ago" if restore.as_of else ""
        news = f"I have been restored from a backup{age}, so whatever happened since is lost."
        self.replies.post(room, [news], urgent=True)
        self.recap_room(room, "Now:")
        for live in self.matches.open_in(room):
            match = live.match
            if match.room == room and match.has_started and has_secrets(live):
                match.is_exposed, match.recorded = True, False
                why = f"The secrets of {live.title} may have been shown since the backup"
                self.replies.announce(match, f"{why}, so it is unrated. Any player can !cancel it.")
                self.matches.save(live)
                for seat in match.humans():
                    self.news.send_hand(live, seat)
        return True

    def remind(self, person: Person, waited: float) -> bool:
        """Tell someone who is back where they are to move. Return whether there was anything.

        That is once for each position, in the matches that have `waited` so long for them.
        """
        lines = []
        for seating in self.matches.seatings(person, None):
            live = self.matches.load(seating.match)
            match, now = live.match, self.matches.time.now(live.match.room)
            seat = match.seat_of(person)
            if seat is None or match.room.private or match.paused or not live.required_of(seat):
                continue
            is_news = live.clocks.reminded.get(seat) != match.play.entries
            if is_news and live.clocks.moved_at + waited <= now:
                self.timekeeper.note_reminder(live, seat)
                self.matches.save_clocks(live)
                lines.append(own_standing(live, seat, now, private=True))
        if lines:
            self.replies.post(person.address, [Bullets([*lines], "You are to move")], urgent=True)
        return bool(lines)
