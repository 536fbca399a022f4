"""How often each level of computer player beats the one below, with the seats alternating."""

import time
from typing import Annotated

import typer

from referee.app import logs
from referee.app.simulation.report import rate
from referee.app.simulation.runner import Plan, play_all
from referee.core.match.record import Level

DUELS: dict[Level, tuple[Level, float]] = {"normal": ("easy", 0.9), "hard": ("normal", 0.6)}


def main(
    games: list[str],
    matches: int = 200,
    seed: int = 0,
    jobs: int | None = None,
    only: Annotated[str, typer.Option(help="normal or hard")] = "",
) -> None:
    logs.configure("error")
    for game in games:
        for stronger, (weaker, target) in DUELS.items():
            if only not in ("", stronger):
                continue
            plan, start = Plan(game, seed=seed, levels=[stronger, weaker]), time.monotonic()
            played = list(play_all(plan, matches, jobs))
            won = rate(number % 2 in match.winners for number, match in enumerate(played))
            print(
                f"{game}: {stronger} beats {weaker} in {won.wins} of {won.matches}, {won.rate:.1%} "
                f"({won.low:.1%} to {won.high:.1%}; target {target:.0%}), "
                f"{sum(not match.winners for match in played)} drawn, "
                f"{time.monotonic() - start:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
