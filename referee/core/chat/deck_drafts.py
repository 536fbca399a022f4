"""A deck list that is typed over several messages, between `deck begin` and `deck done`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from referee.core.chat.call import ChatCall
from referee.core.chat.lines import DraftLine
from referee.core.engine.engine import Engine
from referee.core.storage.store import person_scope
from referee.core.values.messages import Person
from referee.core.values.records import Record
from referee.core.values.text import split

_NOTE = "deck draft"
_LONGEST = 4000
_LASTS = 3600
_STEP_WORD = re.compile("begin|done|cancel", re.IGNORECASE)
_BULLETS = "-*\u2022\u2013 "


class Draft(Record):
    verb: str
    lines: list[str]
    expires: float = 0.0


def draft_of(engine: Engine, person: Person) -> Draft | None:
    draft = engine.store.recall(person_scope(person), _NOTE, Draft)
    return draft if draft and draft.expires > engine.time.wall() else None


def drop(call: ChatCall) -> None:
    call.keep_note(_NOTE, None)


def without_bullet(line: str) -> str:
    """`-3 Ra` keeps its sign."""
    mark, _, rest = line.partition(" ")
    return rest if not mark.strip(_BULLETS) else line


def step_in(call: ChatCall, verbs: Collection[str]) -> DraftLine | None:
    """`deck begin`, `deck done` or `deck cancel`, with any entries that were pasted along."""
    if call.incoming.unplayable or not _STEP_WORD.search(call.text):
        return None
    parts = [part for part in call.text.split(",") if split(part)]
    first, last = split(parts[0]), split(parts[-1])
    verb = next((words[0] for words in (first, last) if len(words) == 2 and words[0] in verbs), "")
    begins, ends, cancels = (
        first == [verb, "begin"],
        last == [verb, "done"],
        last == [verb, "cancel"],
    )
    entries = parts[begins : len(parts) - (ends or cancels)]
    return (
        DraftLine(call, entries, begins, ends, cancels, verb) if begins or ends or cancels else None
    )


def entry_in(call: ChatCall, is_counted: bool) -> DraftLine | None:
    """A private line belongs to the draft, if there is one, unless it is a deck by itself."""
    draft = None if call.incoming.unplayable else draft_of(call.engine, call.person)
    if draft is None or split(call.text)[:1] == [draft.verb]:
        return None
    return DraftLine(call, [without_bullet(call.text)], is_counted=is_counted)


def take(line: DraftLine) -> ChatCall | None:
    """After `deck done`, gives the whole list as if it had been typed on one line.

    The draft stays until a deck is accepted, so that a list that is short can be added to.
    """
    call, verb = line.call, line.verb
    draft = Draft(verb, []) if line.begins else draft_of(call.engine, call.person)
    if draft is None:
        call.whisper(f"No list is begun. Start one with: {verb} begin")
    elif line.cancels:
        drop(call)
        call.whisper("I have dropped your list.")
    elif (entries := _extend(call, draft, line.entries)) and line.ends:
        return replace(call, text=f"{verb} {', '.join(entries)}")
    elif verb:
        call.whisper(f"Send me your list here in private, a card or more a line, then: {verb} done")
    return None


def _extend(call: ChatCall, draft: Draft, more: Sequence[str]) -> list[str]:
    entries = [*draft.lines, *(entry.replace(";", ",") for entry in more)]
    if sum(map(len, entries)) > _LONGEST:
        drop(call)
        call.whisper(f"A list can have {_LONGEST} characters, so I have dropped this one.")
        return []
    call.keep_note(_NOTE, Draft(draft.verb, entries, call.engine.time.wall() + _LASTS))
    return entries
