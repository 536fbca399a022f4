"""Putting a finished match on its players' records."""

from referee.core.contract.game import Outcome
from referee.core.contract.results import Result
from referee.core.engine.engine import Engine
from referee.core.match import rating
from referee.core.match.live import LiveMatch
from referee.core.match.rating import RATED_IN_A_DAY
from referee.core.storage.results import Results
from referee.core.storage.standings import Standings

_DAY = 86400


def settle(engine: Engine, live: LiveMatch, outcome: Outcome) -> str:
    """Gives the reason, if it counts for less than its players would expect."""
    match, results, now = live.match, Results(engine.store.db), engine.time.wall()
    log = [*engine.store.log(match.id), *live.new_entries]
    placings, absent = rating.placings_of(match, outcome), rating.absent_sides(match, log)
    people = [placing.person for placing in placings if placing.person]
    match.rated, why = rating.is_rated(live, engine.settings), ""
    if match.recorded and not rating.was_played(live, log):
        # An agreed draw harms nobody, but would make the ratings surer of both.
        match.recorded = not isinstance(live.status, Outcome)
        what = "rating" if match.recorded else "record or rating"
        why = f"Not everyone had played, so no {what} changes."
        why *= match.rated or not match.recorded
        match.rated = False
    elif match.rated and results.most_meetings(match.game, people, now - _DAY) >= RATED_IN_A_DAY:
        match.rated, why = False, f"It is unrated, as you have met {RATED_IN_A_DAY} times in a day."
    result = Result(match.id, match.game, str(match.room), match.rated, placings)
    Standings(engine.store).add(result, counts=match.recorded, absent=absent)
    results.add(match, placings, absent, now)
    engine.transaction.afterwards(lambda: engine.on_finished(result))
    return why
