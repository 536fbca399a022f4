"""A person's own decks and rosters: the list that they last gave, and those that they saved."""

from collections.abc import Sequence

import msgspec

from referee.core.chat import deck_drafts
from referee.core.chat.call import ChatCall
from referee.core.chat.list_kinds import ListKind, kind_of
from referee.core.grammar.keywords import Scan
from referee.core.grammar.parser import Reading
from referee.core.match.live import LiveMatch
from referee.core.match.rulebook import Rulebook
from referee.core.values.records import Record
from referee.core.values.text import key, matching, split, squash


class Latest(Record):
    cards: list[str]
    is_unfinished: bool = False
    wanted_by: int | None = None
    """The match that refused it, and that gets it once it is mended."""


class _Standing(Record):
    is_unfinished: bool
    wanted_by: int | None


def saved(call: ChatCall, rulebook: Rulebook) -> dict[str, list[str]]:
    return call.note(f"{rulebook.info.name} decks", dict[str, list[str]]) or {}


def keep(call: ChatCall, rulebook: Rulebook, decks: dict[str, list[str]]) -> None:
    call.keep_note(f"{rulebook.info.name} decks", decks or None)


def latest(call: ChatCall, kind: ListKind) -> Latest | None:
    cards = call.note(f"{kind.game} latest deck", list[str])
    standing = call.note(f"{kind.game} latest standing", _Standing) or _Standing(False, None)
    return None if cards is None else Latest(cards, standing.is_unfinished, standing.wanted_by)


def note_latest(call: ChatCall, kind: ListKind, given: Latest) -> None:
    call.keep_note(f"{kind.game} latest deck", given.cards)
    call.keep_note(f"{kind.game} latest standing", _Standing(given.is_unfinished, given.wanted_by))
    call.keep_note("game of latest deck", kind.game)


def latest_first(call: ChatCall, kinds: Sequence[ListKind]) -> list[ListKind]:
    """The game of the list that was last given, and then the others that have had one."""
    game = call.note("game of latest deck", str)
    return sorted(kinds, key=lambda kind: (kind.game != game, latest(call, kind) is None))


def note_played(call: ChatCall, rulebook: Rulebook, reading: Reading) -> None:
    """Keep the list of a move, so that `!deck save` can name it afterwards."""
    form = rulebook.list_form
    if form is None or reading.form.verb != form.verb or not (kind := kind_of(rulebook)):
        return
    if reading.form is form and reading.move:
        (cards,) = msgspec.structs.astuple(reading.move)
        note_latest(call, kind, Latest(list(cards)))
    if kind.is_deck:
        deck_drafts.drop(call)


def note_refused(call: ChatCall, live: LiveMatch, reading: Reading | None, text: str) -> None:
    """Keep what is sound of a refused roster, so that `!deck add` can mend it."""
    if reading is None or reading.form is not live.rulebook.list_form or not reading.refusal:
        return
    kind, (verb, _, rest) = kind_of(live.rulebook), text.strip().partition(" ")
    if kind and not kind.is_deck and kind.form.is_called(verb):
        cards = roster_in(call, live.rulebook, text) or kind.read([rest]).cards
        if cards:
            note_latest(call, kind, Latest(list(cards), True, live.match.id))


def roster_in(call: ChatCall, rulebook: Rulebook, text: str) -> list[str] | None:
    """The saved roster that `pick NAME` means. A deck's name is read by its own domain."""
    form, words = rulebook.list_form, split(text)
    if form is None or form is rulebook.deck_form or not words or not form.is_called(words[0]):
        return None
    typed, rosters = squash(words[1:]), saved(call, rulebook)
    found = matching(typed, rosters, lambda name: [name])
    if len(found) != 1:
        return None
    is_taken = any(name.startswith(typed) for name in (*rulebook.cards.keys, "random"))
    return None if is_taken and typed != key(found[0]) else rosters[found[0]]


def with_roster(call: ChatCall, rulebook: Rulebook, scan: Scan) -> Scan:
    """`pick NAME` as if the saved roster had been typed out."""
    form = rulebook.list_form
    if form and form.is_called(scan.words[0]):
        roster = roster_in(call, rulebook, " ".join(scan.words))
        if roster:
            return rulebook.grammar.scan(f"{form.verb} {', '.join(roster)}") or scan
    return scan
