"""Word order, which keeps `Knuckles hits Sonic` from being turned round into a move."""

from referee.core.grammar.sentences.english import Role
from referee.core.grammar.sentences.stretch import DOUBTFUL, Slots, Stretch, Verb


def cost_of_order(stretch: Stretch, slots: Slots) -> int | None:
    """The liberties that it takes; `None` if the order says something else."""
    words = stretch.words
    if not _keeps_last_words_last(stretch, slots):
        return None
    if _puts_another_first(stretch, slots):
        return DOUBTFUL
    targets = [f.name for f in stretch.form.fields if slots and is_target(stretch, f.name)]
    target = next((name for name in targets if name in slots), None)
    doer_at = slots[words.doer][0] if words.doer in slots else None
    verb_at = _acting_word(stretch, slots, targets)
    if target:
        at, cue = slots[target][0], _cue(stretch, slots[target][0], target)
        earlier = doer_at if verb_at is None else verb_at
        if cue is Role.WITH or (cue is None and (earlier is None or at < earlier)):
            return None
    if words.object in slots and words.object not in targets and stretch.verb is not Verb.MAYBE:
        before = stretch.beside(slots[words.object][0], -1)
        if before and any(before.senses & words.introducers[name] for name in targets):
            return None  # `play on Thor` has no card.
    if doer_at is None and words.doer and words.object in slots and stretch.verb is Verb.DECLARED:
        return 2 * (slots[words.object][0] + 1 == stretch.verb_at)  # It stands where a doer would.
    if doer_at is None or not targets:
        return 0
    before = stretch.beside(doer_at, -1)
    cue = _cue(stretch, doer_at, str(words.doer))
    if before and before.role is cue is Role.TOWARDS:
        return None
    if cue or stretch.is_possessive(doer_at + 1) or verb_at is None or doer_at <= verb_at:
        return 0
    if target is None:
        return None if words.object in targets else 1
    is_marked = _cue(stretch, slots[target][0], target) is Role.TOWARDS
    return 0 if is_marked else 1 if doer_at < slots[target][0] else DOUBTFUL


def is_target(stretch: Stretch, name: str) -> bool:
    """Whether the field is a piece that something is done to."""
    words, position = stretch.words, stretch.position
    if name == words.doer or name in words.amounts:
        return False
    holds_pieces = position.holds_pieces(stretch.form, name)
    if name != words.object:
        return holds_pieces is not False or words.doer is not None
    is_unseen = holds_pieces is None and position.offered(stretch.form, name) is not None
    return words.doer is not None and (bool(holds_pieces) or is_unseen)


def _acting_word(stretch: Stretch, slots: Slots, targets: list[str]) -> int | None:
    """The verb; or a power that stands for it; or, in `zaps Amy with Lazor`, any word at all."""
    name = stretch.words.object
    if name not in slots or name in targets:
        return stretch.verb_at
    places = [slots[name][0]] + ([] if stretch.verb_at is None else [stretch.verb_at])
    tokens = stretch.tokens[: places[0]]
    if stretch.verb_at is None and any(token.role is Role.WITH for token in tokens):
        places += [at for at, token in enumerate(tokens) if token.role in (Role.GAME, Role.UNKNOWN)]
    return min(places)


def _cue(stretch: Stretch, at: int, field: str) -> Role | None:
    """The preposition before a mention. The field's own keyword always points towards it."""
    before = stretch.beside(at, -1)
    if before and not before.senses.isdisjoint(stretch.words.introducers[field]):
        return Role.WITH if field == stretch.words.doer else Role.TOWARDS
    return before.role if before and before.role in (Role.WITH, Role.TOWARDS) else None


def _keeps_last_words_last(stretch: Stretch, slots: Slots) -> bool:
    """`reserves: Amy and Cream, field: ...` is not in the order that the move needs."""
    places = [at for each in slots.values() for at in each]
    last_words = stretch.places_of(stretch.words.last)
    return not last_words or 2 * sum(at < last_words[0] for at in places) >= len(places)


def _puts_another_first(stretch: Stretch, slots: Slots) -> bool:
    """`block with Thor and Geb, Geb first` is not in the order that it means."""
    later = (places[1] for places in slots.values() if len(places) > 1)
    after = stretch.tokens[min(later, default=len(stretch.tokens)) :]
    return stretch.words.object is None and any(t.text in ("first", "in front") for t in after)
