"""Decides who gets a picture with a change of turn. It is a luxury, so a backlog gets none."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.core.engine.speech.replies import Replies
from referee.core.match.errands import Errands, PictureRequest
from referee.core.match.live import LiveMatch
from referee.core.match.settings import Settings
from referee.core.storage.outbox import Outbox
from referee.core.values.messages import Address, Subject

MOST_WAITING = 10
"""The most pictures that wait to be drawn, and the most replies that one will queue behind."""


@dataclass
class Illustrator:
    settings: Settings
    afterwards: Callable[[Callable[[], None]], None]
    """What runs a chore once the transaction has committed."""
    replies: Replies
    outbox: Outbox
    errands: Errands

    def rooms_to_show(self, live: LiveMatch) -> list[Address]:
        """Return the rooms that want a picture: by the match's word, the room's or the game's."""
        rooms, settings = [], self.settings
        for room in settings.linked(live.match.room):
            own = settings.rooms.get(room)
            is_usual = live.rulebook.info.pictures and room.network in settings.file_networks
            choices = live.match.terms.conditions.pictures, own and own.pictures, is_usual
            is_wanted = next(choice for choice in choices if choice is not None)
            if is_wanted and settings.can_send_files(room):
                rooms.append(room)
        return [room for room in rooms if self.outbox.count(room.network) < MOST_WAITING]

    def note_turn(self, live: LiveMatch) -> None:
        """Ask for a picture of the new position, and take back any unsent one of the last."""
        if live.match.is_between_computers or not (rooms := self.rooms_to_show(live)):
            return
        self.replies.withdraw(rooms, Subject(live.match.id, "picture"))
        request, waiting = PictureRequest(live.match.id), self.errands.pictures
        if request not in waiting and len(waiting) < MOST_WAITING:
            self.afterwards(lambda: waiting.append(request))
