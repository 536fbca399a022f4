"""A balance report as bar charts in the terminal."""

from collections.abc import Mapping, Sequence

from rich.bar import Bar
from rich.console import Console
from rich.table import Table
from rich.text import Text

from referee.app.simulation.list_search import Found
from referee.app.simulation.report import Rate, Report
from referee.core.values.text import plural


def show(report: Report) -> None:
    console = Console(highlight=False, markup=False)
    moves, draws = report.moves, report.draws
    title = " ".join(filter(None, [report.game, report.options]))
    console.print(
        f"{title}: {plural(report.matches, 'match')} of {report.level} players, seed {report.seed}",
        style="bold",
    )
    console.print(
        f"Length: {moves.mean} moves on average, median {moves.median:g}, "
        f"from {moves.shortest} to {moves.longest}.\n"
        f"Draws: {draws.rate:.1%} ({_interval(draws)}). Ranges are 95% confidence intervals."
    )
    seats = {f"seat {seat}": rate for seat, rate in enumerate(report.seats, 1)}
    charts = {"seat": {"moving first": report.first_player, **seats}, **report.tallies}
    for kind, rates in charts.items():
        console.print(f"\nWin rate by {kind}", style="bold")
        console.print(_chart(rates))
    if report.unused:
        console.print(f"\nNever used: {', '.join(report.unused)}")


def _chart(rates: Mapping[str, Rate]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(min_width=20)
    table.add_column()
    for _ in range(3):
        table.add_column(justify="right")
    for name, rate in rates.items():
        bar = Bar(1, 0, rate.rate, width=24, color="cyan")
        table.add_row(Text(name), bar, f"{rate.rate:.1%}", _interval(rate), f"of {rate.matches}")
    return table


def _interval(rate: Rate) -> str:
    return f"{rate.low * 100:.1f}-{rate.high:.1%}"


def show_lists(lists: Sequence[Found]) -> None:
    console = Console(highlight=False, markup=False, soft_wrap=True)
    console.print("The strongest lists found, on fresh seeds, against the game's own:")
    for found in lists:
        wins = found.wins
        cards = (f"{count} {name}" if count > 1 else name for name, count in found.cards.items())
        share = f"{wins.rate:.0%} of {wins.matches} ({wins.low:.0%} to {wins.high:.0%})"
        console.print(f"Wins {share}: {', '.join(cards)}")
