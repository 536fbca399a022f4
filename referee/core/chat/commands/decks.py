"""Commands that list, change and keep decks, and other lists such as rosters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from referee.core.chat import deck_drafts, deck_lines, given_lists, saved_decks
from referee.core.chat.call import ChatCall
from referee.core.chat.commands.cards import card_line
from referee.core.chat.commands.registry import Commands
from referee.core.chat.list_kinds import ListKind, kinds_of
from referee.core.chat.saved_decks import Latest
from referee.core.contract.cards import Deck
from referee.core.grammar.lists.card_list import MOST_CARDS, CardList
from referee.core.values.documents import Block, Bullets, Line, Strong
from referee.core.values.text import key, listing, matching, quoted, safe_name

commands = Commands()

_MOST_SAVED_DECKS = 20
_OUR_WORDS = ("random", "begin", "done", "cancel", "save", "forget")
_NO_LIST = "You have given me no list. Send one first: !decks says how."


def _kinds_and_rest(call: ChatCall) -> tuple[list[ListKind], str]:
    """The game that is named; or else the caller's own, then those with decks, then the others."""
    rulebooks, rest = call.games.having("decks", lambda rulebook: rulebook.list_form)
    own = [seating.game for seating in call.seatings()]
    return sorted(kinds_of(rulebooks), key=lambda k: (k.game not in own, not k.is_deck)), rest


@commands.add("decks [GAME] [NAME]")
def show_decks(call: ChatCall) -> None:
    """Lists the ready-made decks, and in private your own decks and rosters; with a name, the
    cards in one."""
    kinds, typed = _kinds_and_rest(call)
    if not typed:
        _list_decks(call, kinds)
    elif ready := _ready_made(kinds, typed):
        call.reply(ready)
    else:
        _show_saved(call, kinds, typed)


def _ready_made(kinds: Sequence[ListKind], typed: str) -> Block | None:
    for kind in kinds:
        cards = kind.rulebook.cards
        if found := matching(key(typed), cards.of(Deck).values(), lambda deck: [deck.name]):
            return card_line(found[0], cards)
    return None


def _saved_as(
    call: ChatCall, kinds: Sequence[ListKind], typed: str
) -> list[tuple[ListKind, str, list[str]]]:
    every = [(k, *deck) for k in kinds for deck in saved_decks.saved(call, k.rulebook).items()]
    return matching(key(typed), every, lambda deck: [deck[1]])


def _show_saved(call: ChatCall, kinds: Sequence[ListKind], typed: str) -> None:
    lists = [f"{name}: {kind.spell(cards)}" for kind, name, cards in _saved_as(call, kinds, typed)]
    call.whisper(*(lists or [f"You have no deck {quoted(typed)}."]))


def _list_decks(call: ChatCall, kinds: Sequence[ListKind]) -> None:
    kind, verb = kinds[0], kinds[0].verb
    ready = kind.rulebook.cards.of(Deck).values()
    lines: list[Block] = [Bullets([Line([Strong(d.name), f": {d.about}"])]) for d in ready]
    lines.append(
        f"Choose one with: {verb} NAME. Or send me a list in private, as {verb} 3 NAME, "
        f"NAME x2, ... or between {verb} begin and {verb} done; then !deck save NAME keeps it."
        if kind.is_deck
        else f"After {verb} ..., !deck save NAME keeps your {kind.title}, for {verb} NAME later."
    )
    call.reply(*lines)
    saved = [(each.noun, saved_decks.saved(call, each.rulebook)) for each in kinds]
    if own := [f"Your {noun}s: {', '.join(names)}." for noun, names in saved if names]:
        call.whisper(" ".join(own))


@commands.add("deck show [NAME]", "decks show")
def show_deck(call: ChatCall) -> None:
    """Shows you in private the list that you last gave me, or one that you saved."""
    kinds, typed = _kinds_and_rest(call)
    if typed:
        ready = None if _saved_as(call, kinds, typed) else _ready_made(kinds, typed)
        return call.whisper(ready) if ready else _show_saved(call, kinds, typed)
    kind = _last_given_first(call, kinds)[0]
    listed = _current(call, kind)
    if not listed.cards:
        return call.whisper(_NO_LIST)
    faults = [*listed.faults, *kind.faults(listed.cards)]
    return call.whisper(" ".join([_spelt(kind, listed.cards), *listed.notes, *faults]))


def _last_given_first(call: ChatCall, kinds: Sequence[ListKind]) -> list[ListKind]:
    draft = deck_drafts.draft_of(call.engine, call.person)
    kinds = saved_decks.latest_first(call, kinds)
    return sorted(kinds, key=lambda kind: not (draft and key(draft.verb) == key(kind.verb)))


def _current(call: ChatCall, kind: ListKind) -> CardList:
    """The list that is being typed, or else the one that was last given."""
    draft = deck_drafts.any_draft(call)
    if draft and key(draft.verb) == key(kind.verb):
        return kind.read(draft.lines)
    latest = saved_decks.latest(call, kind)
    return CardList(tuple(latest.cards if latest else ()))


def _spelt(kind: ListKind, cards: Sequence[str]) -> str:
    return f"Your {kind.noun}: {kind.spell(cards) or 'nothing'}."


