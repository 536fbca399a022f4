"""Answers `!export`: makes the page, and uploads it or gives its address."""

from collections.abc import Callable

import structlog

from referee.core.match.errands import Export
from referee.core.referee import Referee
from referee.core.replay import ReplayError
from referee.core.values.messages import Attachment
from referee.pages.making import Material, material_for, publish

log = structlog.get_logger()


def material(referee: Referee, export: Export) -> Material:
    return material_for(referee.store, referee.games, export.match, export.tournament)


def answer(referee: Referee, export: Export, made: Callable[[], Attachment]) -> None:
    """Send the requester the page that `made` returns, as a link or a file, or say it failed."""
    settings, asker = referee.settings, export.asker
    try:
        page = made()
        if settings.pages and asker.origin.network not in settings.file_networks:
            what = f"Match {export.match}" if export.match else f"Tournament {export.tournament}"
            referee.answer_late(asker, f"{what}: {publish(page, settings.pages)}")
        else:
            referee.answer_late(asker, "The server would not take the page.", page)
    except ReplayError as error:
        referee.answer_late(asker, f"It has no page, as it cannot be verified: {error}.")
    except Exception as error:
        log.error("cannot make a page", cause=str(error), exc_info=not isinstance(error, OSError))
        referee.answer_late(asker, "I could not make the page. My operator's log says why.")
