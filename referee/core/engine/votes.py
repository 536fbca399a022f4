"""Votes: how a match's players agree on something, and what each motion then does."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from referee.core.contract.game import Outcome
from referee.core.engine import holds, private_news
from referee.core.engine.engine import Engine
from referee.core.engine.play import advance, cancel, finish, remove_player
from referee.core.engine.seating import computer_player
from referee.core.match.live import LiveMatch
from referee.core.match.record import Hold, Level, Match, Motion, Player, Vote
from referee.core.match.wording import hand_of
from referee.core.values.documents import Code, Line
from referee.core.values.durations import spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.records import Seat
from referee.core.values.text import listing

_SHORTEST, _LONGEST = 120, 86400


class _Rule(NamedTuple):
    asks: str
    carry: Callable[[Engine, LiveMatch, Vote], None]
    needs_the_absent: bool = False
    """It could cost a player who has gone the match, so they are asked too."""
    needs_a_yes: bool = False
    """With nobody else to ask, the proposer confirms it."""
    unstoppable: bool = False
    """It displaces any other vote, and the others can only hasten it."""


def propose(
    engine: Engine,
    live: LiveMatch,
    motion: Motion,
    proposer: Person,
    subject: Seat | None = None,
    level: Level | None = None,
) -> None:
    match, rule = live.match, _RULES[motion]
    seat = match.seat_of(proposer)
    _check_makes_sense(engine, live, motion, seat)
    if vote := match.vote:
        if (vote.motion, vote.subject) == (motion, subject) and seat in vote.waiting:
            agree(engine, live, seat)
            return
        if vote.motion == motion or not rule.unstoppable:
            raise Refusal(f"One vote at a time: {describe(engine, live, vote)}")
    voters = [
        other
        for other in live.contenders()
        if other not in (seat, subject)
        and match.players[other].is_human
        and (rule.needs_the_absent or not engine.presence.is_gone(match, match.players[other]))
    ]
    if not voters and rule.needs_a_yes and seat is not None:
        voters = [seat]
    window = min(max(_SHORTEST, (match.clock or 0) / 2), _LONGEST)
    vote = match.vote = Vote(motion, proposer, voters, 0, subject, level, bool(voters))
    match.votes += 1
    holds.hold(vote, engine.time.now(match.room), Hold(window))
    if _is_carried(match, vote):
        _carry(engine, live, vote)
    else:
        asked = [other for other in [*voters, subject] if other is not None and other != seat]
        mentions = engine.mentions.of(match, asked)
        _put(engine, live, describe(engine, live, vote), mentions)


def _put(engine: Engine, live: LiveMatch, text: str, mentions: Sequence[Person] = ()) -> None:
    """Put the open vote to those whom it still waits for."""
    match = live.match
    asks = match.vote_id(), [match.players[seat].person for seat in _open_vote(live).waiting]
    question = _with_answers_marked(text)
    engine.replies.announce(match, question, kind="vote", mentions=mentions, asks=asks)
    engine.matches.save(live)


def _check_makes_sense(engine: Engine, live: LiveMatch, motion: Motion, seat: Seat | None) -> None:
    match = live.match
    if motion in ("claim", "handover"):
        check_seats_can_pass(live)
    if match.tournament and motion == "pause":
        raise Refusal("A pairing cannot be paused, as the next round waits for it.")
    if match.tournament and motion == "draw" and len(match.humans()) < 2:
        raise Refusal("In a tournament, a computer does not agree to a draw.")
    if motion == "pause" and match.paused:
        raise Refusal(f"{live.title} is already paused. !resume carries on.")
    if motion == "resume" and not match.paused:
        raise Refusal(f"{live.title} is not paused.")
    if match.is_guided and motion in ("undo", "handover"):
        raise Refusal("Not during the tutorial. To play on freely: !tutorial stop")
    if motion == "undo" and match.has_hidden_prompts:
        raise Refusal("Nothing can be undone in a match with secret moves.")
    if motion == "undo" and (match.undo is None or match.undo.seat != seat):
        (latest,) = engine.store.log(match.id, match.entries - 1)
        if latest.kind == "move" and latest.seat == seat:
            raise Refusal("That move drew, shuffled or showed something, so it cannot be undone.")
        raise Refusal("Only the latest move can be undone, by whoever typed it.")


def check_seats_can_pass(live: LiveMatch) -> None:
    if live.match.tournament:
        raise Refusal(
            "A seat in a tournament cannot change hands. Its organiser can drop a player."
        )


def describe(engine: Engine, live: LiveMatch, vote: Vote) -> str:
    match = live.match
    seat = match.seat_of(vote.proposer)
    proposer = match.name_for(vote.proposer.name) if seat is None else match.players[seat].name
    subject = "" if vote.subject is None else match.players[vote.subject].name
    left = spell_duration(vote.time_left(engine.time.now(match.room)))
    text = f"{proposer} {_RULES[vote.motion].asks.replace('{subject}', subject)}."
    if vote.waiting:
        text += f" {_names(match, vote.waiting)}: !yes or !no, within {left}."
    if _waits_for_veto(match, vote):
        text += f" {subject} can stop that by saying anything within {left}."
    return text


def _with_answers_marked(text: str) -> Line:
    before, answers, after = text.rpartition("!yes or !no")
    return Line([before, Code("!yes"), " or ", Code("!no"), after] if answers else [text])


def agree(engine: Engine, live: LiveMatch, seat: Seat) -> None:
    match, vote = live.match, _open_vote(live)
    if seat not in vote.waiting:
        raise Refusal(f"That is not waiting for you: {describe(engine, live, vote)}")
    vote.waiting.remove(seat)
    if _is_carried(match, vote):
        _carry(engine, live, vote)
    else:
        _put(engine, live, f"{match.players[seat].name} agrees. {describe(engine, live, vote)}")


def decline(engine: Engine, live: LiveMatch, seat: Seat) -> None:
    match, vote = live.match, _open_vote(live)
    is_own = seat == match.seat_of(vote.proposer)
    if not is_own and seat not in live.contenders():
        raise Refusal("You are out of the match, so you have no vote.")
    if _RULES[vote.motion].unstoppable and not is_own:
        left = spell_duration(vote.time_left(engine.time.now(match.room)))
        raise Refusal(
            f"Nobody can keep a match paused: it resumes in {left}, or when all say !yes."
        )
    _drop(engine, live, f"{match.players[seat].name} says no, so there is no {vote.motion}.")


def veto(engine: Engine, live: LiveMatch) -> None:
    vote = _open_vote(live)
    if vote.subject is not None and not live.match.players[vote.subject].vacant:
        name = live.match.players[vote.subject].name
        _drop(engine, live, f"{name} is here, so there is no {vote.motion}.")


def expire(engine: Engine, live: LiveMatch) -> None:
    vote = _open_vote(live)
    if vote.waiting and not _RULES[vote.motion].unstoppable:
        who = _names(live.match, vote.waiting)
        _drop(engine, live, f"{who} did not answer, so there is no {vote.motion}.")
    else:
        _carry(engine, live, vote)


def _open_vote(live: LiveMatch) -> Vote:
    if live.match.vote is None:
        raise Refusal("There is nothing to vote on.")
    return live.match.vote


def _waits_for_veto(match: Match, vote: Vote) -> bool:
    """A kick always gives its subject time to speak; a claim does if nobody else can vouch."""
    if vote.subject is None or match.players[vote.subject].vacant:
        return False
    return vote.motion == "kick" or not vote.vouched


def _is_carried(match: Match, vote: Vote) -> bool:
    return not vote.waiting and not _waits_for_veto(match, vote)


def _carry(engine: Engine, live: LiveMatch, vote: Vote) -> None:
    live.match.vote = None
    _RULES[vote.motion].carry(engine, live, vote)


def _drop(engine: Engine, live: LiveMatch, why: str) -> None:
    live.match.vote = None
    engine.replies.announce(live.match, why)
    engine.matches.save(live)


def _names(match: Match, seats: list[Seat]) -> str:
    return listing((match.players[seat].name for seat in seats), most=6)


def _undo(engine: Engine, live: LiveMatch, vote: Vote) -> None:
    seat = live.match.seat_of(vote.proposer) or 0
    live.undo(f"{live.match.players[seat].name}'s last move is undone.")
    advance(engine, live, afresh=True)


def _draw(engine: Engine, live: LiveMatch, vote: Vote) -> None:
    finish(engine, live, Outcome([live.contenders()], "The players agree to a draw"))


def _pause(engine: Engine, live: LiveMatch, vote: Vote) -> None:
    live.match.paused = True
    advance(engine, live, "The clock is stopped until !resume.")


def _resume(engine: Engine, live: LiveMatch, vote: Vote) -> None:
    live.match.paused = False
    advance(engine, live, f"{live.title} goes on.", afresh=True)


def _cancel(engine: Engine, live: LiveMatch, vote: Vote) -> None:
    cancel(engine, live, "All agree.")


def _kick(engine: Engine, live: LiveMatch, vote: Vote) -> None:
    assert vote.subject is not None
    live.match.recorded = False  # Nothing is ever won by a vote.
    live.match.players[vote.subject].has_quit = True
    name = live.match.players[vote.subject].name
    remove_player(engine, live, vote.subject, f"{name} is kicked, and the match is unrated.")


def _claim(engine: Engine, live: LiveMatch, vote: Vote) -> None:
    assert vote.subject is not None
    _replace(engine, live, vote.subject, Player(vote.proposer, vote.proposer.name))


def _handover(engine: Engine, live: LiveMatch, vote: Vote) -> None:
    seat = live.match.seat_of(vote.proposer)
    assert seat is not None and vote.level is not None
    _replace(engine, live, seat, computer_player(list(live.game.table.names), vote.level))


def _replace(engine: Engine, live: LiveMatch, seat: Seat, successor: Player) -> None:
    match = live.match
    former = match.players[seat]
    successor.name, successor.team = match.name_for(successor.name, seat), former.team
    successor.total_left, successor.games_won = former.total_left, former.games_won
    match.players[seat], match.undo = successor, None
    match.former_holders += [former.person.key] * former.is_human
    match.recorded = False
    live.update_table()
    live.status = live.game.status(live.state)
    live.prompts_before = [prompt for prompt in live.prompts if prompt.seat != seat]
    advance(engine, live, f"{successor.name} takes {former.name}'s seat, and the match is unrated.")
    if match.is_open and (hand := hand_of(live, seat)):
        engine.replies.tell(
            match, seat, private_news.with_context(engine, live, seat, hand), "hand"
        )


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
