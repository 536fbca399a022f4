"""Puts the questions that are not about one move, and does what a yes or a no to any asks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from referee.core.chat.acting.meanings import Heard, Meaning
from referee.core.chat.acting.playing import Play
from referee.core.chat.call import ChatCall
from referee.core.chat.dialogue import questions
from referee.core.chat.dialogue.questions import (
    Ballot,
    Invitation,
    Offer,
    OwnQuestion,
    Question,
    Request,
    WhichMatch,
)
from referee.core.chat.move_reader import MoveReader
from referee.core.engine import leaving, play, seating, votes
from referee.core.match.live import LiveMatch
from referee.core.values.documents import Code, Line
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import listing, safe_name

_REQUESTS = {"undo": "Ask to undo your last move?", "resign": "Resign the match?"}
_REMINDED = "reminded of"


@dataclass
class Ask(Meaning):
    """A line that gets a question. The first of `seats` is the one that is spoken to."""

    call: ChatCall
    question: OwnQuestion
    seats: Sequence[tuple[LiveMatch, Seat]]

    def act(self) -> Heard:
        questions.keep(self.call, self.question, self.seats)
        _put(self.call, self.question, *self.seats[0])
        return Heard.ANSWERED


@dataclass
class AskAgain(Meaning):
    """A failed try at answering."""

    call: ChatCall
    question: OwnQuestion

    def act(self) -> Heard:
        live, seat = replace(self.call, match_id=self.question.match).seated()
        _put(self.call, self.question, live, seat, "I did not follow that. ")
        return Heard.REFUSED

    def keeps_question(self) -> bool:
        return True


def _put(
    call: ChatCall, question: OwnQuestion, live: LiveMatch, seat: Seat, opening: str = ""
) -> None:
    label = call.label_for(live, seat, is_secret=question.is_secret)
    if isinstance(question, WhichMatch):  # It is about no one match.
        label = (
            "" if question.is_secret or call.here.private else f"{live.match.players[seat].name}: "
        )
    questions.ask(call, question, label + opening)


def ask_to_confirm(call: ChatCall, live: LiveMatch, seat: Seat, request: str) -> Ask:
    question = Request(topic=request, wording=[f"{_REQUESTS[request]} Say yes."])
    return Ask(call, question, [(live, seat)])


def ask_which_match(
    call: ChatCall, seats: Sequence[tuple[LiveMatch, Seat]], *, is_secret: bool = False
) -> Ask:
    seats, labels = sorted(seats, key=lambda each: each[0].match.id), []
    for live, own in seats:
        others = (name for seat, name in enumerate(live.game.table.names) if seat != own)
        labels.append(f"{live.match.id} ({listing(others, most=2) or live.rulebook.info.title})")
    wording = f"Which match: {listing(labels, 'or')}? Say its number."
    return Ask(call, WhichMatch(line=call.text, wording=[wording], is_secret=is_secret), seats)


def answer(call: ChatCall, question: Question, *, is_yes: bool) -> Meaning:
    """Return what a yes or a no to an open question means."""
    if not (is_yes and isinstance(question, Offer)):
        return _Settle(call, question, is_yes)
    live, seat = next(each for each in call.seats() if each[0].match.id == question.match)
    reader = MoveReader(call, live, seat)
    try:
        move = question.move and live.rulebook.decode_move(question.move)
    except msgspec.ValidationError:  # The game has been upgraded since.
        move = None
    first = reader.checked(move) if move else reader.read(question.text)
    return Play(call, live, seat, [question.text, *question.then], first, answers=question)


@dataclass
class _Settle(Meaning):
    call: ChatCall
    question: Question
    is_yes: bool

    def act(self) -> Heard:
        call, engine, question = self.call, self.call.engine, self.question
        if isinstance(question, Invitation):
            self._answer_invitation(engine.matches.load(question.match))
            return Heard.ANSWERED
        live, seat = replace(call, match_id=question.match).seated()
        if not isinstance(question, OwnQuestion):
            (votes.agree if self.is_yes else votes.decline)(engine, live, seat)
            return Heard.ANSWERED
        questions.drop(call)
        if not self.is_yes:
            label = call.label_for(live, seat, is_secret=question.is_secret)
            call.tell_player(
                Line(["All right, I did nothing."]), label, is_secret=question.is_secret
            )
        elif question.topic == "resign":
            leaving.leave(engine, live, seat, for_good=False)
        else:
            votes.propose(engine, live, "undo", call.person)
        return Heard.ANSWERED

    def _answer_invitation(self, live: LiveMatch) -> None:
        call = self.call
        if self.is_yes:
            seating.enter(call.engine, live, call.person)
        elif live.match.tournament:
            raise Refusal("A pairing cannot be declined. To drop out: !tournament leave")
        else:
            play.cancel(call.engine, live, f"{live.match.name_for(call.name)} declines.")


@dataclass
class Remind(Meaning):
    """A bare answer that came too late. In a room, it gets one reminder for each question."""

    call: ChatCall
    waiting: Sequence[Question]
    command: str

    def act(self) -> Heard:
        call, waiting = self.call, self.waiting
        if not call.here.private:
            reminded = call.notes.get(_REMINDED, list[str]) or []
            shared = [each for each in waiting if isinstance(each, Ballot | Invitation)]
            waiting = [each for each in shared if each.id not in reminded]
            if not waiting:
                return Heard.IGNORED
            call.notes.put(_REMINDED, [each.id for each in shared])
        opening = "If" if call.here.private else f"{safe_name(call.name)}: if"
        what = listing(map(described, waiting), "or")
        call.reply_for_play(
            Line([f"{opening} that was for {what}, say ", Code(f"!{self.command}")])
        )
        return Heard.ANSWERED


def described(question: Question) -> str:
    """Name a question, without a word of any move that it offers."""
    if isinstance(question, Ballot):
        return f"the {question.topic} vote in match {question.match}"
    if isinstance(question, Invitation):
        return f"{question.inviter}'s {question.topic}, match {question.match}"
    what = (
        "the move that I offered" if isinstance(question, Offer) else f"asking to {question.topic}"
    )
    return f"{what} in match {question.match}"
