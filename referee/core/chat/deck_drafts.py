"""A deck list that is typed over several messages, between `deck begin` and `deck done`.

A draft holds lines as they were typed, and is read at `deck done`. A list that is refused leaves a
draft of the cards that were read, however it was sent, so only what was wrong has to be sent again.
"""

from collections.abc import Iterable

from referee.core.chat.call import ChatCall
from referee.core.chat.lines import DraftLine
from referee.core.engine.engine import Engine
from referee.core.grammar.lists.card_list import as_lines
from referee.core.storage.store import person_scope
from referee.core.values.messages import Person
from referee.core.values.records import Record

_NOTE = "deck draft"
_LONGEST = 12_000
_LASTS = 3600


class Draft(Record):
    verb: str
    lines: list[str]
    expires: float = 0.0
    is_begun: bool = True
    """Its writer said `deck begin`, and so expects that their lines go into it."""
    was_refused: bool = False


def draft_of(engine: Engine, person: Person) -> Draft | None:
    """The draft that was begun with `deck begin`."""
    draft = _recall(engine, person)
    return draft if draft and draft.is_begun else None


def any_draft(call: ChatCall) -> Draft | None:
    return _recall(call.engine, call.person)


def drop(call: ChatCall) -> None:
    call.keep_note(_NOTE, None)


def rewrite(
    call: ChatCall, verb: str, cards: Iterable[str], *, is_begun: bool, was_refused: bool = True
) -> None:
    _keep(call, Draft(verb, as_lines(cards), is_begun=is_begun, was_refused=was_refused))


def take(line: DraftLine) -> Draft | None:
    """Gives the draft after `deck done`."""
    call, verb = line.call, line.verb
    draft = Draft(verb, []) if line.begins else any_draft(call)
    if draft is None:
        call.whisper(f"No list is begun. Start one with: {verb} begin")
        return None
    draft.lines += line.entries
    if line.cancels:
        drop(call)
        call.whisper("I have dropped your list.")
    elif sum(map(len, draft.lines)) > _LONGEST:
        drop(call)
        call.whisper(f"A list can have {_LONGEST} characters, so I have dropped this one.")
    else:
        is_news = not draft.is_begun and not line.ends
        draft.is_begun |= is_news
        _keep(call, draft)
        if line.ends and draft.lines:
            return draft
        if is_news:
            call.whisper(f"I am adding to your list. When it is whole: {draft.verb} done")
        elif verb:
            call.whisper(
                f"Send me your list here in private, a card or more a line, then: {verb} done"
            )
    return None


def _recall(engine: Engine, person: Person) -> Draft | None:
    draft = engine.store.recall(person_scope(person), _NOTE, Draft)
    return draft if draft and draft.expires > engine.time.wall() else None


def _keep(call: ChatCall, draft: Draft) -> None:
    draft.expires = call.engine.time.wall() + _LASTS
    call.keep_note(_NOTE, draft)
