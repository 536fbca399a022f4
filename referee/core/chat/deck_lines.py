"""Tells which messages are a deck list or part of one. It acts on nothing.

A list is read from the message as it was sent, since its lines, tabs and punctuation all matter.
`line_in` comes before moves and commands, so it takes only what is surely a list: `Cards (40)`
is a heading while a draft is open, but `cards` is still a command. `leftover_in` comes after them.
"""

import re
from collections.abc import Collection, Sequence

from referee.core.chat import deck_drafts, given_lists, saved_decks
from referee.core.chat.call import ChatCall
from referee.core.chat.deck_drafts import Draft
from referee.core.chat.lines import DraftLine, ListLine, UnclearLine
from referee.core.chat.list_kinds import DeckKind, kinds_of
from referee.core.grammar.lists.columns import header_in
from referee.core.grammar.lists.entries import LONGEST_ENTRY
from referee.core.grammar.lists.parts import is_surely_listed
from referee.core.grammar.names import NameMatcher
from referee.core.values.errors import Refusal
from referee.core.values.text import clean, has_words, is_question, key, split

_FEWEST_UNANNOUNCED = 10
"""Cards. Fewer, with no verb before them, may be the answer to some question."""
_COMMAND_WORDS = ("add", "remove", "show", "save", "forget", "delete")
_FIRST_WORD = re.compile(r"\W*\w+[\s,:]*")
_PLEASE = re.compile(r"[\s,]?\b(?:please|pls)\W{0,9}$", re.IGNORECASE)
_JOINT = re.compile("[,;]")


def typed_lines(call: ChatCall) -> list[str]:
    """The lines of the message with their tabs, and without `match 3:` or the prefix."""
    lines = [
        "\t".join(map(clean, line.split("\t"))).strip(" ")
        for line in call.incoming.text.splitlines()
        if clean(line).strip()
    ]
    if lines and call.match_id is not None and lines[0].lower().startswith("match"):
        lines[0] = lines[0].partition(":")[2].strip()
    if lines and call.prefixed:
        lines[0] = lines[0].strip().removeprefix(call.engine.settings.prefix_in(call.incoming.room))
    return [line for line in lines if line]


def is_command(call: ChatCall, verbs: Collection[str]) -> bool:
    """`deck add 2 Thor` with no prefix, which would otherwise pass for a list."""
    words = [*split(call.text[:40]), "", ""]
    if words[0] not in verbs or words[1] not in _COMMAND_WORDS:
        return False
    rest = call.text.partition(" ")[2]
    return not any(_is_no_list(call, kind, rest) for kind in _kinds(call, words[0]))


def line_in(call: ChatCall, verbs: Collection[str]) -> DraftLine | ListLine | UnclearLine | None:
    lines = typed_lines(call)
    if call.incoming.unplayable or not lines:
        return None
    if step := _step_in(call, lines, verbs):
        return step
    words = split(lines[0])
    verb = words[0] if words and words[0] in verbs and lines[0].lstrip()[0].isalpha() else ""
    try:
        if not verb and (not call.incoming.is_for_us or _begins_with_move(call, lines[0])):
            return None
        draft = _open_draft(call)
        if draft and _goes_into(draft, call, lines, verb):
            return _afresh(call, draft, lines) or DraftLine(
                call, lines, is_counted=not draft.is_begun
            )
        if len(lines) == 1 and is_question(call.text):
            return None
        if verb:
            return _announced(call, lines, verb)
        return _unannounced(call, lines)
    except Refusal as refusal:  # It is not clear which match is meant, or that cannot load.
        return UnclearLine(call, str(refusal))


def leftover_in(call: ChatCall, is_counted: bool) -> DraftLine | None:
    """A private line that is no move and no command belongs to the draft, if there is one."""
    draft = None if call.incoming.unplayable else _open_draft(call)
    if draft is None or split(call.text)[:1] == [key(draft.verb)]:
        return None
    lines = typed_lines(call)
    reads = (kind.read(lines) for kind in _kinds(call, draft.verb))
    if draft.is_begun or any(listed.cards or listed.counted for listed in reads):
        return DraftLine(call, lines, is_counted=is_counted or not draft.is_begun)
    return None


