"""Commands that list, change and keep decks, and other lists such as rosters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from referee.core.chat.acting.giving import Give, asker_of
from referee.core.chat.call import ChatCall
from referee.core.chat.commands.card_listings import card_line
from referee.core.chat.commands.registry import Commands
from referee.core.contract.cards import Deck
from referee.core.decks.kinds import ListKind, kinds_of
from referee.core.decks.layouts.card_list import MOST_CARDS, CardList
from referee.core.values.documents import Block, Bullets, Line, Strong
from referee.core.values.text import key, listing, matching, quoted, safe_name

commands = Commands()

_MOST_SAVED_DECKS = 20
_OUR_WORDS = ("random", "begin", "done", "cancel", "save", "forget")
_NO_LIST = "You have given me no list. Send one first: !decks says how."


def _kinds_and_rest(call: ChatCall) -> tuple[list[ListKind], str]:
    """Return deck and roster types (the named game's, else the caller's first) and the rest."""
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
    every = [(k, *deck) for k in kinds for deck in call.shelf.saved(k).items()]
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
    saved = [(each.noun, call.shelf.saved(each)) for each in kinds]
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
    listed = call.shelf.in_hand(kind)
    if not listed.cards:
        return call.whisper(_NO_LIST)
    faults = kind.judge(listed).faults
    return call.whisper(" ".join([_spelt(kind, listed.cards), *listed.notes, *faults]))


def _last_given_first(call: ChatCall, kinds: Sequence[ListKind]) -> list[ListKind]:
    draft = call.shelf.drafts.current()
    typing = key(draft.verb) if draft and draft.is_begun else ""
    return sorted(call.shelf.latest_first(kinds), key=lambda kind: key(kind.verb) != typing)


def _spelt(kind: ListKind, cards: Sequence[str]) -> str:
    return f"Your {kind.noun}: {kind.spell(cards) or 'nothing'}."


@commands.add("deck add LIST", "decks add")
def add_cards(call: ChatCall) -> None:
    """Adds cards to the list that you last gave me: !deck add 2 NAME, NAME."""
    if change := _change_in(call):
        kind, added = change
        before = call.shelf.in_hand(kind)
        if len(before.cards) + len(added.cards) > MOST_CARDS:
            return call.whisper(f"A list can have at most {MOST_CARDS} cards.")
        _change(call, kind, before, [*before.cards, *added.cards], added.notes)
    return None


@commands.add("deck remove LIST", "decks remove")
def remove_cards(call: ChatCall) -> None:
    """Takes cards out of the list that you last gave me: !deck remove 2 NAME, NAME."""
    if change := _change_in(call):
        kind, removed = change
        before = call.shelf.in_hand(kind)
        held = Counter(before.cards)
        if lacking := Counter(removed.cards) - held:
            has = listing((f"{held[name] or 'no'} {name}" for name in lacking), most=3)
            return call.whisper(f"I changed nothing: your {kind.noun} has {has}.")
        _change(call, kind, before, list((held - Counter(removed.cards)).elements()), removed.notes)
    return None


def _change_in(call: ChatCall) -> tuple[ListKind, CardList] | None:
    """Return the list type and cards in the arguments, or tell the caller why not and give None."""
    kinds, typed = _kinds_and_rest(call)
    first, *later = call.rows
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
    """Replace the caller's deck or roster with `cards`; submit it if it is legal and finished."""
    shelf = call.shelf
    draft, match = shelf.drafts.current() if kind.is_deck else None, shelf.standing(kind).wanted_by
    notes = [*before.faults, *notes, _spelt(kind, cards)]
    asker = asker_of(replace(call, match_id=match), kind) if match else None
    given = kind.judge(CardList(tuple(cards), notes=notes), asker)
    if draft:
        shelf.redraft(given, is_begun=draft.is_begun, was_refused=draft.was_refused)
    if draft and not draft.was_refused:
        call.whisper(" ".join([*before.notes, *notes, f"Go on, or finish with: {kind.verb} done"]))
    elif cards and not given.faults:
        Give(call, given).act()
    else:
        shelf.keep_unfinished(given)
        call.whisper(" ".join([*notes, *given.faults]))


@commands.add("deck save NAME", "decks save")
def save_deck(call: ChatCall) -> None:
    """Keeps the deck or roster that you last gave me, under a name."""
    kinds, typed = _kinds_and_rest(call)
    kind, name = call.shelf.latest_first(kinds)[0], safe_name(typed)
    latest, before = call.shelf.latest(kind), call.shelf.saved(kind)
    others = {other: cards for other, cards in before.items() if key(other) != key(name)}
    taken = {*kind.rulebook.cards.keys, *_OUR_WORDS}
    if not name or key(name) in taken or ";" in name or "?" in name:
        answer = f"Give the {kind.noun} a name of its own: !deck save NAME"
    elif not latest and (draft := call.shelf.drafts.current()):
        answer = f"There is no list to save yet. Finish yours with: {draft.verb} done"
    elif not latest:
        answer = "There is no list to save. Send me one first: !decks says how."
    elif call.shelf.standing(kind).is_unfinished and (faults := kind.faults(latest)):
        answer = " ".join(["I have not saved it.", *faults])
    elif len(others) >= _MOST_SAVED_DECKS:
        answer = f"You can keep {_MOST_SAVED_DECKS} {kind.noun}s. Make room with: !deck forget NAME"
    else:
        call.shelf.save(kind, others | {name: latest})
        replacing = f", replacing your old {kind.noun} of that name" if others != before else ""
        answer = f"Saved as {name}{replacing}: {kind.spell(latest)}."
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
        kept = call.shelf.saved(kind)
        del kept[name]
        call.shelf.save(kind, kept)
        call.whisper("It is forgotten.")
    else:
        call.whisper(f"You have no deck {quoted(typed)}.")
