"""A game's rules for `!rules`: its designer's text, and what its `game.toml` makes the table do."""

from collections.abc import Iterator
from pathlib import Path

from referee import listing, plural
from tabletop.card_types import Routine, Setup

_OF_ANY_TABLE = (Path(__file__).parent / "rules.md").read_text(encoding="utf-8")


def rules_of(setup: Setup, own: str) -> str:
    automatic = "\n".join(f"- {line}" for line in _what_is_automatic(setup))
    return f"{own.strip()}\n\n## What the referee does\n\n{automatic}\n\n{_OF_ANY_TABLE}"


def _what_is_automatic(setup: Setup) -> Iterator[str]:
    deck = "one shared deck" if setup.deck == "shared" else "a shuffled deck of their own"
    counters = listing(f"{name} {amount}" for name, amount in setup.counters.items())
    yield f"Each player is dealt {plural(setup.hand, 'card')} from {deck}."
    if counters:
        yield f"Each player starts with {counters}."
    zones = (f"{name} (seen by {rules.seen_by})" for name, rules in setup.all_zones().items())
    yield f"The zones are {listing(zones)}. A card that is played goes to the {setup.play_to}."
    if setup.one_use:
        yield f"A {listing(setup.one_use, 'or')} that is played goes to the discard instead."
    if cost := setup.cost:
        yield f"To {cost.on} a card takes its {cost.column} from your {cost.counter}."
    for column, counter in setup.gains.items():
        yield f"To play a card adds its {column} to your {counter}."
    if setup.ends_turn:
        yield f"Your turn ends when you {listing(setup.ends_turn, 'or')}."
    for moment, routine in {"starts": setup.turn_start, "ends": setup.turn_end}.items():
        if steps := listing(_steps(routine)):
            yield f"As your turn {moment}, {steps}."
    yield from _endings(setup)


def _steps(routine: Routine) -> Iterator[str]:
    if routine.discard:
        yield f"you discard your {listing(routine.discard)}"
    if routine.untap:
        yield "your cards untap"
    yield from (f"your {name} becomes {amount}" for name, amount in routine.refill.items())
    yield from (
        f"your {n} becomes your turn's number, up to {most}" for n, most in routine.grow.items()
    )
    yield from (f"your {name} changes by {amount:+}" for name, amount in routine.add.items())
    if routine.draw:
        yield f"you draw {plural(routine.draw, 'card')}"


def _endings(setup: Setup) -> Iterator[str]:
    end = setup.ending()
    if end.lose_at_zero:
        yield f"You lose when your {end.lose_at_zero} is 0."
    yield from (f"You win with {name} {goal}." for name, goal in end.win_at.items())
    if end.win_when_empty:
        yield f"You win when your {end.win_when_empty} is empty."
    if end.lose_when_empty:
        yield f"You lose when your {end.lose_when_empty} is empty."
    if end.stop_when_empty:
        yield f"When the {end.stop_when_empty} is empty, the most {end.most_wins} wins."
    yield "For any other way to win: `!adjust NAME wins`."
