"""Recognises deck lists and their parts.

A list is read from the rows of the message as it was sent, since tabs and punctuation all matter.
"""

import re
from collections.abc import Sequence

from referee.core.chat.acting.giving import Give, TakeStep, asker_of, judged
from referee.core.chat.acting.meanings import Meaning, Misfit, Talk
from referee.core.chat.reading.command_lines import command_in
from referee.core.chat.reading.line import ChatLine
from referee.core.contract.cards import Deck
from referee.core.decks.drafts import STEP_WORDS, Draft, Step, step_in
from referee.core.decks.kinds import DeckKind, kinds_of
from referee.core.decks.layouts.columns import header_in
from referee.core.decks.layouts.parts import is_surely_listed
from referee.core.values.text import did_you_mean, has_words, key

_FEWEST_UNANNOUNCED = 10
"""The fewest cards that make a list with no verb. Fewer may be the answer to a question."""
_FIRST_WORD = re.compile(r"\W*\w+[\s,:]*")
_PLEASE = re.compile(r"[\s,]?\b(?:please|pls)\W{0,9}$", re.IGNORECASE)


def mark_or_no_words(line: ChatLine) -> Meaning | None:
    """Treat a wordless line as part of a deck being typed, or as chat; `None` if it has words."""
    return None if line.words else any_line_of_draft(line) or Talk()


def step(line: ChatLine) -> Meaning | None:
    if STEP_WORDS.isdisjoint(line.words):
        return None
    for kind in _deck_kinds(line):
        if found := step_in(line.call.rows, key(kind.verb)):
            return TakeStep(line.call, found, _deck_kinds(line, kind.verb))
    return None


def whole_or_part(line: ChatLine) -> Meaning | None:
    """Return the action for a line that is clearly all or part of a deck list, or else `None`."""
    announced = _deck_kinds(line, line.words[0]) if line.text[0].isalpha() else []
    if not (announced or line.call.incoming.is_for_us) or not _deck_kinds(line):
        return None
    rows, draft = line.call.rows, _open_draft(line)
    if announced and not _is_heading(line, announced[0], draft):
        return _with_verb(line, announced, rows)
    if any(each.scan for each in line.attempts) and not _is_listed(line, rows[0]):
        return None
    if draft is None:
        return _without_verb(line, rows)
    kinds = _deck_kinds(line, draft.verb)
    if draft.was_refused and (afresh := _in_place_of(draft, line, kinds[0], rows)):
        return afresh
    is_sure = kinds[0].read(rows).counted if rows[1:] else _is_listed(line, rows[0])
    return any_line_of_draft(line) if is_sure or announced else None


def any_line_of_draft(line: ChatLine) -> TakeStep | None:
    """Return an action that adds a private line to the deck being typed, if it belongs there."""
    draft = _open_draft(line)
    if draft is None:
        return None
    kinds, rows = _deck_kinds(line, draft.verb), line.call.rows
    if line.words[:1] == [key(draft.verb)] and not _is_heading(line, kinds[0], draft):
        return None
    lists = (kind.read(rows) for kind in kinds)
    if not (draft.is_begun or any(listed.cards or listed.counted for listed in lists)):
        return None
    return TakeStep(line.call, Step(rows), kinds, draft.is_begun and not line.is_slow_to_read())


def away_from_match(line: ChatLine) -> Meaning | None:
    """Return an action that takes or rejects `deck ...` or `pick ...` when no match wants it."""
    call, (verb, _, rest) = line.call, line.text.partition(" ")
    kinds = kinds_of(call.games.here()) if line.is_for_us else []
    is_playing = any(each.reader for each in line.attempts) if kinds else False
    kinds = [k for k in kinds if key(k.verb) == key(verb) and (k.is_deck or not is_playing)]
    if not kinds or not (call.incoming.is_for_us or any(kind.is_deck for kind in kinds)):
        return None
    if call.incoming.unplayable:
        return Misfit(call.incoming.unplayable)
    given = judged(call, kinds, [rest])
    if given.listed.cards:
        return Give(call, given)
    ready = [deck for kind in kinds for deck in kind.rulebook.cards.of(Deck)]
    saved = call.shelf.saved(kinds[0]) if call.here.private else {}
    hint = did_you_mean(rest, [*ready, *saved]) or " !decks says how they go."
    return Misfit(f"That is neither a deck's name nor a list.{hint}")


