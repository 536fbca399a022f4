"""The one way in which a table agrees on something."""

from collections.abc import Callable
from typing import NamedTuple

from referee.core.contract import Outcome
from referee.core.desk import Desk
from referee.core.durations import spell_duration
from referee.core.lobby import computer_player
from referee.core.match import Level, Match, Motion, Player, Vote
from referee.core.messages import Person
from referee.core.narrator import cancel, finish, hand_of, settle, tell
from referee.core.records import Refusal, Seat
from referee.core.sitting import Sitting
from referee.core.words import listing

_SHORTEST, _LONGEST = 120, 86400


class _Rule(NamedTuple):
    asks: str
    carry: Callable[[Desk, Sitting, Vote], None]
    needs_the_absent: bool = False
    """It could cost a player who has gone the match, so they are asked too."""
    needs_a_yes: bool = False
    """With nobody else to ask, the proposer confirms it."""
    unstoppable: bool = False
    """It displaces any other vote, and the others can only hasten it."""


def propose(
    desk: Desk,
    sitting: Sitting,
    motion: Motion,
    proposer: Person,
    subject: Seat | None = None,
    level: Level | None = None,
) -> None:
    match, rule = sitting.match, _RULES[motion]
    seat = match.seat_of(proposer)
    if vote := match.vote:
        if (vote.motion, vote.subject) == (motion, subject) and seat in vote.waiting:
            agree(desk, sitting, seat)
            return
        if vote.motion == motion or not rule.unstoppable:
            raise Refusal(f"One vote at a time: {describe(desk, sitting, vote)}")
    voters = [
        other
        for other in sitting.contenders()
        if other not in (seat, subject)
        and match.players[other].is_human
        and (rule.needs_the_absent or not desk.is_gone(match, match.players[other]))
    ]
    if not voters and rule.needs_a_yes and seat is not None:
        voters = [seat]
    window = min(max(_SHORTEST, (match.clock or 0) / 2), _LONGEST)
    expires = desk.now(match) + window
    vote = match.vote = Vote(motion, proposer, voters, expires, subject, level, bool(voters))
    if _is_carried(match, vote):
        _carry(desk, sitting, vote)
    else:
        desk.announce(match, [describe(desk, sitting, vote)])
        desk.save(sitting)


def describe(desk: Desk, sitting: Sitting, vote: Vote) -> str:
    match = sitting.match
    seat = match.seat_of(vote.proposer)
    proposer = match.name_for(vote.proposer.name) if seat is None else match.players[seat].name
    subject = "" if vote.subject is None else match.players[vote.subject].name
    left = spell_duration(vote.expires - desk.now(match))
    text = f"{proposer} {_RULES[vote.motion].asks.replace('{subject}', subject)}."
    if vote.waiting:
        text += f" {_names(match, vote.waiting)}: !yes or !no, within {left}."
    if _waits_for_veto(match, vote):
        text += f" {subject} can stop that by saying anything within {left}."
    return text


def agree(desk: Desk, sitting: Sitting, seat: Seat) -> None:
    match, vote = sitting.match, _open_vote(sitting)
    if seat not in vote.waiting:
        raise Refusal(f"That is not waiting for you: {describe(desk, sitting, vote)}")
    vote.waiting.remove(seat)
    if _is_carried(match, vote):
        _carry(desk, sitting, vote)
    else:
        desk.announce(
            match, [f"{match.players[seat].name} agrees. {describe(desk, sitting, vote)}"]
        )
        desk.save(sitting)


def decline(desk: Desk, sitting: Sitting, seat: Seat) -> None:
    match, vote = sitting.match, _open_vote(sitting)
    is_own = seat == match.seat_of(vote.proposer)
    if not is_own and seat not in sitting.contenders():
        raise Refusal("You are out of the match, so you have no vote.")
    if _RULES[vote.motion].unstoppable and not is_own:
        left = spell_duration(vote.expires - desk.now(match))
        raise Refusal(
            f"Nobody can keep a match paused: it resumes in {left}, or when all say !yes."
        )
    _drop(desk, sitting, f"{match.players[seat].name} says no, so there is no {vote.motion}.")


def veto(desk: Desk, sitting: Sitting) -> None:
    vote = _open_vote(sitting)
    if vote.subject is not None and not sitting.match.players[vote.subject].vacant:
        name = sitting.match.players[vote.subject].name
        _drop(desk, sitting, f"{name} is here, so there is no {vote.motion}.")


def expire(desk: Desk, sitting: Sitting) -> None:
    vote = _open_vote(sitting)
    if vote.waiting and not _RULES[vote.motion].unstoppable:
        who = _names(sitting.match, vote.waiting)
        _drop(desk, sitting, f"{who} did not answer, so there is no {vote.motion}.")
    else:
        _carry(desk, sitting, vote)


