"""Turns every failure of a transaction into a line for whoever caused it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import structlog

from referee.core.engine.health import Health
from referee.core.engine.time.room_time import FULL_DISK
from referee.core.engine.time.timekeeper import Timekeeper
from referee.core.engine.transaction import Transaction
from referee.core.match.record import Match
from referee.core.storage.damage import is_damage
from referee.core.values.errors import Overrun, Refusal, StoreError
from referee.core.values.messages import Address

log = structlog.get_logger()

_RETRY_SAVING = 10

TimeLimit = Callable[[], AbstractContextManager[object]]


@dataclass
class Guard:
    """A maker of transactions that let no exception through, except for damage to the store."""

    transaction: Transaction
    timekeeper: Timekeeper
    health: Health
    time_limit: TimeLimit
    """What raises `Overrun` in a transaction that takes too long."""
    raises_faults: bool
    """Whether a game's exception is let through too, as a test wants."""
    retry_at: float | None = None
    """When to try saving again, while that fails and so the clocks stand still."""

    @contextmanager
    def __call__(self, origin: Address | None, *, is_player: bool = False) -> Iterator[None]:
        transaction = self.transaction
        try:
            try:
                with transaction.begin(), self.time_limit():
                    yield
            except Refusal as refusal:
                with transaction.begin():
                    if origin and str(refusal):  # One with no message is silent.
                        text = str(refusal)
                        transaction.replies.post(origin, [text], urgent=is_player, asked=True)
                transaction.store.flush()
            except (Exception, Overrun, SystemExit) as error:
                self.log_fault(error, origin)
                self._report_fault(origin, error)
        except StoreError as error:
            self._stop_clocks(origin, error)

    def log_fault(self, error: BaseException, origin: Address | None = None) -> None:
        """Log and count the current exception, but re-raise a store error or if `raises_faults`."""
        if self.raises_faults or isinstance(error, StoreError) or is_damage(error):
            raise error
        match = self.transaction.matches.current
        log.exception("internal error", match=match and match.id, room=origin and str(origin))
        self.health.count("faults")

    def _report_fault(self, origin: Address | None, error: BaseException) -> None:
        transaction, blamed = self.transaction, self.transaction.matches.current
        did = str(error) if isinstance(error, Overrun) else "hit a bug"
        text = f"That {did}, so I undid it. My operator's log has the details."
        with transaction.begin():
            match = blamed and transaction.store.match(blamed.id)
            if match and origin is None:
                self._pause(match)  # What failed was not typed, so it would only fail again.
                text = f"Match {match.id} {did}, so it is paused. !resume tries again."
            places = list(self.timekeeper.settings.linked(match.room)) if match else []
            for address in dict.fromkeys([*places, origin] if origin else places):
                transaction.replies.post(address, [text], urgent=match is not None, asked=True)

    def _pause(self, match: Match) -> None:
        store = self.transaction.store
        match.paused, match.vote, clocks = match.stage == "playing", None, store.clocks(match.id)
        self.timekeeper.freeze(clocks, match.room)
        self.transaction.matches.save_record(match)
        store.save_clocks(match.id, clocks, None)

    def _stop_clocks(self, origin: Address | None, error: StoreError) -> None:
        time, replies = self.timekeeper.time, self.transaction.replies
        if origin or self.retry_at is None:
            log.error("cannot save", cause=str(error), seldom="in all")
            self.health.count("faults")
        self.retry_at = time.wall() + _RETRY_SAVING
        time.stop(FULL_DISK)
        if origin and not replies.is_full(origin, of_urgent=True):
            text = f"I cannot save ({error}), so that was not done. The clocks are stopped."
            replies.post_unsaved(origin, text)
