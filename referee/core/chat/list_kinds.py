"""The kind of list that a game lets people save: a deck, or a choice such as a roster."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence

from referee.core.contract.cards import Cards
from referee.core.grammar.domains.base import Scope
from referee.core.grammar.domains.deck_list import DeckList, names_in
from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.lists.card_list import CardList, read_list, spell_list
from referee.core.grammar.lists.card_names import CardNames
from referee.core.grammar.lists.columns import around_names
from referee.core.grammar.syntax import Form
from referee.core.match.rulebook import Rulebook
from referee.core.values.errors import Refusal
from referee.core.values.text import key, listing, sentence


class ListKind(ABC):
    noun: str

    def __init__(self, rulebook: Rulebook, form: Form) -> None:
        self.rulebook, self.form = rulebook, form
        self.game, self.verb = rulebook.info.name, form.verb
        self.is_deck = form is rulebook.deck_form

    @property
    def title(self) -> str:
        return f"{self.rulebook.info.title} {self.noun}"

    @property
    def needs_a_match(self) -> bool:
        """Whether a list can be checked only in one."""
        return bool(self.form.fields[0].domain.needs - {"table"})

    def scope(self) -> Scope:
        """For a list that is given away from any match."""
        return {"seat": 0, "table": self.rulebook.empty_table()}

    @abstractmethod
    def read(self, lines: Sequence[str], cards: Cards | None = None) -> CardList:
        """`cards` are a match's, which may no longer be today's."""

    @abstractmethod
    def faults(self, cards: Sequence[str], scope: Scope | None = None) -> list[str]:
        """Why a match refuses the list; or with no `scope`, why it is not worth saving."""

    @abstractmethod
    def spell(self, cards: Iterable[str]) -> str: ...


class DeckKind(ListKind):
    noun = "deck"

    def __init__(self, rulebook: Rulebook, form: Form, domain: DeckList) -> None:
        super().__init__(rulebook, form)
        self.domain = domain

    def names(self, cards: Cards | None = None) -> CardNames:
        return names_in(cards or self.rulebook.cards)

    def read(self, lines: Sequence[str], cards: Cards | None = None) -> CardList:
        return read_list(lines, self.names(cards))

    def faults(self, cards: Sequence[str], scope: Scope | None = None) -> list[str]:
        if scope is None and self.needs_a_match:
            return []
        return self.domain.faults(cards, scope or self.scope())

    def spell(self, cards: Iterable[str]) -> str:
        return spell_list(cards)


class _ChoiceKind(ListKind):
    """Its order matters, and its size may differ from match to match."""

    def __init__(self, rulebook: Rulebook, form: Form, domain: SomeOf) -> None:
        super().__init__(rulebook, form)
        self.noun, self._domain = domain.saved_as, domain

    def read(self, lines: Sequence[str], cards: Cards | None = None) -> CardList:
        options = self._domain.options(self.scope())
        names = CardNames({option.name: option.aliases for option in options}, {})
        parted = []
        for line in lines:
            cells = [c for c in around_names(line, names) if key(c) not in ("and", "")]
            is_only_names = cells and all(names.in_full(key(cell)) for cell in cells)
            parted.append(", ".join(cells) if is_only_names else re.sub(" and ", ", ", line))
        return read_list(parted, names)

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


def kind_of(rulebook: Rulebook) -> ListKind | None:
    form = rulebook.list_form
    domain = form.fields[0].domain if form else None
    if form and isinstance(domain, DeckList):
        return DeckKind(rulebook, form, domain)
    return _ChoiceKind(rulebook, form, domain) if form and isinstance(domain, SomeOf) else None


def kinds_of(rulebooks: Iterable[Rulebook]) -> list[ListKind]:
    return [kind for rulebook in rulebooks if (kind := kind_of(rulebook))]
