"""Concludes what a sentence is: a move to play or to offer, a question, a refusal, or nothing."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from referee.core.grammar.parser import Doubts, Gap, Reading
from referee.core.grammar.sentences.asking import question
from referee.core.grammar.sentences.clauses import Clause
from referee.core.grammar.sentences.english import Role
from referee.core.grammar.sentences.filling import Filler, declared, joined
from referee.core.grammar.sentences.mentions import Mentions
from referee.core.grammar.sentences.position import Position
from referee.core.grammar.sentences.stretch import Verb
from referee.core.grammar.sentences.tokens import EVERY, Token
from referee.core.grammar.sentences.ways import Mentioned, Way, is_repeated


class Meaning:
    """Only the first move meets the position. The others are passed on in their declared form."""

    def __init__(
        self,
        clauses: Sequence[Clause],
        position: Position,
        mentions: Mentions,
        *,
        is_guess: bool,
        is_meant: bool,
    ) -> None:
        self._position, self._spell = position, mentions.spell
        self._ways = clauses[0].ways
        self._way = self._ways[0]
        chain = [clause.ways[0] for clause in clauses]
        self._is_meant = is_meant and not self._way.strays
        self._second = chain[1] if chain[1:] else None
        forms = {way.words.form for clause in clauses for way in clause.ways}
        self._is_secret = any(map(position.is_secret, forms))
        # Whether a secret move is legal must not decide whether a public one is played.
        is_mixed = len({position.is_secret(way.words.form) for way in self._ways}) > 1
        self._is_guess = is_guess or is_mixed or any(way.is_doubtful for way in chain)
        self._first, *self._then = self._texts(clauses)

    def reading(self) -> Reading | None:
        way = self._way
        is_weak = way.verb is Verb.NONE or way.verb_word.endswith("ing")
        if way.strays and (way.evidence < 2 or way.lacks_object or way.strays + is_weak > 2):
            return None
        found = self._if_closed() if way.is_closed else self._if_open()
        return found and replace(
            found, then=self._then, is_secret=self._is_secret, is_guess=self._is_guess
        )

    def _if_closed(self) -> Reading | None:
        is_told = self._is_worth_refusing()
        return Reading(self._way.words.form, doubts=Doubts(closed=True)) if is_told else None

    def _if_open(self) -> Reading | None:
        form = self._way.words.form
        tried = [
            Filler(way.words.form, next(self._each(way)), self._position, self._spell).filled()
            for way in self._ways
        ]
        legal = [each for each in tried if each.versions]
        is_secret = any(self._position.is_secret(way.words.form) for way in self._ways)
        if not legal:
            refusal = next((each.refusal for each in tried if each.refusal), "")
            if is_secret:  # It is answered, and open to a yes, whatever the hand holds.
                if not refusal or (self._way.lacks_object and self._way.slots):
                    refusal = f"I cannot play that. Type: {form.usage()}"
                return Reading(form, refusal=refusal, offer=self._first * self._is_guess)
            return Reading(form, refusal=refusal) if refusal and self._is_worth_refusing() else None
        move, texts = legal[0].move, {joined(v) for each in legal for v in each.versions}
        if move is not None and len(texts) == 1:
            reading = Reading(legal[0].form, move)
            return reading.as_offer(texts.pop()) if self._is_guess else reading
        if is_secret and self._is_guess:
            return Reading(form, offer=self._first)
        if self._way.strays and self._way.verb is Verb.NONE:
            return None
        asked, gap = question(legal, {way.words.doer for way in self._ways}, self._way.slots)
        if self._is_answered_next(gap):
            del self._then[0]
        return Reading(form, refusal=asked, gap=gap)

    def _is_answered_next(self, gap: Gap) -> bool:
        """In `play Thor and hit Geb`, the second part may be only what Thor is played on."""
        way = self._second if self._then else None
        if way is None or len(way.slots) != 1 or way.words.object not in way.slots:
            return False
        (mentions,) = way.slots.values()
        return any(name in choice for name in mentions[0].names for choice in gap.choices)

    def _is_worth_refusing(self) -> bool:
        """A move that cannot be played is answered only if the words were surely meant as one."""
        way = self._way
        has_name = any(
            t.role is not Role.ALL and (t.names or not way.words.amounts)
            for tokens in way.slots.values()
            for t in tokens
        )
        is_whole = not any(t.is_part for tokens in way.slots.values() for t in tokens)
        is_plain = way.verb is not Verb.NONE or (
            is_whole and way.evidence > 1 + (len(way.slots) < 2)
        )
        is_about_us = way.foreign <= (way.verb is Verb.DECLARED or len(way.slots) > 1)
        return self._is_meant or (has_name and is_plain and is_about_us and not self._is_guess)

    def _texts(self, clauses: Sequence[Clause]) -> list[str]:
        texts: list[str] = []
        doer: Sequence[Token] = ()
        for clause in clauses:
            way = clause.ways[0]
            name, form = way.words.doer, way.words.form
            if name and name not in way.slots and way.verb_word.endswith("s") and len(doer) == 1:
                way = way._replace(slots={**way.slots, name: list(doer)})
            doer = way.slots.get(name or "", ())
            written = [joined(declared(form, self._said(slots))) for slots in self._each(way)]
            if form.fields or written != texts[-1:]:  # "done, your turn" is one move.
                texts += written * clause.times
        return texts

    def _said(self, slots: Mentioned) -> dict[str, list[str]]:
        return {
            name: [
                f"all {self._spell(each)}" if each.count == EVERY else self._spell(each)
                for each in tokens
                for _ in range(each.count or 1)
            ]
            for name, tokens in slots.items()
        }

    def _each(self, way: Way) -> Iterator[Mentioned]:
        """One move for each thing that is named where a move holds only one."""
        form = way.words.form
        field = next((f for f in form.fields if is_repeated(f, way.slots.get(f.name, ()))), None)
        if field is None:
            yield way.slots
            return
        offered = self._position.offered(form, field.name) or {}
        for mention in way.slots[field.name]:
            allowed = {repr(o.value): o for o in mention.among(offered) if not o.refusal}
            one = replace(mention, count=1, is_plural=False)
            is_all = mention.count == EVERY or (mention.is_plural and mention.count == len(allowed))
            if is_all and allowed:
                each = [replace(one, names=(o.name,), tag=o.tag) for o in allowed.values()]
            else:
                each = [one] * (mention.count or 1)
            yield from ({**way.slots, field.name: [token]} for token in each)
