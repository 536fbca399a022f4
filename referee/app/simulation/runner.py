"""Plays many matches, on all cores. Match number N is the same however many cores there are."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from referee.app import logs
from referee.app.simulation.report import Played, Report, length, rate, tally_rates
from referee.computer.selfplay import Endless, SelfPlay, table_for
from referee.core.contract.game import Move
from referee.core.contract.results import is_draw, winners
from referee.core.match.record import Level
from referee.core.match.rulebook import Rulebook
from referee.core.values.errors import Refusal
from referee.loading.plugins import Plugins

Mapper = Callable[[Callable[[Any], Played], Sequence[Any]], Iterator[Played]]


@dataclass
class Plan:
    game: str
    cards: list[Path] = field(default_factory=list)
    options: str = ""
    players: int | None = None
    teams: int = 0
    seed: int = 0
    levels: list[Level] = field(default_factory=lambda: ["normal"])
    """The levels, which are dealt to the seats in turn, one further along in each match."""
    plugins: list[Path] = field(default_factory=list)

    def level(self, number: int, seat: int) -> Level:
        return self.levels[(number + seat) % len(self.levels)]


def simulate(rulebook: Rulebook, plan: Plan, matches: int, jobs: int | None) -> Report:
    seats = len(table_for(rulebook, plan.players, plan.teams, plan.options).names)
    with on_all_cores(jobs, matches) as each_of:
        played = list(each_of(partial(play_one, plan), range(matches)))
    used = {name for match in played for _, _, name in match.tallies}
    return Report(
        game=plan.game,
        options=plan.options,
        level="/".join(plan.levels),
        seed=plan.seed,
        matches=matches,
        draws=rate(match.is_draw for match in played),
        moves=length(played),
        first_player=rate(m.first in m.winners for m in played if m.first is not None),
        seats=[rate(seat in match.winners for match in played) for seat in range(seats)],
        tallies=tally_rates(played),
        unused=[card.name for card in rulebook.cards if used and card.name not in used],
    )


@contextmanager
def on_all_cores(jobs: int | None, total: int) -> Iterator[Mapper]:
    """Provide a parallel `map`, whose calls share one progress bar of `total` results."""
    console = Console(stderr=True)
    pool = ProcessPoolExecutor(jobs or os.cpu_count(), initializer=partial(logs.configure, "error"))
    with pool, Progress(console=console, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Playing", total=total)

        def each_of(work: Callable[[Any], Played], items: Sequence[Any]) -> Iterator[Played]:
            for result in pool.map(work, items, chunksize=1 + len(items) // 400):
                progress.advance(bar)
                yield result

        try:
            yield each_of
        finally:
            pool.shutdown(cancel_futures=True)


@cache
def _rulebook(game: str, cards: tuple[Path, ...], plugins: tuple[Path, ...]) -> Rulebook:
    return Plugins.installed(plugins).games(cards)[game]


def play_one(plan: Plan, number: int, own_list: tuple[str, ...] = ()) -> Played:
    """Simulate one match and return its result. `number` picks the seat that plays `own_list`."""
    rulebook = _rulebook(plan.game, tuple(plan.cards), tuple(plan.plugins))
    table = table_for(rulebook, plan.players, plan.teams, plan.options)
    play = SelfPlay(rulebook, table, f"{plan.seed}/{number}")
    first, tallies = None, set(play.opening.tallies)
    form = rulebook.list_form if own_list else None
    try:
        for prompt in play.prompts():
            if first is None and not prompt.preparing:
                first = prompt.seat
            if form and prompt.seat == number % len(table.names) and form.move in prompt.moves:
                move: Move | None = form.move(own_list)
            else:
                move = play.computer_move(prompt, plan.level(number, prompt.seat))
            tallies.update(play.apply(prompt, move).tallies)
    except Endless as error:
        raise Refusal(f"In match {number} of seed {plan.seed}, {error}.") from error
    won, drawn = winners(play.outcome, table.sides), is_draw(play.outcome, table.sides)
    return Played(won, drawn, first, play.moves, tallies)
