"""Turns every failure of a transaction into a line for whoever caused it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

import structlog

from referee.core.engine.engine import Engine
from referee.core.engine.room_time import FULL_DISK
from referee.core.match.record import Hold
from referee.core.storage.damage import is_damage
from referee.core.values.errors import Overrun, Refusal, StoreError
from referee.core.values.messages import Address

log = structlog.get_logger()

_RETRY_SAVING = 10

TimeLimit = Callable[[], AbstractContextManager[object]]


class Guard:
    """`raises_faults` is for tests: it lets a game's exception through. `time_limit` raises
    `Overrun` in what takes too long. Damage to the store is always let through."""

    def __init__(self, engine: Engine, raises_faults: bool, time_limit: TimeLimit) -> None:
        self._time_limit = time_limit
        self._engine = engine
        self._raises_faults = raises_faults
        self.retry_at: float | None = None
        """While saving fails, and so the clocks stand still: when to try it again."""

    @contextmanager
    def __call__(self, origin: Address | None, *, is_player: bool = False) -> Iterator[None]:
        engine = self._engine
        try:
            try:
                with engine.transaction.begin(), self._time_limit():
                    yield
            except Refusal as refusal:
                with engine.transaction.begin():
                    if origin and str(refusal):  # One with no message is silent.
                        engine.replies.post(origin, [str(refusal)], urgent=is_player, asked=True)
                engine.store.flush()
            except StoreError:
                raise
            except (Exception, Overrun, SystemExit) as error:
                if self._raises_faults or is_damage(error):
                    raise
                self._report_fault(origin, error)
        except StoreError as error:
            if origin or self.retry_at is None:
                log.error("cannot save", cause=str(error), seldom="in all")
                engine.health.count("faults")
            self.retry_at = engine.time.wall() + _RETRY_SAVING
            engine.time.stop(FULL_DISK)
            if origin and not engine.replies.is_full(origin, of_urgent=True):
                text = f"I cannot save ({error}), so that was not done. The clocks are stopped."
                engine.replies.post_unsaved(origin, text)

    def _report_fault(self, origin: Address | None, error: BaseException) -> None:
        engine, match = self._engine, self._engine.matches.current
        log.exception("internal error", match=match and match.id, room=origin and str(origin))
        engine.health.count("faults")
        did = str(error) if isinstance(error, Overrun) else "hit a bug"
        text = f"That {did}, so I undid it. My operator's log has the details."
        with engine.transaction.begin():
            match = match and engine.store.match(match.id)
            if match and origin is None:
                # What failed was not typed, so it would only fail again: wait for a person.
                match.paused, match.vote, match.expires = match.stage == "playing", None, None
                if match.timer:
                    left = match.timer.time_left(engine.time.now(match.room))
                    match.timer.hold = Hold(max(left, 0))
                for player in match.players:
                    player.deadline = player.hold = None
                engine.store.save(match, [], None)
                text = f"Match {match.id} {did}, so it is paused. !resume tries again."
            rooms = engine.settings.linked(match.room) if match else ()
            for address in dict.fromkeys([*rooms, *([origin] if origin else [])]):
                engine.replies.post(address, [text], urgent=match is not None, asked=True)
