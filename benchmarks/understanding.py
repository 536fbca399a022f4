"""How much of what people type is understood, and how much of their talk is left alone."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from benchmarks.common import ROOM, Core, Figure
from referee.core.contract.game import Move
from referee.core.match.live import LiveMatch
from referee.core.values.documents import plain

TYPED = Path(__file__).with_name("typed")
HELD_OUT = ("g",)
"""The sets that nothing was tuned on."""


class Trial(NamedTuple):
    position: str
    line: str
    meaning: str
    result: str
    reply: str
    seconds: float


class Scenes:
    """Puts a match into a stored position, afresh for every line."""

    def __init__(self, folder: Path) -> None:
        self._core = Core(folder)
        self._engine = self._core.referee.engine
        self._positions = json.loads((TYPED / "positions.json").read_text(encoding="utf-8"))
        self._match = 0

    def trial(self, position: str, line: str, meaning: str) -> Trial:
        before = self._set(position)
        wanted = None if meaning == "silence" else _declared(before, meaning)
        seconds, reply = self._core.hear("alice", line), self._reply()
        played = self._played(before)
        if wanted is None:
            result = "talk played" if played else "talk answered" if reply else "silent"
        elif played:
            result = "played" if played == [_comparable(wanted)] else "wrong"
        elif answer := _answer_to(reply, meaning):
            self._core.hear("alice", answer)
            reply += f" > {answer} > {self._reply()}"
            is_right = self._played(before) == [_comparable(wanted)]
            result = "one answer away" if is_right else "misunderstood"
        else:
            result = "misunderstood" if reply else "missed"
        return Trial(position, line, meaning, result, reply, seconds)

    def _set(self, position: str) -> LiveMatch:
        engine, stored = self._engine, self._positions[position]
        self._core.hear("alice", "!resign")
        options = " mulligan=on" if stored["game"] == "smite2" else ""
        self._match = self._core.start(stored["game"] + options)
        with engine.transaction.begin():
            live = engine.matches.load(self._match)
            state = msgspec.convert(stored["state"], live.rulebook.info.state, str_keys=True)
            live.match.play.snapshot = live.rulebook.encode(state)
            engine.matches.save(live)
        return engine.matches.read(self._match)

    def _played(self, before: LiveMatch) -> list[Any]:
        entries = self._engine.store.log(self._match, before.match.play.entries)
        return [_comparable(before.rulebook.decode_move(entry.move)) for entry in entries]

    def _reply(self) -> str:
        messages = self._core.replies()
        texts = (("" if m.to == ROOM else "(private) ") + plain(m.document)[0] for m in messages)
        return " ".join(texts)


def _declared(live: LiveMatch, text: str) -> Move:
    reading = live.grammar.read(live.grammar.scan(text), live.scope(0), live.prompt_for(0).moves)
    return reading.move


def _comparable(move: Move) -> Any:
    """Units that attack together may be named in any order."""
    fields = msgspec.to_builtins(move)
    return fields | {"attackers": sorted(fields.get("attackers", ()))}


def _answer_to(reply: str, meaning: str) -> str:
    """What a player would answer who reads the reply, and knows what they meant."""
    if "Say yes" in reply:
        return "yes"
    if not reply.endswith("?"):
        return ""
    if " to " in reply.rpartition(",")[2] and meaning[-1].isdigit():
        return meaning.split()[-1]
    choices = reply[:-1].rpartition(": ")[2].replace(" or ", ", ").split(", ")
    fitting = (choice for choice in choices if choice.rpartition("'s ")[2] in meaning)
    return max(fitting, key=len, default="")


def trials(scenes: Scenes, sets: tuple[str, ...]) -> Iterator[Trial]:
    for name in sets:
        with (TYPED / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                yield scenes.trial(row["position"], row["line"], row["meaning"])


def understanding(folder: Path) -> Iterator[Figure]:
    scenes = Scenes(folder)
    tried = list(trials(scenes, HELD_OUT))
    results = Counter(trial.result for trial in tried)
    talk = sum(trial.meaning == "silence" for trial in tried)
    moves, near = len(tried) - talk, results["played"] + results["one answer away"]
    at_once = 100 * results["played"] / moves
    yield Figure("moves played at once", at_once, "%", f"of {moves}", at_least=85)
    yield Figure("played, or one answer away", 100 * near / moves, "%", at_least=95)
    yield Figure("wrong moves", results["wrong"], "", at_most=0)
    yield Figure("talk that is played", results["talk played"], "", f"of {talk}", at_most=0)
    yield Figure("talk that is answered", 100 * results["talk answered"] / talk, "%", at_most=2)
    slowest = sorted(tried, key=lambda trial: trial.seconds)[-20:]
    again = (min(scenes.trial(*trial[:3]).seconds for _ in range(3)) for trial in slowest)
    yield Figure("the slowest line", 1000 * max(again), "ms", "best of three", at_most=50)
