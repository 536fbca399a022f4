"""Votes: how a match's players agree on something, and what each motion then does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.core.contract.game import Move, Outcome
from referee.core.engine.matches import Matches
from referee.core.engine.play.playing import Playing
from referee.core.engine.speech.presence import Presence
from referee.core.engine.speech.replies import Replies
from referee.core.engine.time.timekeeper import Timekeeper
from referee.core.match.disclosure import may_treat_players_apart
from referee.core.match.live import LiveMatch
from referee.core.match.record import Level, Match, Motion, Player, Vote
from referee.core.values.documents import Code, Line
from referee.core.values.durations import spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.records import Seat
from referee.core.values.text import listing

_SHORTEST, _LONGEST = 120, 86400


class _Rule(NamedTuple):
    asks: str
    needs_the_absent: bool = False
    """Whether players who have gone are asked too, because it could cost them the match."""
    needs_a_yes: bool = False
    """Whether the proposer must confirm it, if there is nobody else to ask."""
    unstoppable: bool = False
    """Whether it displaces any other vote, and the others can only hasten it."""


_RULES: dict[Motion, _Rule] = {
    "undo": _Rule("asks to undo their last move", needs_the_absent=True),
    "draw": _Rule("offers a draw", needs_the_absent=True, needs_a_yes=True),
    "cancel": _Rule("asks to cancel the match", needs_the_absent=True),
    "pause": _Rule("asks to pause"),
    "resume": _Rule("asks to resume", needs_the_absent=True, unstoppable=True),
    "kick": _Rule("asks to kick {subject}"),
    "claim": _Rule("claims {subject}'s seat"),
    "handover": _Rule("asks to hand their seat to a computer", needs_the_absent=True),
    "adjustment": _Rule("asks to decide it by hand{subject}"),
}


@dataclass
class Voting:
    matches: Matches
    replies: Replies
    presence: Presence
    timekeeper: Timekeeper
    play: Playing

    def propose(
        self,
        live: LiveMatch,
        motion: Motion,
        proposer: Person,
        subject: Seat | None = None,
        level: Level | None = None,
    ) -> None:
        """Open a vote on a motion or, if the same vote awaits the proposer, count them as a yes."""
        match, rule, seat = live.match, _RULES[motion], live.match.seat_of(proposer)
        self._check_makes_sense(live, motion, seat)
        if vote := match.vote:
            if (vote.motion, vote.subject) == (motion, subject) and seat in vote.waiting:
                self.agree(live, seat)
                return
            if vote.motion == motion or not rule.unstoppable:
                raise Refusal(f"One vote at a time: {self.describe(live)}")
        voters = [
            other
            for other in live.contenders()
            if other not in (seat, subject) and match.players[other].is_human
            if rule.needs_the_absent or not self.presence.is_gone(match, match.players[other])
        ]
        if not voters and rule.needs_a_yes and seat is not None:
            voters = [seat]
        self._open(live, Vote(motion, proposer, voters, subject, level, vouched=bool(voters)))

    def propose_adjustment(
        self, live: LiveMatch, seat: Seat, adjustment: Move, voters: list[Seat]
    ) -> None:
        if live.match.vote:
            raise Refusal(f"One vote at a time: {self.describe(live)}")
        proposer, encoded = live.match.players[seat].person, live.rulebook.encode(adjustment)
        self._open(live, Vote("adjustment", proposer, voters, adjustment=encoded))

    def _open(self, live: LiveMatch, vote: Vote) -> None:
        match, seat = live.match, live.match.seat_of(vote.proposer)
        match.vote = vote
        match.votes += 1
        half_a_clock = (match.terms.time.seconds or 0) / 2
        self.timekeeper.time_vote(live, min(max(_SHORTEST, half_a_clock), _LONGEST))
        asked = [
            other for other in [*vote.waiting, vote.subject] if other is not None and other != seat
        ]
        self._carry_or_put(live, "", self.presence.to_mention_in(match, asked))

    def _check_makes_sense(self, live: LiveMatch, motion: Motion, seat: Seat | None) -> None:
        match, undo = live.match, live.match.play.undo
        if motion in ("claim", "handover"):
            check_seats_can_pass(match)
        if motion == "handover":
            live.rulebook.check_computers_can_play()
        if match.series.tournament and motion == "pause":
            raise Refusal("A pairing cannot be paused, as the next round waits for it.")
        if match.series.tournament and motion == "draw" and len(match.humans()) < 2:
            raise Refusal("In a tournament, a computer does not agree to a draw.")
        if motion == "pause" and match.paused:
            raise Refusal(f"{live.title} is already paused. !resume carries on.")
        if motion == "resume" and not match.paused:
            raise Refusal(f"{live.title} is not paused.")
        if match.is_guided and motion in ("undo", "handover"):
            raise Refusal("Not during the tutorial. To play on freely: !tutorial stop")
        if motion == "undo" and not may_treat_players_apart(match):
            raise Refusal("Nothing can be undone in a match with secret moves.")
        if motion == "undo" and (undo is None or undo.seat != seat or undo.is_adjustment):
            (latest,) = self.matches.store.log(match.id, match.play.entries - 1)
            if latest.kind == "move" and latest.seat == seat:
                raise Refusal(
                    "That move drew, shuffled or showed something, so it cannot be undone."
                )
            raise Refusal("Only the latest move can be undone, by whoever typed it.")

    def describe(self, live: LiveMatch) -> str:
        """Return the open vote in words, with whom it waits for and for how long."""
        match, vote, left = live.match, _open_vote(live), self._time_left(live)
        seat = match.seat_of(vote.proposer)
        proposer = match.name_for(vote.proposer.name) if seat is None else match.players[seat].name
        subject = "" if vote.subject is None else match.players[vote.subject].name
        if vote.adjustment and seat is not None:
            subject = live.public_words(seat, live.rulebook.decode_adjustment(vote.adjustment))
        text = f"{proposer} {_RULES[vote.motion].asks.replace('{subject}', subject)}."
        if vote.waiting:
            text += f" {_names(match, vote.waiting)}: !yes or !no, within {left}."
        if _waits_for_veto(match, vote):
            text += f" {subject} can stop that by saying anything within {left}."
        return text

    def _time_left(self, live: LiveMatch) -> str:
        now = self.timekeeper.time.now(live.match.room)
        return spell_duration(live.clocks.of["vote"].time_left(now))

    def agree(self, live: LiveMatch, seat: Seat) -> None:
        vote = _open_vote(live)
        if seat not in vote.waiting:
            raise Refusal(f"That is not waiting for you: {self.describe(live)}")
        vote.waiting.remove(seat)
        self._carry_or_put(live, f"{live.match.players[seat].name} agrees. ")

    def decline(self, live: LiveMatch, seat: Seat) -> None:
        match, vote = live.match, _open_vote(live)
        is_own = seat == match.seat_of(vote.proposer)
        if not is_own and seat not in live.contenders():
            raise Refusal("You are out of the match, so you have no vote.")
        if _RULES[vote.motion].unstoppable and not is_own:
            when = f"in {self._time_left(live)}, or when all say !yes"
            raise Refusal(f"Nobody can keep a match paused: it resumes {when}.")
        self._drop(live, f"{match.players[seat].name} says no")

    def veto(self, live: LiveMatch) -> None:
        """Cancel the vote to kick or replace a player who has spoken, unless the seat is vacant."""
        subject = _open_vote(live).subject
        if subject is not None and not live.match.players[subject].vacant:
            self._drop(live, f"{live.match.players[subject].name} is here")

    def expire(self, live: LiveMatch) -> None:
        vote = _open_vote(live)
        if vote.waiting and not _RULES[vote.motion].unstoppable:
            self._drop(live, f"{_names(live.match, vote.waiting)} did not answer")
        else:
            self._carry(live, vote)

    def _carry_or_put(self, live: LiveMatch, news: str, mentions: Sequence[Person] = ()) -> None:
        """Pass the open vote if no answer or veto is awaited; otherwise announce it and save."""
        match, vote = live.match, _open_vote(live)
        if not vote.waiting and not _waits_for_veto(match, vote):
            self._carry(live, vote)
            return
        before, answers, after = f"{news}{self.describe(live)}".rpartition("!yes or !no")
        line = Line([before, Code("!yes"), " or ", Code("!no"), after] if answers else [after])
        asks = match.vote_id(), [match.players[seat].person for seat in vote.waiting]
        self.replies.announce(match, line, kind="vote", mentions=mentions, asks=asks)
        self.matches.save(live)

    def _drop(self, live: LiveMatch, why: str) -> None:
        motion, live.match.vote = _open_vote(live).motion, None
        self.replies.announce(live.match, f"{why}, so there is no {motion}.")
        self.matches.save(live)

    def _carry(self, live: LiveMatch, vote: Vote) -> None:
        play, players, own = self.play, live.match.players, live.match.seat_of(vote.proposer) or 0
        live.match.vote = None
        match vote:
            case Vote("undo"):
                live.undo(f"{players[own].name}'s last move is undone.")
                play.advance(live, afresh=True)
            case Vote("adjustment"):
                play.adjust(live, own, live.rulebook.decode_adjustment(vote.adjustment))
            case Vote("draw"):
                play.finish(live, Outcome([live.contenders()], "The players agree to a draw"))
            case Vote("pause"):
                play.set_paused(live, True, "The clock is stopped until !resume.")
            case Vote("resume"):
                play.set_paused(live, False, f"{live.title} goes on.")
            case Vote("cancel"):
                play.cancel(live, "All agree.")
            case Vote("kick", subject=int(seat)):
                news = f"{players[seat].name} is kicked, and the match is unrated."
                play.remove_player(live, seat, news, counts=False)  # Nothing is won by a vote.
            case Vote("claim", subject=int(seat)):
                play.replace_player(live, seat, Player(vote.proposer, vote.proposer.name))
            case Vote("handover", level=level) if level:
                play.replace_player(live, own, Player.computer(level, [p.name for p in players]))


def check_seats_can_pass(match: Match) -> None:
    if match.series.tournament:
        raise Refusal(
            "A seat in a tournament cannot change hands. Its organiser can drop a player."
        )


def _open_vote(live: LiveMatch) -> Vote:
    if live.match.vote is None:
        raise Refusal("There is nothing to vote on.")
    return live.match.vote


def _waits_for_veto(match: Match, vote: Vote) -> bool:
    """Return whether the player to be kicked, or replaced with no voters, gets time to object."""
    if vote.subject is None or match.players[vote.subject].vacant:
        return False
    return vote.motion == "kick" or not vote.vouched


def _names(match: Match, seats: list[Seat]) -> str:
    return listing((match.players[seat].name for seat in seats), most=6)
