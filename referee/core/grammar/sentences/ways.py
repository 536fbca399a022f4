"""Every way in which a run of a line's clauses could be one move."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from referee.core.grammar.domains.domain import Field
from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.sentences.english import EXCEPTIONS, JOINTS, MENTIONS, Role
from referee.core.grammar.sentences.lexicon import FormWords
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import Token

_MOST_CLAUSES = 9
_MOST_LEFT_OUT = 3
_MOST_PLACINGS = 30
_MOST_STEPS = 2500
"""A limit on the work for one line. It counts steps rather than time, so a reading never varies."""

Slots = Mapping[str, tuple[int, ...]]
"""For each field, the places of its mentions in the line."""


class TooTangled(Exception):
    """No move that a person would type takes so long to read."""


class Sentence:
    """A line's tokens in one position, and the range of each of its clauses."""

    def __init__(self, tokens: Sequence[Token], position: Position) -> None:
        self.tokens, self.position, self.steps = tokens, position, 0
        runs = groupby(range(len(tokens)), lambda at: tokens[at].role in JOINTS)
        places = (list(run) for is_joint, run in runs if not is_joint)
        self.clauses = [range(each[0], each[-1] + 1) for each in places]

    def spend(self) -> None:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise TooTangled


class Stretch:
    """The clauses from `first` to `last`, as one form would take them."""

    def __init__(self, sentence: Sentence, words: FormWords, first: int, last: int) -> None:
        self.sentence, self.words, self.first, self.last = sentence, words, first, last
        self.form, self.tokens, self.position = words.form, sentence.tokens, sentence.position
        start, stop = sentence.clauses[first].start, sentence.clauses[last].stop
        self.times = 1
        if [each.role for each in self.tokens[start:stop][-2:]] == [Role.TIMES, Role.NUMBER]:
            self.times, stop = self.tokens[stop - 1].small_number, stop - 2
        self.places = range(start, stop)
        self.mentions = [at for at in self.places if self.tokens[at].role in MENTIONS]
        self.verbs = [at for at in self.places if self.tokens[at].senses & words.verbs]
        self.is_open = self.form.move in self.position.open
        self.is_default = self.form.move is self.position.default and not self.form.fields
        """Whether it is the move that does nothing, for which a negation is the usual wording."""

    @cached_property
    def verb(self) -> str:
        """How surely it has its form's verb: declared, sure, maybe or none."""
        senses = {sense for at in self.places for sense in self.tokens[at].senses}
        if any(all(senses.intersection(keys) for keys in call) for call in self.words.calls):
            return "declared"
        if senses & self.words.sure or len(self.verbs) > 1:
            return "sure"
        return "maybe" if self.verbs else "none"

    def is_known(self, token: Token) -> bool:
        return not token.senses.isdisjoint(self.words.known)

    def offers(self, name: str, token: Token) -> bool | None:
        """Return whether a field offers what a token names, or `None` if that is not known."""
        if name in self.words.amounts or token.role is Role.ALL:
            return True
        offered = self.position.offered(self.form, name)
        if offered is None and name != self.form.fields[0].name and self.position.pieces:
            offered = self.position.pieces  # What a hidden card is played on must be on the table.
        return None if offered is None else bool(token.among(offered))


class Way(NamedTuple):
    stretch: Stretch
    slots: Slots

    def left_out(self) -> list[int]:
        """Return the places of the mentions that fill no field."""
        used = {at for places in self.slots.values() for at in places}
        return [at for at in self.stretch.mentions if at not in used]

    def mentioned(self) -> dict[str, list[Token]]:
        tokens, slots = self.stretch.tokens, self.slots.items()
        return {name: [tokens[at] for at in self.in_order(places)] for name, places in slots}

    def in_order(self, places: tuple[int, ...]) -> tuple[int, ...]:
        """Put the end of a list last, where it came first: `Amy in reserve, and up front ...`."""
        tokens, last_words = self.stretch.tokens, self.stretch.words.last
        marks = [at for at, token in enumerate(tokens) if token.senses & last_words]
        if not marks or 2 * sum(at < marks[0] for at in places) > len(places):
            return places
        gaps = (tokens[one + 1 : other] for one, other in pairwise(places))
        cut = next(
            (n for n, gap in enumerate(gaps, 1) if any(t.role is not Role.AND for t in gap)), 0
        )
        return places[cut:] + places[:cut]


