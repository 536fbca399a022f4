"""The one grammar of all games: tells a move from a mistake, and both from conversation.

Each `Move` class is taken apart once into a `Form`, with a pattern for each choice of its optional
words (`syntax.py`). A line is first scanned for keywords, which needs no match (`keywords.py`); if
no pattern has all of its keywords there, it is conversation. Otherwise the line is laid over each
such pattern in every way that it can be, and each field's domain judges the words in its slot
against the player's view (`domains/`). Words that a domain cannot place at all rule that way out.
Every other way is a `Reading`, with its `Doubts`, and the least doubtful is taken: a legal move, or
the reason why it is not one. Two different moves that are equally good get a question.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from random import Random

import msgspec

from referee.core.contract.game import AnyGame, Move
from referee.core.grammar.domains.any_text import Text
from referee.core.grammar.domains.domain import Fit, Scope
from referee.core.grammar.gaps import Gap
from referee.core.grammar.keywords import MOST_SHAPES, Scan, Scanner
from referee.core.grammar.names import NameMatcher
from referee.core.grammar.syntax import Form, Pattern, Shape
from referee.core.values.records import Seat
from referee.core.values.text import has_words

_MOST_TRIED = 60


class Doubts(msgspec.Struct, frozen=True, order=True):
    """What is wrong with a reading, the most serious first, so that readings can be compared."""

    typo: bool = False
    empty_slots: int = 0
    foreign_names: int = 0
    prefixes: int = 0
    closed: bool = False
    refused: bool = False
    refused_sooner: int = 0
    """The negated count of allowed fields, as the refusal that gets furthest is the true one."""

    @property
    def is_well_formed(self) -> bool:
        return not self.typo and not self.empty_slots


_NO_DOUBTS = Doubts()


class Reading(msgspec.Struct):
    """One way to take a line: a move, an offer or a refusal; or none, if its form is not open."""

    form: Form
    move: Move | None = None
    refusal: str = ""
    """The reason why it is not played as it stands, which may be put as a question."""
    doubts: Doubts = _NO_DOUBTS
    offer: str = ""
    """The words of the move that a `yes` would confirm."""
    offered: Move | None = None
    """The move that `offer` spells, if it is legal."""
    gap: Gap | None = None
    """The unfinished move that a bare answer would complete."""
    then: Sequence[str] = ()
    """The moves that follow it in the same sentence."""
    is_secret: bool = False
    """Whether the words could name something hidden, though they have no secret move's verb."""
    is_guess: bool = False
    """Whether the words may well have been no move at all."""
    leaves_out: bool = False
    """Whether the words have a name or a number that is no part of the move."""
    is_late: bool = False
    """Whether they were so likely talk that they are answered only if their writer falls silent."""

    def as_offer(self, text: str) -> "Reading":
        """Return a copy whose move is only proposed, worded as `text`, until a `yes` comes."""
        return msgspec.structs.replace(self, move=None, offer=text, offered=self.move)


class Grammar:
    """Reads, writes and draws the moves of one game."""

    def __init__(self, moves: Sequence[type[Move]]) -> None:
        self.forms = {move: Form(move) for move in moves}
        self.scan = Scanner(self.forms.values()).scan
        self.openings = {words for form in self.forms.values() for words in form.openings()}
        with_text = [form for form in self.forms.values() if form.texts]
        self._has_text = bool(with_text)
        domains = (field.domain for form in with_text for field in form.fields)
        self.has_notation = any(isinstance(each, Text) and each.is_checked for each in domains)
        for form in with_text:
            self._note_example(form)

    def _note_example(self, form: Form) -> None:
        if not (line := self.scan(form.move.example)):
            return
        shapes = (shape for pattern in form.patterns for shape in line.shapes(form, pattern))
        slots = next((shape.slots for shape in shapes if all(shape.slots.values())), {})
        for name in form.texts.intersection(slots):
            form.field_named[name].example = slots[name][0]

    def is_free_text(self, text: str) -> bool:
        """Return whether the line is a move with a free-text field, so must be kept as typed."""
        line = self.scan(text) if self._has_text else None
        return line is not None and line.is_free_text()

    def chain(self, text: str) -> list[str]:
        """Split a line into moves at each `;`. A free-text move takes the rest of the line."""
        parts = text.split(";")
        for at, part in enumerate(parts[:-1]):
            if self.is_free_text(part):
                parts[at:] = [";".join(parts[at:])]
                break
        return list(filter(has_words, parts))

    def read(self, line: Scan, scope: Scope, open_moves: Collection[type[Move]]) -> Reading | None:
        """Parse a line as a move, a suggested fix or a refusal; return `None` if it is chat."""
        matcher = NameMatcher(scope, line.letters, line.text)
        readings = []
        for form, pattern in line.patterns:
            for shape in islice(line.shapes(form, pattern), MOST_SHAPES):
                reading = _judge(form, pattern, shape, scope, matcher, form.move in open_moves)
                if reading and reading.doubts == _NO_DOUBTS:
                    return reading
                if reading:
                    readings.append(reading)
        return self._best(readings, scope) if readings else None

    def _best(self, readings: list[Reading], scope: Scope) -> Reading:
        best = min(readings, key=lambda reading: reading.doubts)
        rivals = [r.move for r in readings if r.doubts == best.doubts and r.move is not None]
        texts = list(dict.fromkeys(self.write(move, scope) for move in rivals))
        if len(texts) > 1:
            return Reading(best.form, refusal=f"Which do you mean: {' or '.join(texts)}?")
        return best

    def write(self, move: Move, scope: Scope) -> str:
        """Return the move as a player would type it. Raises `Refusal` if it is not allowed."""
        return self.forms[type(move)].write(move, scope)

    def draw(self, kinds: Sequence[type[Move]], scope: Scope, rng: Random) -> Move | None:
        """Return a random legal move of one of these kinds, if there is any."""
        left = list(kinds)
        while left:
            form = self.forms[left.pop(int(rng.random() * len(left)))]
            if (move := form.draw(scope, rng)) is not None:
                return move
        return None

    def examples(
        self, kinds: Sequence[type[Move]], scope: Scope, is_good: Callable[[Move], bool]
    ) -> Iterator[tuple[Form, str]]:
        """Yield the form and the text of a legal move of each kind: a good one, if one is near."""
        for form in (self.forms[kind] for kind in kinds):
            if (first := next(form.moves(scope, None), None)) is not None:
                tried = islice(form.moves(scope, None), _MOST_TRIED)
                yield form, form.write(next(filter(is_good, tried), first), scope)


