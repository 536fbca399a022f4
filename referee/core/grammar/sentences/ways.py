"""Every way in which a run of a line's clauses could be one move."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice, pairwise, product
from typing import NamedTuple

from referee.core.grammar.domains.domain import Field
from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.sentences.english import EXCEPTIONS, JOINTS, MENTIONS
from referee.core.grammar.sentences.lexicon import FormWords
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.tokens import Token

_MOST_CLAUSES = 9
_MOST_LEFT_OUT = 3
_MOST_PLACINGS = 16
_MOST_WAYS = 300  # The work on a line is limited by ways and not time, so a reading never varies.

Slots = Mapping[str, tuple[int, ...]]
"""For each field, the places of its mentions in the line."""


class Sentence:
    """A line's tokens in one position, and the range of each of its clauses."""

    def __init__(self, tokens: Sequence[Token], position: Position) -> None:
        self.tokens, self.position = tokens, position
        runs = groupby(range(len(tokens)), lambda at: tokens[at].role in JOINTS)
        places = (list(run) for is_joint, run in runs if not is_joint)
        self.clauses = [range(each[0], each[-1] + 1) for each in places]


class Stretch:
    """The clauses from `first` to `last`, as one form would take them."""

    def __init__(self, sentence: Sentence, words: FormWords, first: int, last: int) -> None:
        self.sentence, self.words, self.first, self.last = sentence, words, first, last
        self.form, self.tokens, self.position = words.form, sentence.tokens, sentence.position
        start, stop, self.times = sentence.clauses[first].start, sentence.clauses[last].stop, 1
        if [each.role for each in self.tokens[start:stop][-2:]] == ["times", "number"]:
            self.times, stop = self.tokens[stop - 1].small_number, stop - 2
        self.places, prompt = range(start, stop), self.position.prompt
        self.mentions = [at for at in self.places if self.tokens[at].role in MENTIONS]
        self.verbs = [at for at in self.places if self.tokens[at].senses & words.verbs]
        self.is_open = self.form.move in self.position.open
        default = prompt.default if prompt and not self.form.fields else None
        self.is_default = isinstance(default, self.form.move)
        """Whether it is the move that does nothing, for which a negation is the usual wording."""
        self.verb = self._how_surely_it_has_its_verb() if self.verbs else "none"

    def _how_surely_it_has_its_verb(self) -> str:
        tokens = self.tokens[self.places.start : self.places.stop]
        senses = {sense for token in tokens for sense in token.senses}
        if any(all(senses.intersection(keys) for keys in call) for call in self.words.calls):
            return "declared"
        is_declined = self.is_default and tokens[1:] and any(t.role == "negation" for t in tokens)
        return "sure" if senses & self.words.sure or self.verbs[1:] or is_declined else "maybe"

    def is_known(self, token: Token) -> bool:
        return not token.senses.isdisjoint(self.words.known)

    def offers(self, name: str, token: Token) -> bool | None:
        """Return whether a field offers what a token names, or `None` if that is not known."""
        if name in self.words.amounts or token.role == "all":
            return True
        offered = self.position.offers.get((self.form, name))
        if offered is None and name != self.form.fields[0].name and self.position.pieces:
            offered = self.position.pieces  # What a hidden card is played on must be on the table.
        return None if offered is None else bool(token.among(offered))


class Way(NamedTuple):
    stretch: Stretch
    slots: Slots

    def used(self) -> list[int]:
        return [at for places in self.slots.values() for at in places]

    def mentioned(self) -> dict[str, list[Token]]:
        tokens, slots = self.stretch.tokens, self.slots.items()
        return {name: [tokens[at] for at in self.in_order(places)] for name, places in slots}

    def in_order(self, places: tuple[int, ...]) -> tuple[int, ...]:
        """Put the end of a list last, where it came first: `Amy in reserve, and up front ...`."""
        tokens, last_words = self.stretch.tokens, self.stretch.words.last
        marks = [at for at, token in enumerate(tokens) if token.senses & last_words]
        if not marks or 2 * sum(at < marks[0] for at in places) > len(places):
            return places
        gaps = ({t.role for t in tokens[one + 1 : other]} for one, other in pairwise(places))
        cut = next((number for number, gap in enumerate(gaps, 1) if gap - {"and"}), 0)
        return places[cut:] + places[:cut]


