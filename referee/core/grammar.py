"""The one grammar of all games: tells a move from a mistake, and both from conversation."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

import msgspec

from referee.core.contract import AnyGame, Move
from referee.core.domains import Fit, Scope
from referee.core.forms import Form, Keyword, Part
from referee.core.options import Naming
from referee.core.records import Seat
from referee.core.words import SHORTEST_PREFIX, Words, is_slip, split

_LONGEST_KEYWORD = 3  # In words: "speed-defend" is typed as one or two.
_MOST_SHAPES = 12  # Per pattern, so that a line of nothing but verbs is read quickly too.
_QUOTED_OR_FOREIGN = re.compile(r"\s*(?:[>/#@~$%&<]|[!.]+\w)")


class Doubts(NamedTuple):
    """What is amiss with a reading, the gravest first. The reading with the least is taken."""

    typo: bool = False
    empty_slots: int = 0
    foreign_names: int = 0
    prefixes: int = 0
    closed: bool = False
    refused: bool = False

    @property
    def is_well_formed(self) -> bool:
        return not self.typo and not self.empty_slots


class Reading(msgspec.Struct):
    """What a line comes to. It has a move, or a refusal, or neither if its form is not open."""

    form: Form
    move: Move | None = None
    refusal: str = ""
    doubts: Doubts = Doubts()


class _Sighting(NamedTuple):
    start: int
    end: int
    typo: bool


class _Shape(NamedTuple):
    """A line laid over a pattern: the words in each slot, and whether a keyword is misspelt."""

    slots: dict[str, Words]
    typo: bool


class Scan:
    """A line cut into words, with the places where it has the game's keywords."""

    def __init__(self, words: Words, sightings: dict[Keyword, list[_Sighting]]) -> None:
        self.words = words
        self.sightings = sightings
        self.letters = sum(map(len, words))


class Grammar:
    """Reads, writes and draws the moves of one game."""

    def __init__(self, moves: Sequence[type[Move]]) -> None:
        self.forms = {move: Form(move) for move in moves}
        self._patterns = [
            (form, pattern, {part for part in pattern if isinstance(part, Keyword)})
            for form in self.forms.values()
            for pattern in form.patterns
        ]
        self._last_scan: tuple[str, Scan | None] = "", None
        self._by_initial: dict[str, dict[str, list[Keyword]]] = {}
        for keyword in sorted({word for _, _, words in self._patterns for word in words}):
            for key in keyword.keys:
                self._by_initial.setdefault(key[0], {}).setdefault(key, []).append(keyword)

    def scan(self, text: str) -> Scan | None:
        """The line, if it has the keywords of some move. This needs no match, and is cheap."""
        if text != self._last_scan[0]:  # A move is scanned to be noticed, and again to be read.
            self._last_scan = text, self._scan(text)
        return self._last_scan[1]

    def _scan(self, text: str) -> Scan | None:
        if _QUOTED_OR_FOREIGN.match(text):
            return None
        words = split(text)
        while words and words[-1] in (",", "please", "pls"):
            words.pop()
        line = Scan(words, {})
        for start, word in enumerate(words):
            if keys := self._by_initial.get(word[0]):
                self._sight(line, start, keys)
        sighted = line.sightings.keys()
        return line if words and any(sighted >= needed for _, _, needed in self._patterns) else None

    def has_secret_verb(self, text: str) -> bool:
        """Whether the text has the keywords of a move that names hidden things."""
        line = self.scan(text)
        return line is not None and any(
            form.secret and line.sightings.keys() >= needed for form, _, needed in self._patterns
        )

    @staticmethod
    def _sight(line: Scan, start: int, keys: dict[str, list[Keyword]]) -> None:
        typed = ""
        for end, word in enumerate(line.words[start : start + _LONGEST_KEYWORD], start + 1):
            if word == ",":
                return
            typed += word
            for key, keywords in keys.items():
                if len(typed) > len(key) + 1:
                    continue
                if typed == key or _nearly(typed, key, line.letters):
                    for keyword in keywords:
                        sighting = _Sighting(start, end, typed != key)
                        line.sightings.setdefault(keyword, []).append(sighting)

    def read(self, line: Scan, scope: Scope, open_moves: Collection[type[Move]]) -> Reading | None:
        """The best reading of a line; `None` if it is conversation."""
        naming = Naming(scope["table"], scope["seat"], line.letters)
        readings = []
        for form, pattern, needed in self._patterns:
            if not line.sightings.keys() >= needed:
                continue
            for shape in islice(_shapes(form, pattern, line, 0), _MOST_SHAPES):
                reading = _judge(form, pattern, shape, scope, naming, form.move in open_moves)
                if reading and not any(reading.doubts):
                    return reading
                if reading:
                    readings.append(reading)
        return self._best(readings, scope) if readings else None

    def shapes(self, form: Form, line: Scan) -> Iterator[_Shape]:
        """The ways in which a line has the form's keywords and something in every slot."""
        for other, pattern, needed in self._patterns:
            if other is form and line.sightings.keys() >= needed:
                found = _shapes(form, pattern, line, 0)
                yield from (s for s in found if not s.typo and all(s.slots.values()))

    def _best(self, readings: list[Reading], scope: Scope) -> Reading:
        best = min(readings, key=lambda reading: reading.doubts)
        rivals = [r.move for r in readings if r.doubts == best.doubts and r.move is not None]
        texts = list(dict.fromkeys(self.write(move, scope) for move in rivals))
        if len(texts) > 1:
            return Reading(best.form, refusal=f"Which do you mean: {' or '.join(texts)}?")
        return best

    def write(self, move: Move, scope: Scope) -> str:
        """The move as a player would type it. Raises `Refusal` if it is not allowed."""
        return self.forms[type(move)].write(move, scope)

    def draw(self, kinds: Sequence[type[Move]], scope: Scope, rng: Random) -> Move | None:
        """A random legal move of one of these kinds."""
        left = list(kinds)
        while left:
            form = self.forms[left.pop(int(rng.random() * len(left)))]
            if (move := form.draw(scope, rng)) is not None:
                return move
        return None

    def examples(self, kinds: Sequence[type[Move]], scope: Scope) -> Iterator[tuple[Form, str]]:
        """One legal move of each kind that has any, as text."""
        for kind in kinds:
            form = self.forms[kind]
            for move in islice(form.moves(scope, None), 1):
                yield form, form.write(move, scope)


