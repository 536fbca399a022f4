"""The hard rules. A parse that breaks one is offered at most, however sure the models are."""

from collections.abc import Iterator, Sequence

from referee.core.grammar.sentences.english import JOINTS, MENTIONS
from referee.core.grammar.sentences.features import of_senses
from referee.core.grammar.sentences.ways import Way
from referee.core.grammar.sentences.weights import Model, score

_ASKING_LEAVE = {"can i", "may i", "could i", "is it ok if", "please", "pls", "plz"}
_SMALL_WORDS = (*JOINTS, *MENTIONS, "glue", "owner", "polite", "times")
_LEARNT_VERB = 1.5


def doubts(ways: Sequence[Way], ranker: Model) -> Iterator[str]:
    """Yield the name of each rule that keeps a line's moves from being played at once."""
    tokens, start = ways[0].stretch.tokens, ways[0].stretch.places.start
    own = {at for way in ways for at in way.stretch.places if way.stretch.is_known(tokens[at])}
    own |= {at for way in ways for at in way.used()}
    declining = {at for way in ways if way.stretch.is_default for at in way.stretch.places}
    asks_leave = any(token.text in _ASKING_LEAVE for token in tokens)
    for at, token in enumerate(tokens):
        if at in own and token.spelling == "typo":
            yield "a typo"
        elif token.role == "negation" and at >= start and at not in own | declining:
            yield "a negation"
        elif token.role == "condition" and at not in own:
            yield "a condition"
        elif token.role == "unreal" or token.text == "?":
            if at >= start and at not in own and not asks_leave:
                yield "a question or another time"
        elif token.role == "then" and not (
            at == 0 or min(own, default=at) < at < max(own, default=0)
        ):
            yield "a step left out"
    if sum(token.text == '"' for token in tokens[: min(own, default=start)]) % 2:
        yield "a quotation"
    if leaves_out(ways):
        yield "a name or a number left out"
    if not any(_has_sure_verb(way, ranker) for way in ways):
        yield "no sure verb"
    for way in ways:
        yield from _doubts_of_fields(way)


def _doubts_of_fields(way: Way) -> Iterator[str]:
    stretch, tokens = way.stretch, way.stretch.tokens
    for name, (first, *later) in way.slots.items():
        beside = (tokens[at] for at in (first - 1, first + 1) if at in stretch.places)
        others = (t for t in beside if t.role not in _SMALL_WORDS and not stretch.is_known(t))
        if name in stretch.words.amounts and any(t.text not in ("with", "w") for t in others):
            yield "a word beside a number"
        if stretch.form.field_named[name].domain.exact and not tokens[first].text[0].isdigit():
            yield "an exact name that could be an everyday word"
        is_moved_up = later and any(t.text in ("first", "in front") for t in tokens[later[0] :])
        if (is_moved_up and not stretch.words.last) or way.in_order((first, *later))[0] != first:
            yield "a list in another order"


def leaves_out(ways: Sequence[Way]) -> bool:
    """Return whether a line has a name or a number that could matter, and that no move uses."""
    tokens, position = ways[0].stretch.tokens, ways[0].stretch.position
    used = [tokens[at] for way in ways for at in way.used()]

    def matters(at: int) -> bool:
        token, is_inside = tokens[at], any(at in way.stretch.places for way in ways)
        if any(way.stretch.is_known(token) for way in ways) or any(map(token.is_same, used)):
            return False
        if token.role == "number" and not token.names:
            is_price = tokens[at - 1].role == "for"
            return any(way.stretch.words.amounts for way in ways) or (is_inside and not is_price)
        if token.names and token.among(position.pieces):  # A blocker may speak of the attackers.
            return position.is_offered(token, position.open)
        return bool(token.names) and token.spelling == "whole"

    return any(matters(at) for at, token in enumerate(tokens) if token.role in ("name", "number"))


def _has_sure_verb(way: Way, ranker: Model) -> bool:
    """Return whether a move has a verb, known or learnt, or names enough to do without one."""
    stretch, prompt, (first, *others) = way.stretch, way.stretch.position.prompt, way.stretch.tokens
    if stretch.verb != "none":
        return stretch.verb != "maybe"
    is_notation = first.role == "name" and first.text[0].isdigit()  # Such as `2h`.
    if way.slots and not others and (is_notation or (prompt and prompt.preparing)):
        return True
    is_learnt = score(ranker, of_senses(stretch, stretch.places)) >= _LEARNT_VERB
    return is_learnt or len({stretch.tokens[at].text for at in way.used()}) > 1
