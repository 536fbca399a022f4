"""The question that the referee last put to a person. It is stored, so it survives a restart."""

from collections.abc import Iterable

from referee.core.chat.call import ChatCall
from referee.core.engine.engine import Engine
from referee.core.grammar.parser import Gap
from referee.core.match.live import LiveMatch
from referee.core.storage.outbox import new_id
from referee.core.storage.store import person_scope
from referee.core.values.messages import Address, Person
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
    is_hint: bool = False
    match: int = 0
    position: str = ""
    votes: int = 0
    """The match's count of votes at the time, which tells whether one has come since."""
    elsewhere: list[str] = []
    """Likewise, the votes and challenges of other matches that were waiting then."""
    id: str = ""
    line: str = ""
    """Words that fit several matches, and wait for the number of one."""
    among: dict[int, str] = {}
    """Those matches, with their positions."""


def keep(call: ChatCall, live: LiveMatch, seat: Seat, asked: Asked) -> None:
    asked.match, asked.position = live.match.id, _position(live, seat)
    asked.votes, asked.id = live.match.votes, f"{live.match.id}/{new_id()}"
    asked.elsewhere = _waiting_elsewhere(call, live.match.id, live.match.room)
    call.keep_note(_NOTE, asked)


def is_latest(call: ChatCall, live: LiveMatch, seat: Seat, asked: Asked) -> bool:
    """Whether no vote or challenge that has come since is waiting for them."""
    match = live.match
    if match.vote and seat in match.vote.waiting and asked.votes != match.votes:
        return False
    return set(_waiting_elsewhere(call, match.id, call.here)) <= set(asked.elsewhere)


def votes_elsewhere(call: ChatCall, match_id: int) -> list[str]:
    ids = (seating.match for seating in call.seatings() if seating.match != match_id)
    others = (call.engine.matches.read(id).match for id in ids)
    return [m.vote_id() for m in others if m.vote and m.seat_of(call.person) in m.vote.waiting]


def _waiting_elsewhere(call: ChatCall, match_id: int, room: Address) -> list[str]:
    lobbies = (live.match for live in call.invitations(room))
    return votes_elsewhere(call, match_id) + [str(m.id) for m in lobbies if m.is_challenge]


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
    if not asked or (asked.match, asked.position) != (live.match.id, _position(live, seat)):
        return None
    # An answer in the room would be treated unlike anyone else's, and so tell of a hidden prompt.
    is_telling = asked.is_secret and live.match.has_hidden_prompts
    # They never tried to make a hint's move, so a yes in the room may well be for someone else.
    may_be_talk = asked.is_hint and not call.engine.settings.one_screen
    return None if call.incoming.room and (is_telling or may_be_talk) else asked


def _position(live: LiveMatch, seat: Seat) -> str:
    """While all choose their decks at once, another's choice changes nothing for this player."""
    prompt = live.prompt_for(seat)
    heard = live.match.entries - live.match.silent_entries
    return prompt.text if prompt and prompt.preparing else str(heard)
