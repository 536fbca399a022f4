"""People's own decks: lists typed over several messages, the latest, and those saved by name."""

import re
from typing import NamedTuple

from referee.core.calls import Notes
from referee.core.contract import Move
from referee.core.desk import Desk
from referee.core.messages import Person
from referee.core.records import Record
from referee.core.rulebook import Rulebook
from referee.core.tablecall import TableCall
from referee.core.words import key, split

_DRAFT = "deck draft"
_LONGEST_DRAFT = 4000
_DRAFT_LASTS = 3600
_STEP_WORD = re.compile("begin|done|cancel", re.IGNORECASE)
_LIST_MARKS = "-*\u2022\u2013 "


class Draft(Record):
    verb: str
    lines: list[str]
    expires: float = 0.0


class Step(NamedTuple):
    verb: str
    lines: list[str]
    begins: bool
    ends: bool
    cancels: bool


def is_about_decks(rulebook: Rulebook, text: str) -> bool:
    form = rulebook.deck_form
    return form is not None and split(text)[:1] == [key(form.verb)]


def saved(call: TableCall, rulebook: Rulebook) -> dict[str, list[str]]:
    return call.notes.recall(f"{rulebook.info.name} decks", dict[str, list[str]]) or {}


def keep(call: TableCall, rulebook: Rulebook, decks: dict[str, list[str]]) -> None:
    call.notes.remember(f"{rulebook.info.name} decks", decks or None)


def latest(call: TableCall, rulebook: Rulebook) -> list[str] | None:
    return call.notes.recall(f"{rulebook.info.name} latest deck", list[str])


def note_choice(call: TableCall, rulebook: Rulebook, move: Move) -> None:
    """Keep the list of a deck move, so that `!deck save` can name it afterwards."""
    form = rulebook.deck_form
    if form and isinstance(move, form.move):
        call.notes.remember(f"{rulebook.info.name} latest deck", getattr(move, form.fields[0].name))
        call.notes.remember(_DRAFT, None)


def read_away_from_table(call: TableCall, text: str) -> bool:
    """Check a list from someone who is in no match, so that they can save it. True if it is one."""
    for rulebook in call.games():
        form = rulebook.deck_form
        line = rulebook.grammar.scan(text) if is_about_decks(rulebook, text) else None
        if form and line and not form.fields[0].domain.needs - {"table"}:
            scope = {
                "seat": 0,
                "table": rulebook.empty_table(),
                "saved_decks": saved(call, rulebook),
            }
            reading = rulebook.grammar.read(line, scope, [form.move])
            if reading and reading.move:
                note_choice(call, rulebook, reading.move)
                call.whisper(
                    f"That is a legal {rulebook.info.title} deck. Keep it: !deck save NAME"
                )
                return True
            if reading and reading.refusal:
                call.whisper(reading.refusal)
                return True
    return False


def as_one_line(lines: list[str]) -> str:
    return ", ".join(_unmarked(line) for line in lines)


def _unmarked(line: str) -> str:
    """A line of a pasted list without its bullet. `-3 Ra` keeps its sign."""
    mark, _, rest = line.partition(" ")
    return rest if not mark.strip(_LIST_MARKS) else line


def step_in(text: str, verbs: set[str]) -> Step | None:
    """`deck begin`, `deck done` or `deck cancel`, with any lines that were pasted along."""
    if not verbs or not _STEP_WORD.search(text):
        return None
    lines = [line for line in text.split(",") if split(line)]
    first, last = split(lines[0]), split(lines[-1])
    verb = next((words[0] for words in (first, last) if len(words) == 2 and words[0] in verbs), "")
    step = Step(
        verb, lines, first == [verb, "begin"], last == [verb, "done"], last == [verb, "cancel"]
    )
    if not (step.begins or step.ends or step.cancels):
        return None
    return step._replace(lines=lines[step.begins : len(lines) - (step.ends or step.cancels)])


def take_step(call: TableCall, step: Step) -> bool:
    """True if the list is whole, and `call.text` is now its move.

    The draft stays until a deck is accepted, so that a list that is short can be added to.
    """
    verb = step.verb
    draft = Draft(verb, []) if step.begins else _draft(call.desk, call.person)
    if draft is None:
        call.whisper(f"No list is begun. Start one with: {verb} begin")
    elif step.cancels:
        call.notes.remember(_DRAFT, None)
        call.whisper("I have dropped your list.")
    else:
        _extend(call, draft, step.lines)
        if step.ends and draft.lines:
            call.text = f"{verb} {', '.join(draft.lines)}"
            return True
        call.whisper(f"Send me your list here in private, a card or more a line, then: {verb} done")
    return False


def add_to_draft(call: TableCall) -> bool:
    """Takes a private line into the list that is being typed, if there is one, in silence."""
    draft = _draft(call.desk, call.person)
    if draft is None or split(call.text)[:1] == [draft.verb]:
        return False
    _extend(call, draft, [_unmarked(call.text)])
    return True


def has_draft(desk: Desk, person: Person) -> bool:
    return _draft(desk, person) is not None


def _draft(desk: Desk, person: Person) -> Draft | None:
    draft = Notes(desk, person).recall(_DRAFT, Draft)
    return draft if draft and draft.expires > desk.time.wall() else None


def _extend(call: TableCall, draft: Draft, lines: list[str]) -> None:
    draft.lines += [line.replace(";", ",") for line in lines]
    draft.expires = call.desk.time.wall() + _DRAFT_LASTS
    is_too_long = sum(map(len, draft.lines)) > _LONGEST_DRAFT
    call.notes.remember(_DRAFT, None if is_too_long else draft)
    if is_too_long:
        call.whisper(f"A list can have {_LONGEST_DRAFT} characters, so I have dropped this one.")
        draft.lines = []
