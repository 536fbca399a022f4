"""Commands that list decks and keep them."""

from referee.core import decks
from referee.core.cards import Deck
from referee.core.commands.cards import card_line
from referee.core.decklists import spell_list
from referee.core.documents import Block, Line, Strong
from referee.core.match import safe_name
from referee.core.records import Refusal
from referee.core.rulebook import Rulebook
from referee.core.tablecall import Commands, TableCall
from referee.core.words import key, matching, quoted

commands = Commands()

_MOST_SAVED_DECKS = 20


def _deck_game(call: TableCall) -> Rulebook:
    for rulebook in call.take_games():
        if rulebook.deck_form:
            return rulebook
    raise Refusal("No game here has decks.")


@commands.add("decks [GAME] [NAME]")
def show_decks(call: TableCall) -> None:
    """Lists the ready-made decks, and in private your own; with a name, the cards in one."""
    rulebook = _deck_game(call)
    if call.text:
        _show_deck(call, rulebook)
    else:
        _list_decks(call, rulebook)


def _show_deck(call: TableCall, rulebook: Rulebook) -> None:
    ready, saved = rulebook.cards.of(Deck).values(), decks.saved(call, rulebook)
    if found := matching(key(call.text), ready, lambda deck: [deck.name]):
        call.reply(card_line(found[0], rulebook.cards))
    else:
        names = matching(key(call.text), saved, lambda name: [name])
        lists = [f"{name}: {spell_list(saved[name])}" for name in names]
        call.whisper(*(lists or [f"You have no deck {quoted(call.text)}."]))


def _list_decks(call: TableCall, rulebook: Rulebook) -> None:
    ready, saved = rulebook.cards.of(Deck).values(), decks.saved(call, rulebook)
    verb = rulebook.deck_form.verb if rulebook.deck_form else ""
    lines: list[Block] = [Line([Strong(deck.name), f": {deck.about}"]) for deck in ready]
    lines.append(
        f"Choose one with: {verb} NAME. Or send me a list in private, as {verb} 3 NAME, "
        f"NAME x2, ... or between {verb} begin and {verb} done; then !deck save NAME keeps it."
    )
    call.reply(*lines)
    if saved:
        call.whisper(f"Your decks: {', '.join(saved)}.")


@commands.add("deck save NAME", "decks save")
def save_deck(call: TableCall) -> None:
    """Keeps the list that you last gave me, under a name."""
    rulebook = _deck_game(call)
    name, cards = safe_name(call.text), decks.latest(call, rulebook)
    saved = {n: kept for n, kept in decks.saved(call, rulebook).items() if key(n) != key(name)}
    taken = {*rulebook.cards.keys, "random", "begin", "done", "cancel", "save", "forget"}
    if not name or key(name) in taken or ";" in name or "?" in name:
        answer = "Give the deck a name of its own: !deck save NAME"
    elif cards is None:
        answer = "There is no list to save. Send me one first: !decks says how."
    elif len(saved) >= _MOST_SAVED_DECKS:
        answer = f"You can keep {_MOST_SAVED_DECKS} decks. Make room with: !deck forget NAME"
    else:
        decks.keep(call, rulebook, saved | {name: cards})
        answer = f"Saved as {name}: {spell_list(cards)}."
    call.whisper(answer)


@commands.add("deck forget NAME", "deck delete", "decks forget")
def forget_deck(call: TableCall) -> None:
    """Forgets one of your saved decks."""
    rulebook = _deck_game(call)
    saved = decks.saved(call, rulebook)
    kept = {name: cards for name, cards in saved.items() if key(name) != key(call.text)}
    decks.keep(call, rulebook, kept)
    call.whisper(f"You have no deck {quoted(call.text)}." if kept == saved else "It is forgotten.")
