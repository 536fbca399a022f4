"""A referee with one room and no network, driven a line at a time: for pipes and for tests."""

from collections.abc import Iterator
from functools import partial

from referee.app import exports, playtests
from referee.computer import search
from referee.computer.hints import hint_for
from referee.core.referee import Referee, Rooms
from referee.core.values.messages import Address, Incoming, Outgoing, Person

NETWORK = "terminal"
ROOM = Address(NETWORK, "table")


def person(name: str) -> Person:
    return Person(NETWORK, name.casefold(), name)


class Everyone(Rooms):
    """The people at a terminal, where anyone can speak, so that every name is somebody's."""

    def people(self, room: Address, name: str) -> list[Person]:
        return [person(name)]


def said(name: str, text: str, *, private: bool = False) -> Incoming:
    """Build an incoming message from `name`; a leading `referee:` marks it as sent to us."""
    addressed = text[:8].lower() in ("referee:", "referee,")
    text = text[8:].strip() if addressed else text
    return Incoming(person(name), None if private else ROOM, text, addressed)


def catch_up(referee: Referee) -> None:
    """Run due timers, computer moves and errands until none is left waiting."""
    while True:
        due = referee.next_tick()
        if due is not None and due <= referee.now():
            referee.tick()
        elif question := next(referee.questions(), None):
            referee.answer(question, partial(search.choose, question))
        elif referee.errands.hints:
            request = referee.errands.hints[0]
            live = referee.position(request.match)
            referee.give_hint(
                request, live.match.play.entries, partial(hint_for, live, request.seat)
            )
        elif referee.errands.exports:
            exports.make_here(referee, referee.errands.exports.pop(0))
        elif referee.errands.pictures:
            exports.make_here(referee, referee.errands.pictures.pop(0))
        elif referee.errands.playtests:
            playtests.run_here(referee, referee.errands.playtests.pop(0))
        else:
            return


def replies(referee: Referee) -> Iterator[Outgoing]:
    """Yield the waiting replies, the room's first, and mark each as sent after its yield."""
    queues = referee.outbox.queues(NETWORK)
    for address in sorted(queues, key=lambda address: address.private):
        for message in queues[address]:
            yield message
            referee.delivery.sent(message)
