"""Whether a match counts, for whom, and the result that it leaves."""

from collections.abc import Sequence

from referee.core.contract.game import Outcome
from referee.core.contract.results import Placing, Verdict, is_draw, places, winners
from referee.core.match.live import LiveMatch
from referee.core.match.record import Entry, Match
from referee.core.match.settings import Settings

RATED_IN_A_DAY = 3
"""How many matches of one game between the same two people are rated in a day."""
OPPONENTS_TO_BE_PROVEN = 2
"""How many other people someone must have had rated matches with, to count as a real player."""
OPPONENTS_TO_BE_RANKED = 3
"""How many proven opponents it takes for a rating to be more than provisional."""


def is_rated(live: LiveMatch, settings: Settings) -> bool:
    """Return whether a match can still be rated. The answer is saved, so a no is final."""
    match = live.match
    chosen_seed = settings.chosen_seed(match.id)
    has_chosen_seed = chosen_seed is not None and match.play.seed in (b"", chosen_seed)
    seated = match.players if match.has_started else ()  # A lobby's may yet leave.
    only_people = all(player.is_human and not player.is_freed for player in seated)
    guests = [player.person for player in seated if player.person.is_guest]
    has_guest = any(guest.is_relayed or not settings.rate_guests for guest in guests)
    is_fair = only_people and not (match.terms.has_custom_cards or has_chosen_seed or has_guest)
    won = match.outcome.winners if match.outcome else None
    is_contest = won is None or 0 < len(set(won)) < len(match.players)
    is_refereed = not live.rulebook.info.manual
    return match.rated and match.recorded and is_fair and is_contest and is_refereed


def _idle_sides(match: Match, log: Sequence[Entry]) -> set[str]:
    """Return the sides that have made no move, not counting set-up moves."""
    moved = {entry.seat for entry in log if entry.kind == "move" and not entry.preparing}
    return {p.side for p in match.players} - {match.players[seat].side for seat in moved}


def absent_sides(match: Match, log: Sequence[Entry]) -> set[str]:
    """Return the sides that left or timed out, and never played. Nobody gains by beating them."""
    gone = (e.seat for e in log if e.kind == "leave" or (e.kind == "timeout" and not e.hidden))
    return _idle_sides(match, log) & {match.players[seat].side for seat in gone}


def was_played(live: LiveMatch, log: Sequence[Entry]) -> bool:
    """Return whether two sides showed up, and the rules ended it or all still in had moved."""
    match, last = live.match, log[-1]
    sides, absent = {player.side for player in match.players}, absent_sides(match, log)
    if absent and len(sides - absent) < 2:
        return False
    if last.kind != "leave" and isinstance(live.status, Outcome):
        return True
    in_at_the_end = [*live.contenders(), last.seat] if last.kind == "leave" else live.contenders()
    waiting = {match.players[seat].side for seat in in_at_the_end}
    return _idle_sides(match, log).isdisjoint(waiting)


def placings_of(match: Match, outcome: Outcome) -> tuple[Placing, ...]:
    """Return each seat's result. The sides that left share their worst place."""
    players, sides = match.players, [player.side for player in match.players]
    won, ranks = winners(outcome, sides), places(outcome, len(sides))
    stayed = {player.side for player in players if not player.left}
    quitters = [seat for seat, side in enumerate(sides) if side not in stayed and seat not in won]
    placings = []
    for seat, (player, place) in enumerate(zip(players, ranks, strict=True)):
        person = player.person.key if player.is_human else None
        drew = is_draw(outcome, sides) and place == 0 and not player.left
        result: Verdict = "won" if seat in won else "drew" if drew else "lost"
        place = max(ranks[other] for other in quitters) if seat in quitters else place
        gain = outcome.scores[seat] - player.score if outcome.scores and match.recorded else None
        placings.append(Placing(player.name, person, sides[seat], place, result, gain))
    return tuple(placings)