def _deck_kinds(line: ChatLine, verb: str = "") -> list[DeckKind]:
    """Return the deck format of each game the line may be for, filtered by `verb` if given."""
    call = line.call
    games = call.games.own_first() if line.may_be_for_us else [a.rulebook for a in line.attempts]
    kinds = [] if call.incoming.unplayable else kinds_of(games)
    return [k for k in kinds if isinstance(k, DeckKind) and (not verb or key(verb) == key(k.verb))]


def _open_draft(line: ChatLine) -> Draft | None:
    """Return the writer's unfinished deck list if this line could add to it, or else `None`."""
    call = line.call
    draft = call.shelf.drafts.current() if call.here.private and not call.prefixed else None
    kinds = _deck_kinds(line, draft.verb) if draft else []
    if draft is None or not kinds:
        return None
    is_wanted = draft.is_begun or not line.attempts or any(asker_of(call, k) for k in kinds)
    return draft if is_wanted else None


def _is_listed(line: ChatLine, row: str) -> bool:
    return any(is_surely_listed(row, kind.names()) for kind in _deck_kinds(line))


def _is_heading(line: ChatLine, kind: DeckKind, draft: Draft | None) -> bool:
    """Return whether `Deck ...`, in a list being typed, is a title and names no other deck."""
    row = line.call.rows[0].strip()
    if draft is None or not draft.is_begun or not row[0].isupper() or kind.read([row]).counted:
        return False
    verb, _, rest = row.partition(" ")
    return not (verb.isalpha() and kind.is_no_list(rest, line.call.shelf.saved(kind)))


def _in_place_of(draft: Draft, line: ChatLine, kind: DeckKind, rows: Sequence[str]) -> Give | None:
    """Return an action submitting `rows` as a new deck, if valid alone but not with the draft."""
    kept, new = kind.read(draft.lines).cards, kind.read(rows)
    if kind.needs_a_match or (len(set(new.cards)) < 2 and len(rows) < 2):
        return None
    is_addition = kept and not kind.faults([*kept, *new.cards])
    if is_addition or kind.judge(new).faults:
        return None
    return Give(line.call, judged(line.call, [kind], rows))


def _without_verb(line: ChatLine, rows: Sequence[str]) -> Give | None:
    if len(rows) == 1 and line.is_question:
        return None
    for kind in _deck_kinds(line):
        listed = kind.read(rows)
        signs = [len(listed.cards) >= _FEWEST_UNANNOUNCED, listed.counted > 1, len(rows) > 1]
        if listed.cards and signs.count(True) >= 2:
            return Give(line.call, judged(line.call, [kind], rows))
    return None


def _with_verb(line: ChatLine, kinds: Sequence[DeckKind], rows: Sequence[str]) -> Meaning | None:
    """Return the action for a line starting `deck`: submit its list, or run `deck add` etc."""
    call, kind, first = line.call, kinds[0], _FIRST_WORD.sub("", rows[0], count=1)
    body, then = [row for row in (first, *rows[1:]) if row.strip()], list[str]()
    if len(rows) == 1:
        first, then = _without_moves(kind, first)
        body = [_PLEASE.sub("", first)]
    if len(body) == 1 and kind.is_no_list(body[0], call.shelf.saved(kind)):
        return None
    command = command_in(line)
    if command and " " in command.call.typed_name:
        return command
    if not any(body) or (len(rows) == 1 and line.is_question):
        return None
    if len(rows) > 1 and not header_in(first):
        top = kind.read(rows[:1])
        is_entry = rows[0].split()[0].isalpha() and kind.read([first]).cards
        if not (top.cards or top.faults or is_entry):
            body = list(rows)  # The first row is a heading or a title, as `Deck: Zeus` is.
    given = judged(call, kinds, body)
    is_list = given.listed.cards or given.listed.counted or given.listed.notes or len(rows) > 1
    return Give(call, given, then) if is_list and (given.asker or line.is_for_us) else None


def _without_moves(kind: DeckKind, text: str) -> tuple[str, list[str]]:
    parts = text.split(";")
    for at, part in enumerate(parts[1:], 1):
        is_last_word = at == len(parts) - 1 == 1 and not any(map(str.isdigit, part))
        is_move = kind.rulebook.grammar.scan(part) or is_last_word
        if is_move and not kind.read([part]).cards:
            return ";".join(parts[:at]), list(filter(has_words, parts[at:]))
    return text, []