def mark_in(call: ChatCall) -> DraftLine | None:
    """A line with no word in it can still underline a title, or open or close a comment."""
    is_mark = call.text.startswith(("===", "---", "/*", "*/", "<!--", "-->"))
    is_wanted = (
        is_mark and call.incoming.room is None and deck_drafts.draft_of(call.engine, call.person)
    )
    return DraftLine(call, [call.text], is_counted=False) if is_wanted else None


def finished(call: ChatCall, draft: Draft) -> ListLine | str:
    """The list after `deck done`; or the move, if the draft is only a deck's name."""
    kinds = _kinds(call, draft.verb)
    if not kinds or (len(draft.lines) == 1 and _is_no_list(call, kinds[0], draft.lines[0])):
        return f"{draft.verb} {', '.join(draft.lines)}"
    return _best(call, kinds, draft.lines)._replace(is_begun=draft.is_begun)


def _kinds(call: ChatCall, verb: str = "") -> list[DeckKind]:
    kinds = (kind for kind in kinds_of(call.games.own_first()) if isinstance(kind, DeckKind))
    return [kind for kind in kinds if not verb or key(kind.verb) == key(verb)]


def _open_draft(call: ChatCall) -> Draft | None:
    """One that is only left from a refusal takes no lines from someone who has gone on to play."""
    draft = deck_drafts.any_draft(call) if call.incoming.room is None else None
    if draft is None or draft.is_begun or not call.seatings():
        return draft
    return draft if any(given_lists.asking(call, k) for k in _kinds(call, draft.verb)) else None


def _begins_with_move(call: ChatCall, line: str) -> bool:
    games = (call.engine.games.get(seating.game) for seating in call.seatings())
    if not any(game and game.grammar.scan(line) for game in games):
        return False
    return not any(is_surely_listed(line, kind.names()) for kind in _kinds(call))


def _step_in(call: ChatCall, lines: Sequence[str], verbs: Collection[str]) -> DraftLine | None:
    """`deck begin`, `deck done` or `deck cancel`, with any entries that were pasted along."""
    first, last = _JOINT.split(lines[0])[0], _JOINT.split(lines[-1].rstrip(",; "))[-1]
    opening, closing = split(first), split(last)
    for verb in verbs:
        begins = opening == [verb, "begin"]
        ends, cancels = closing == [verb, "done"], closing == [verb, "cancel"]
        entries = list(lines)
        if ends or cancels:
            entries[-1] = entries[-1].rstrip(",; ").removesuffix(last).rstrip(",; ")
        if begins:
            entries[0] = entries[0].removeprefix(first).lstrip(",; ")
        if begins or ends or cancels:
            return DraftLine(call, list(filter(None, entries)), begins, ends, cancels, verb)
    return None


def _goes_into(draft: Draft, call: ChatCall, lines: Sequence[str], verb: str) -> bool:
    kinds = _kinds(call, draft.verb)
    if not kinds or call.prefixed:
        return False
    if verb:  # Exports say `Deck` or `Deck: Aggro`; the move is `deck ...`.
        is_heading = lines[0].strip()[0].isupper() and not kinds[0].read(lines[:1]).counted
        return draft.is_begun and is_heading and not _is_deck_move(call, kinds[0], lines[0])
    if len(lines) > 1:
        return bool(kinds[0].read(lines).counted)
    return is_surely_listed(lines[0], kinds[0].names()) and (
        draft.is_begun or bool(kinds[0].read(lines).cards)
    )


def _is_deck_move(call: ChatCall, kind: DeckKind, line: str) -> bool:
    """`Deck Swarm`, but not `Deck: Swarm`."""
    verb, _, rest = line.partition(" ")
    return verb.isalpha() and _is_no_list(call, kind, rest)


