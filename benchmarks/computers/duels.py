"""One player against another. Each deal is played twice, with the seats changed."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

from tictactoe import TicTacToe

from benchmarks.computers.connect_four import ConnectFour
from benchmarks.computers.players import PLAYERS
from referee.app.simulation.report import rate
from referee.computer.selfplay import SelfPlay, table_for
from referee.core.contract.results import is_draw, winners
from referee.core.match.rulebook import Rulebook
from referee.loading.plugins import Plugins


@cache
def rulebook_of(game: str) -> Rulebook:
    others = {each.info.name: each for each in (TicTacToe, ConnectFour)}
    return Rulebook(others[game]) if game in others else Plugins.installed().games()[game]


def _result(game: str, one: str, other: str, seed: int, number: int) -> str:
    rulebook, seat = rulebook_of(game), number % 2
    play = SelfPlay(rulebook, table_for(rulebook, 2, 0, ""), f"{seed}/{number // 2}")
    for prompt in play.prompts():
        player = PLAYERS[one if prompt.seat == seat else other]
        play.apply(prompt, prompt.default if prompt.preparing else player(play, prompt))
    sides = play.game.table.sides
    if is_draw(play.outcome, sides):
        return "drawn"
    return "won" if seat in winners(play.outcome, sides) else "lost"


def duel(game: str, one: str, other: str, matches: int, seed: int) -> str:
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(partial(_result, game, one, other, seed), range(matches)))
    count, won = Counter(results), rate(result == "won" for result in results)
    return (
        f"{game}: {one} against {other}: {count['won']} won, {count['drawn']} drawn, "
        f"{count['lost']} lost. Wins {won.rate:.1%} ({won.low:.1%} to {won.high:.1%}), "
        f"scores {(count['won'] + count['drawn'] / 2) / matches:.1%}"
    )
