"""The questions that can be open to a person.

Votes and invitations are parts of their matches. Besides those, a person has at most one question
of their own, which is stored, and is open until the position in which it was asked has changed.
"""

from collections.abc import Sequence

from referee.core.chat.call import ChatCall, Seated
from referee.core.grammar.gaps import Gap
from referee.core.match.disclosure import may_treat_players_apart
from referee.core.match.live import LiveMatch
from referee.core.storage.outbox import new_id
from referee.core.values.documents import Span
from referee.core.values.records import Record, Seat
from referee.core.values.text import listing

_NOTE = "own question"


class Question(Record, tag=True, kw_only=True, omit_defaults=True):
    id: str = ""
    """What a message that asks it is marked with."""
    match: int = 0
    topic: str = ""
    """The word that picks it out after `!yes`. It is empty if a yes cannot answer it."""
    about: str = ""
    """What it is called in a list of several. The room may hear that, so it names no card."""


class Ballot(Question):
    """A vote that waits for the person."""


class Invitation(Question):
    """A challenge, a rematch or a pairing that waits for the person."""


class EntryOffer(Invitation):
    """An organiser's offer of a place in a tournament. It is about no match."""

    tournament: int = 0


class OwnQuestion(Question, kw_only=True):
    wording: list[Span] = []
    is_secret: bool = False
    is_private: bool = False
    """Whether it was asked in private, so that a bare word in a room is for someone else."""
    positions: dict[int, str] = {}
    """How each match that it is about stood when it was asked."""


class Offer(OwnQuestion, kw_only=True):
    """A move that waits for a yes."""

    topic: str = "move"
    about: str = "the move that I offered"
    text: str
    move: bytes | None
    """The move, encoded. Words that are no legal move get their refusal only after the yes."""
    then: list[str] = []
    """The moves that were to follow, which can be read only once this one is played."""
    is_hint: bool = False
    mends: "MissingPart | None" = None
    """The question that it is a misspelt answer to, which can still be answered."""


class MissingPart(OwnQuestion, kw_only=True):
    gap: Gap
    then: list[str] = []


class Request(OwnQuestion, kw_only=True):
    """A wish to `undo` or to `resign`, which is its topic, that waits for a yes."""

    votes: int
    """How many votes its match had had. A `!yes` that is too late for another must not resign."""


class WhichMatch(OwnQuestion, kw_only=True):
    """A line that fits several matches, and waits for the number of one."""

    line: str


def keep(call: ChatCall, question: OwnQuestion, seats: Sequence[Seated]) -> None:
    """Store this as the caller's pending question about these matches, replacing any other."""
    question.positions = {live.match.id: _position(live, seat) for live, seat in seats}
    question.is_private = call.here.private and not call.engine.settings.one_screen
    question.match = seats[0].live.match.id
    question.id = f"{question.match}/{new_id()}"
    call.notes.put(_NOTE, question)


def ask(call: ChatCall, question: OwnQuestion, opening: str = "", label: str = "") -> None:
    """Send the caller a stored question after `opening`; `label` replaces the `alice: ` prefix."""
    spans = [opening, *question.wording] if opening else question.wording
    message = call.tell_player(question.positions, spans, question.is_secret, label)
    message.ask(question.id, [call.person])


def stored(call: ChatCall) -> OwnQuestion | None:
    """Return the question last stored for the caller alone, even if out of date, or `None`."""
    question: OwnQuestion | None = call.notes.get(_NOTE, _AnyOwn)  # type: ignore[arg-type]
    return question


_AnyOwn = Offer | MissingPart | Request | WhichMatch


def drop(call: ChatCall) -> None:
    if stored(call):
        call.notes.put(_NOTE, None)


def open_to(call: ChatCall) -> list[Question]:
    """Return the pending question, votes and invitations that the caller can answer here."""
    seats, own = call.seats(), stored(call)
    found: list[Question] = [own] if own and _is_open(own, call, seats) else []
    for live, seat in seats:
        match, vote = live.match, live.match.vote
        if vote and seat in vote.waiting:
            about = f"the {vote.motion} vote in match {match.id}"
            found.append(Ballot(id=match.vote_id(), match=match.id, topic=vote.motion, about=about))
    for match in (live.match for live in call.invitations(call.here)):
        kind = "challenge" if match.lobby.is_challenge else "rematch"
        topic = "pairing" if match.series.tournament else kind
        others = [p.name for p in match.lobby.invited if p.person.key != call.person.key]
        about = f"the {topic} with {listing(others, most=2)}"
        found.append(Invitation(id=match.invitation_id(), match=match.id, topic=topic, about=about))
    for event in call.engine.organiser.open_in(call.here):
        if any(person.key == call.person.key for person in event.asked):
            about = f"entering tournament {event.id}"
            found.append(
                EntryOffer(
                    id=event.offer_id(), topic=f"t{event.id}", about=about, tournament=event.id
                )
            )
    return [each for each in found if call.match_id in (None, each.match)]


def awaited_of(call: ChatCall) -> set[object]:
    """Return ids of the caller's open votes, invitations and match positions, to spot changes."""
    matches = [live.match for live, _ in call.seats()]
    shared = [each.id for each in open_to(call) if not isinstance(each, OwnQuestion)]
    return {*shared, *((match.id, match.play.entries) for match in matches)}


def _is_open(question: OwnQuestion, call: ChatCall, seats: list[Seated]) -> bool:
    seats = [each for each in seats if each.live.match.id in question.positions]
    if question.positions != {live.match.id: _position(live, seat) for live, seat in seats}:
        return False
    match = seats[0].live.match
    if isinstance(question, Request) and match.votes > question.votes and not match.vote:
        return False
    # An answer in the room would be treated unlike anyone else's, and so tell of a hidden prompt.
    is_telling = question.is_secret and not all(
        may_treat_players_apart(s.live.match) for s in seats
    )
    # They never tried to make a hint's move, so a yes in the room may well be for someone else.
    is_hint = isinstance(question, Offer) and question.is_hint
    return call.here.private or not (
        is_telling or (is_hint and not call.engine.settings.one_screen)
    )


def _position(live: LiveMatch, seat: Seat) -> str:
    """Return a token that changes with the position, but not with another's choice of deck."""
    prompt = live.prompt_for(seat)
    return prompt.text if prompt and prompt.preparing else str(live.match.play.heard_entries)
