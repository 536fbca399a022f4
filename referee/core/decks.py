"""People's own decks: lists typed over several messages, the latest, and those saved by name."""

from referee.core.calls import TableCall, notes_of
from referee.core.contract import Move
from referee.core.messages import Person
from referee.core.records import Record, Refusal
from referee.core.rulebook import Rulebook
from referee.core.store import Store
from referee.core.words import key, plural, split

_DRAFT = "deck draft"
_LONGEST_DRAFT = 4000
_LIST_MARKS = "-*\u2022\u2013 "


class Draft(Record):
    verb: str
    lines: list[str]


def is_about_decks(rulebook: Rulebook, text: str) -> bool:
    form = rulebook.deck_form
    return form is not None and split(text)[:1] == [key(form.verb)]


def saved(call: TableCall, rulebook: Rulebook) -> dict[str, list[str]]:
    return call.recall(f"{rulebook.info.name} decks", dict[str, list[str]]) or {}


def keep(call: TableCall, rulebook: Rulebook, decks: dict[str, list[str]]) -> None:
    call.remember(f"{rulebook.info.name} decks", decks or None)


def latest(call: TableCall, rulebook: Rulebook) -> list[str] | None:
    return call.recall(f"{rulebook.info.name} latest deck", list[str])


def note_choice(call: TableCall, rulebook: Rulebook, move: Move) -> None:
    """Keep the list of a deck move, so that `!deck save` can name it afterwards."""
    form = rulebook.deck_form
    if form and isinstance(move, form.move):
        call.remember(f"{rulebook.info.name} latest deck", getattr(move, form.fields[0].name))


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


def collect(call: TableCall, verbs: set[str], line: str) -> str | None:
    """Handles `deck begin`, the private lines after it, and `deck done`.

    Gives what is left to act on: the line itself, the whole list as one move, or nothing.
    """
    words = [word for word in split(line) if word != ","]
    verb, step = words if len(words) == 2 and words[0] in verbs else ("", "")
    if step == "begin":
        call.remember(_DRAFT, Draft(verb, []))
        call.whisper(f"Send me your list here in private, a card or more a line, then: {verb} done")
        return None
    draft = call.recall(_DRAFT, Draft) if verb or call.here.private else None
    if draft is None:
        if step == "done":
            call.whisper(f"No list is begun. Start one with: {verb} begin")
            return None
        return line
    if step == "done":
        if not draft.lines:
            call.whisper(f"Your list is empty. Send its lines here in private, then: {verb} done")
            return None
        call.remember(_DRAFT, None)
        return f"{verb} {as_one_line(draft.lines)}"
    if words[:1] == [draft.verb]:  # Any other deck move takes the list's place.
        call.remember(_DRAFT, None)
        if step != "cancel":
            return line
        call.whisper(f"I have dropped your list of {plural(len(draft.lines), 'line')}.")
        return None
    draft.lines.append(line.replace(";", ","))
    if sum(map(len, draft.lines)) > _LONGEST_DRAFT:
        raise Refusal(
            f"A list can have {_LONGEST_DRAFT} characters. End it with: {draft.verb} done"
        )
    call.remember(_DRAFT, draft)
    return None


def has_draft(store: Store, person: Person) -> bool:
    return store.recall(notes_of(person), _DRAFT, Draft) is not None
