"""The state machine for anything that is typed over several messages.

It knows nothing of what the lines mean. `VERB` is the word of whoever reads them, such as `deck`.

    no draft    VERB begin   ->  begun, and empty
    begun       any lines    ->  begun, with those lines
    any draft   VERB cancel  ->  no draft
    any draft   VERB done    ->  its lines are read. If they are refused, what was sound is kept

A draft that is only kept from a refusal is not begun, and becomes so with the next lines. Some time
after its last change, such a draft is dropped, and any other ceases to be begun.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from referee.core.storage.store import Notes
from referee.core.values.messages import Address
from referee.core.values.records import Record
from referee.core.values.text import split

STEP_WORDS = frozenset(["begin", "done", "cancel"])
_MOST_CHARACTERS = 12_000
_JOINT = re.compile("[,;]")


class Draft(Record):
    verb: str
    lines: list[str]
    expires: float = 0.0
    is_begun: bool = True
    """Whether its writer expects whatever they send to go into it."""
    was_refused: bool = False
    place: Address | None = None
    """Where its lines are typed, if only one place will do."""
    destination: str = ""
    """What it is for, such as a set, if that is settled as it begins."""


class Subject(NamedTuple):
    """One kind of draft. A person can have one of each kind at a time."""

    note: str
    noun: str
    how: str
    """The instructions for its writer, up to the words that finish it."""
    seconds: float


LISTS = Subject(
    "deck draft", "list", "Send me your list here in private, a card or more a line", 3600
)
CARDS = Subject(
    "set draft",
    "batch of cards",
    "All that you say here is now taken as cards. Type or paste them",
    900,
)


class Step(NamedTuple):
    """What one message does to a draft. A message that has only lines has no `verb`."""

    lines: Sequence[str]
    verb: str = ""
    begins: bool = False
    ends: bool = False
    cancels: bool = False
    place: Address | None = None
    destination: str = ""


def step_in(rows: Sequence[str], verb: str) -> Step | None:
    """Parse rows that begin, finish or cancel a list, as `deck begin` does; else return `None`."""
    first, last = _JOINT.split(rows[0])[0], _JOINT.split(rows[-1].rstrip(",; "))[-1]
    begins = split(first) == [verb, "begin"]
    ends, cancels = split(last) == [verb, "done"], split(last) == [verb, "cancel"]
    if not (begins or ends or cancels):
        return None
    lines = list(rows)
    if ends or cancels:
        lines[-1] = lines[-1].rstrip(",; ").removesuffix(last).rstrip(",; ")
    if begins:
        lines[0] = lines[0].removeprefix(first).lstrip(",; ")
    return Step(list(filter(None, lines)), verb, begins, ends, cancels)


class Drafts(NamedTuple):
    """One person's draft, at the time `now`."""

    notes: Notes
    now: float
    subject: Subject = LISTS

    def current(self) -> Draft | None:
        draft = self.notes.get(self.subject.note, Draft)
        if draft is None or draft.expires > self.now:
            return draft
        return None if draft.was_refused else replace(draft, is_begun=False)

    def take(self, step: Step) -> Draft | str:
        """Apply a step to the list being typed. Return it if finished, or else a reply or ""."""
        before, noun = self.current(), self.subject.noun
        fresh = Draft(step.verb, [], place=step.place, destination=step.destination)
        draft = fresh if step.begins else before
        if draft is None:
            return f"No {noun} is begun. Start one with: {step.verb} begin"
        draft.lines += step.lines
        if step.cancels:
            self.drop()
            return f"I have dropped your {noun}."
        if sum(map(len, draft.lines)) > _MOST_CHARACTERS:
            self.drop()
            return f"A {noun} can have {_MOST_CHARACTERS} characters, so I have dropped this one."
        is_resumed = not draft.is_begun and not step.ends
        if is_resumed:
            draft.is_begun = True
        self.keep(draft)
        if step.ends and draft.lines:
            return draft
        if is_resumed:
            return f"I am adding to your {noun}. When it is whole: {draft.verb} done"
        if not step.verb:
            return ""
        is_lost = step.begins and before and before.lines and not before.was_refused
        how = f"{self.subject.how}, then: {step.verb} done"
        return f"I have dropped the {noun} that you had begun. {how}" if is_lost else how

    def drop(self) -> None:
        self.notes.put(self.subject.note, None)

    def keep(self, draft: Draft) -> None:
        draft.expires = self.now + self.subject.seconds
        self.notes.put(self.subject.note, draft)
