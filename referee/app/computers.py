"""Has workers think for the computer players: one thought at a time for each match."""

import asyncio
from collections.abc import Callable
from functools import partial

import structlog

from referee.app import time_limit
from referee.app.workers import WorkerLost, Workers
from referee.computer import search
from referee.core.chat.referee import Referee
from referee.core.contract.game import Move
from referee.core.engine.replay import Recording
from referee.core.match.live import LiveMatch
from referee.core.match.question import Question, question_in

log = structlog.get_logger()


class Computers:
    def __init__(self, referee: Referee, workers: Workers, on_move: Callable[[], None]) -> None:
        self._referee = referee
        self._workers = workers
        self._on_move = on_move
        self._thinking: set[int] = set()

    def begin_thoughts(self, tasks: asyncio.TaskGroup) -> None:
        for question in self._referee.questions(but_for=self._thinking):
            self._thinking.add(question.match)
            tasks.create_task(self._play(question))

    async def _play(self, question: Question) -> None:
        engine = self._referee.engine
        match = engine.store.match(question.match)
        if match and match.entries == question.entries:
            rulebook = engine.games[match.game]
            thought = await self._thought(
                Recording(match, rulebook, question.table.cards, []), question
            )
            self._referee.answer(question, thought)
        self._thinking.remove(question.match)
        self._on_move()

    async def _thought(self, recording: Recording, question: Question) -> Callable[[], Move | None]:
        """What to call for the move, so that a failure is handled like any other."""
        try:
            encoded = await self._workers.run(
                _think, recording, seconds=time_limit.SECONDS, is_slow=question.level == "hard"
            )
        except WorkerLost as error:
            log.error(
                "a computer moves at random", match=question.match, cause=str(error), seldom=True
            )
            self._referee.engine.health.count("faults")
            return partial(search.at_random, question)
        except Exception as error:
            return partial(_raise, error)
        return lambda: recording.rulebook.decode_move(encoded) if encoded else None


def _think(recording: Recording) -> bytes | None:
    question = question_in(LiveMatch(recording.match, recording.rulebook, recording.cards))
    move = search.choose(question) if question else None
    return None if move is None else recording.rulebook.encode(move)


def _raise(error: Exception) -> None:
    raise error
