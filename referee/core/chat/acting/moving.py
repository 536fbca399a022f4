"""Plays a line of moves; or tells its player why not, or asks them what they meant."""

from collections.abc import Sequence
from dataclasses import dataclass

import structlog

from referee.core.chat.acting.meanings import Heard, Meaning
from referee.core.chat.call import ChatCall, Seated
from referee.core.chat.dialogue import questions
from referee.core.chat.dialogue.questions import MissingPart, Offer, OwnQuestion
from referee.core.chat.move_reader import MoveReader
from referee.core.contract.game import Move
from referee.core.decks.kinds import kind_of
from referee.core.engine.play.playing import make_move
from referee.core.grammar.parser import Reading
from referee.core.match import windows
from referee.core.match.disclosure import known_prompt, may_refuse_in_room, may_treat_players_apart
from referee.core.match.errands import Hint
from referee.core.match.live import LiveMatch
from referee.core.match.settings import over
from referee.core.match.wording import own_suggestion, situation
from referee.core.values.documents import Code, Line, Span
from referee.core.values.durations import spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import is_question, quoted, sentence

log = structlog.get_logger()

_JITTER = 2
"""The seconds by which the time at which a line was typed may be out."""


@dataclass
class Play(Meaning):
    """A chain of moves from a player in a running match."""

    call: ChatCall
    live: LiveMatch
    seat: Seat
    chain: Sequence[str]
    first: Reading | None
    """The first move's reading. The others must wait, as each changes what the next means."""
    mistake: str = ""
    """Why none of it can be played."""
    answers: OwnQuestion | None = None

    @property
    def is_legal_move(self) -> bool:
        return self.first is not None and self.first.move is not None and not self.hindrance()

    @property
    def keeps_question(self) -> bool:
        is_wrong_answer = isinstance(self.answers, MissingPart) and not self.is_legal_move
        return is_wrong_answer or self.first is None

    def act(self) -> Heard:
        """Play the line's moves in order, stopping to explain at one that is refused or unclear."""
        call, live, engine = self.call, self.live, self.call.engine
        call.take_seat(live, self.seat)
        if hindrance := self.hindrance():
            if hindrance == self._too_late():
                engine.timekeeper.note_too_late(live, self.seat)
                engine.matches.save_clocks(live)
            return self._stop(self.first, self.chain, 0, hindrance)
        left, played = list(self.chain), 0
        while left:
            reading = MoveReader(call, live, self.seat).read(left[0]) if played else self.first
            then = list(reading.then if reading else ())
            try:
                if too_long := self._too_long(played + len(left) + len(then)):
                    raise Refusal(too_long)
                self._play(reading, left[0])
            except Refusal as refusal:
                if played:
                    engine.play.advance(live)
                if not live.match.is_open:
                    return Heard.ANSWERED
                return self._stop(reading, left, played, str(refusal))
            left, played = then + left[1:], played + 1
        engine.play.advance(live)
        engine.matches.cache_on_commit(live)
        return Heard.ANSWERED

    def _play(self, reading: Reading | None, text: str) -> None:
        """Make the parsed move, or raise `Refusal`, with no message if `reading` has the reason."""
        call, live, list_kind = self.call, self.live, kind_of(self.live.rulebook)
        if reading is None:
            raise Refusal(not_a_move(text))
        if reading.move is None:
            if list_kind and reading.form is list_kind.form and reading.refusal:
                call.shelf.note_refused(list_kind, text, live.match.id)
            raise Refusal
        is_one_window = live.match.room.private or call.engine.settings.one_screen
        make_move(live, self.seat, reading.move, in_private=call.here.private and not is_one_window)
        if live.new_entries[-1].preparing or live.new_entries[-1].hidden:
            questions.drop(call)  # Such a move may leave the position looking the same.
        if list_kind:
            call.shelf.note_played(list_kind, reading)

    def hindrance(self) -> str:
        """Return why no move of the line can be played, whatever it is; or nothing."""
        live = self.live
        paused = f"{live.title} is paused. !resume carries on." if live.match.paused else ""
        mistimed = paused or self._too_early() or self._too_late()
        return self.mistake or self._too_long(len(self.chain)) or mistimed

    def _too_late(self) -> str:
        move = self.first.move if self.first else None
        return why_too_late(self.call, self.live, self.seat, type(move)) if move else ""

    def _too_early(self) -> str:
        """Return the refusal of a line that was typed before its player's prompt, if it was."""
        delay, asked_at = self.call.incoming.delay, self.live.clocks.asked_at.get(self.seat, 0)
        typed_at = self.call.engine.time.wall() - delay
        if delay < _JITTER or typed_at >= asked_at - _JITTER or not self.live.prompt_for(self.seat):
            return ""
        late = f"That took {spell_duration(delay)} to reach me, and play has gone on since."
        return f"{late} I have not played it: send it again if you still mean it."

    def _too_long(self, moves: int) -> str:
        most = self.call.engine.settings.limits.moves_in_chain
        return f"A line can chain at most {most} moves, not {moves}." if over(moves, most) else ""

    def is_secret(self, reading: Reading | None, text: str) -> bool:
        """Return whether a move is answered in private.

        That hangs on its words alone, never on a hand, so the room learns nothing from its silence.
        """
        live, scan = self.live, self.live.grammar.scan(text)
        return (
            (reading is not None and reading.is_secret)
            or (self.answers is not None and self.answers.is_secret)
            or (scan is not None and any(live.is_secret(form) for form, _ in scan.patterns))
            or not may_refuse_in_room(live, self.seat, reading.form.move if reading else None)
        )

    def _stop(self, reading: Reading | None, left: Sequence[str], played: int, why: str) -> Heard:
        call, live, seat = self.call, self.live, self.seat
        log.debug("refused", match=live.match.id, seat=seat)
        is_secret = self.is_secret(reading, left[0])
        label = f"Stopped at move {played + 1}. " if played else ""
        if reading and not why and (question := self._question(reading, left[1:])):
            question.is_secret = is_secret
            questions.keep(call, question, [Seated(live, seat)])
            # A late offer of what a hand rules out is kept all the same, or `!yes` would tell.
            if not (reading.is_late and reading.offer and reading.refusal):
                questions.ask(call, question, label=label)
            return Heard.REFUSED
        if not self.keeps_question:
            questions.drop(call)
        why = why or (reading.refusal if reading else "")
        spans = [why] if why else self._why_not_open(private=is_secret or call.here.private)
        call.tell_player([live.match.id], spans, is_secret, label)
        return Heard.REFUSED

    def _question(self, reading: Reading, rest: Sequence[str]) -> OwnQuestion | None:
        then = [*reading.then, *rest]
        if reading.gap:
            return MissingPart(gap=reading.gap, then=then, wording=[reading.refusal])
        if not reading.offer:
            return None
        ending = "? Say yes, and I play the rest too." if rest else "? Say yes."
        moves = Code("; ".join([reading.offer, *reading.then]))
        wording: list[Span] = ["Did you mean: ", moves, ending]
        return Offer(
            text=reading.offer,
            move=self.live.rulebook.encode(reading.offered) if reading.offered else None,
            then=then,
            mends=self.answers if isinstance(self.answers, MissingPart) else None,
            wording=[reading.refusal] if reading.refusal else wording,
        )

    def _why_not_open(self, *, private: bool) -> list[Span]:
        live, seat = self.live, self.seat
        prompt = known_prompt(live, seat, private=private)
        now = situation(live, seat if private else None)
        if prompt is None:
            is_out = live.game.is_out(live.state, seat)
            return [sentence(f"{'You are out' if is_out else 'It is not your move'}: {now}")]
        reason = prompt.closed or f"You cannot do that now: {now}"
        return [sentence(reason), *own_suggestion(live, seat, private=private)]


