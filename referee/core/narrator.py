"""Settles a match after it has changed: runs its clocks, saves it, and tells everyone."""

from collections.abc import Sequence

import structlog

from referee.core.contract import Outcome, Prompt
from referee.core.desk import Desk
from referee.core.documents import Block, Code, Document, Line, Span, Strong
from referee.core.match import IDLE_MATCH, Match
from referee.core.prompting import own_suggestion, situation, suggestion, verdict
from referee.core.records import Seat
from referee.core.results import result_of
from referee.core.sitting import Sitting
from referee.core.standings import Standings
from referee.core.words import sentence

log = structlog.get_logger()


def settle(desk: Desk, sitting: Sitting, *news: str, afresh: bool = False) -> None:
    """Save what was played, and say it in one line with `news` before it and the prompt after.

    `afresh` treats every prompt as new: its clock starts again and it shows an example.
    """
    match = sitting.match
    said = [*match.untold, *news, *(text for turn in sitting.turns for text in turn.said)]
    match.untold = []
    for entry in sitting.new_entries:
        _log(desk, match, entry.kind, seat=entry.seat)
    if sitting.new_entries and match.vote and match.vote.motion == "undo":
        match.vote = None
    if isinstance(sitting.status, Outcome):
        finish(desk, sitting, sitting.status, said)
    elif not match.humans():
        cancel(desk, sitting, *said, "Only computer players are left.")
    else:
        new = [prompt for prompt in sitting.prompts if afresh or _is_new(sitting, prompt)]
        _run_clocks(desk, sitting, afresh)
        match.computer_to_move = any(not match.players[p.seat].is_human for p in sitting.prompts)
        if _computer_goes_on(sitting) and not news:
            match.untold = said
        else:
            spans = [
                *_spaced(said),
                Strong(sentence(situation(sitting))),
                *suggestion(sitting, new),
            ]
            # A computer's pick or bid changes nothing for the people, who have just been asked.
            repeats = said and not new and not news and _computer_moved(sitting)
            desk.announce(match, [" ".join(said) if repeats else Line(spans)])
        _tell_secrets(desk, sitting)
        desk.save(sitting)
    sitting.turns, sitting.prompts_before = [], sitting.prompts


def finish(desk: Desk, sitting: Sitting, outcome: Outcome, said: Sequence[str]) -> None:
    match = sitting.match
    match.stage, match.outcome = "finished", outcome
    result = result_of(match, outcome, sitting.game.table.sides)
    Standings(desk.store).add(result, counts=match.recorded)
    desk.afterwards(lambda: desk.on_finished(result))
    said = [*match.untold, *said, sentence(outcome.reason)]
    ending = Strong(f"{sitting.title} is over: {verdict(sitting, outcome)}.")
    again: list[Span] = [" Again? ", Code("!rematch")]
    _close(desk, sitting, Line([*_spaced(said), ending, *again]))


def cancel(desk: Desk, sitting: Sitting, *said: str) -> None:
    sitting.match.stage = "cancelled"
    _close(desk, sitting, Line([*_spaced(said), f"{sitting.title} is cancelled."]))


def _close(desk: Desk, sitting: Sitting, last_word: Line) -> None:
    match = sitting.match
    match.undo, match.vote, match.untold, match.paused = None, None, [], False
    document: list[Block] = [last_word]
    if sitting.rulebook.has_secrets and match.seed:
        document.append(Line(["Its seed was ", Code(match.seed.hex())]))
    _log(desk, match, f"match {match.stage}")
    desk.announce(match, document)
    desk.save(sitting)


def tell(desk: Desk, match: Match, seat: Seat, document: Document) -> None:
    """Send a player something that they did not ask for. It is never said in the room instead."""
    player = match.players[seat]
    if player.is_human and not player.left and player.person.reachable:
        desk.post(player.person.address, document, urgent=True, about=(match.room, player.name))


def sheet_of(sitting: Sitting) -> list[Block]:
    view = sitting.game.observe(sitting.state, None)
    title = ", ".join(filter(None, [sitting.title, sitting.game.stage(view)]))
    return [Line([Strong(title), f": {situation(sitting)}"]), *sitting.game.render(view)]


def hand_of(sitting: Sitting, seat: Seat) -> Document:
    """The seat's secrets, with a move to try if it is asked for one."""
    hand = list(sitting.game.hand(sitting.game.observe(sitting.state, seat), seat))
    if hand and (hint := own_suggestion(sitting, seat, private=True)):
        last = hand[-1]
        if isinstance(last, str | Line):
            hand[-1] = Line([*(last.spans if isinstance(last, Line) else [sentence(last)]), *hint])
    return hand


def _tell_secrets(desk: Desk, sitting: Sitting) -> None:
    for turn in sitting.turns:
        for seat, text in turn.told:
            tell(desk, sitting.match, seat, [text])
    for seat in dict.fromkeys(seat for turn in sitting.turns for seat in turn.hands):
        if sitting.match.players[seat].is_human and (hand := hand_of(sitting, seat)):
            tell(desk, sitting.match, seat, hand)


def _log(desk: Desk, match: Match, event: str, **details: object) -> None:
    desk.afterwards(lambda: log.info(event, match=match.id, room=str(match.room), **details))


def _is_new(sitting: Sitting, prompt: Prompt) -> bool:
    return not any(
        (old.seat, old.turn) == (prompt.seat, prompt.turn) and set(old.moves) >= set(prompt.moves)
        for old in sitting.prompts_before
    )


def _run_clocks(desk: Desk, sitting: Sitting, afresh: bool) -> None:
    match = sitting.match
    match.expires = desk.now(match) + IDLE_MATCH if match.paused or not match.clock else None
    asked = {prompt.seat for prompt in sitting.prompts}
    moved = {turn.seat for turn in sitting.turns}
    for seat, player in enumerate(match.players):
        if seat not in asked or not match.clock or match.paused or not player.is_human:
            player.deadline, player.warned = None, False
        elif afresh or seat in moved or player.deadline is None:
            player.deadline, player.warned = desk.now(match) + match.clock, False


def _computer_goes_on(sitting: Sitting) -> bool:
    """Whether a computer player has moved and must move again, so its turn is not yet told."""
    return _computer_moved(sitting) and sitting.prompt_for(sitting.turns[-1].seat) is not None


def _computer_moved(sitting: Sitting) -> bool:
    return bool(sitting.turns) and not sitting.match.players[sitting.turns[-1].seat].is_human


def _spaced(said: Sequence[str]) -> list[Span]:
    text = " ".join(filter(None, said))
    return [f"{text} "] if text else []
