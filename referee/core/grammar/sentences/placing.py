"""Gives the names and numbers of a clause to the fields that could take them."""

from collections.abc import Iterator

from referee.core.grammar.domains.domain import Field
from referee.core.grammar.domains.some_of import SomeOf
from referee.core.grammar.sentences.english import EXCEPTIONS, Role
from referee.core.grammar.sentences.stretch import DOUBTFUL, Slots, Stretch, Verb


def placings(stretch: Stretch, strays: int) -> Iterator[tuple[Slots, int]]:
    """Each that leaves out just so many mentions, with the liberties that it takes."""

    def place(done: int, slots: Slots, spare: int, liberties: int) -> Iterator[tuple[Slots, int]]:
        stretch.position.effort.spend()
        if done == len(stretch.mentions):
            if not spare:
                yield slots, liberties
            return
        at = stretch.mentions[done]
        for field in stretch.form.fields:
            if _may_take(stretch, field, at, slots):
                wider = {**slots, field.name: (*slots.get(field.name, ()), at)}
                yield from place(done + 1, wider, spare, liberties)
        if liberties < DOUBTFUL and _is_aside(stretch, at, slots):
            yield from place(done + 1, slots, spare, liberties + (not _is_plain_aside(stretch, at)))
        elif spare and not _is_subject(stretch, at):
            yield from place(done + 1, slots, spare - 1, liberties)

    return place(0, {}, strays, 0)


def _may_take(stretch: Stretch, field: Field, at: int, slots: Slots) -> bool:
    token, domain = stretch.tokens[at], field.domain
    if field.name in stretch.words.amounts:
        is_all = token.role is Role.ALL and not token.text.endswith(("both", *EXCEPTIONS))
        is_amount = is_all or token.role is Role.NUMBER
        return is_amount and field.name not in slots and _is_cued_amount(stretch, field, at)
    if token.role is Role.ALL:
        is_whole = bool(token.names) == token.text.endswith(EXCEPTIONS)
        has_all = isinstance(domain, SomeOf) and bool(domain.everything)
        return is_whole and has_all and field.name not in slots
    if token.role is Role.NUMBER and not token.names and stretch.position.table.cards.keys:
        return False
    if field.name in slots:
        return _continues(stretch, slots[field.name][-1], at, isinstance(domain, SomeOf))
    # In `Sonic and Amy`, both belong to one field.
    is_joined = at > 1 and stretch.tokens[at - 1].text in ("and", "+", "then")
    return not (is_joined and stretch.tokens[at - 2].role is Role.NAME)


def _is_cued_amount(stretch: Stretch, field: Field, at: int) -> bool:
    """An amount that need not be given must be marked as one: `for 13` may be the damage."""
    before, after = stretch.beside(at, -1), stretch.beside(at, 1)
    if not field.optional or (before and (before.role is Role.WITH or before.text == "+")):
        return True
    is_damage = before is not None and before.role is Role.FOR
    if after and after.role is Role.NAME and stretch.tokens[at + 1].text == "of":
        return True  # `5 of Sonic's speed`
    return any(
        each.senses & stretch.words.amount_cues
        for each in (None if is_damage else before, after)
        if each and each.role is Role.GAME
    )


def _continues(stretch: Stretch, last: int, at: int, is_list: bool) -> bool:
    between, words = stretch.tokens[last + 1 : at], stretch.words
    if stretch.tokens[last].role is Role.ALL:
        return False
    if not is_list:
        is_joined = any(token.role in (Role.AND, Role.THEN) for token in between)
        is_joined = is_joined and (stretch.verb is not Verb.NONE or stretch.has_arrow)
        return is_joined and all(t.role in (Role.AND, Role.THEN, Role.GLUE) for t in between)
    spans_verb = stretch.verb_at is not None and last < stretch.verb_at < at
    if spans_verb and words.object is None:  # `Geb blocks first, then Thor`
        return any(token.role is Role.THEN or token.text in ("and", "first") for token in between)
    has_with = any(token.role is Role.WITH for token in between)
    return not spans_verb and (not has_with or "with" in words.known - words.keywords)


def _is_aside(stretch: Stretch, at: int, slots: Slots) -> bool:
    """A mention that fills no field, and does no harm."""
    token, words = stretch.tokens[at], stretch.words
    if token.text.endswith(EXCEPTIONS):
        return False
    if token.role is Role.ALL and at == stretch.verb_at:  # `all in`
        return words.doer in slots
    if token.role is Role.ALL:
        is_said_already = (
            words.amounts <= set(slots) if words.amounts else _follows_a_name(stretch, at)
        )
        is_pair = token.text == "both" and sum(t.role is Role.NAME for t in stretch.tokens) > 1
        return is_said_already or is_pair or stretch.is_known(token)
    if token.role is Role.NUMBER:
        return stretch.is_known(token) or (not words.amounts and _is_figure(stretch, at))
    if token.is_reflexive or stretch.is_known(token):  # A power may be called Strike.
        return True
    if not token.names:  # A player who is spoken to.
        is_last = 0 < at == len(stretch.tokens) - 1
        return is_last and (stretch.tokens[at - 1].text == "," or not stretch.form.fields)
    return _is_patient(stretch, at, slots)


def _is_plain_aside(stretch: Stretch, at: int) -> bool:
    """It repeats a name, gives a price, or is what the move is about anyway: `defend the tower`."""
    token, before = stretch.tokens[at], stretch.tokens[max(0, at - 1)]
    if token.role is Role.NAME:
        return token.is_reflexive or (before.text == "the" and stretch.is_known(token))
    return _follows_a_name(stretch, at) if token.role is Role.ALL else before.role is Role.FOR


def _is_subject(stretch: Stretch, at: int) -> bool:
    """Leaving out the bob of `bob attacks` would make it the speaker's move."""
    return stretch.tokens[at].role is Role.NAME and at + 1 == stretch.verb_at


def _follows_a_name(stretch: Stretch, at: int) -> bool:
    return at > 0 and stretch.tokens[at - 1].role is Role.NAME


def _is_figure(stretch: Stretch, at: int) -> bool:
    """A price or a result: `play Thor for 5`, `recover 5 hp`, `take the 3`."""
    before, after = stretch.beside(at, -1), stretch.beside(at, 1)
    is_of_a_thing = stretch.is_known(after) and at + 1 != stretch.verb_at
    if is_of_a_thing or any(each and each.role is Role.FOR for each in (before, after)):
        return True
    if after and after.names and stretch.position.table.cards.keys:
        return not stretch.position.is_card(after) and after.role is Role.NAME
    return stretch.is_known(before) and at - 1 != stretch.verb_at and not stretch.tokens[at].names


def _is_patient(stretch: Stretch, at: int, slots: Slots) -> bool:
    """What a move with no object is done to: `Geb blocks Thor`, `Sonic becomes Super Sonic`."""
    token, words, before = stretch.tokens[at], stretch.words, stretch.beside(at, -1)
    if words.doer is None or words.object is not None:
        return False
    follows_verb = stretch.verb_at is not None and at > stretch.verb_at
    is_apart = before is None or before.role not in (Role.WITH, Role.AND, Role.THEN, Role.NAME)
    is_apart = is_apart and (words.doer in slots or before is None or before.text != "on")
    owners = {option.owner for option in token.among(stretch.position.pieces)}
    is_mine = stretch.position.seat in owners or not owners
    named = (stretch.tokens[each] for places in slots.values() for each in places)
    return follows_verb and is_apart and (not is_mine or any(t.text in token.text for t in named))
