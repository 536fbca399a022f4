"""Commands that list decks and keep them."""

from referee.core.chat import saved_decks
from referee.core.chat.call import ChatCall, Commands
from referee.core.chat.commands.cards import card_line
from referee.core.contract.cards import Deck
from referee.core.grammar.domains.deck_list import spell_list
from referee.core.match.rulebook import Rulebook
from referee.core.values.documents import Block, Line, Strong
from referee.core.values.text import key, matching, quoted, safe_name

commands = Commands()

_MOST_SAVED_DECKS = 20


def _game_and_name(call: ChatCall) -> tuple[Rulebook, str]:
    rulebooks, name = call.games_with("decks", lambda rulebook: rulebook.deck_form)
    return rulebooks[0], name


@commands.add("decks [GAME] [NAME]")
def show_decks(call: ChatCall) -> None:
    """Lists the ready-made decks, and in private your own; with a name, the cards in one."""
    rulebook, typed = _game_and_name(call)
    if typed:
        _show_deck(call, rulebook, typed)
    else:
        _list_decks(call, rulebook)


def _show_deck(call: ChatCall, rulebook: Rulebook, typed: str) -> None:
    ready, saved = rulebook.cards.of(Deck).values(), saved_decks.saved(call, rulebook)
    if found := matching(key(typed), ready, lambda deck: [deck.name]):
        call.reply(card_line(found[0], rulebook.cards))
    else:
        names = matching(key(typed), saved, lambda name: [name])
        lists = [f"{name}: {spell_list(saved[name])}" for name in names]
        call.whisper(*(lists or [f"You have no deck {quoted(typed)}."]))


def _list_decks(call: ChatCall, rulebook: Rulebook) -> None:
    ready, saved = rulebook.cards.of(Deck).values(), saved_decks.saved(call, rulebook)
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
def save_deck(call: ChatCall) -> None:
    """Keeps the list that you last gave me, under a name."""
    rulebook, typed = _game_and_name(call)
    name, cards = safe_name(typed), saved_decks.latest(call, rulebook)
    saved = {
        n: kept for n, kept in saved_decks.saved(call, rulebook).items() if key(n) != key(name)
    }
    taken = {*rulebook.cards.keys, "random", "begin", "done", "cancel", "save", "forget"}
    if not name or key(name) in taken or ";" in name or "?" in name:
        answer = "Give the deck a name of its own: !deck save NAME"
    elif cards is None:
        answer = "There is no list to save. Send me one first: !decks says how."
    elif len(saved) >= _MOST_SAVED_DECKS:
        answer = f"You can keep {_MOST_SAVED_DECKS} decks. Make room with: !deck forget NAME"
    else:
        saved_decks.keep(call, rulebook, saved | {name: cards})
        answer = f"Saved as {name}: {spell_list(cards)}."
    call.whisper(answer)


@commands.add("deck forget NAME", "deck delete", "decks forget")
def forget_deck(call: ChatCall) -> None:
    """Forgets one of your saved decks."""
    rulebook, typed = _game_and_name(call)
    saved = saved_decks.saved(call, rulebook)
    kept = {name: cards for name, cards in saved.items() if key(name) != key(typed)}
    saved_decks.keep(call, rulebook, kept)
    call.whisper(f"You have no deck {quoted(typed)}." if kept == saved else "It is forgotten.")