def _afresh(call: ChatCall, draft: Draft, lines: Sequence[str]) -> ListLine | None:
    """After a refusal, a whole deck that is sent again stands in place of the draft."""
    kind = _kinds(call, draft.verb)[0]
    if not draft.was_refused or kind.needs_a_match:
        return None
    kept, new = kind.read(draft.lines).cards, kind.read(lines)
    if len(set(new.cards)) < 2 and len(lines) < 2:
        return None
    is_addition = kept and not kind.faults([*kept, *new.cards])
    if new.faults or kind.faults(new.cards) or is_addition:
        return None
    return given_lists.checked(call, kind, lines)


def _announced(call: ChatCall, lines: Sequence[str], verb: str) -> ListLine | None:
    """`deck` and then a list, and perhaps more moves after a semicolon."""
    kinds, first = _kinds(call, verb), _FIRST_WORD.sub("", lines[0], count=1)
    body, moves = [line for line in (first, *lines[1:]) if line.strip()], list[str]()
    if not kinds or not body:
        return None
    if len(lines) == 1:
        text, moves = _without_moves(kinds[0], first)
        body = [_PLEASE.sub("", text)]
    if len(body) == 1 and _is_no_list(call, kinds[0], body[0]):
        return None
    whole = kinds[0].read(lines[:1]) if len(lines) > 1 and not header_in(first) else None
    is_entry = lines[0].split()[0].isalpha() and kinds[0].read([first]).cards
    if whole and not (whole.cards or whole.faults or is_entry):
        body = list(lines)  # It is a heading or a title, as `Deck: Zeus` is.
    line = _best(call, kinds, body, moves)
    is_list = line.listed.cards or line.listed.counted or line.listed.notes or len(lines) > 1
    is_heard = line.wanted_by is not None or call.incoming.is_for_us or call.prefixed
    return line if is_list and is_heard else None


def _without_moves(kind: DeckKind, text: str) -> tuple[str, list[str]]:
    parts = text.split(";")
    for at, part in enumerate(parts[1:], 1):
        is_last_word = at == len(parts) - 1 == 1 and not any(map(str.isdigit, part))
        is_move = kind.rulebook.grammar.scan(part) or is_last_word
        if is_move and not kind.read([part]).cards:
            return ";".join(parts[:at]), list(filter(has_words, parts[at:]))
    return text, []


def _unannounced(call: ChatCall, lines: Sequence[str]) -> ListLine | None:
    """A pasted list with no verb."""
    for kind in _kinds(call):
        listed = kind.read(lines)
        is_long = len(listed.cards) >= _FEWEST_UNANNOUNCED
        is_list = (
            (is_long or listed.counted > 1) if len(lines) > 1 else is_long and listed.counted > 1
        )
        if is_list and listed.cards and not deck_drafts.draft_of(call.engine, call.person):
            return given_lists.checked(call, kind, lines)
    return None


def _best(
    call: ChatCall, kinds: Sequence[DeckKind], lines: Sequence[str], moves: Sequence[str] = ()
) -> ListLine:
    """Where games share a verb, the cards say which is meant."""
    each = [given_lists.checked(call, kind, lines, moves) for kind in kinds]
    return max(each, key=lambda line: len(line.listed.cards))


def _is_no_list(call: ChatCall, kind: DeckKind, text: str) -> bool:
    """Whether the text after the verb names a deck, or makes another move such as `deck random`."""
    if len(text) > LONGEST_ENTRY:
        return False
    grammar, words = kind.rulebook.grammar, split(text)
    scan = grammar.scan(f"{kind.verb} {text}")
    others = (f for f in grammar.forms.values() if f is not kind.form and f.verb == kind.verb)
    if scan and any(scan.fills(form) for form in others):
        return True
    scope = {**kind.scope(), "saved_decks": saved_decks.saved(call, kind.rulebook)}
    matcher = NameMatcher(scope["table"], 0, len(text))
    return bool(words) and kind.domain.is_deck_name(words, scope, matcher)
