"""Concludes what a sentence is: a move to play or to offer, a question, a refusal, or nothing."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto

from msgspec.structs import replace

from referee.core.grammar.parser import Doubts, Reading
from referee.core.grammar.sentences import safety
from referee.core.grammar.sentences.asking import question
from referee.core.grammar.sentences.filling import Filler, Mentioned, declared, joined, spelt
from referee.core.grammar.sentences.parses import Parse
from referee.core.grammar.sentences.tokens import EVERY
from referee.core.grammar.sentences.ways import Way

_NEARLY_AS_GOOD = 2.5
"""By how much a parse's score may fall short of the best, and it still be offered."""
_PRONOUNS = frozenset(["him", "her", "it", "them"])


class Sureness(IntEnum):
    POSSIBLE = auto()
    PROBABLE = auto()
    SURE = auto()


def meaning_of(parses: Sequence[Parse], sureness: Sureness, *, is_meant: bool) -> Reading | None:
    """Return the best parse's reading. Unless that is sure, a legal one nearly as good will do."""
    is_secret, best = parses[0].ways[0].stretch.position.is_secret, parses[0]
    near = [
        parse.ways
        for parse in parses
        if parse.score > best.score - _NEARLY_AS_GOOD
        and is_secret(parse.ways[0].stretch.form) == is_secret(best.ways[0].stretch.form)
    ]
    first = _Meaning(best.ways, near, sureness)
    if not first.legal and (sureness < Sureness.SURE or best.ways[0].stretch.verb == "none"):
        others = (_Meaning(ways, near, min(sureness, Sureness.PROBABLE)) for ways in near[1:])
        first = next((other for other in others if other.legal), first)
    return first.reading(is_meant=is_meant, best=best.ways)


class _Meaning:
    """Only the first move meets the position. The others are passed on in their declared form."""

    def __init__(
        self, ways: Sequence[Way], near: list[tuple[Way, ...]], sureness: Sureness
    ) -> None:
        self._ways, self._way, self._sureness = ways, ways[0], sureness
        self._form, self._position = self._way.stretch.form, self._way.stretch.position
        # The same names may do for another form, as a lone attacker does for any kind of attack.
        places = [*self._way.slots.values()]
        alike = [way for way, *_ in near if places and [*way.slots.values()] == places]
        self._alike = [way for way in alike or ways[:1] if way.stretch.is_open]
        self._tried = [
            Filler(way.stretch.form, next(each_move(way)), self._position).filled()
            for way in self._alike
        ]
        self.legal = [each for each in self._tried if each.versions]

    def reading(self, *, is_meant: bool, best: Sequence[Way]) -> Reading | None:
        first, *then = self._texts(self._ways)
        is_guess, is_secret = self._sureness < Sureness.SURE, self._position.is_secret
        found = self._if_legal(then) if self.legal else self._if_illegal()
        if is_guess and is_secret(self._form) and self._alike:
            if self._form.fields and not (self._way.slots or is_meant):
                return None
            # It is open to a yes whatever the hand holds, so that no question tells of that.
            found = replace(found, gap=None, refusal="" if self.legal else found.refusal)
            found.offer = found.offer or first
        elif not (self.legal or is_meant or (not is_guess and self._way.slots)):
            return None  # A move that cannot be played is answered only if it was surely meant.
        found.then, found.is_guess = then, is_guess
        found.is_late = self._sureness is Sureness.POSSIBLE
        found.is_secret = any(is_secret(way.stretch.form) for way in best)
        found.leaves_out = safety.leaves_out(self._ways)
        return found

    def _if_illegal(self) -> Reading:
        if not self._alike:
            return Reading(self._form, doubts=Doubts(closed=True))
        refusal = next((each.refusal for each in self._tried if each.refusal), "")
        lacks_card = self._way.slots and self._way.stretch.words.object not in self._way.slots
        if not refusal or (lacks_card and self._position.is_secret(self._form)):
            refusal = f"I cannot play that. Type: {self._form.usage()}"
        return Reading(self._form, refusal=refusal)

    def _if_legal(self, then: list[str]) -> Reading:
        form, move = self.legal[0].form, self.legal[0].move
        texts = {joined(version) for each in self.legal for version in each.versions}
        if move is not None and len(texts) == 1:
            reading = Reading(form, move)
            return reading if self._sureness is Sureness.SURE else reading.as_offer(texts.pop())
        doers = {way.stretch.words.doer for way in self._alike}
        asked, gap = question(self.legal, doers, self._way.slots)
        # In `play Thor and hit Geb`, the second part may be only what Thor is played on.
        named = [way.stretch.tokens[at] for way in self._ways[1:2] for at in way.used()]
        if len(named) == 1 and any(n in choice for n in named[0].names for choice in gap.choices):
            del then[0]
        return Reading(form, refusal=asked, gap=gap)

    def _texts(self, ways: Sequence[Way]) -> Iterator[str]:
        for before, way in zip([None, *ways], ways, strict=False):
            way = _with_what_carries_over(way, before) if before else way
            for mentioned in list(each_move(way)) * way.stretch.times:
                yield joined(declared(way.stretch.form, spelt(mentioned, self._position)))


def _with_what_carries_over(way: Way, before: Way) -> Way:
    """Give a move the doer of the move before, if it has none, and for `him` that one's target."""
    words, tokens, slots = way.stretch.words, way.stretch.tokens, dict(way.slots)
    doer = before.slots.get(before.stretch.words.doer or "", ())
    if words.doer and len(doer) == 1:
        slots.setdefault(words.doer, doer)
    others = [at for at in before.used() if at not in doer]
    targets = [at for at in others if tokens[at].among(way.stretch.position.pieces)]
    if len(targets) == 1 and any(tokens[at].text in _PRONOUNS for at in way.stretch.places):
        empty = (field.name for field in way.stretch.form.fields if field.name not in slots)
        slots |= {name: (targets[0],) for name in empty if name not in words.amounts}
    return Way(way.stretch, slots)


def each_move(way: Way) -> Iterator[Mentioned]:
    """Yield a way's mentions: once for each thing that is named where a move holds only one."""
    form, mentioned = way.stretch.form, way.mentioned()
    several = (n for n, tokens in mentioned.items() if tokens[1:] or tokens[0].count != 1)
    name = next((name for name in several if form.field_named[name].domain.is_single), None)
    if name is None:
        yield mentioned
        return
    offered = way.stretch.position.offers.get((form, name), {})
    for mention in mentioned[name]:
        allowed = {repr(o.value): o for o in mention.among(offered) if not o.refusal}
        one = replace(mention, count=1, is_plural=False)
        is_all = mention.count == EVERY or (mention.is_plural and mention.count == len(allowed))
        each = [replace(one, names=(o.name,), tag=o.tag) for o in allowed.values() if is_all]
        yield from ({**mentioned, name: [token]} for token in each or [one] * (mention.count or 1))
