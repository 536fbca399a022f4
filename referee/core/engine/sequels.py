"""What follows a match, in the transaction that closes it: another game, or another round."""

from referee.core.engine import lobby, tournaments
from referee.core.engine.engine import Engine
from referee.core.match import series
from referee.core.match.live import LiveMatch


def after_match(engine: Engine, live: LiveMatch) -> None:
    if series.goes_on(live.match):
        following = lobby.open_next_game(engine, live)
        tournaments.note_next_game(engine, live.match, following.match)
        lobby.start(engine, following)
    elif live.match.tournament:
        tournaments.note_result(engine, live.match)
