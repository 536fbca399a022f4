"""Makes a game's cards from a text or a table, and checks each as a TOML card is checked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from referee.core.card_text import layout, tables
from referee.core.card_text.headings import Headings
from referee.core.card_text.layout import Unread
from referee.core.card_text.pools import with_cards
from referee.core.card_text.sentences import Sentences
from referee.core.card_text.tables import Rows
from referee.core.contract.card_english import CardData, Phrase, WrittenCard
from referee.core.contract.cards import LONGEST_NAME, Card, CardFormat, Cards
from referee.core.grammar.sentences import weights
from referee.core.values.errors import Refusal
from referee.core.values.text import key, sentence

T = TypeVar("T")

LONGEST_TEXT = 1000
"""The most characters of text on one card."""
_UNTYPABLE = re.compile(r"[,;?#\"]")


class ReadCard(NamedTuple):
    """What became of one written card: either its `faults`, or its `data`."""

    name: str
    line: int
    faults: Sequence[str] = ()
    data: Sequence[CardData] = ()
    """The card, and then any that it brings."""
    doubt: str = ""
    """The rule that its effects would break, if that is why all of it is by hand."""


class Batch(NamedTuple):
    read: list[ReadCard]
    cards: Cards
    """The cards that there were, with the new ones added, or in their namesakes' places."""

    def card_of(self, read: ReadCard) -> Card:
        return self.cards[self.cards.keys[key(read.name)]]


def written_in(source: str | Rows, form: CardFormat) -> list[WrittenCard | Unread]:
    """Return the cards of a text or a table, with their headings read. This may raise `Refusal`."""
    assert form.english
    headings = Headings(form.english.marks)
    rows = tables.rows_in(source) if isinstance(source, str) else source
    if rows is None:
        return list(layout.cards_in(str(source), headings))
    found: list[WrittenCard | Unread] = []
    for line, row in tables.cards_of(rows, headings):
        card: WrittenCard | Unread
        if isinstance(row, str):
            unread = Unread(row.partition("\n")[0], line, "I found no kind or figures in its row")
            card = next(layout.cards_in(row, headings), unread)
        else:
            card = row
        found.append(card._replace(line=line))
    return found


def read_cards(written: Sequence[WrittenCard | Unread], form: CardFormat, known: Cards) -> Batch:
    """Build and check each card. One whose effects break a rule is tried again, all by hand."""
    assert form.english
    cards = [each for each in written if isinstance(each, WrittenCard)]
    vocabulary = form.english.vocabulary(known, cards)
    names = [*(card.name for card in known), *(_typable(card.name) for card in cards)]
    builder = _Builder(cards, form, known, Sentences(vocabulary, names, weights.shipped().common))
    read = [builder.built(card, is_trusted=True) for card in cards]
    if any(each.faults for each in read):  # No card may rest on one that is refused.
        builder.batch = [card for card, each in zip(cards, read, strict=True) if not each.faults]
        read = [builder.built(card, is_trusted=True) for card in cards]
    _refuse_namesakes(read)
    while True:
        pool, faults = with_cards([card.data for card in read], form, known)
        if not faults:
            break
        for at, messages in faults.items():
            if read[at].doubt:
                read[at] = ReadCard(read[at].name, read[at].line, messages)
            else:
                read[at] = builder.built(cards[at], is_trusted=False)._replace(doubt=messages[0])
    unread = (each for each in written if isinstance(each, Unread))
    read += [ReadCard(each.name, each.line, [sentence(each.cause)]) for each in unread]
    return Batch(sorted(read, key=lambda each: each.line), pool)


def _typable(name: str) -> str:
    """Return a name without the marks that would part it, or end it, in a move."""
    return " ".join(_UNTYPABLE.sub(" ", name).split())


@dataclass
class _Builder:
    """The `Reader` that a game is given, for the card that it is building."""

    batch: Sequence[WrittenCard]
    _form: CardFormat
    _known: Cards
    _sentences: Sentences
    _name: str = ""
    _is_trusted: bool = True

    def built(self, card: WrittenCard, *, is_trusted: bool) -> ReadCard:
        assert self._form.english
        self._name, self._is_trusted = card.name, is_trusted
        card = card._replace(name=_typable(card.name))
        try:
            if not key(card.name) or len(card.name) > LONGEST_NAME:
                raise Refusal(f"A card needs a name, of at most {LONGEST_NAME} characters")
            if len(card.text) > LONGEST_TEXT:
                raise Refusal(f"Its text has more than {LONGEST_TEXT} characters")
            data = self._form.english.build(card, self, self._known)
        except Refusal as refusal:
            return ReadCard(card.name, card.line, [sentence(str(refusal))])
        return ReadCard(card.name, card.line, data=data)

    def rules(
        self, text: str, interpret: Callable[[Phrase, Sequence[T]], list[T]], *, is_named: bool
    ) -> tuple[list[T], str]:
        name = self._name if is_named else ""
        return self._sentences.rules(text, name, interpret, is_trusted=self._is_trusted)

    def powers(self, text: str) -> tuple[list[WrittenCard], str]:
        assert self._form.english
        return layout.powers_in(text, Headings(self._form.english.marks))


def _refuse_namesakes(read: list[ReadCard]) -> None:
    lines: dict[str, int] = {}
    for at, card in enumerate(read):
        if card.data and key(card.name) in lines:
            fault = f"The card at line {lines[key(card.name)]} has the same name."
            read[at] = ReadCard(card.name, card.line, [fault])
        elif card.data:
            lines[key(card.name)] = card.line
