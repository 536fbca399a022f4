"""The ways in which a clause can be a move, ranked by its words alone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from referee.core.grammar.domains.domain import Field
from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.sentences.english import PLEASE, SMALL_TALK, Role
from referee.core.grammar.sentences.lexicon import FormWords
from referee.core.grammar.sentences.order import cost_of_order, is_target
from referee.core.grammar.sentences.placing import placings
from referee.core.grammar.sentences.stretch import DOUBTFUL, Slots, Stretch, Verb
from referee.core.grammar.sentences.tokens import Token
from referee.core.values.text import SHORTEST_PREFIX

Mentioned = Mapping[str, Sequence[Token]]

_MOST_WITH_STRAYS = 8  # Mentions. Trying each of many as a stray is slow.


class Way(NamedTuple):
    words: FormWords
    slots: Mentioned
    verb: Verb
    verb_word: str
    strays: int
    """Words that are not explained, or only as typos."""
    is_closed: bool
    foreign: int
    """Names that their field does not offer at all."""
    liberties: int
    evidence: int
    """The verb and the mentions. One that is misspelt counts only in a whole sentence."""

    @property
    def rank(self) -> tuple[int, ...]:
        return self.strays, self.is_closed, self.foreign, self.liberties

    @property
    def is_doubtful(self) -> bool:
        return self.strays > 0 or self.liberties >= DOUBTFUL

    @property
    def lacks_object(self) -> bool:
        return self.words.object is not None and self.words.object not in self.slots


def best_ways(stretches: Sequence[Stretch], most_strays: int) -> list[Way]:
    """Of the same tokens, taken for each form."""
    for strays in range(most_strays + 1):
        if ways := [way for stretch in stretches for way in _ways(stretch, strays)]:
            best = min(way.rank for way in ways)
            ways = [way for way in ways if way.rank == best]
            # With no verb, `Gloves on Tails` is the first move that it could be, even if illegal.
            return [w for w in ways if w.verb is not Verb.NONE or w.words is ways[0].words]
    return []


def is_repeated(field: Field, mentions: Sequence[Token]) -> bool:
    """Whether a field that holds one thing is given several, which makes several moves."""
    is_several = len(mentions) > 1 or any(token.count != 1 for token in mentions)
    return is_several and not isinstance(field.domain, SomeOf)


def _ways(stretch: Stretch, strays: int) -> Iterator[Way]:
    spare, has_fields = strays - stretch.strays, bool(stretch.form.fields)
    is_short = len(stretch.mentions) <= _MOST_WITH_STRAYS
    is_too_weak = stretch.verb is Verb.NONE and not (stretch.mentions and has_fields and strays < 2)
    if spare < 0 or is_too_weak or (spare and not (is_short and has_fields)):
        return
    for slots, liberties in placings(stretch, spare):
        if way := _way(stretch, slots, strays, liberties):
            yield way


def _way(stretch: Stretch, slots: Slots, strays: int, liberties: int) -> Way | None:
    form, position = stretch.form, stretch.position
    position.effort.spend(len(stretch.mentions))
    order = cost_of_order(stretch, slots)
    if order is None or _is_only_an_idiom(stretch, slots):
        return None
    mentioned = {name: [stretch.tokens[at] for at in places] for name, places in slots.items()}
    pairs = [(name, token) for name, tokens in mentioned.items() for token in tokens]
    foreign = [token for name, token in pairs if _is_foreign(stretch, name, token)]
    repeats = sum(is_repeated(field, mentioned.get(field.name, ())) for field in form.fields)
    if repeats > 1 or any(token.is_part or token.is_typo or not token.names for token in foreign):
        return None
    if pairs and all(token.is_cut_short for _, token in pairs):  # "make some tea"
        is_long = all(len(token.text) > SHORTEST_PREFIX for _, token in pairs)
        if strays or not (is_long or len(pairs) > 1 or stretch.verb is Verb.DECLARED):
            return None
    if stretch.verb is Verb.NONE:
        verbless = _cost_of_no_verb(stretch, mentioned)
        if verbless is None or foreign:
            return None
        liberties += verbless
    liberties += stretch.liberties + stretch.verb + order + repeats
    liberties += max((_vagueness(stretch, name, token) for name, token in pairs), default=0)
    if form.fields and not slots:
        if not _is_verb_alone(stretch):
            return None
        liberties += 1 if position.choosing[:1] == [form.move] else DOUBTFUL  # "super!"
    elif (name := stretch.words.object) and name not in slots and _is_a_card(stretch, name):
        # `play Thor` names the card and not its target, and `Amy fires at Big` may need no card.
        is_cued = any(token.role is Role.TOWARDS for token in stretch.tokens) or len(slots) == 1
        liberties += 1 if stretch.verb is Verb.DECLARED and is_cued else DOUBTFUL
    if _is_cut_off(stretch, slots):
        liberties += DOUBTFUL
    has_verb = stretch.verb_at is not None and not stretch.tokens[stretch.verb_at].is_typo
    return Way(
        stretch.words,
        mentioned,
        stretch.verb,
        stretch.verb_word,
        strays,
        form.move not in position.open,
        len(foreign),
        liberties,
        evidence=has_verb
        + sum(not token.is_typo or (has_verb and len(pairs) > 1) for _, token in pairs),
    )


def _is_cut_off(stretch: Stretch, slots: Slots) -> bool:
    """It has the word for a part, and then not the part: `use Rewind on`, `with a boost`,
    `Geb and the other`."""
    words, last = stretch.words, len(stretch.tokens) - 1
    return any(map(stretch.stands_for_a_name, range(1, last))) or any(
        at == last or (name in words.amounts and stretch.tokens[at].role is Role.GAME)
        for name, keywords in words.introducers.items()
        if name not in slots
        for at in stretch.places_of(keywords)
    )


def _is_only_an_idiom(stretch: Stretch, slots: Slots) -> bool:
    """Return whether a clause names no doer, and is put as `let's get Amy` or `kick Amy out` is."""
    words, tokens = stretch.words, stretch.tokens
    if stretch.verb_at is None or not words.doer or words.doer in slots or len(slots) > 1:
        return False
    verb = tokens[stretch.verb_at]
    is_everyday = verb.role is Role.ANY_VERB or " " in verb.text
    is_proposed = any(token.text in ("let s", "lets") for token in tokens)
    is_parted = tokens[-1].text == "out" and not verb.senses.isdisjoint(words.sure)
    return (is_everyday and is_proposed) or is_parted


def _is_verb_alone(stretch: Stretch) -> bool:
    """`attack`, or `defend` where blocking is all there is to do; not `play on` or `oh shoot`."""
    position = stretch.position
    is_expected = position.choosing == [stretch.form.move] and not position.is_preparing
    if stretch.verb is not Verb.DECLARED and not (stretch.verb is Verb.SYNONYM and is_expected):
        return False
    verb, *rest = stretch.tokens[stretch.verb_at :]
    is_all_known = all(
        t.text == "please" or (t.role is Role.GAME and stretch.is_known(t)) for t in rest
    )
    return is_all_known and stretch.is_known(verb)


def _is_a_card(stretch: Stretch, name: str) -> bool:
    return not (is_target(stretch, name) or stretch.position.holds_pieces(stretch.form, name))


def _is_foreign(stretch: Stretch, name: str, token: Token) -> bool:
    position = stretch.position
    if name in stretch.words.amounts or token.role is Role.ALL:
        return False
    offered = position.offered(stretch.form, name)
    if offered is None and name == stretch.words.object:  # Anything of one's own may be in hand.
        is_mine = bool(token.names) and token.owners in (None, {position.seat})
        return not is_mine and bool(position.table.cards.keys)
    return not token.among(position.pieces if offered is None else offered)


def _vagueness(stretch: Stretch, name: str, token: Token) -> int:
    """A part of a name; a plural for one thing; a player none of whose things is the usual one."""
    if token.role is Role.NAME and not token.names:
        offered = stretch.position.offered(stretch.form, name) or {}
        owned = token.among(offered)
        return 0 if not owned or any(option.implied for option in owned) else 2
    is_single = stretch.form.field_named[name].domain.is_single and name != stretch.words.doer
    is_noun = stretch.verb is not Verb.NONE  # In `Gamma overloads Amy` the s is a verb's.
    return (
        DOUBTFUL
        if is_single and is_noun and token.is_plural and token.count == 1
        else token.is_cut_short
    )


def _is_only_spoken_of(stretch: Stretch) -> bool:
    """Return whether a clause is one name among small talk, as `thanks cat` or `Thor then` is."""
    has_small_talk = any(t.role in SMALL_TALK and t.text not in PLEASE for t in stretch.tokens)
    return has_small_talk and len(stretch.mentions) == 1 and not stretch.position.is_preparing


def _cost_of_no_verb(stretch: Stretch, mentioned: Mentioned) -> int | None:
    """A card or a power can serve as the verb, and so can an arrow."""
    words, position, form = stretch.words, stretch.position, stretch.form
    main = words.object or words.doer
    if main is None:
        return DOUBTFUL if len(stretch.tokens) == 1 else None
    is_a_list = isinstance(form.field_named[main].domain, SomeOf)
    if main not in mentioned or _is_only_spoken_of(stretch):
        return None
    if words.object is None and (
        words.amounts - set(mentioned) or not (is_a_list or words.amounts)
    ):
        return None
    first, is_alone = mentioned[main][0], len(mentioned) == 1
    if position.holds_pieces(form, main) or first.role is not Role.NAME:
        if is_alone and not is_a_list and first.role is Role.NAME:
            return None
        return 0 if stretch.has_arrow and is_target(stretch, main) else DOUBTFUL
    is_in_play = any(option.owner == position.seat for option in first.among(position.pieces))
    if not is_alone:
        last = stretch.tokens[-1]
        if last.role is Role.NAME and not last.names and stretch.tokens[-2].role is Role.NAME:
            return DOUBTFUL  # The player may only be spoken to.
        is_hidden = position.offered(form, main) is None
        return DOUBTFUL + 1 if is_hidden and is_in_play else 0  # The piece, not its like in hand.
    if (first.is_part or first.tag) and len(mentioned[main]) == 1:
        return None
    return 0 if position.is_preparing else DOUBTFUL
