"""Hunts for the decks or rosters that beat those which the game deals by default.

The best lists so far play on and are varied, generation after generation. Whatever wins such a race
has been lucky too, so only matches on fresh seeds are reported.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import cycle
from random import Random

from msgspec import Struct

from referee.app.simulation.report import Played, Rate, rate
from referee.app.simulation.runner import Mapper, Plan, on_all_cores, play_one
from referee.computer.selfplay import table_for
from referee.core.contract.cards import Deck
from referee.core.match.rulebook import Rulebook
from referee.core.values.errors import Refusal

CardList = tuple[str, ...]

_KEPT, _VARIED, _MATCHES_IN_A_HEAT = 5, 10, 8
_REPORTED = 3
_TRIES = 200


class Found(Struct):
    cards: dict[str, int]
    wins: Rate


def search(
    rulebook: Rulebook, plan: Plan, generations: int, matches: int, jobs: int | None
) -> list[Found]:
    """Evolve decks or rosters by simulated play; return the best with win rates, highest first."""
    lists = _Lists(rulebook, plan)
    results: dict[CardList, list[bool]] = {}
    total = generations * (_KEPT + _VARIED) * _MATCHES_IN_A_HEAT + _REPORTED * matches
    best = [lists.any() for _ in range(_KEPT)]
    with on_all_cores(jobs, total) as each_of:
        wins = partial(_wins, each_of, len(lists.table.names))
        for number in range(generations):
            heat = [*best, *(lists.varied(lists.rng.choice(best)) for _ in range(_VARIED))]
            seeds = range(number * _MATCHES_IN_A_HEAT, (number + 1) * _MATCHES_IN_A_HEAT)
            for cards, won in wins(plan, heat, seeds).items():
                results.setdefault(cards, []).extend(won)
            best = sorted(results, key=lambda cards: -_promise(results[cards]))[:_KEPT]
        final = wins(replace(plan, seed=~plan.seed), best[:_REPORTED], range(matches))
    found = [Found(dict(Counter(cards)), rate(won)) for cards, won in final.items()]
    return sorted(found, key=lambda each: -each.wins.rate)


def _promise(results: Sequence[bool]) -> float:
    """Return the win rate with 4 wins and 4 losses added, so small samples stay near a half."""
    return (sum(results) + 4) / (len(results) + 8)


def _wins(
    each_of: Mapper, seats: int, plan: Plan, lists: Iterable[CardList], numbers: range
) -> dict[CardList, list[bool]]:
    wins: dict[CardList, list[bool]] = {cards: [] for cards in lists}
    games = [(number, cards) for cards in wins for number in numbers]
    for (number, cards), played in zip(games, each_of(partial(_play, plan), games), strict=True):
        wins[cards].append(number % seats in played.winners)
    return wins


def _play(plan: Plan, game: tuple[int, CardList]) -> Played:
    return play_one(plan, *game)


class _Lists:
    """A source of legal lists, which it finds by asking the game."""

    def __init__(self, rulebook: Rulebook, plan: Plan) -> None:
        if rulebook.list_form is None:
            raise Refusal(f"{rulebook.info.title} has no decks or rosters to search.")
        self.table = table_for(rulebook, plan.players, plan.teams, plan.options)
        self.rng = Random(plan.seed)
        self._field, self._scope = rulebook.list_form.fields[0], {"table": self.table}
        self._is_deck = rulebook.deck_form is not None
        names = [card.name for card in rulebook.cards if not isinstance(card, Deck)]
        self._each_in_turn = cycle(self.rng.sample(names, len(names)))

    def any(self) -> CardList:
        lists = list(self._field.domain.sample(self._field, self._scope, self.rng))
        if not lists:
            raise Refusal("With those options, the game has no list of its own to start from.")
        return tuple(self.rng.choice(lists))

    def varied(self, cards: CardList) -> CardList:
        """Return a legal variant with random cards swapped for copies of one, or else `cards`."""
        for _ in range(_TRIES):
            new = self.rng.choice(cards) if self.rng.random() < 1 / 3 else next(self._each_in_turn)
            kinds = sorted(set(cards))
            dropped = self.rng.sample(kinds, min(self.rng.choice([1, 1, 2, 4, 8]), len(kinds)))
            share = self.rng.choice([0.5, 1])
            changed = [new if c in dropped and self.rng.random() < share else c for c in cards]
            result = tuple(sorted(changed) if self._is_deck else changed)
            with suppress(Refusal):
                self._field.domain.write(result, self._scope)
                if Counter(result) != Counter(cards):
                    return result
        return cards
