"""Reads one move of a player's: in a declared form if it can, and otherwise as a sentence."""

from referee.core.chat import saved_decks
from referee.core.chat.call import ChatCall
from referee.core.grammar.domains.base import Scope
from referee.core.grammar.keywords import Scan
from referee.core.grammar.parser import Reading
from referee.core.match.disclosure import may_refuse_in_room, public_prompt_for
from referee.core.match.live import LiveMatch
from referee.core.values.records import Seat
from referee.core.values.text import key, split


def read_move(call: ChatCall, live: LiveMatch, seat: Seat, text: str) -> Reading | None:
    declared = read_declared(call, live, seat, live.grammar.scan(text))
    if declared and declared.move:
        return declared
    return better_of(
        declared, read_sentence(call, live, seat, text, is_meant=not (declared and declared.offer))
    )


def read_declared(call: ChatCall, live: LiveMatch, seat: Seat, scan: Scan | None) -> Reading | None:
    if scan is None:
        return None
    scope = _scope(call, live, seat, with_decks=live.rulebook.is_deck_move(scan.words))
    scan, prompt = saved_decks.with_roster(call, live.rulebook, scan), live.prompt_for(seat)
    return live.grammar.read(scan, scope, prompt.moves if prompt else ())


def read_sentence(
    call: ChatCall,
    live: LiveMatch,
    seat: Seat,
    text: str,
    *,
    is_meant: bool,
    was_asked: bool = False,
) -> Reading | None:
    # A hidden move is not looked for in the room's talk, where "oh, I see bob" would spend it.
    is_in_public = live.match.has_hidden_prompts and call.incoming.room is not None
    prompt = public_prompt_for(live, seat) if is_in_public else live.prompt_for(seat)
    rulebook = live.rulebook
    if rulebook.sentences.gate.is_surely_talk(text, split(text)):
        return None
    wants_deck = bool(prompt and rulebook.deck_form and rulebook.deck_form.move in prompt.moves)
    scope = _scope(call, live, seat, with_decks=wants_deck)
    reading = rulebook.sentences.read(text, scope, prompt, was_asked=was_asked, is_meant=is_meant)
    if reading is None or (is_in_public and not may_refuse_in_room(live, seat, reading.form.move)):
        return None
    return None if _is_said_to_its_object(live, scope, text, reading) else reading


def _is_said_to_its_object(live: LiveMatch, scope: Scope, text: str, reading: Reading) -> bool:
    """`carol, please vote` is no vote for carol."""
    first = key(text.split()[0])
    if first not in map(key, live.game.table.names):
        return False
    meant = live.grammar.write(reading.move, scope) if reading.move else reading.offer
    return first in map(key, meant.split()[1:]) and text.lower().count(first) < 2


def better_of(declared: Reading | None, sentence: Reading | None) -> Reading | None:
    """A declared form's refusal stands, unless the words surely mean something playable."""
    if declared is None or sentence is None:
        return declared or sentence
    if declared.doubts.empty_slots and not declared.offer and sentence.refusal:
        return sentence  # To say that it is not complete would suggest that it could be.
    is_better = sentence.move or sentence.gap or (declared.offer and sentence.refusal)
    return sentence if is_better and not sentence.is_guess else declared


def _scope(call: ChatCall, live: LiveMatch, seat: Seat, *, with_decks: bool) -> Scope:
    scope = live.scope(seat)
    return scope | {"saved_decks": saved_decks.saved(call, live.rulebook)} if with_decks else scope
