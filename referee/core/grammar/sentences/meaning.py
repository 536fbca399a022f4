"""Concludes what a sentence is: a move to play or to offer, a question, a refusal, or nothing."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from referee.core.grammar.gaps import joined
from referee.core.grammar.parser import Doubts, Reading
from referee.core.grammar.sentences.filling import Filler, declared, question, spelt
from referee.core.grammar.sentences.parses import Parse
from referee.core.grammar.sentences.tokens import EVERY, Token
from referee.core.grammar.sentences.ways import Way

_PRONOUNS = ("him", "her", "it")
_NEARLY_AS_GOOD = 2.5  # By how much a parse's score may fall short of the best, and it be offered.


def meaning_of(parses: Sequence[Parse], *, is_sure: bool, is_meant: bool) -> Reading | None:
    """Return the best parse's reading. Unless that is sure, a legal one nearly as good will do.

    Only the first move meets the position. The others are passed on in their declared form.
    """
    best, is_secret = parses[0].ways[0], parses[0].ways[0].stretch.position.is_secret
    form, has_verb = best.stretch.form, bool(best.stretch.verbs)
    near = [each.ways for each in parses if each.score > parses[0].score - _NEARLY_AS_GOOD]
    near = [ways for ways in near if is_secret(ways[0].stretch.form) == is_secret(form)]
    near = [ways for ways in near if ways[0].stretch.verbs or not has_verb]
    found = _reading(near[0], near, is_sure=is_sure)
    if not (_is_legal(found) or is_secret(form) or (is_sure and has_verb)):
        others = (ways for ways in near[1:] if ways[0].stretch.form is form or not has_verb)
        readings = (_reading(ways, near, is_sure=False) for ways in others)
        found = next(filter(_is_legal, readings), found)
    found.is_secret = any(is_secret(way.stretch.form) for way in near[0])
    if is_secret(form) and best.stretch.is_open:
        # It is answered, and open to a yes, whatever the hand holds, so that neither tells of that.
        if is_sure or (form.fields and not best.slots and not is_meant):
            return found if is_sure else None
        offer, refusal = found.offer or next(_texts(near[0])), "" if found.gap else found.refusal
        return replace(found, offer=offer, gap=None, refusal=refusal)
    # A move that cannot be played is answered only if it was surely meant.
    return found if _is_legal(found) or is_meant or (is_sure and best.slots) else None


def _is_legal(reading: Reading) -> bool:
    return bool(reading.move or reading.offer or reading.gap)


def _reading(ways: Sequence[Way], near: Sequence[Sequence[Way]], *, is_sure: bool) -> Reading:
    (stretch, slots), form, position = ways[0], ways[0].stretch.form, ways[0].stretch.position
    reading = Reading(form, then=list(_texts(ways))[1:], is_guess=not is_sure)
    if not stretch.is_open:
        return replace(reading, doubts=Doubts(closed=True))
    # The same names may do for another form, as a lone attacker does for any kind of attack.
    alike = [w for w, *_ in near if w.stretch.is_open and [*w.slots.values()] == [*slots.values()]]
    alike = alike if slots and all(stretch.tokens[at].names for at in ways[0].used()) else [ways[0]]
    alike = [way for way in alike if way.stretch.form is not form or way.slots == slots]
    alike = [way for way in alike if len([*each_move(way)]) == len([*each_move(ways[0])])]
    tried = [Filler(way.stretch.form, next(each_move(way)), position).filled() for way in alike]
    legal = [each for each in tried if each.versions]
    texts = {joined(version) for each in legal for version in each.versions}
    if not legal:
        lacks_card = position.is_secret(form) and slots and stretch.words.object not in slots
        refusal = "" if lacks_card else next((each.refusal for each in tried if each.refusal), "")
        return replace(reading, refusal=refusal or f"I cannot play that. Type: {form.usage()}")
    if legal[0].move is not None and len(texts) == 1:
        reading = replace(reading, form=legal[0].form, move=legal[0].move)
        return reading if is_sure else reading.as_offer(texts.pop())
    asked, gap = question(legal, {way.stretch.words.doer for way in alike}, slots)
    # In `play Thor and hit Geb`, the second part may be only what Thor is played on.
    named = [stretch.tokens[at] for way in ways[1:2] for at in way.used()]
    is_answer = len(named) == 1 and any(n in each for n in named[0].names for each in gap.choices)
    return replace(reading, refusal=asked, gap=gap, then=reading.then[1 if is_answer else 0 :])


def _texts(ways: Sequence[Way]) -> Iterator[str]:
    """Yield each move's text. One lacking a doer has the last one's, and for `him` its target."""
    doer = targets = tuple[int, ...]()
    for stretch, own in ways:
        words, tokens, position = stretch.words, stretch.tokens, stretch.position
        form, slots = stretch.form, dict(own)
        if words.doer and len(doer) == 1:
            slots.setdefault(words.doer, doer)
        if len(targets) == 1 and any(tokens[at].text in _PRONOUNS for at in stretch.places):
            slots = dict.fromkeys(stretch.form.field_named.keys() - words.amounts, targets) | slots
        way, doer = Way(stretch, slots), slots.get(words.doer or "", ())
        targets = tuple(n for n in way.used() if n not in doer and tokens[n].among(position.pieces))
        for mentioned in list(each_move(way)) * stretch.times:
            yield joined(declared(form, position.implied(form) | spelt(mentioned, position)))


def each_move(way: Way) -> Iterator[dict[str, list[Token]]]:
    """Yield a way's mentions: once for each thing that is named where a move holds only one."""
    form, mentioned = way.stretch.form, way.mentioned()
    several = (n for n, tokens in mentioned.items() if tokens[1:] or tokens[0].count != 1)
    if not (name := next((n for n in several if form.field_named[n].domain.is_single), "")):
        yield mentioned
    offered = way.stretch.position.offers.get((form, name), {})
    for mention in mentioned.get(name, ()):
        allowed = {repr(o.value): o for o in mention.among(offered) if not o.refusal}
        one = replace(mention, count=1, is_plural=False)
        is_all = mention.count == EVERY or (mention.is_plural and mention.count == len(allowed))
        each = [replace(one, names=(o.name,), tag=o.tag) for o in allowed.values() if is_all]
        yield from ({**mentioned, name: [token]} for token in each or [one] * (mention.count or 1))
