"""Answers `!export`: makes the page, and uploads it or gives its address."""

from collections.abc import Callable

import structlog

from referee.core.chat.referee import Referee
from referee.core.engine.engine import Export
from referee.core.engine.replay import ReplayError
from referee.core.values.messages import Attachment

log = structlog.get_logger()

Answer = tuple[str, Attachment | None]


def work_for(referee: Referee, export: Export) -> Callable[[], Answer]:
    """The slow part, which can run in a thread and never raises."""
    from referee.pages.making import material_for, page_of, publish  # Most runs never need it.

    engine, pages = referee.engine, referee.engine.settings.pages
    try:
        material = material_for(engine.store, engine.games, export.match, export.tournament)
    except Exception as error:
        answer = _failure(error)
        return lambda: answer

    def work() -> Answer:
        try:
            page = page_of(material)
            if pages and export.asker.origin.network not in engine.settings.file_networks:
                what = (
                    f"Match {export.match}" if export.match else f"Tournament {export.tournament}"
                )
                return f"{what}: {publish(page, pages)}", None
        except Exception as error:
            return _failure(error)
        return "The server would not take the page.", page

    return work


def _failure(error: Exception) -> Answer:
    if isinstance(error, ReplayError):
        return f"It has no page, as it cannot be verified: {error}.", None
    log.error("cannot make a page", cause=str(error), exc_info=not isinstance(error, OSError))
    return "I could not make the page. My operator's log says why.", None
