"""The hard rules. A parse that breaks one is offered at most, however sure the models are."""

from collections.abc import Iterator, Sequence

from referee.core.grammar.sentences.english import EXCEPTIONS, JOINTS, MENTIONS
from referee.core.grammar.sentences.features import of_senses
from referee.core.grammar.sentences.ways import Way
from referee.core.grammar.sentences.weights import Model, score
from referee.core.values.text import key
from referee.core.values.word_endings import ending_of

_ASKING_LEAVE = {"can i", "may i", "could i", "is it ok if", "please", "pls", "plz"}
_SMALL_WORDS = (*JOINTS, *MENTIONS, "glue", "owner", "polite", "times", "with", "towards")
_FIRST = {"first", "in front", "other"}
_SHIFTS = {"by", "to", "another", "up", "down", "off", "plus"}
_LEARNT_VERB = 1.5


def _explained(ways: Sequence[Way]) -> set[int]:
    """Return the places of the mentions that the moves use, and of the moves' own words."""
    own = {at for way, _ in ways for at in way.places if way.is_known(way.tokens[at])}
    return own.union(*(way.used() for way in ways))


def is_plain(ways: Sequence[Way]) -> bool:
    """Return whether a line is a move with its verb and small words, or is its one name alone."""
    stretch, own = ways[0].stretch, _explained(ways)
    others = (token for at, token in enumerate(stretch.tokens) if at not in own)
    prompt, verbs = stretch.position.prompt, ("declared", "sure") if ways[0].slots else ["declared"]
    is_move = stretch.form.fields and (stretch.verb in verbs or (prompt and prompt.preparing))
    needed = {field.name for field in stretch.form.fields if not field.optional}
    is_lone_name = len(stretch.tokens) == 1 and needed and needed <= ways[0].slots.keys()
    return bool(is_move or is_lone_name) and all(
        t.role in _SMALL_WORDS and t.text != "?" for t in others
    )


def may_be_unreal(ways: Sequence[Way]) -> bool:
    """Return whether a line negates, supposes, asks, quotes or reports what would be its move."""
    (first, _), own = ways[0], _explained(ways)
    tokens, declining = first.tokens, {at for way, _ in ways if way.is_default for at in way.places}
    later = [(at, t) for at, t in enumerate(tokens) if at >= first.places.start and at not in own]
    is_asked = any(token.role == "unreal" or token.text == "?" for _, token in later)
    quotes = sum(token.text == '"' for token in tokens[: min(own, default=first.places.start)])
    return (
        any(token.role == "negation" and at not in declining for at, token in later)
        or any(token.role == "condition" for token in tokens)
        or (is_asked and _ASKING_LEAVE.isdisjoint(token.text for token in tokens))
        or (not first.verbs and any(ending_of(token.text) == "ed" for _, token in later))
        or quotes % 2 == 1
    )


def leaves_out(ways: Sequence[Way]) -> bool:
    """Return whether a line has a name, a number or a step that could matter, and is not used."""
    tokens, position, own = ways[0].stretch.tokens, ways[0].stretch.position, _explained(ways)
    used = [tokens[at] for way in ways for at in way.used()]
    lacks_amount = any(way.words.amounts - slots.keys() for way, slots in ways)

    def matters(at: int) -> bool:
        token = tokens[at]
        around = [way for way in ways if at in way.stretch.places and not way.stretch.is_default]
        if token.role == "then":
            return at > 0 and not min(own, default=at) < at < max(own, default=at)
        if token.role == "all":
            is_counted = any(not way.words.object for way, _ in around) and len(used) != 2
            return is_counted or (token.text != "both" and token.text.endswith(EXCEPTIONS))
        if token.role == "number" and not token.names:
            could_count = around and tokens[at - 1].role != "for" and token.text != "1"
            is_fraction = at - 2 in own and tokens[at - 2].role == "number"  # As in `2,5`.
            return lacks_amount or is_fraction or bool(could_count)
        if not token.names or any(token.is_same(each) for each in used):
            return False
        is_piece = token.among(position.pieces)
        is_offered = not position.moves_offering(token).isdisjoint(position.open)
        if token.spelling == "part" and not is_piece:  # It may be an everyday word, as `fist` is.
            fits = any(way.stretch.offers(name, token) for way in around for name in _spare(way))
            return fits or (is_offered and any(not way.stretch.verbs for way in around))
        return is_offered or (key(token.names[0]) in position.table.cards.keys and not is_piece)

    return any(matters(at) for at in range(len(tokens)) if at not in own)