def _nearly(typed: str, keyword: str, letters_in_line: int) -> bool:
    if len(typed) < SHORTEST_PREFIX:
        return False
    # A verb that is cut short is never played, but in a long enough line it is worth a hint.
    cut_short = keyword.startswith(typed) and letters_in_line >= 10
    return cut_short or is_slip(typed, keyword, letters_in_line)


def _shapes(form: Form, pattern: Sequence[Part], line: Scan, at: int) -> Iterator[_Shape]:
    """Each way that the words from `at` on can fill the pattern. A slot may be left empty."""
    if not pattern:
        if at == len(line.words):
            yield _Shape({}, typo=False)
        return
    part, rest = pattern[0], pattern[1:]
    if isinstance(part, Keyword):
        after_comma = at + (line.words[at : at + 1] == [","] and bool(form.fields))
        for sighting in line.sightings[part]:
            if sighting.start == after_comma:
                for shape in _shapes(form, rest, line, sighting.end):
                    yield _Shape(shape.slots, shape.typo or sighting.typo)
        return
    most = next(field.domain.most_words for field in form.fields if field.name == part)
    if not rest:
        ends: Collection[int] = [len(line.words)]
    elif isinstance(rest[0], Keyword):
        ends = sorted({sighting.start for sighting in line.sightings[rest[0]]})
    else:
        ends = range(at + 1, len(line.words))
    for end in ends:
        if at <= end <= at + most:
            for shape in _shapes(form, rest, line, end):
                yield _Shape({part: _trimmed(line.words[at:end]), **shape.slots}, shape.typo)


def _trimmed(words: Words) -> Words:
    while words and words[0] == ",":
        words = words[1:]
    while words and words[-1] == ",":
        words = words[:-1]
    return words


def _judge(
    form: Form, pattern: Sequence[Part], shape: _Shape, scope: Scope, naming: Naming, is_open: bool
) -> Reading | None:
    """What one shape comes to, if every part of it fits or nearly fits."""
    scope = dict(scope)
    fits: dict[str, Fit] = {}
    for field in form.fields:
        words = shape.slots.get(field.name)
        answerable = scope.keys() >= field.domain.needs
        fit: Fit | None
        if words and answerable:
            fit = field.domain.read(words, field, scope, naming)
        elif words:
            fit = field.domain.recognise(words, naming)
        elif words is None and answerable:
            fit = field.domain.left_out(field, scope)
        else:
            continue
        if fit is None:
            return None
        fits[field.name] = fit
        if fit.allowed:
            scope[field.name] = fit.value

    typo = shape.typo or any(fit.typo for fit in fits.values())
    foreign = sum(fit.foreign for fit in fits.values())
    short = sum(fit.short for fit in fits.values())
    empty = [name for name, words in shape.slots.items() if not words]
    if empty and (typo or foreign or len(empty) == len(shape.slots)):
        return None
    allowed = not typo and all(field.name in scope for field in form.fields)
    doubts = Doubts(typo, len(empty), foreign, short, not is_open, not allowed)

    if typo or empty:
        said = {name: fit.text for name, fit in fits.items()} | {n: n.upper() for n in empty}
        text = " ".join(said[part] if isinstance(part, str) else part.text for part in pattern)
        refusal = f"Did you mean: {text}" if typo else f"That is not complete. Type: {text}"
        return Reading(form, refusal=refusal if typo or is_open else "", doubts=doubts)
    if not is_open:
        return Reading(form, doubts=doubts)
    if allowed:
        return Reading(form, form.build(scope), doubts=doubts)
    refusal = next(fit.refusal for fit in fits.values() if fit.refusal)
    return Reading(form, refusal=refusal, doubts=doubts)


def scope_of(game: AnyGame, state: object, seat: Seat) -> Scope:
    """What a seat's domains are given: its view, never the state."""
    return {"view": game.observe(state, seat), "seat": seat, "table": game.table}
