"""Puts the questions that are not about one move, and does what a yes or a no to any asks."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from referee.core.chat.acting.meanings import Heard, Meaning
from referee.core.chat.acting.moving import Play
from referee.core.chat.call import ChatCall, Seated
from referee.core.chat.dialogue import questions
from referee.core.chat.dialogue.questions import Offer, OwnQuestion, Question, WhichMatch
from referee.core.chat.move_reader import MoveReader
from referee.core.grammar.parser import Reading
from referee.core.values.documents import Code, Line
from referee.core.values.errors import Refusal
from referee.core.values.text import listing, safe_name

_REMINDED = "reminded of"


@dataclass
class Ask(Meaning):
    """A line that gets a question about these seats. With none, it gets its open question again."""

    call: ChatCall
    question: OwnQuestion
    seats: Sequence[Seated] = ()

    @property
    def keeps_question(self) -> bool:
        return not self.seats

    def act(self) -> Heard:
        if self.seats:
            questions.keep(self.call, self.question, self.seats)
        questions.ask(self.call, self.question, "" if self.seats else "I did not follow that. ")
        return Heard.REFUSED


def ask_which_match(call: ChatCall, seats: Sequence[Seated], *, is_secret: bool = False) -> Ask:
    seats, labels = sorted(seats, key=lambda each: each.live.match.id), []
    for live, own in seats:
        others = (name for seat, name in enumerate(live.game.table.names) if seat != own)
        labels.append(f"{live.match.id} ({listing(others, most=2) or live.rulebook.info.title})")
    wording = f"Which match: {listing(labels, 'or')}? Say its number."
    return Ask(call, WhichMatch(line=call.text, wording=[wording], is_secret=is_secret), seats)


def answer(call: ChatCall, question: Question, *, is_yes: bool) -> Meaning:
    """Return the action for a yes or no: play an accepted move, or else settle the question."""
    if not (is_yes and isinstance(question, Offer)):
        return Settle(call, question, is_yes)
    live, seat = call.seat_in(question.match)
    reader = MoveReader(call, live, seat)
    try:
        move = live.rulebook.decode_move(question.move) if question.move else None
    except msgspec.ValidationError:  # The game has been upgraded since.
        move = None
    first = reader.checked(move) if move else reader.read(question.text)
    if first and first.offer == question.text:  # Words that are no move are not offered twice.
        first = Reading(first.form, refusal=f"I cannot play that. Type: {first.form.usage()}")
    return Play(call, live, seat, [question.text, *question.then], first, answers=question)


@dataclass
class Settle(Meaning):
    call: ChatCall
    question: Question
    is_yes: bool

    def act(self) -> Heard:
        call, engine, question = self.call, self.call.engine, self.question
        if isinstance(question, questions.EntryOffer):
            self._settle_entry(question.tournament)
            return Heard.ANSWERED
        live = engine.matches.load(question.match)
        if isinstance(questions.stored(call), questions.Request):
            questions.drop(call)  # A `!yes` that is said twice must not resign.
        if isinstance(question, OwnQuestion):
            self._settle_own(question)
        elif isinstance(question, questions.Ballot):
            vote = engine.votes.agree if self.is_yes else engine.votes.decline
            vote(*call.seat_in(question.match))
        elif self.is_yes:
            engine.seats.enter(live, call.person)
        elif live.match.series.tournament:
            raise Refusal("A pairing cannot be declined. To drop out: !tournament leave")
        else:
            engine.play.cancel(live, f"{live.match.name_for(call.name)} declines.")
        return Heard.ANSWERED

    def _settle_entry(self, id: int) -> None:
        organiser, person = self.call.engine.organiser, self.call.person
        tournament = organiser.tournaments.get(id)
        if self.is_yes:
            organiser.enter(tournament, person)
        else:
            organiser.withdraw_offer(tournament, person)
            organiser.tell(tournament, f"{safe_name(person.name)} stays out of tournament {id}.")

    def _settle_own(self, question: OwnQuestion) -> None:
        call, (live, seat) = self.call, self.call.seat_in(question.match)
        questions.drop(call)
        if not self.is_yes:
            call.tell_player([live.match.id], ["All right, I did nothing."], question.is_secret)
        elif question.topic == "resign":
            call.engine.leaving.leave(live, seat, for_good=False)
        else:
            call.engine.votes.propose(live, "undo", call.person)


@dataclass
class Remind(Meaning):
    """A bare answer that came too late. In a room, it gets one reminder for each question."""

    call: ChatCall
    waiting: Sequence[Question]
    command: str

    def act(self) -> Heard:
        call, waiting, opening = self.call, self.waiting, "If"
        if not call.here.private:
            reminded = call.notes.get(_REMINDED, list[str]) or []
            call.notes.put(_REMINDED, [each.id for each in waiting])
            waiting = [each for each in waiting if each.id not in reminded]
            opening = f"{safe_name(call.name)}: if"
        if not waiting:
            return Heard.IGNORED
        opening += f" that was for {listing((each.about for each in waiting), 'or')}, say "
        call.reply_for_play(Line([opening, Code(f"!{self.command}")]))
        return Heard.ANSWERED
