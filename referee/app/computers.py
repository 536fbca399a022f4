"""Has workers think for the computer players and for `!hint`: one thought at a time for each."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import structlog

from referee.app import time_limit
from referee.app.workers import WorkerLost, Workers
from referee.computer import search
from referee.computer.hints import hint_for
from referee.core.contract.game import Move
from referee.core.match.errands import Hint, HintRequest, Question, question_in
from referee.core.match.live import LiveMatch
from referee.core.referee import Referee
from referee.core.replay import Recording
from referee.core.values.documents import Line
from referee.core.values.records import Seat

log = structlog.get_logger()

T = TypeVar("T")


class Computers:
    """A match's next thought joins the back of the queue, so all get their turn."""

    def __init__(self, referee: Referee, workers: Workers, on_change: Callable[[], None]) -> None:
        self._referee = referee
        self._workers = workers
        self._on_change = on_change
        self._thinking: set[int] = set()
        self._hinting: list[HintRequest] = []

    def begin_thoughts(self, tasks: asyncio.TaskGroup) -> None:
        for question in self._referee.questions(but_for=self._thinking):
            self._thinking.add(question.match)
            tasks.create_task(self._play(question, self._position(question.match)))
        for request in self._referee.errands.hints:
            if request not in self._hinting:
                self._hinting.append(request)
                tasks.create_task(self._hint(request, self._position(request.match)))

    def _position(self, id: int) -> Recording:
        live = self._referee.position(id)
        return Recording(live.match, live.rulebook, live.cards, [])

    async def _play(self, question: Question, position: Recording) -> None:
        thought = await self._thought(_think, position, is_slow=question.level == "hard")

        def choice() -> Move | None:
            if thought is None:
                return search.at_random(question)
            return position.rulebook.decode_move(encoded) if (encoded := thought()) else None

        self._referee.answer(question, choice)
        self._thinking.remove(question.match)
        self._on_change()

    async def _hint(self, request: HintRequest, position: Recording) -> None:
        thought = await self._thought(_hint, position, request.seat, is_slow=True)
        lost = partial(Hint, Line(["I could not think of a hint."]))
        self._referee.give_hint(request, position.match.play.entries, thought or lost)
        self._hinting.remove(request)
        self._on_change()

    async def _thought(
        self, work: Callable[..., T], position: Recording, *more: Any, is_slow: bool
    ) -> Callable[[], T] | None:
        """Run some work in a worker, and return what to call for its result, or `None` if it was
        lost.

        The call raises what the work did, so a game's exception is handled like any other.
        """
        run = self._workers.run(
            work,
            position,
            *more,
            seconds=time_limit.SECONDS,
            is_slow=is_slow,
            is_awaited=not position.match.is_between_computers,
        )
        task = asyncio.ensure_future(run)
        await asyncio.gather(task, return_exceptions=True)
        if not isinstance(error := task.exception(), WorkerLost):
            return task.result
        log.error("a thought was lost", match=position.match.id, cause=str(error), seldom=True)
        self._referee.health.count("faults")
        return None


def _think(position: Recording) -> bytes | None:
    question = question_in(LiveMatch(*position[:3]))
    move = search.choose(question) if question else None
    return None if move is None else position.rulebook.encode(move)


def _hint(position: Recording, seat: Seat) -> Hint:
    return hint_for(LiveMatch(*position[:3]), seat)
