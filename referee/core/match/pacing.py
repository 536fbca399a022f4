"""Which prompt a computer player gets next, and the limits that keep a match from running on alone.

A computer player has one chance at an optional prompt, and another only after a person has moved
or the timer has changed. Required prompts could keep it moving for ever too. So after `PATIENCE`
moves it waits for any person who is asked as well, and after `LONGEST_RUN` the match is paused.
"""

from referee.core.contract.game import Prompt
from referee.core.match.live import LiveMatch
from referee.core.match.record import Player

PATIENCE = 20
LONGEST_RUN = 200
MOST_UNATTENDED = 50

_HIDDEN = "hidden "


def next_for_computer(live: LiveMatch) -> Prompt | None:
    """Optional prompts go first, since the next move may take them away."""
    players = live.match.players
    waiting = [p for p in live.prompts if players[p.seat].level and would_answer(live, p)]
    return min(waiting, key=lambda prompt: not prompt.optional, default=None)


def would_answer(live: LiveMatch, prompt: Prompt) -> bool:
    players = live.match.players
    player = players[prompt.seat]
    if prompt.optional and _name(prompt) in player.offered:
        return False
    people_asked = (p for p in live.prompts if players[p.seat].is_human and not p.optional)
    return player.run < PATIENCE or not any(people_asked)


def note_offer(player: Player, prompt: Prompt) -> None:
    if prompt.optional:
        player.offered.append(_name(prompt))


def note_new_entries(live: LiveMatch) -> None:
    """Call this before the match's timer is brought up to date."""
    match, timer = live.match, live.timer
    computers = [player for player in match.players if not player.is_human]
    if (timer and timer.name) != (match.timer and match.timer.name):
        for computer in computers:
            computer.offered = []
    for entry in live.new_entries:
        player = match.players[entry.seat]
        if entry.kind == "move" and not player.is_human:
            player.run += 1
        elif entry.is_move or entry.kind == "timer":
            is_unpunished = entry.kind == "timer" or (entry.kind == "timeout" and entry.hidden)
            match.unattended = match.unattended + 1 if is_unpunished else 0
            for computer in computers:
                # To move in public just after a hidden move would give that away.
                kept = [name for name in computer.offered if not name.startswith(_HIDDEN)]
                computer.offered, computer.run = kept if entry.hidden else [], 0


def pause_if_running_alone(live: LiveMatch) -> str:
    """Gives the reason, if it does."""
    match = live.match
    if any(player.run >= LONGEST_RUN for player in match.players):
        why = "The computer players have gone on too long by themselves"
    elif match.unattended >= MOST_UNATTENDED:
        why = "Nobody has moved for a long time"
    else:
        return ""
    match.paused, match.unattended = True, 0
    for player in match.players:
        player.run = 0
    return f"{why}, so I have paused the match. !resume carries on."


def _name(prompt: Prompt) -> str:
    return _HIDDEN * prompt.hidden + " ".join(kind.__name__ for kind in prompt.moves)
