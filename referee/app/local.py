"""A referee with one room and no network, driven a line at a time: for pipes and for tests."""

from collections.abc import Iterator
from functools import partial

from referee.app import exports
from referee.computer import search
from referee.computer.hints import hint_for
from referee.core.engine.engine import Export
from referee.core.referee import Referee
from referee.core.values.messages import Address, Attachment, Incoming, Outgoing, Person
from referee.pages.making import page_of

NETWORK = "terminal"
ROOM = Address(NETWORK, "table")


def person(name: str) -> Person:
    return Person(NETWORK, name.casefold(), name)


def anyone_called(room: Address, name: str) -> list[Person]:
    """Here anyone can speak, so every name is somebody's."""
    return [person(name)]


def said(name: str, text: str, *, private: bool = False) -> Incoming:
    """A line as a transport would hand it over. `referee: ...` is addressed to us."""
    addressed = text[:8].lower() in ("referee:", "referee,")
    text = text[8:].strip() if addressed else text
    return Incoming(person(name), None if private else ROOM, text, addressed)


def catch_up(referee: Referee) -> None:
    """Do all that is due, and let computer players finish their moves."""
    while True:
        due = referee.next_tick()
        if due is not None and due <= referee.engine.time.wall():
            referee.tick()
        elif question := next(referee.questions(), None):
            referee.answer(question, partial(search.choose, question))
        elif referee.engine.hints:
            request = referee.engine.hints[0]
            live = referee.engine.matches.read(request.match)
            referee.give_hint(request, live.match.entries, partial(hint_for, live, request.seat))
        elif referee.engine.exports:
            export = referee.engine.exports.pop(0)
            exports.answer(referee, export, partial(_page, referee, export))
        else:
            return


def _page(referee: Referee, export: Export) -> Attachment:
    return page_of(*exports.material(referee, export))


def replies(referee: Referee) -> Iterator[Outgoing]:
    """What is waiting, the room's first. Each is forgotten only once the caller has had it."""
    queues = referee.outbox.queues(NETWORK)
    for address in sorted(queues, key=lambda address: address.private):
        for message in queues[address]:
            yield message
            referee.delivery.sent(message)
