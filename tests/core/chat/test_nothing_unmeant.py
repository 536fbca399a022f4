"""Whatever people say, only a move, a command or an allowed answer changes anything.

The rule is worked out here from the room's transcript alone, as a person would.
"""

import csv
import re
from collections import Counter
from random import Random
from typing import NamedTuple

import pytest

from referee.core.chat.acting.meanings import Talk
from referee.core.chat.hearing import hearing
from referee.core.chat.hearing.late_offers import SECONDS_OF_SILENCE
from referee.core.chat.reading import recognisers
from tests.harness import positions
from tests.harness.command import ROOT
from tests.harness.hall import IRC
from tests.harness.nights import race_hall

PEOPLE = ("alice", "bob", "carol")
TALK = ["brb", "ok", "k", "i agree", "sure", "sorry 2", "oh yes", "yes?", "> yes", "2 is good"]
BARE = ["yes", "Yeah!", "y", "yes", "no", "1", "2", "3", "accept"]
UNCLEAR = ["add 2 beans", "add", "I give up", "undo that"]
MOVES = ["add 1", "add 1", "add 1", "match 1: add 1", "match 2: add 1"]
COMMANDS = ["!draw", "!draw 1", "!draw 2", "!cancel 2", "!yes", "!no", "!ping", "!rematch"]
QUESTIONS = {
    "move": r"^(?P<who>\w+)(?: \(match (?P<match>\d+)\))?: (?:Did you mean|How many)",
    "resign": r"^(?P<who>\w+)(?: \(match (?P<match>\d+)\))?: Resign the match",
    "undo": r"^(?P<who>\w+)(?: \(match (?P<match>\d+)\))?: Ask to undo",
    "which": r"^(?P<who>\w+): Which match(?P<match>)",
    "vote": r"^(?:Match (?P<match>\d+): )?.*\. (?P<who>\w+): !yes or !no",
    "invitation": r"match (?P<match>\d+).*\. (?P<who>\w+): !(?:accept or|rematch to play)",
}


class Asked(NamedTuple):
    kind: str
    match: str | None
    at: float


def standing(hall):
    matches = (hall.store.match(id) for id in range(1, 40))
    return {
        m.id: (m.stage, m.play.entries, len(m.players), m.vote and list(m.vote.waiting))
        for m in matches
        if m
    }


def questions_in(text, now):
    for line in text.splitlines():
        for kind, pattern in QUESTIONS.items():
            if found := re.search(pattern, line):
                yield found["who"], Asked(kind, found["match"], now)


def can_answer(asked, line):
    if line.isdigit():
        return asked.kind in ("move", "which")
    return asked.kind == "invitation" if line == "accept" else asked.kind != "which"


def an_evening(seed, folder, answered):
    rng, hall, latest = Random(seed), race_hall(folder, seed=seed), {}
    hall.start("race clock=off", ["alice", "bob"])
    hall.start("race clock=off", ["alice", "carol"])
    for _ in range(100):
        if rng.random() < 0.12:
            offered_late = hall.wait(SECONDS_OF_SILENCE)
            latest.update(questions_in(offered_late, hall.now))
            hall.wait(rng.choice([30, 100, 121, 4000]) - SECONDS_OF_SILENCE)
        if rng.random() < 0.02:
            hall.restart()
        who = rng.choice([*PEOPLE, *latest, *latest])
        other = rng.choice([name for name in PEOPLE if name != who])
        kind = rng.choices([TALK, BARE, UNCLEAR, MOVES, COMMANDS], [2, 6, 3, 3, 2])[0]
        line = f"!challenge {other} race clock=off" if rng.random() < 0.06 else rng.choice(kind)
        before, reply = standing(hall), hall.say(who, line)
        changed = [id for id, now in standing(hall).items() if now != before.get(id)]
        asked = latest.get(who)
        if changed and line not in MOVES and not line.startswith("!"):
            assert line in BARE, (seed, line)
            assert asked and hall.now - asked.at <= 120 and can_answer(asked, line), (seed, line)
            assert len(changed) == 1 and asked.match in (None, "", str(changed[0])), (seed, line)
            answered[asked.kind] += 1
        is_failed_try = asked and reply and not changed and line.isdigit()
        if not is_failed_try:
            latest.pop(who, None)
        latest.update(questions_in(reply, hall.now))


def test_only_an_answer_that_the_rule_allows_changes_anything(tmp_path):
    answered = Counter()
    for seed in range(60):
        an_evening(seed, tmp_path / str(seed), answered)
    assert {"move", "resign", "which", "vote", "invitation"} <= set(answered)


@pytest.mark.parametrize("position", [positions.fight, positions.deck, positions.block])
def test_the_shortcut_for_talk_takes_no_line_from_a_later_recogniser(monkeypatch, position):
    table, taken = position(), []

    def checked(line):
        if recognisers.plain_talk(line):
            later = recognisers.RECOGNISERS[
                recognisers.RECOGNISERS.index(recognisers.plain_talk) + 1 :
            ]
            taken.extend(m for each in later if (m := each(line)) and not isinstance(m, Talk))
        return Talk()

    monkeypatch.setattr(hearing, "recognise", checked)
    with (ROOT / "training/lines/plain-a.tsv").open(encoding="utf-8") as rows:
        lines = [
            row["line"] for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]
    for line in [*lines, *TALK, *BARE, *UNCLEAR, "who's up", "ff", "what is AP", "deck done"]:
        table.say("alice", line)
        table.say("carol", line)
    assert taken == []


def test_reading_changes_nothing(monkeypatch):
    hall, recognise, read = race_hall(), hearing.recognise, []

    def watched(line):
        before = hall.store.db.total_changes, len(hall.store._later), len(hall.waiting(IRC))
        meaning = recognise(line)
        assert (hall.store.db.total_changes, len(hall.store._later), len(hall.waiting())) == before
        read.append(type(meaning).__name__)
        return meaning

    hall.start("race")
    hall.start("smite2", ["alice", "carol"])
    monkeypatch.setattr(hearing, "recognise", watched)
    for line in [
        "add 2 beans",
        "yes",
        "match 1: I resign",
        "no",
        "deck begin",
        "deck 39 Thor",
        "!sheet 1",
    ]:
        hall.say("alicia", line, id="alice", private=True)
    assert read == ["Play", "Play", "Ask", "Settle", "TakeStep", "Give", "Run"]
    assert hall.store.match(1).players[0].name == "alicia"
