"""Many short matches, for tests of what goes on around them."""

from referee import GameInfo, Outcome
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Limits
from referee.core.storage.standings import Standings
from tests.harness.games import Add, Count, Race
from tests.harness.hall import IRC, Hall, installed_games


class Knockabout(Race):
    """A race that those who are left play on in. Whoever leaves earlier is placed lower."""

    class State(Count):
        gone: list[int] = []

    info = GameInfo("knockabout", "Knockabout", State, [Add], seats=(2, 16), teams=True)

    def setup(self, turn):
        return self.State()

    def status(self, state):
        sides = self.table.sides
        left = [seat for seat in range(len(sides)) if seat not in state.gone]
        if len({sides[seat] for seat in left}) == 1:
            won = [seat for seat, side in enumerate(sides) if side == sides[left[0]]]
            return Outcome([won, *([seat] for seat in reversed(state.gone) if seat not in won)])
        while state.on_turn in state.gone:
            state = self.State(0, (state.on_turn + 1) % len(sides), state.gone)
        return super().status(self.State(0, state.on_turn))

    def leave(self, state, turn):
        state.gone.append(turn.seat)


def race_hall(folder=None, seed=None, **settings):
    games = {game.info.name: Rulebook(game) for game in (Race, Knockabout)} | installed_games()
    return Hall(folder, games, seed=seed, **{"limits": Limits(commands_per_minute=0)} | settings)


def win(hall, winner, loser, room=IRC, **more):
    """A race in which both have moved. Gives the news of its end."""
    hall.say(winner, "!new race", room, **more)
    hall.say(loser, f"!join {winner}", room)
    hall.say(winner, "!start", room, **more)
    hall.say(winner, "add 1", room, **more)
    hall.say(loser, "add 1", room)
    return hall.say(loser, "!resign", room)


def standing(hall, name):
    return Standings(hall.store).of(f"{IRC.network}/{name}")[0]


def everything(hall):
    """All that a refused line must leave as it was."""
    tables = ("matches", "tournaments", "standings", "results")
    return [hall.store.db.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


def refusal(hall, name, text, **more):
    before, answer = everything(hall), hall.say(name, text, **more)
    assert everything(hall) == before
    assert answer and "\n" not in answer and "bug" not in answer
    return answer
