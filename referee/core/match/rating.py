"""Whether a match is rated, and the result that it leaves."""

from referee.core.contract.game import Outcome
from referee.core.contract.results import Placing, Result, Verdict, is_draw, places, winners
from referee.core.match.live import LiveMatch
from referee.core.match.settings import Settings


def is_rated(live: LiveMatch, settings: Settings) -> bool:
    """The whole rule. Its answer is stored at every save, so a no is final."""
    match, rulebook = live.match, live.rulebook
    has_custom_cards = rulebook.custom and match.cards == rulebook.cards.digest
    chosen_seed = settings.chosen_seed(match.id)
    has_chosen_seed = chosen_seed is not None and match.seed in (b"", chosen_seed)
    only_people = all(player.is_human and not player.is_freed for player in match.players)
    is_fair = only_people and not has_custom_cards and not has_chosen_seed
    won = match.outcome.winners if match.outcome else None
    is_contest = won is None or 0 < len(set(won)) < len(match.players)
    return match.rated and match.recorded and is_fair and is_contest


def result_of(live: LiveMatch, outcome: Outcome, settings: Settings) -> Result:
    match, sides = live.match, live.game.table.sides
    won = winners(outcome, sides)
    placings = []
    for seat, place in enumerate(places(outcome, len(sides))):
        player = match.players[seat]
        person = player.person.key if player.is_human else None
        drew = is_draw(outcome, sides) and place == 0 and not player.left
        result: Verdict = "won" if seat in won else "drew" if drew else "lost"
        placings.append(Placing(player.name, person, sides[seat], place, result))
    return Result(match.id, match.game, str(match.room), is_rated(live, settings), tuple(placings))