def ways_in(sentence: Sentence) -> list[Way]:
    """Return the ways for each run of clauses. Of too many, those for shorter runs are kept."""
    count, forms = len(sentence.clauses), sentence.position.forms
    lengths = product(range(min(count, _MOST_CLAUSES)), forms)
    runs = (Stretch(sentence, form, at, at + n) for n, form in lengths for at in range(count - n))
    runs = (run for run in runs if run.times and (run.verbs or run.is_open))
    placings = ((run, islice(_placings(run, run.mentions, {}, 0), _MOST_PLACINGS)) for run in runs)
    ways = (Way(run, slots) for run, each in placings for slots in each)
    return list(filter(_is_possible, islice(ways, _MOST_WAYS)))


def _placings(stretch: Stretch, places: list[int], slots: Slots, left_out: int) -> Iterator[Slots]:
    """Yield each assignment of the mentions at these places to fields, the fullest first."""
    if not places:
        yield slots
        return
    at, *later = places
    for name in [f.name for f in stretch.form.fields if _may_take(stretch, f, at, slots)]:
        yield from _placings(stretch, later, {**slots, name: (*slots.get(name, ()), at)}, left_out)
    if left_out < _MOST_LEFT_OUT:
        yield from _placings(stretch, later, slots, left_out + 1)


def _may_take(stretch: Stretch, field: Field, at: int, slots: Slots) -> bool:
    token, domain, taken = stretch.tokens[at], field.domain, slots.get(field.name)
    if field.name in stretch.words.amounts:
        is_all = token.role == "all" and not token.text.endswith(("both", *EXCEPTIONS))
        return not taken and (is_all or token.role == "number")
    if token.role == "all":
        is_whole = bool(token.names) == token.text.endswith(EXCEPTIONS)
        return not taken and is_whole and isinstance(domain, SomeOf) and bool(domain.everything)
    position, offers = stretch.position, stretch.offers(field.name, token)
    if token.role == "number" and not offers and position.table.cards.keys:
        return False
    if (domain.exact or offers is False) and (token.spelling != "whole" or token.is_plural):
        return False
    if offers is False:  # It is taken in order to be refused, unless it is another move's card.
        is_card = position.pieces.keys().isdisjoint(token.names)
        has_a_move = is_card and position.moves_offering(token)
        if has_a_move or not (token.names and stretch.verbs):
            return False
    if taken and domain.is_single:
        return {each.role for each in stretch.tokens[taken[-1] + 1 : at]} - {"glue"} == {"and"}
    return not taken or stretch.tokens[taken[0]].role != "all"


def _is_possible(way: Way) -> bool:
    """Return whether a way has anything to go on, and does not turn its line round."""
    (stretch, slots), tokens, position = way, way.stretch.tokens, way.stretch.position
    if not stretch.verbs and all(tokens[at].role == "all" for at in way.used()):
        return not stretch.form.fields and stretch.last < stretch.first + 2
    before = [t for t in tokens[: min(stretch.verbs, default=0)] if t.text not in ("is", "s")]
    if any(map(position.is_another_player, before[-1:])):
        return False  # `bob attacks` is not the writer's move.
    doers = slots.get(stretch.words.doer or "", ())
    pieces = (at for at in way.used() if stretch.words.doer and tokens[at].among(position.pieces))
    for at in (at for at in pieces if at not in doers):
        cue = next((t.role for t in tokens[:at][::-1] if t.role not in ("glue", "owner")), "")
        is_first = doers and at < min([*doers, *stretch.verbs]) and cue != "towards"
        between = {token.role for token in tokens[at : doers[0]]} if is_first else {"with"}
        if cue == "with" or between.isdisjoint(("with", *JOINTS)):
            return False  # In `Geb attacks Thor` and `attack Thor with Geb`, Geb is no target.
    return sum(len(places) > 1 for places in slots.values()) < 2
