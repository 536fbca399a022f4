"""Puts a finished match on its players' records."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from referee.core.contract.game import Outcome
from referee.core.contract.results import Result
from referee.core.engine.transaction import Transaction
from referee.core.match import rating
from referee.core.match.live import LiveMatch
from referee.core.match.rating import RATED_IN_A_DAY
from referee.core.match.settings import Settings
from referee.core.storage.histories import Results
from referee.core.storage.standings import Standings

_DAY = 86400


@dataclass
class Settler:
    settings: Settings
    transaction: Transaction
    wall: Callable[[], float]
    on_finished: Callable[[Result], None]

    def settle(self, live: LiveMatch, outcome: Outcome) -> str:
        """Record a result. Return the reason, if it counts for less than its players expect."""
        match, store, now = live.match, self.transaction.store, self.wall()
        log, results = [*store.log(match.id), *live.new_entries], Results(store.db)
        placings, absent = rating.placings_of(match, outcome), rating.absent_sides(match, log)
        people = [placing.person for placing in placings if placing.person]
        was_rated, why = rating.is_rated(live, self.settings), ""
        if match.recorded and not rating.was_played(live, log):
            # An agreed draw harms nobody, but would make the ratings surer of both.
            match.recorded = not isinstance(live.status, Outcome)
            if was_rated or not match.recorded:
                what = "rating" if match.recorded else "record or rating"
                why = f"Not everyone had played, so no {what} changes."
        elif was_rated and results.most_meetings(match.game, people, now - _DAY) >= RATED_IN_A_DAY:
            why = f"It is unrated, as you have met {RATED_IN_A_DAY} times in a day."
        match.rated = was_rated and not why
        result = Result(match.id, match.game, str(match.room), match.rated, placings)
        Standings(store).add(result, counts=match.recorded, absent=absent)
        results.add(match, placings, absent, now)
        self.transaction.afterwards(partial(self.on_finished, result))
        return why
