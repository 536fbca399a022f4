"""The hard rules. A parse that breaks one is offered at most, however sure the models are."""

from collections.abc import Iterator, Sequence

from referee.core.grammar.sentences.english import ASKING_LEAVE, JOINTS, MENTIONS, Role
from referee.core.grammar.sentences.features import of_senses
from referee.core.grammar.sentences.tokens import Token
from referee.core.grammar.sentences.ways import Way
from referee.core.grammar.sentences.weights import Model, score

_LEARNT_VERB = 1.5
_FIRST = ("first", "1 st", "in front", "front")
_SMALL_WORDS = (*JOINTS, *MENTIONS, Role.GLUE, Role.OWNER, Role.POLITE, Role.TIMES)


def doubts(ways: Sequence[Way], ranker: Model) -> Iterator[str]:
    """Yield the name of each rule that keeps a line's moves from being played at once."""
    tokens, start = ways[0].stretch.tokens, ways[0].stretch.places.start
    used = {at for way in ways for places in way.slots.values() for at in places}
    own = {at for way in ways for at in way.stretch.places if way.stretch.is_known(tokens[at])}
    declining = {at for way in ways if way.stretch.is_default for at in way.stretch.places}
    asks_leave = not ASKING_LEAVE.isdisjoint(token.text for token in tokens)
    for at, token in enumerate(tokens):
        if at in used | own:
            yield from ["a typo"] if token.is_typo else []
        elif token.role is Role.NEGATION and at >= start and at not in declining:
            yield "a negation"
        elif token.role is Role.CONDITION:
            yield "a condition"
        elif (token.role is Role.UNREAL or token.text == "?") and at >= start and not asks_leave:
            yield "a question or another time"
    if leaves_out(ways):
        yield "a name or a number left out"
    if sum(token.text == '"' for token in tokens[: min(used | own, default=start)]) % 2:
        yield "a quotation"
    is_chain = any(_has_sure_verb(way, ranker) for way in ways)
    for way in ways:
        if not (_has_sure_verb(way, ranker) or (is_chain and (way.slots or way.stretch.verbs))):
            yield "no sure verb"
        yield from _doubts_of_move(way)


def leaves_out(ways: Sequence[Way]) -> bool:
    """Return whether a line has a name or a number that could matter, and that no move uses."""
    tokens = ways[0].stretch.tokens
    used = {at for way in ways for places in way.slots.values() for at in places}
    unused = (
        at for at, t in enumerate(tokens) if t.role in (Role.NAME, Role.NUMBER) and at not in used
    )
    return any(_could_matter(at, ways, used) for at in unused)


def _doubts_of_move(way: Way) -> Iterator[str]:
    stretch, tokens = way.stretch, way.stretch.tokens
    for name, (first, *later) in way.slots.items():
        beside = (tokens[at] for at in (first - 1, first + 1) if at in stretch.places)
        others = (t for t in beside if t.role not in _SMALL_WORDS and not stretch.is_known(t))
        if name in stretch.words.amounts and any(t.text not in ("with", "w") for t in others):
            yield "a word beside a number"
        if stretch.form.field_named[name].domain.exact and not _is_notation(tokens[first]):
            yield "an exact name"
        moves_one_up = later and any(t.text in _FIRST for t in tokens[later[0] :])
        if (moves_one_up and not stretch.words.last) or way.in_order((first, *later))[0] != first:
            yield "a list in another order"


def _could_matter(at: int, ways: Sequence[Way], used: set[int]) -> bool:
    """Return whether an unused mention is more than a repeat, a price or a player spoken to."""
    tokens, position = ways[0].stretch.tokens, ways[0].stretch.position
    token, is_inside = tokens[at], any(at in way.stretch.places for way in ways)
    if any(way.stretch.is_known(token) for way in ways):
        return False
    if token.role is Role.NUMBER and not token.names:
        is_price = tokens[at - 1].role is Role.FOR
        return any(way.stretch.words.amounts for way in ways) or (is_inside and not is_price)
    if not token.names or any(token.is_same(tokens[each]) for each in used):
        return False
    if token.among(position.pieces):  # A blocker's line may speak of the attackers.
        return position.is_offered(token, position.open)
    return not (token.is_part or token.is_typo)


def _has_sure_verb(way: Way, ranker: Model) -> bool:
    """Return whether a move has a verb, known or learnt, or names enough to do without one."""
    stretch, named = way.stretch, {t.text: t for each in way.mentioned().values() for t in each}
    if stretch.verb != "none":
        return stretch.verb != "maybe"
    is_alone = len(stretch.tokens) == 1 and (
        stretch.position.is_preparing or _is_notation(*stretch.tokens)
    )
    is_learnt = score(ranker, of_senses(stretch, stretch.places)) >= _LEARNT_VERB
    return is_learnt or len(named) > 1 or (bool(named) and is_alone)


def _is_notation(token: Token) -> bool:
    """Return whether a name is such as `2h`, which no everyday word could be taken for."""
    return token.role is Role.NAME and token.text[0].isdigit()