@dataclass
class Pass(Meaning):
    """A player's word that they have no answer in the open window."""

    call: ChatCall
    live: LiveMatch
    seat: Seat

    def act(self) -> Heard:
        call, live, engine = self.call, self.live, self.call.engine
        call.take_seat(live, self.seat)
        if why := why_too_late(call, live, self.seat, None):
            engine.timekeeper.note_too_late(live, self.seat)
            engine.matches.save_clocks(live)
            call.tell_player([live.match.id], [why], not may_treat_players_apart(live.match))
            return Heard.REFUSED
        engine.play.pass_window(live, self.seat)
        return Heard.ANSWERED


@dataclass
class FirstMove(Meaning):
    """A move by which someone takes a seat in a match with open seating."""

    call: ChatCall
    match: int
    move: Move

    def act(self) -> Heard:
        engine = self.call.engine
        engine.seats.enter_by_move(engine.matches.load(self.match), self.call.person, self.move)
        return Heard.ANSWERED


def why_too_late(call: ChatCall, live: LiveMatch, seat: Seat, kind: type[Move] | None) -> str:
    if live.clocks.ended is None:
        return ""
    typed_at = call.engine.time.now(live.match.room) - call.incoming.delay
    return windows.why_too_late(live, seat, kind, typed_at)


def offer_hint(call: ChatCall, live: LiveMatch, seat: Seat, hint: Hint) -> None:
    """Send a hint privately, letting "yes" play its move unless another question is pending."""
    newer = questions.stored(call)
    is_free = newer is None or (isinstance(newer, Offer) and newer.is_hint)
    move = hint.move if is_free else None
    line = Line([*hint.line.spans, " | Say yes here to play it."]) if move else hint.line
    document = call.engine.replies.saying_which(live.match, call.person.address, [line])
    message = call.reply_in_private(*document)
    if move:
        text, encoded = live.grammar.write(move, live.scope(seat)), live.rulebook.encode(move)
        offer = Offer(text=text, move=encoded, wording=line.spans, is_secret=True, is_hint=True)
        questions.keep(call, offer, [Seated(live, seat)])
        message.ask(offer.id, [call.person])


def not_a_move(text: str) -> str:
    if is_question(text) or text.lower().startswith(("what", "why ", "how ")):
        return "I cannot answer that, but !rules WORD searches the rules, and !help has more."
    return f"{quoted(text.strip())} is not a move. !moves lists them."
