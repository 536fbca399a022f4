"""The kind of list that a game lets people save: a deck, or a choice such as a roster."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from referee.core.contract.cards import Cards
from referee.core.decks.deck_list import DeckList, names_in
from referee.core.decks.layouts.card_list import CardList, read_list, spell_list
from referee.core.decks.layouts.card_names import CardNames
from referee.core.decks.layouts.columns import around_names
from referee.core.decks.layouts.entries import LONGEST_ENTRY
from referee.core.grammar.domains.domain import Scope
from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.names import NameMatcher, Option
from referee.core.grammar.parser import Reading
from referee.core.grammar.syntax import Form
from referee.core.match.live import LiveMatch
from referee.core.match.rulebook import Rulebook
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import key, listing, matching, sentence, split

Saved = Mapping[str, Sequence[str]]
"""A person's lists of one kind, by name."""


class Given(NamedTuple):
    """A whole list, with all that is wrong with it."""

    kind: "ListKind"
    listed: CardList
    faults: Sequence[str]
    asker: tuple[LiveMatch, Seat] | None
    """The match that is waiting for it, and its giver's seat there."""

    def reading(self) -> Reading:
        """Return the list as a parsed move, or with its faults as a refusal, marked as secret."""
        form = self.kind.form
        move = None if self.faults else form.build({form.fields[0].name: self.listed.cards})
        return Reading(form, move, " ".join(self.faults), is_secret=True)


class ListKind(ABC):
    def __init__(self, rulebook: Rulebook, form: Form) -> None:
        self._domain = domain = form.fields[0].domain
        self.rulebook, self.form = rulebook, form
        self.game, self.verb = rulebook.info.name, form.verb
        self.noun, self.is_deck = domain.saved_as, domain.is_deck
        self.title = f"{rulebook.info.title} {self.noun}"
        self.needs_a_match = bool(domain.needs - {"table"})
        """Whether a list can be checked only in a match."""

    def scope(self) -> Scope:
        """Return stand-in `seat` and `table` values for checking a list outside any match."""
        return {"seat": 0, "table": self.rulebook.empty_table()}

    def judge(self, listed: CardList, asker: tuple[LiveMatch, Seat] | None = None) -> Given:
        scope = asker[0].scope(asker[1]) if asker else None
        return Given(self, listed, [*listed.faults, *self.faults(listed.cards, scope)], asker)

    @abstractmethod
    def read(self, lines: Sequence[str], cards: Cards | None = None) -> CardList:
        """Parse lines as a card list. `cards` is a match's own card set, if not the current one."""

    @abstractmethod
    def named(self, text: str, saved: Saved) -> Sequence[str]:
        """Return the cards of the saved or ready-made list that the text names; empty if none."""

    @abstractmethod
    def faults(self, cards: Sequence[str], scope: Scope | None = None) -> list[str]:
        """Return why a match would reject these cards or, with no `scope`, why not to save them."""

    @abstractmethod
    def spell(self, cards: Iterable[str]) -> str: ...


class DeckKind(ListKind):
    _domain: DeckList

    def names(self, cards: Cards | None = None) -> CardNames:
        return names_in(cards or self.rulebook.cards)

    def read(self, lines: Sequence[str], cards: Cards | None = None) -> CardList:
        return read_list(lines, self.names(cards))

    def named(self, text: str, saved: Saved) -> Sequence[str]:
        found = matching(key(text), self._decks(saved), lambda deck: (deck.name, *deck.aliases))
        return found[0].value if len(found) == 1 else ()

    def is_no_list(self, text: str, saved: Saved) -> bool:
        """Return whether the text after `deck` is roughly a deck's name, or is another move."""
        if len(text) > LONGEST_ENTRY:
            return False
        grammar, words = self.rulebook.grammar, split(text)
        scan = grammar.scan(f"{self.verb} {text}")
        others = (f for f in grammar.forms.values() if f is not self.form and f.verb == self.verb)
        if scan and any(map(scan.fills, others)):
            return True
        decks, matcher = self._decks(saved), NameMatcher(self.scope(), len(text))
        return bool(words and (matcher.options(words, decks) or matcher.misspelt(words, decks)))

    def _decks(self, saved: Saved) -> list[Option]:
        return self._domain.options({**self.scope(), "saved_decks": saved})

    def faults(self, cards: Sequence[str], scope: Scope | None = None) -> list[str]:
        if scope is None and self.needs_a_match:
            return []
        return self._domain.faults(cards, scope or self.scope())

    def spell(self, cards: Iterable[str]) -> str:
        return spell_list(cards)


class _ChoiceKind(ListKind):
    """A list such as a roster, which keeps its order and whose size may differ between matches."""

    _domain: SomeOf

    def read(self, lines: Sequence[str], cards: Cards | None = None) -> CardList:
        options = self._domain.options(self.scope())
        names = CardNames({option.name: option.aliases for option in options}, {})
        parted = []
        for line in lines:
            cells = [c for c in around_names(line, names) if key(c) not in ("and", "")]
            is_only_names = cells and all(names.in_full(key(cell)) for cell in cells)
            parted.append(", ".join(cells) if is_only_names else line.replace(" and ", ", "))
        return read_list(parted, names)

    def named(self, text: str, saved: Saved) -> Sequence[str]:
        """Return the saved list that the text names. A prefix that a card shares means the card."""
        typed = key(text)
        found = matching(typed, saved, lambda name: [name])
        is_taken = any(name.startswith(typed) for name in (*self.rulebook.cards.keys, "random"))
        if len(found) != 1 or (is_taken and typed != key(found[0])):
            return ()
        return saved[found[0]]

    def faults(self, cards: Sequence[str], scope: Scope | None = None) -> list[str]:
        options = self._domain.options(scope or self.scope())
        if barred := [sentence(o.refusal) for o in options if o.refusal and o.name in cards]:
            return barred
        if repeated := [name for name, count in Counter(cards).items() if count > 1]:
            return [f"Name {listing(repeated)} only once."]
        try:
            if scope:
                self._domain.write(cards, scope)
        except Refusal as refusal:
            return [str(refusal)]
        return []

    def spell(self, cards: Iterable[str]) -> str:
        return ", ".join(cards)


@lru_cache(maxsize=64)
def kind_of(rulebook: Rulebook) -> ListKind | None:
    form = rulebook.list_form
    domain = form.fields[0].domain if form else None
    if form and isinstance(domain, DeckList):
        return DeckKind(rulebook, form)
    return _ChoiceKind(rulebook, form) if form and isinstance(domain, SomeOf) else None


def kinds_of(rulebooks: Iterable[Rulebook]) -> list[ListKind]:
    return [kind for rulebook in rulebooks if (kind := kind_of(rulebook))]