@commands.add("deck add LIST", "decks add")
def add_cards(call: ChatCall) -> None:
    """Adds cards to the list that you last gave me: !deck add 2 NAME, NAME."""
    if change := _change_in(call):
        kind, added = change
        before = _current(call, kind)
        if len(before.cards) + len(added.cards) > MOST_CARDS:
            return call.whisper(f"A list can have at most {MOST_CARDS} cards.")
        _change(call, kind, before, [*before.cards, *added.cards], added.notes)
    return None


@commands.add("deck remove LIST", "decks remove")
def remove_cards(call: ChatCall) -> None:
    """Takes cards out of the list that you last gave me: !deck remove 2 NAME, NAME."""
    if change := _change_in(call):
        kind, removed = change
        before = _current(call, kind)
        held = Counter(before.cards)
        if lacking := Counter(removed.cards) - held:
            has = listing((f"{held[name] or 'no'} {name}" for name in lacking), most=3)
            return call.whisper(f"I changed nothing: your {kind.noun} has {has}.")
        _change(call, kind, before, list((held - Counter(removed.cards)).elements()), removed.notes)
    return None


def _change_in(call: ChatCall) -> tuple[ListKind, CardList] | None:
    """The cards that are named, which also say which game is meant; else it answers why not."""
    kinds, typed = _kinds_and_rest(call)
    first, *later = deck_lines.typed_lines(call)
    # `typed` has lost its tabs, and may have the later lines too.
    skipped = len(call.typed_name.split()) + (typed != call.text)
    lines = [*first.split(maxsplit=skipped)[skipped:], *later]
    readings = [(kind, kind.read(lines)) for kind in _last_given_first(call, kinds)]
    kind, listed = min(readings, key=lambda each: (not each[1].cards, len(each[1].faults)))
    if listed.cards and not listed.faults:
        return kind, listed
    form = f"!{call.typed_name} {'COUNT NAME' if kind.is_deck else 'NAME'}, ..."
    call.whisper(" ".join([*listed.notes, *listed.faults, f"I changed nothing. Type: {form}"]))
    return None


def _change(
    call: ChatCall, kind: ListKind, before: CardList, cards: list[str], notes: Sequence[str]
) -> None:
    """A list that a match has refused is played as soon as it is mended."""
    latest, draft = saved_decks.latest(call, kind), deck_drafts.any_draft(call)
    draft = draft if kind.is_deck else None
    if draft and not draft.was_refused:
        deck_drafts.rewrite(call, kind.verb, cards, is_begun=True, was_refused=False)
        said = [*before.notes, *before.faults, *notes, _spelt(kind, cards)]
        return call.whisper(" ".join([*said, f"Go on, or finish with: {kind.verb} done"]))
    match = latest.wanted_by if latest else None
    own = given_lists.asking(replace(call, match_id=match), kind) if match else None
    listed = CardList(tuple(cards), notes=[*before.faults, *notes, _spelt(kind, cards)])
    line = given_lists.judged(call, kind, listed, own)
    if cards and not line.faults:
        given_lists.give(line)
        return None
    saved_decks.note_latest(call, kind, Latest(cards, True, line.wanted_by))
    if draft:
        deck_drafts.rewrite(call, kind.verb, cards, is_begun=draft.is_begun)
    return call.whisper(" ".join([*listed.notes, *line.faults]))


@commands.add("deck save NAME", "decks save")
def save_deck(call: ChatCall) -> None:
    """Keeps the deck or roster that you last gave me, under a name."""
    kinds, typed = _kinds_and_rest(call)
    kind, name = saved_decks.latest_first(call, kinds)[0], safe_name(typed)
    latest, before = saved_decks.latest(call, kind), saved_decks.saved(call, kind.rulebook)
    others = {other: cards for other, cards in before.items() if key(other) != key(name)}
    taken = {*kind.rulebook.cards.keys, *_OUR_WORDS}
    if not name or key(name) in taken or ";" in name or "?" in name:
        answer = f"Give the {kind.noun} a name of its own: !deck save NAME"
    elif latest is None or not latest.cards:
        answer = "There is no list to save. Send me one first: !decks says how."
    elif latest.is_unfinished and (faults := kind.faults(latest.cards)):
        answer = " ".join(["I have not saved it.", *faults])
    elif len(others) >= _MOST_SAVED_DECKS:
        answer = f"You can keep {_MOST_SAVED_DECKS} {kind.noun}s. Make room with: !deck forget NAME"
    else:
        saved_decks.keep(call, kind.rulebook, others | {name: latest.cards})
        replacing = f", replacing your old {kind.noun} of that name" if others != before else ""
        answer = f"Saved as {name}{replacing}: {kind.spell(latest.cards)}."
    call.whisper(answer)


@commands.add("deck forget NAME", "deck delete", "decks forget")
def forget_deck(call: ChatCall) -> None:
    """Forgets one of your saved decks or rosters."""
    kinds, typed = _kinds_and_rest(call)
    found = [(k, name) for k, name, _ in _saved_as(call, kinds, typed) if key(name) == key(typed)]
    if len(found) > 1:
        ways = listing((f"!deck forget {kind.game} {name}" for kind, name in found), "or")
        call.whisper(f"Which one? {ways}")
    elif found:
        kind, name = found[0]
        kept = saved_decks.saved(call, kind.rulebook)
        del kept[name]
        saved_decks.keep(call, kind.rulebook, kept)
        call.whisper("It is forgotten.")
    else:
        call.whisper(f"You have no deck {quoted(typed)}.")
