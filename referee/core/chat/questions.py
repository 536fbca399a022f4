"""The question that the referee last put to a person. It is stored, so it survives a restart."""

from collections.abc import Iterable

from referee.core.chat.call import ChatCall
from referee.core.engine.engine import Engine
from referee.core.grammar.parser import Gap
from referee.core.match.live import LiveMatch
from referee.core.storage.outbox import new_id
from referee.core.storage.store import person_scope
from referee.core.values.messages import Person
from referee.core.values.records import Record, Seat

_NOTE = "question"


class Asked(Record, omit_defaults=True):
    """A move or a command that waits for a yes, or a move that waits for one of its parts."""

    offer: str = ""
    command: str = ""
    gap: Gap | None = None
    then: list[str] = []
    """The moves that were to follow."""
    is_secret: bool = False
    match: int = 0
    position: str = ""
    votes: int = 0
    """The match's count of votes at the time, which tells whether one has come since."""
    id: str = ""
    line: str = ""
    """Words that fit several matches, and wait for the number of one."""
    among: dict[int, str] = {}
    """Those matches, with their positions."""


def keep(call: ChatCall, live: LiveMatch, seat: Seat, asked: Asked) -> None:
    asked.match, asked.position = live.match.id, _position(live, seat)
    asked.votes, asked.id = live.match.votes, f"{live.match.id}/{new_id()}"
    call.keep_note(_NOTE, asked)


def keep_line(call: ChatCall, seats: Iterable[tuple[LiveMatch, Seat]]) -> None:
    among = {live.match.id: _position(live, seat) for live, seat in seats}
    call.keep_note(_NOTE, Asked(line=call.text, among=among))


def line_for(call: ChatCall, match: int) -> str:
    """The words that wait for that number, if none of their matches has moved on."""
    asked = latest(call)
    if asked is None or match not in asked.among:
        return ""
    now = {live.match.id: _position(live, seat) for live, seat in call.seats()}
    return asked.line if asked.among.items() <= now.items() else ""


def forget(call: ChatCall) -> None:
    if latest(call):
        call.keep_note(_NOTE, None)


def latest(call: ChatCall) -> Asked | None:
    """It may have closed since."""
    return call.note(_NOTE, Asked)


def was_asked(engine: Engine, person: Person) -> bool:
    return engine.store.recall(person_scope(person), _NOTE, Asked) is not None


def open_in(call: ChatCall, live: LiveMatch, seat: Seat) -> Asked | None:
    asked = latest(call)
    is_open = asked and (asked.match, asked.position) == (live.match.id, _position(live, seat))
    # An answer in the room would be treated unlike anyone else's, and so tell of a hidden prompt.
    is_telling = asked and asked.is_secret and live.match.has_hidden_prompts and call.incoming.room
    return asked if is_open and not is_telling else None


def _position(live: LiveMatch, seat: Seat) -> str:
    """While all choose their decks at once, another's choice changes nothing for this player."""
    prompt = live.prompt_for(seat)
    heard = live.match.entries - live.match.silent_entries
    return prompt.text if prompt and prompt.preparing else str(heard)