def ways_in(sentence: Sentence) -> Iterator[Way]:
    """Yield every way for every run of clauses, or raise `TooTangled`."""
    count = len(sentence.clauses)
    for first in range(count):
        for last in range(first, min(count, first + _MOST_CLAUSES)):
            for words in sentence.position.forms:
                stretch = Stretch(sentence, words, first, last)
                if stretch.times and (stretch.verbs or stretch.is_open):
                    ways = (Way(stretch, slots) for slots in _placings(stretch, 0, {}, 0))
                    yield from islice(filter(_is_possible, ways), _MOST_PLACINGS)


def _placings(stretch: Stretch, done: int, slots: Slots, left_out: int) -> Iterator[Slots]:
    """Yield each assignment of the remaining mentions to fields, the fullest first."""
    if done == len(stretch.mentions):
        stretch.sentence.spend()
        yield slots
        return
    at = stretch.mentions[done]
    fields = [field for field in stretch.form.fields if _may_take(stretch, field, at, slots)]
    for field in fields:
        wider = {**slots, field.name: (*slots.get(field.name, ()), at)}
        yield from _placings(stretch, done + 1, wider, left_out)
    if left_out < _MOST_LEFT_OUT:
        yield from _placings(stretch, done + 1, slots, left_out + 1)


def _may_take(stretch: Stretch, field: Field, at: int, slots: Slots) -> bool:
    token, domain, taken = stretch.tokens[at], field.domain, slots.get(field.name)
    if field.name in stretch.words.amounts:
        is_all = token.role is Role.ALL and not token.text.endswith(("both", *EXCEPTIONS))
        return not taken and (is_all or token.role is Role.NUMBER)
    if token.role is Role.ALL:
        is_whole = bool(token.names) == token.text.endswith(EXCEPTIONS)
        return not taken and is_whole and isinstance(domain, SomeOf) and bool(domain.everything)
    position = stretch.position
    is_weak, offers = token.is_part or token.is_typo, stretch.offers(field.name, token)
    if (domain.exact and is_weak) or (taken and stretch.tokens[taken[0]].role is Role.ALL):
        return False
    if token.role is Role.NUMBER and not offers and stretch.position.table.cards.keys:
        return False
    if offers is False and (is_weak or not token.names or not stretch.verbs):
        return False
    if offers is False and position.pieces.keys().isdisjoint(token.names):
        if position.is_offered(token, [words.form.move for words in position.forms]):
            return False  # It is another move's card, and that move is the one to refuse.
    between = stretch.tokens[taken[-1] + 1 : at] if taken and domain.is_single else None
    return between is None or {each.role for each in between} - {Role.GLUE} == {Role.AND}


def _is_possible(way: Way) -> bool:
    """Return whether a way has anything to go on, and does not turn its line round."""
    stretch, slots, words = way.stretch, way.slots, way.stretch.words
    if not stretch.verbs:
        return bool(slots) or (not stretch.form.fields and stretch.last < stretch.first + 2)
    if words.doer in slots and words.object in slots:
        doer, target = slots[words.doer][0], slots[words.object][0]
        between = {each.role for each in stretch.tokens[target:doer]}
        if target < stretch.verbs[0] < doer and between.isdisjoint([Role.WITH, *JOINTS]):
            return not stretch.tokens[target].among(stretch.position.pieces)
    return sum(len(places) > 1 for places in slots.values()) < 2
