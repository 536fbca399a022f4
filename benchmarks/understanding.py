"""How much of what people type is understood, and how much of their talk is left alone."""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from benchmarks.common import Figure
from referee.core.chat.hearing.late_offers import SECONDS_OF_SILENCE
from referee.core.contract.game import Move
from referee.core.match.settings import Limits, Settings
from referee.core.referee import Host, Referee
from referee.core.storage.store import Store
from referee.core.values.documents import plain
from referee.core.values.messages import Incoming, Person
from referee.loading.plugins import Plugins
from training.scenes import ROOM, TALK, Row, games, match_at, play_through, rows_in

FRESH = Path(__file__).with_name("fresh")
"""The sets that nothing was trained or tuned on."""


class Trial(NamedTuple):
    row: Row
    result: str
    reply: str
    seconds: float


class Scenes:
    """A referee whose one match is put into a stored position, afresh for every line."""

    def __init__(self) -> None:
        self._now, self._match = 0.0, 0
        settings, commands = Settings(limits=Limits(commands_per_minute=0)), Plugins().commands()
        host = Host(lambda: self._now, raises_faults=True)
        self._referee = Referee(Store(None), games(), commands, settings, host)
        self._referee.entered([ROOM])

    def trial(self, row: Row) -> Trial:
        self._set(row.position)
        began = time.perf_counter()
        self._say(row.line)
        seconds, reply = time.perf_counter() - began, self._reply()
        is_late = not reply
        reply = reply or self._late_reply()
        if row.meaning == TALK:
            answered = "talk answered late" if is_late else "talk answered"
            result = "talk played" if self._played() else answered if reply else "silent"
            return Trial(row, result, reply, seconds)
        wanted = list(map(_comparable, play_through(match_at(row.position), row.meaning)))
        played = self._played()
        if played != wanted[: len(played)]:
            result = "wrong"
        elif played == wanted:
            result = "played"
        elif answer := _answer_to(reply, row.meaning.split(";")[len(played)]):
            self._say(answer)
            reply += f" > {answer} > {self._reply()}"
            result = "one answer away" if self._played() == wanted else "misunderstood"
        else:
            result = "cut short" if played else "misunderstood" if reply else "missed"
        return Trial(row, result, reply, seconds)

    def _set(self, position: str) -> None:
        engine, live = self._referee.engine, match_at(position)
        self._now += 1000
        with engine.transaction.begin():
            if self._match:
                engine.store.delete_matches([self._match])
            self._match = live.match.id = engine.store.new_match_id(ROOM)
            engine.matches.save(live)
        engine.presence.heard_from(Person(ROOM.network, "alice", "alice"), ROOM)

    def _say(self, text: str) -> None:
        self._referee.hear(Incoming(Person(ROOM.network, "alice", "alice"), ROOM, text))

    def _played(self) -> list[Any]:
        rulebook = self._referee.position(self._match).rulebook
        moves = (entry.move for entry in self._referee.store.log(self._match) if entry.move)
        return [_comparable(rulebook.decode_move(move)) for move in moves]

    def _late_reply(self) -> str:
        self._now += SECONDS_OF_SILENCE
        self._referee.tick()
        return self._reply()

    def _reply(self) -> str:
        queues = self._referee.outbox.queues(ROOM.network).values()
        messages = [message for queue in queues for message in queue]
        for message in messages:
            self._referee.delivery.sent(message)
        answers = [message for message in messages if message.asked] or messages
        return " ".join(plain(message.document)[-1] for message in answers)


def _comparable(move: Move) -> Any:
    """Return a move as data, in which units that attack together may be in any order."""
    fields = msgspec.to_builtins(move)
    return fields | {"attackers": sorted(fields.get("attackers", ()))}


def _answer_to(reply: str, meaning: str) -> str:
    """Return what a player would answer who reads the reply, and knows what they meant."""
    if "Say yes" in reply:
        return "yes"
    if not reply.endswith("?"):
        return ""
    if "How many" in reply:
        return next(filter(str.isdecimal, meaning.split()), "")
    choices = reply[:-1].rpartition(": ")[2].replace(" or ", ", ").split(", ")
    fitting = (choice for choice in choices if choice.rpartition("'s ")[2] in meaning)
    return max(fitting, key=len, default="")


def shares(trials: list[Trial]) -> dict[str, float]:
    """Return each result's percentage of the moves or, if it is talk's, of the talk."""
    found = {}
    for is_talk in (False, True):
        own = Counter(each.result for each in trials if (each.row.meaning == TALK) == is_talk)
        found |= {result: 100 * count / own.total() for result, count in own.items()}
    return Counter(found)


def understanding(folder: Path) -> Iterator[Figure]:
    scenes, every = Scenes(), []
    for name, at_once, near in [("varied", 65, 92), ("plain", 85, 96), ("left-out", None, 85)]:
        trials = list(map(scenes.trial, rows_in(FRESH / f"{name}.tsv")))
        share, counts = shares(trials), Counter(each.result for each in trials)
        talk = sum(each.row.meaning == TALK for each in trials)
        moves, answered = len(trials) - talk, share["talk answered"] + share["talk played"]
        yield Figure(f"{name}: moves played", share["played"], "%", f"of {moves}", at_least=at_once)
        within = share["played"] + share["one answer away"]
        yield Figure(f"{name}: played, or one answer away", within, "%", at_least=near)
        yield Figure(f"{name}: moves met with silence", share["missed"], "%", at_most=3)
        yield Figure(f"{name}: wrong moves", counts["wrong"], "", at_most=0)
        yield Figure(f"{name}: chains played only in part", counts["cut short"], "")
        yield Figure(f"{name}: talk played", counts["talk played"], "", f"of {talk}", at_most=0)
        yield Figure(f"{name}: talk answered at once", answered, "%", at_most=3)
        late = answered + share["talk answered late"]
        yield Figure(f"{name}: talk answered at all", late, "%", at_most=10)
        every += trials
    slowest = sorted(every, key=lambda trial: trial.seconds)[-20:]
    again = (min(scenes.trial(trial.row).seconds for _ in range(3)) for trial in slowest)
    yield Figure("the slowest of those lines", 1000 * max(again), "ms", "best of three", at_most=50)
