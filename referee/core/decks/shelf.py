"""A person's own lists: the one that they last gave, and those that they have saved."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from referee.core.decks.drafts import Draft, Drafts
from referee.core.decks.kinds import Given, ListKind
from referee.core.decks.layouts.card_list import CardList, as_lines
from referee.core.grammar.parser import Reading
from referee.core.storage.store import Notes
from referee.core.values.records import Record
from referee.core.values.text import key

_LATEST_GAME = "game of latest deck"


class Standing(Record):
    """The state of the list that a person last gave."""

    is_unfinished: bool = False
    wanted_by: int | None = None
    """The match that refused it, and that gets it once it is mended."""


class Shelf(NamedTuple):
    notes: Notes
    drafts: Drafts

    def saved(self, kind: ListKind) -> dict[str, list[str]]:
        return self.notes.get(f"{kind.game} decks", dict[str, list[str]]) or {}

    def save(self, kind: ListKind, lists: dict[str, list[str]]) -> None:
        self.notes.put(f"{kind.game} decks", lists or None)

    def latest(self, kind: ListKind) -> list[str]:
        return self.notes.get(f"{kind.game} latest deck", list[str]) or []

    def standing(self, kind: ListKind) -> Standing:
        return self.notes.get(f"{kind.game} latest standing", Standing) or Standing()

    def in_hand(self, kind: ListKind) -> CardList:
        """Return the list that is being typed, or else the one that was last given."""
        draft = self.drafts.current()
        if draft and key(draft.verb) == key(kind.verb):
            return kind.read(draft.lines)
        return CardList(tuple(self.latest(kind)))

    def latest_first(self, kinds: Sequence[ListKind]) -> list[ListKind]:
        """Return `kinds` sorted: the game of the person's last list, then others with a list."""
        game = self.notes.get(_LATEST_GAME, str)
        return sorted(kinds, key=lambda kind: (kind.game != game, not self.latest(kind)))

    def keep_whole(self, given: Given) -> None:
        """Store a valid list as the person's latest and, if it is a deck, discard their draft."""
        self._keep(given.kind, given.listed.cards, Standing())
        if given.kind.is_deck:
            self.drafts.drop()

    def keep_unfinished(self, given: Given) -> None:
        """Keep what is sound of a refused list, so that only the rest has to be sent again."""
        kind, cards = given.kind, given.listed.cards
        wanted_by = given.asker[0].match.id if given.asker else None
        if cards or wanted_by or not given.listed.faults:
            self._keep(kind, cards, Standing(True, wanted_by))

    def redraft(self, given: Given, *, is_begun: bool, was_refused: bool = True) -> None:
        """Replace the draft with the given cards, if they are a deck, so later lines add to it."""
        if given.kind.is_deck:
            lines = as_lines(given.listed.cards)
            self.drafts.keep(Draft(given.kind.verb, lines, 0, is_begun, was_refused))

    def note_played(self, kind: ListKind, reading: Reading) -> None:
        """Store a played move's card list for `!deck save`; a deck move also drops the draft."""
        if reading.form is kind.form and reading.move:
            (cards,) = msgspec.structs.astuple(reading.move)
            self._keep(kind, cards, Standing())
        if kind.is_deck and reading.form.verb == kind.verb:
            self.drafts.drop()

    def note_refused(self, kind: ListKind, text: str, match: int) -> None:
        """Store the readable cards of a rejected non-deck list, so that `!deck add` can mend it."""
        verb, _, rest = text.strip().partition(" ")
        if kind.is_deck or not kind.form.is_called(verb):
            return
        if cards := kind.named(rest, self.saved(kind)) or kind.read([rest]).cards:
            self._keep(kind, cards, Standing(True, match))

    def _keep(self, kind: ListKind, cards: Sequence[str], standing: Standing) -> None:
        self.notes.put(f"{kind.game} latest deck", list(cards))
        self.notes.put(f"{kind.game} latest standing", standing)
        self.notes.put(_LATEST_GAME, kind.game)
