"""Which prompt a computer player gets next, and the limits that keep a match from running on alone.

A computer player has one chance at an optional prompt, and another only after a person has moved
or the timer has changed. Required prompts could keep it moving for ever too. So after `PATIENCE`
moves it waits for any person who is asked as well, and after `LONGEST_RUN` the match is paused.
"""

from referee.core.contract.game import Prompt
from referee.core.match.live import LiveMatch
from referee.core.match.record import Match

PATIENCE = 20
LONGEST_RUN = 200
MOST_UNATTENDED = 50

_HIDDEN = "hidden "


def next_for_computer(live: LiveMatch) -> Prompt | None:
    """Return a computer player's next prompt, optional ones first as a move may remove them."""
    players = live.match.players
    waiting = [p for p in live.prompts if players[p.seat].level and would_answer(live, p)]
    return min(waiting, key=lambda prompt: not prompt.optional, default=None)


def would_answer(live: LiveMatch, prompt: Prompt) -> bool:
    players, pace = live.match.players, live.match.pace
    if prompt.optional and _name(prompt) in pace.chances.get(prompt.seat, ()):
        return False
    people_asked = (p for p in live.prompts if players[p.seat].is_human and not p.optional)
    return pace.runs.get(prompt.seat, 0) < PATIENCE or not any(people_asked)


def note_chance(match: Match, prompt: Prompt) -> None:
    if prompt.optional:
        match.pace.chances.setdefault(prompt.seat, []).append(_name(prompt))


def keep_untold(match: Match, said: list[str]) -> None:
    match.pace.untold = said


def note_new_entries(live: LiveMatch) -> None:
    """Update the counters that limit unattended play. Call this before updating the timer."""
    pace, timer = live.match.pace, live.timer
    if (timer.name if timer else "") != live.clocks.timer_name:
        pace.chances = {}
    for entry in live.new_entries:
        if entry.kind == "move" and not live.match.players[entry.seat].is_human:
            pace.runs[entry.seat] = pace.runs.get(entry.seat, 0) + 1
        elif entry.is_move or entry.kind == "timer":
            is_unpunished = entry.kind == "timer" or (entry.kind == "timeout" and entry.hidden)
            pace.unattended, pace.runs = pace.unattended + 1 if is_unpunished else 0, {}
            # To move in public just after a hidden move would give that away.
            pace.chances = {
                seat: [name for name in names if not name.startswith(_HIDDEN)]
                for seat, names in pace.chances.items()
                if entry.hidden
            }


def reason_to_pause(match: Match) -> str:
    """Return a pause notice and reset the counters if play has run on unattended, or else ""."""
    if max(match.pace.runs.values(), default=0) >= LONGEST_RUN:
        why = "The computer players have gone on too long by themselves"
    elif match.pace.unattended >= MOST_UNATTENDED:
        why = "Nobody has moved for a long time"
    else:
        return ""
    match.pace.runs, match.pace.unattended = {}, 0
    return f"{why}, so I have paused the match. !resume carries on."


def _name(prompt: Prompt) -> str:
    name = " ".join(kind.__name__ for kind in prompt.moves)
    return _HIDDEN + name if prompt.hidden else name
