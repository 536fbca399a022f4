"""Whole tournaments of every format and size, with random results, drop-outs and kills."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from referee.core.storage.tournaments import Tournaments
from referee.core.tournament import rounds
from referee.core.tournament.bracket import Entrant, Pairing, Tournament
from referee.core.tournament.ranking import champions, standings
from tests.harness.nights import race_hall

FORMATS = ["knockout", "round-robin", "swiss"]
SIZES = range(3, 65)


def on_paper(format, size, rng, results=((1, 0), (0, 1), (0.5, 0.5)), drop_rate=0.0):
    """With no referee: each round is paired, and its results are drawn."""
    event = Tournament(1, "race", format, None, None, {}, (None, None), None, 0, 0)
    event.entrants = [Entrant(None) for _ in range(size)]
    event.planned_rounds = rounds.usual_rounds(format, size)
    while pairings := rounds.next_round(event, rng):
        event.rounds.append(pairings)
        for pairing in event.undecided():
            assert set(pairing.entrants) <= set(event.still_in())
            pairing.points, pairing.is_played = rng.choice(results), True
        for entrant in event.entrants:
            entrant.is_out |= rng.random() < drop_rate
    return event


def check_rounds_and_standings(event):
    points = Counter()
    for pairings in event.rounds:
        seated = [seed for pairing in pairings for seed in pairing.entrants]
        assert len(seated) == len(set(seated))
        for pairing in pairings:
            assert sum(pairing.points) <= 1
            points.update({pairing.first: pairing.points[0], pairing.second: pairing.points[1]})
    rows = standings(event)
    assert sorted(row.entrant for row in rows) == list(range(len(event.entrants)))
    assert [row.points for row in rows] == sorted((row.points for row in rows), reverse=True)
    if event.format != "knockout":
        assert all(row.points == points[row.entrant] for row in rows)
        return
    for before, after in zip(event.rounds, event.rounds[1:], strict=False):
        losers = {s for p in before for s in p.entrants if not p.points_of(s)}
        assert losers.isdisjoint(seed for pairing in after for seed in pairing.entrants)
        assert len(after) == len(before) / 2
    assert len(event.rounds[-1]) == 1


def meetings(event):
    return Counter(frozenset(p.entrants) for p in event.pairings() if p.entrants)


def greatest_lead_in_starts(event):
    lead = Counter(p.first for p in event.pairings() if p.is_played)
    lead.subtract(p.second for p in event.pairings() if p.is_played)
    return max(map(abs, lead.values()))


@pytest.mark.parametrize("format", FORMATS)
def test_every_size_ends_whoever_drops_out(format):
    for size in SIZES:
        for drop_rate in (0, 0.1, 0.6):
            check_rounds_and_standings(on_paper(format, size, Random(size), drop_rate=drop_rate))


def test_in_a_round_robin_everyone_meets_once_and_starts_half_the_time():
    for size in SIZES:
        event = on_paper("round-robin", size, Random(size))
        met = meetings(event)
        assert all(met[frozenset(pair)] == 1 for pair in combinations(range(size), 2))
        assert greatest_lead_in_starts(event) == (size - 1) % 2


def test_a_swiss_repeats_no_pairing_or_bye_and_balances_starts():
    for size in SIZES:
        for seed in range(3):
            event = on_paper("swiss", size, Random(f"{size}/{seed}"))
            assert max(meetings(event).values()) == 1, size
            assert greatest_lead_in_starts(event) <= 3


@pytest.mark.parametrize("size", [8, 16, 32, 64])
def test_a_swiss_pairs_equal_scores_so_that_one_player_wins_them_all(size):
    event = on_paper("swiss", size, Random(size), results=[(1, 0), (0, 1)])
    assert [row.points for row in standings(event)].count(len(event.rounds)) == 1
    assert [sorted(p.entrants) for p in event.rounds[0]] == [
        [seed, seed + size // 2] for seed in range(size // 2)
    ]


def test_a_knockout_gives_byes_to_the_best_and_keeps_the_best_two_apart():
    for size in SIZES:
        event = on_paper("knockout", size, Random(size), results=[(0.5, 0.5)])
        byes = sorted(p.first for p in event.rounds[0] if p.second is None)
        assert byes == list(range(2 * len(event.rounds[0]) - size))
        assert sorted(event.rounds[-1][0].entrants) == [0, 1]
        assert champions(event) == [0]


@pytest.mark.parametrize(
    ("format", "table"),
    [
        # Buchholz, Sonneborn-Berger, wins.
        ("swiss", [(1, 2, (4, 3, 1)), (0, 2, (4, 2, 2)), (2, 1.5, (4.5, 1.5, 1))]),
        # The direct encounter, Sonneborn-Berger, wins.
        ("round-robin", [(1, 2, (1, 3, 1)), (0, 2, (0, 2, 2)), (2, 1.5, (0, 1.5, 1))]),
    ],
)
def test_tie_breaks(format, table):
    results = [(1, 0, 1), (2, 3, 1), (0, 2, 1), (1, 3, 0.5), (0, 3, 1), (1, 2, 0.5)]
    event = Tournament(1, "race", format, None, None, {}, (None, None), None, 0, 0)
    event.entrants = [Entrant(None) for _ in range(4)]
    event.rounds = [[Pairing(a, b, (got, 1 - got), is_played=True) for a, b, got in results]]
    assert [row[1:] for row in standings(event)[:3]] == table


def run_by_the_referee(hall, format, size, rng):
    """Gives the tournament, and the winner that each pairing's players were made to produce."""
    hall.say("olga", f"!tournament new race format={format} wait=1h clock=off")
    for number in range(size):
        hall.say(f"p{number}", "!tournament join")
    hall.say("olga", "!tournament start")
    intended = {}
    while (event := Tournaments(hall.store).get(1)).is_open:
        number, waiting = len(event.rounds), event.undecided()
        open_matches = map(hall.store.match, hall.referee.engine.matches.open_ids(event.room))
        seated = [p.name for match in open_matches for p in match.lobby.invited or match.players]
        assert sorted(seated) == sorted(event.name(s) for p in waiting for s in p.entrants)
        for pairing in waiting:
            winner, loser = map(event.name, rng.sample(pairing.entrants, 2))
            luck = rng.random() * size
            lines = [(winner, "!ready")]
            if luck > 0.3:
                lines += [(loser, "ready")]
                lines += [(loser, "!resign" if luck > 0.6 else "!tournament leave")]
            elif luck > 0.15:
                lines += [("olga", f"!tournament drop {loser}")]
            if luck > 0.9 * size:
                drawn = [(winner, "!draw"), (loser, "!yes")] * (3 if format == "knockout" else 1)
                lines, winner = [*lines[:2], *drawn], None
            intended[number, frozenset(pairing.entrants)] = winner
            for name, line in lines:
                hall.hear(name, line)
                if hall.folder and rng.random() < 0.1:
                    hall.crash()
                    hall.open()
                assert "bug" not in "".join(hall.drain().values())
        if len(Tournaments(hall.store).get(1).rounds) == number:
            hall.wait(3600)
    return event, intended


def check_run(hall, format, size, seed):
    event, intended = run_by_the_referee(hall, format, size, Random(f"{size}/{seed}"))
    assert event.stage == "finished"
    assert hall.referee.engine.matches.open_ids(event.room) == []
    check_rounds_and_standings(event)
    for number, pairings in enumerate(event.rounds, 1):
        for pairing in (pairing for pairing in pairings if pairing.match):
            winner = intended.pop((number, frozenset(pairing.entrants)))
            wanted = (float(event.name(s) == winner) if winner else 0.5 for s in pairing.entrants)
            assert pairing.points == tuple(wanted)
    assert intended == {}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("size", [3, 4, 5, 8, 13])
def test_the_referee_runs_one_through_no_shows_drop_outs_and_kills(format, size, tmp_path):
    for seed in range(3):
        check_run(race_hall(tmp_path / str(seed)), format, size, seed)


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("size", [33, 64])
def test_the_referee_runs_a_large_one(format, size, tmp_path):
    check_run(race_hall(None if format == "round-robin" else tmp_path), format, size, 0)