def _spare(way: Way) -> list[str]:
    """Return the fields that could take one more name."""
    fields = way.stretch.form.fields
    return [each.name for each in fields if each.name not in way.slots or not each.domain.is_single]


def doubts(ways: Sequence[Way], ranker: Model) -> Iterator[str]:
    """Yield the name of each rule that keeps a line's moves from being played at once."""
    if may_be_unreal(ways) or leaves_out(ways):
        yield "not all of the line"
    if any(ways[0].stretch.tokens[at].spelling == "typo" for at in _explained(ways)):
        yield "a typo"
    has_weak_end = any(way.stretch.verb == "maybe" and not way.slots for way in ways[1:])
    if has_weak_end or not any(_has_sure_verb(way, ranker) for way in ways):
        yield "no sure verb"
    for way in ways:
        yield from _doubts_of_move(way)


def _doubts_of_move(way: Way) -> Iterator[str]:
    (stretch, slots), words, tokens = way, way.stretch.words, way.stretch.tokens
    rivals = {key for other in stretch.position.forms for key in other.keywords & other.verbs}
    for at, token in ((at, tokens[at]) for at in stretch.places):
        empty = {part for part, keys in words.cues if token.senses & keys and part not in slots}
        if empty & words.amounts or (empty and at + 1 in (*way.used(), len(tokens))):
            yield "the word for a part, and not the part"
        is_rival = bool(token.senses & rivals and not stretch.verbs)  # `equip Rewind`
        is_rival |= token.role == "glue" and bool(token.senses & stretch.position.open_verbs)
        if is_rival and not stretch.is_known(token):
            yield "another move's verb"
    subjects = {"it s", "that s", "i m"} if stretch.form.fields else {"it s"}  # Not `I'm done`.
    if not slots and subjects.intersection(t.text for t in tokens[: stretch.places.stop][-4:]):
        yield "how things are, and not what is done"
    starts = {places[0] for name, places in slots.items() if name not in words.amounts}
    if not stretch.verbs and any(
        at + 2 in starts and tokens[at + 1].role == "and" for at in starts
    ):
        yield "names that are listed together, in different parts"
    for name, (first, *later) in slots.items():
        beside = (tokens[at] for at in (first - 1, first + 1) if at in stretch.places)
        others = (t for t in beside if t.role not in _SMALL_WORDS or t.text in _SHIFTS)
        if name in words.amounts and not all(map(stretch.is_known, others)):
            yield "a word beside a number"
        if stretch.form.field_named[name].domain.exact and not tokens[first].text[0].isdigit():
            yield "an exact name that could be an everyday word"
        is_list = not stretch.form.field_named[name].domain.is_single and not words.last
        is_broken = any(t.role == "unknown" for t in tokens[first : max(later, default=0)])
        is_sorted = _FIRST.intersection(t.text for t in tokens[min(later, default=first + 3) :])
        if (is_list and (is_broken or is_sorted)) or way.in_order(slots[name]) != slots[name]:
            yield "a list that may be in another order, or have an item set apart"


def _has_sure_verb(way: Way, ranker: Model) -> bool:
    """Return whether a move has a verb, known or learnt, or names enough to do without one."""
    stretch, prompt, tokens = way.stretch, way.stretch.position.prompt, way.stretch.tokens
    if stretch.verb != "none":
        return stretch.verb != "maybe"
    is_notation = tokens[0].role == "name" and tokens[0].text[0].isdigit()  # Such as `2h`.
    if way.slots and len(tokens) == 1 and (is_notation or (prompt and prompt.preparing)):
        return True
    is_learnt = score(ranker, of_senses(stretch, stretch.places)) >= _LEARNT_VERB
    is_learnt &= bool(way.slots or stretch.words.sure)  # Or all it knows is that it is a default.
    return is_learnt or len({tokens[at].text for at in way.used()}) > 1
