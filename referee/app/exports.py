"""Makes the pages and pictures that are waiting, and uploads each or gives its address."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import structlog

from referee.core.match.errands import Export, Face, PictureRequest
from referee.core.referee import Referee
from referee.core.replay import ReplayError, recording_of
from referee.core.values.messages import Attachment, Incoming
from referee.pages.making import material_for, page_of
from referee.pages.publishing import publish
from referee.pictures.rendering import picture_of_card, picture_of_match

log = structlog.get_logger()


class Job(NamedTuple):
    """Work that can run in another process."""

    work: Callable[..., Attachment]
    arguments: tuple[Any, ...]
    entries: int = 0
    """How far its match had come."""


def job_for(referee: Referee, request: Export | PictureRequest) -> Job:
    store, games = referee.store, referee.games
    if isinstance(request, Export):
        return Job(page_of, material_for(store, games, request.match, request.tournament))
    if isinstance(request.subject, Face):
        return Job(picture_of_card, (request.subject,))
    match = referee.position(request.subject).match
    recording = recording_of(store, games, match)
    return Job(picture_of_match, (recording, request.seat), match.play.heard_entries)


def make_here(referee: Referee, request: Export | PictureRequest) -> None:
    def made() -> tuple[Job, Attachment]:
        job = job_for(referee, request)
        return job, job.work(*job.arguments)

    deliver(referee, request, made)


def deliver(
    referee: Referee, request: Export | PictureRequest, made: Callable[[], tuple[Job, Attachment]]
) -> None:
    """Send the file that `made` returns. If it raises, tell whoever asked, if anyone did."""
    what = "page" if isinstance(request, Export) else "picture"
    try:
        job, file = made()
        if request.asker:
            _answer(referee, request.asker, _title(request), file)
        elif isinstance(request, PictureRequest) and isinstance(request.subject, int):
            link = partial(_link, referee, file)
            referee.show_turn(request.subject, job.entries, file, link)
        return
    except ReplayError as error:
        why = f"It has no {what}, as it cannot be verified: {error}."
    except Exception as error:
        log.error(
            f"cannot make a {what}", cause=str(error), exc_info=not isinstance(error, OSError)
        )
        why = f"I could not make the {what}. My operator's log says why."
    if request.asker:
        referee.answer_late(request.asker, why)


def _answer(referee: Referee, asker: Incoming, title: str, file: Attachment) -> None:
    if asker.origin.network in referee.settings.file_networks:
        what = "picture" if file.pixels else "page"
        referee.answer_late(asker, f"The server would not take the {what}.", file)
    else:
        referee.answer_late(asker, f"{title}: {_link(referee, file)}")


def _link(referee: Referee, file: Attachment) -> str:
    assert referee.settings.pages
    return publish(file, referee.settings.pages)


def _title(request: Export | PictureRequest) -> str:
    if isinstance(request, Export):
        return f"Match {request.match}" if request.match else f"Tournament {request.tournament}"
    subject = request.subject
    return subject.name if isinstance(subject, Face) else f"Match {subject}"
