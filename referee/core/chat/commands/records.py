"""Commands that show records and ratings."""

from referee.core.chat.call import ChatCall, Commands
from referee.core.storage.standings import Standing, Standings
from referee.core.values.documents import Bullets
from referee.core.values.errors import Refusal
from referee.core.values.text import plural, quoted

commands = Commands()

_MOST_RANKED = 10
_MOST_NAMESAKES = 3


@commands.add("record [PLAYER]")
def record(call: ChatCall) -> None:
    """Shows your wins, draws, losses and rating in each game, or another player's."""
    standings = Standings(call.engine.store)
    people = standings.people_named(call.text) if call.text else [call.person.key]
    records = [found for person in people[:_MOST_NAMESAKES] if (found := standings.of(person))]
    if not records:
        who = f"{quoted(call.text)} has" if call.text else "You have"
        raise Refusal(f"{who} not finished a match yet.")
    for games in records:
        call.reply(f"{games[0].name}: {' | '.join(_in_one_game(call, game) for game in games)}")


def _in_one_game(call: ChatCall, standing: Standing) -> str:
    rulebook = call.engine.games.get(standing.game)
    rating = f"rating {standing.rating} from {plural(standing.rated, 'match')}"
    return (
        f"{rulebook.info.title if rulebook else standing.game} {standing.won} won, "
        f"{standing.drew} drawn, {standing.lost} lost, {rating if standing.rated else 'unrated'}"
    )


@commands.add("top [GAME]", "ratings", "leaderboard")
def top(call: ChatCall) -> None:
    """Lists the best-rated players."""
    for rulebook in [call.game(call.text)] if call.text else call.games():
        best = Standings(call.engine.store).top(rulebook.info.name, _MOST_RANKED)
        ranking = [f"{n}. {s.name} {s.rating}" for n, s in enumerate(best, 1)]
        call.reply(Bullets([*ranking] or ["no rated match yet."], rulebook.info.title))