def _judge(
    form: Form, pattern: Pattern, shape: Shape, scope: Scope, matcher: NameMatcher, is_open: bool
) -> Reading | None:
    """Parse the words in `shape` as a move, a typo fix or a refusal; `None` if they do not fit."""
    scope = dict(scope)
    fits: dict[str, Fit] = {}
    typo, foreign, short, allowed = shape.typo, 0, 0, 0
    for field in form.fields:
        words = shape.slots.get(field.name)
        answerable = scope.keys() >= field.domain.needs
        fit: Fit | None
        if words and answerable:
            fit = field.domain.read(words, field, scope, matcher)
        elif words:
            fit = field.domain.recognise(words, matcher)
        elif words is None and answerable:
            fit = field.domain.left_out(field, scope)
        else:
            continue
        if fit is None:
            return None
        fits[field.name] = fit
        typo, foreign, short = typo or fit.typo, foreign + fit.foreign, short + fit.short
        if fit.allowed:
            scope[field.name] = fit.value
            allowed += 1

    empty = [name for name, words in shape.slots.items() if not words]
    is_bare_verb = len(empty) == len(shape.slots) and not (form.texts and is_open)
    if (empty and (typo or foreign or is_bare_verb)) or (not is_open and _fits_any_line(form)):
        return None
    is_legal = not typo and allowed == len(form.fields)
    doubts = Doubts(
        typo, len(empty), foreign, short, not is_open, not is_legal, 0 if is_legal else -allowed
    )

    if typo or empty:
        said = {name: fit.text for name, fit in fits.items()} | {n: n.upper() for n in empty}
        text = " ".join(said[part] if isinstance(part, str) else part.text for part in pattern)
        if typo:
            offered = form.build(scope) if is_open and allowed == len(form.fields) else None
            return Reading(form, doubts=doubts, offer=text, offered=offered)
        refusal = f"That is not complete. Type: {text}"
        return Reading(form, refusal=refusal if is_open else "", doubts=doubts)
    if not is_open:
        return Reading(form, doubts=doubts)
    if is_legal:
        return Reading(form, form.build(scope), doubts=doubts)
    name, fit = next((name, fit) for name, fit in fits.items() if fit.refusal)
    gap = _gap(form, fits, name) if fit.choices and form.is_strict else None
    return Reading(form, refusal=fit.refusal, doubts=doubts, gap=gap)


def _gap(form: Form, fits: dict[str, Fit], missing: str) -> Gap:
    """Return the move's text before and after its `missing` field, and that field's choices."""
    said = {name: fit.text for name, fit in fits.items() if fit.text} | {missing: "\n"}
    before, _, after = form.spelt(said).partition("\n")
    return Gap(before.strip(), after.strip(), list(fits[missing].choices))


def _fits_any_line(form: Form) -> bool:
    domains = (field.domain for field in form.fields)
    return form.is_bare_text and all(isinstance(d, Text) and not d.is_checked for d in domains)


def scope_of(game: AnyGame, state: object, seat: Seat) -> Scope:
    """Return the context for parsing a seat's moves: what it can see, the seat and the table."""
    return {"view": game.observe(state, seat), "seat": seat, "table": game.table}
