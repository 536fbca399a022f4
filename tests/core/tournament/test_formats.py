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


def on_paper(format, size, rng, results=((1, 0), (0, 1), (0.5, 0.5)), drop_rate=0.0, planned=0):
    """With no referee: each round is paired, and its results are drawn."""
    event = Tournament(1, "race", format, None, None, {}, (None, None), None, 0, 0)
    event.entrants = [Entrant(None) for _ in range(size)]
    event.planned_rounds = planned or rounds.usual_rounds(format, size)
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
    placed = [row.points for row in rows if row.place]
    assert placed == sorted(placed, reverse=True)
    assert all((row.place == 0) == event.entrants[row.entrant].is_barred for row in rows)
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


@pytest.mark.parametrize(("size", "planned"), [(5, 5), (6, 5), (7, 6), (8, 7), (10, 9), (14, 9)])
def test_a_long_swiss_never_repeats(size, planned):
    for seed in range(30):
        assert max(meetings(on_paper("swiss", size, Random(seed), planned=planned)).values()) == 1


@pytest.mark.parametrize("size", [8, 11, 16])
def test_nobody_has_one_side_three_times_running_though_the_first_player_mostly_wins(size):
    for seed in range(100):
        event = on_paper("swiss", size, Random(seed), results=[(1, 0)] * 7 + [(0, 1)] * 2)
        for entrant in range(size):
            own = (p for p in event.pairings() if p.is_played and entrant in p.entrants)
            sides = "".join("1" if pairing.first == entrant else "2" for pairing in own)
            assert "111" not in sides and "222" not in sides


def swiss_of(size, results):
    """Return a Swiss whose rounds are lists of (first, second, first's points, was it played)."""
    event = Tournament(1, "race", "swiss", None, None, {}, (None, None), None, 0, 0)
    event.entrants = [Entrant(None) for _ in range(size)]
    for each in results:
        event.rounds.append(
            [
                Pairing(a, b, (got, 0 if b is None else 1 - got), is_played=p)
                for a, b, got, p in each
            ]
        )
    return event


def test_a_bye_counts_as_a_game_against_ones_own_score():
    wins = [[(2, 0), (1, 3), (4, None)], [(0, 1), (2, 4), (3, None)], [(3, 2), (4, 0), (1, None)]]
    event = swiss_of(5, [[(a, b, 1, b is not None) for a, b in each] for each in wins])
    buchholz = {row.entrant: row.tie_breaks[0] for row in standings(event)}
    assert (buchholz[3], buchholz[2], champions(event)) == (6, 5, [3])


# The 16-player exercise that FIDE published on 18 March 2024, with players from 1. W and B
# are the colours, F is a forfeit, and a round with no opponent is a bye or an absence.
FIDE = """
    +W9 =B13 =W2 +B15 =W4 | +B10 +W7 =B1 +W16 =B3 | =W11 +B6 +W8 =B4 =W2 | +B12 = +W13 =W3 =B1 |
    -W13 -B15 +W11 =B7 +W10 | -B14 -W3 + +W10 +B8 | +W15 -B2 -B16 =W5 -B11 |
    =B16 +W14 -B3 +W13 -W6 |
    -B1 -W10 = -F11 + | -W2 +B9 -W15 -B6 -B5 | =B3 -W16 -B5 +F9 +W7 | -W4 + +F14 - - |
    +B5 =W1 -B4 -B8 -W14 | +W6 -B8 -F12 - +B13 | -B7 +W5 +B10 -W1 -B16 | =W8 +B11 +W7 -B2 +W15
"""
FIDE_BUCHHOLZ = {1: 12.5, 2: 13, 3: 15.5, 4: 15, 5: 8.5, 8: 13.5, 11: 13.5, 16: 12.5}
FIDE_SB = {1: 8, 2: 9.5, 3: 10.5, 4: 9.75, 5: 4.25, 6: 6.5, 7: 3.25, 8: 5.25, 10: 1.5, 11: 5.75}
FIDE_SB |= {12: 4, 13: 4.25, 14: 4.5, 15: 3.5, 16: 7.25}


def test_the_tie_breaks_are_those_of_fides_exercise():
    results = [[] for _ in range(5)]
    for seed, row in enumerate(FIDE.split("|")):
        for pairings, cell in zip(results, row.split(), strict=True):
            got, other = "-=+".index(cell[0]) / 2, int(cell[2:]) - 1 if cell[1:] else None
            if cell != "-" and (other is None or seed < other):
                pairings.append((seed, other, got, cell[1:2] in ("W", "B")))
    rows = {row.entrant + 1: row.tie_breaks for row in standings(swiss_of(16, results))}
    assert {player: rows[player][0] for player in FIDE_BUCHHOLZ} == FIDE_BUCHHOLZ
    assert {player: rows[player][1] for player in FIDE_SB} == FIDE_SB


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
    pairings = [Pairing(a, b, (got, 1 - got), is_played=True) for a, b, got in results]
    event.rounds = [pairings[at : at + 2] for at in (0, 2, 4)]
    assert [row[1:] for row in standings(event)[:3]] == table


def run_by_the_referee(hall, format, size, rng):
    """Gives the tournament, and the winner that each pairing's players were made to produce."""
    hall.say("olga", f"!tournament new race format={format} wait=1h clock=off")
    for number in range(size):
        hall.say(f"p{number}", "!tournament join")
    hall.say("olga", "!tournament start")
    hall.say("late", "!tournament join")
    entered = len(Tournaments(hall.store).get(1).entrants)
    has_bye = size % 2 if format == "round-robin" else size & (size - 1)
    assert entered == size + bool(size < 64 and (format == "swiss" or has_bye))
    league = open_a_league(hall)
    intended = {}
    while (event := Tournaments(hall.store).get(1)).is_open:
        number, waiting = len(event.rounds), event.undecided()
        open_matches = map(hall.store.match, hall.referee.engine.matches.open_ids(event.room))
        open_matches = [match for match in open_matches if match.series.tournament == 1]
        seated = [p.name for match in open_matches for p in match.lobby.invited or match.players]
        assert sorted(seated) == sorted(event.name(s) for p in waiting for s in p.entrants)
        for pairing in waiting:
            winner, loser = map(event.name, rng.sample(pairing.entrants, 2))
            luck = rng.random() * size
            lines = [(winner, "!ready 1")]
            if luck > 0.3:
                lines += [(loser, "!tournament 1 ready")]
                lines += [(loser, "!resign" if luck > 0.6 else "!tournament 1 leave")]
            elif luck > 0.15:
                lines += [("olga", f"!tournament 1 drop {loser}")]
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
    assert Tournaments(hall.store).get(2) == league
    hall.say("olga", "!tournament cancel")
    return event, intended


def open_a_league(hall):
    """Start a slow event beside the first, with some of the same people, and return it."""
    hall.say("olga", "!tournament new race round-robin wait=30d clock=off")
    for name in ("p0", "p1", "p2", "other"):
        hall.say(name, "!tournament 2 join")
    hall.say("olga", "!tournament 2 start")
    return Tournaments(hall.store).get(2)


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
