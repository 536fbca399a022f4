"""A person's own decks: the list that they last gave, and those that they saved by name."""

import msgspec

from referee.core.chat import deck_drafts
from referee.core.chat.call import ChatCall
from referee.core.contract.game import Move
from referee.core.match.rulebook import Rulebook


def saved(call: ChatCall, rulebook: Rulebook) -> dict[str, list[str]]:
    return call.note(f"{rulebook.info.name} decks", dict[str, list[str]]) or {}


def keep(call: ChatCall, rulebook: Rulebook, decks: dict[str, list[str]]) -> None:
    call.keep_note(f"{rulebook.info.name} decks", decks or None)


def latest(call: ChatCall, rulebook: Rulebook) -> list[str] | None:
    return call.note(f"{rulebook.info.name} latest deck", list[str])


def note_latest(call: ChatCall, rulebook: Rulebook, deck_move: Move) -> None:
    """Keep the list, so that `!deck save` can name it afterwards."""
    (cards,) = msgspec.structs.astuple(deck_move)
    call.keep_note(f"{rulebook.info.name} latest deck", cards)
    deck_drafts.drop(call)


def check_list(call: ChatCall) -> None:
    """Check a list from someone who is in no match, so that they can save it."""
    for rulebook in call.games():
        form, scan = rulebook.deck_form, rulebook.grammar.scan(call.text)
        if (
            form
            and scan
            and rulebook.is_deck_move(scan.words)
            and form.fields[0].domain.needs <= {"table"}
        ):
            table, decks = rulebook.empty_table(), saved(call, rulebook)
            reading = rulebook.grammar.read(
                scan, {"seat": 0, "table": table, "saved_decks": decks}, [form.move]
            )
            if reading and reading.move:
                note_latest(call, rulebook, reading.move)
            if reading and (reading.move or reading.refusal):
                legal = f"That is a legal {rulebook.info.title} deck. Keep it: !deck save NAME"
                return call.whisper(reading.refusal or legal)
    return call.whisper("That is neither a deck's name nor a list. !decks says how they go.")