def remove_player(desk: Desk, sitting: Sitting, seat: Seat, announcement: str) -> None:
    """Take a player out of a running match. A vote that is open ends with the table that it had."""
    sitting.match.vote = None
    sitting.leave(seat, announcement)
    settle(desk, sitting)


def _open_vote(sitting: Sitting) -> Vote:
    if sitting.match.vote is None:
        raise Refusal("There is nothing to vote on.")
    return sitting.match.vote


def _waits_for_veto(match: Match, vote: Vote) -> bool:
    """A kick always gives its subject time to speak; a claim does if nobody else can vouch."""
    if vote.subject is None or match.players[vote.subject].vacant:
        return False
    return vote.motion == "kick" or not vote.vouched


def _is_carried(match: Match, vote: Vote) -> bool:
    return not vote.waiting and not _waits_for_veto(match, vote)


def _carry(desk: Desk, sitting: Sitting, vote: Vote) -> None:
    sitting.match.vote = None
    _RULES[vote.motion].carry(desk, sitting, vote)


def _drop(desk: Desk, sitting: Sitting, why: str) -> None:
    sitting.match.vote = None
    desk.announce(sitting.match, [why])
    desk.save(sitting)


def _names(match: Match, seats: list[Seat]) -> str:
    return listing((match.players[seat].name for seat in seats), most=6)


def _undo(desk: Desk, sitting: Sitting, vote: Vote) -> None:
    seat = sitting.match.seat_of(vote.proposer) or 0
    sitting.undo(f"{sitting.match.players[seat].name}'s last move is undone.")
    settle(desk, sitting, afresh=True)


def _draw(desk: Desk, sitting: Sitting, vote: Vote) -> None:
    finish(desk, sitting, Outcome([sitting.contenders()], "The players agree to a draw"), [])


def _pause(desk: Desk, sitting: Sitting, vote: Vote) -> None:
    sitting.match.paused = True
    settle(desk, sitting, "The clock is stopped until !resume.")


def _resume(desk: Desk, sitting: Sitting, vote: Vote) -> None:
    sitting.match.paused = False
    settle(desk, sitting, f"{sitting.title} goes on.", afresh=True)


def _cancel(desk: Desk, sitting: Sitting, vote: Vote) -> None:
    cancel(desk, sitting, "All agree.")


def _kick(desk: Desk, sitting: Sitting, vote: Vote) -> None:
    assert vote.subject is not None
    sitting.match.rated = sitting.match.recorded = False  # Nothing is ever won by a vote.
    name = sitting.match.players[vote.subject].name
    remove_player(desk, sitting, vote.subject, f"{name} is kicked, and the match is unrated.")


def _claim(desk: Desk, sitting: Sitting, vote: Vote) -> None:
    assert vote.subject is not None
    if desk.seatings(vote.proposer.key, sitting.match.room):
        _drop(desk, sitting, "The claim is dropped: its maker has sat down in another match.")
    else:
        _replace(desk, sitting, vote.subject, Player(vote.proposer, vote.proposer.name))


def _handover(desk: Desk, sitting: Sitting, vote: Vote) -> None:
    seat = sitting.match.seat_of(vote.proposer)
    assert seat is not None and vote.level is not None
    _replace(desk, sitting, seat, computer_player(sitting.match, vote.level))


def _replace(desk: Desk, sitting: Sitting, seat: Seat, successor: Player) -> None:
    match = sitting.match
    former = match.players[seat]
    successor.name, successor.team = match.name_for(successor.name, seat), former.team
    match.players[seat], match.undo = successor, None
    match.rated = match.recorded = False
    sitting.lay_table()
    sitting.status = sitting.game.status(sitting.state)
    sitting.prompts_before = ()
    settle(desk, sitting, f"{successor.name} takes {former.name}'s seat, and the match is unrated.")
    if match.is_open and (hand := hand_of(sitting, seat)):
        tell(desk, match, seat, hand)


_RULES: dict[Motion, _Rule] = {
    "undo": _Rule("asks to undo their last move", _undo, needs_the_absent=True),
    "draw": _Rule("offers a draw", _draw, needs_the_absent=True, needs_a_yes=True),
    "cancel": _Rule("asks to cancel the match", _cancel, needs_the_absent=True),
    "pause": _Rule("asks to pause", _pause),
    "resume": _Rule("asks to resume", _resume, needs_the_absent=True, unstoppable=True),
    "kick": _Rule("asks to kick {subject}", _kick),
    "claim": _Rule("claims {subject}'s seat", _claim),
    "handover": _Rule("asks to hand their seat to a computer", _handover, needs_the_absent=True),
}
