"""What each person has shown that they know, so that no example or advice is given needlessly."""

from functools import partial
from itertools import takewhile

from referee.core.contract.game import Move, Prompt
from referee.core.grammar.syntax import Form
from referee.core.match.live import LiveMatch
from referee.core.values.records import Seat


def note_move(live: LiveMatch, prompt: Prompt | None, move: Move) -> None:
    """Note the form that a person has just used, and give them any advice that they have not had.

    Whoever makes any move but the default has understood the prompt, and needs no example for it.
    """
    if prompt is None:
        return
    known, turn = live.match.players[prompt.seat].knows, live.turns[-1]
    kinds = [type(move)] if move == prompt.default else [type(move), prompt.moves[0]]
    known += sorted({_topic(kind, prompt) for kind in kinds}.difference(known))
    for topic, sentence in turn.advice.items():
        if topic not in known and not prompt.hidden:
            known.append(topic)
            turn.say(sentence)


def note_timeouts(live: LiveMatch) -> None:
    """Begin again with anyone who has run out of time in public, since they may be lost."""
    for entry in live.new_entries:
        if entry.kind == "timeout" and not entry.hidden:
            live.match.players[entry.seat].knows = []


def _topic(kind: type[Move], prompt: Prompt) -> str:
    # What the room is shown must not hang on what its player has done in secret.
    return f"{kind.__name__} in secret" if prompt.hidden else kind.__name__


def examples(live: LiveMatch, seat: Seat, kinds: list[type[Move]]) -> list[tuple[Form, str]]:
    """Return one legal move of each kind that has any, and if possible one that does something."""
    scope = live.scope(seat)
    is_good = partial(live.game.is_good_example, scope["view"], seat)
    return list(live.grammar.examples(kinds, scope, is_good))


def example(live: LiveMatch, prompt: Prompt, *, private: bool, if_needed: bool) -> str:
    """Return the text of a legal move, or "". Unless `private`, it reveals nothing hidden."""
    # To attack or to end the turn is poor advice for someone who may have cards to play first.
    forms, known = live.grammar.forms, live.match.players[prompt.seat].knows
    for kind in takewhile(lambda kind: private or not live.is_secret(forms[kind]), prompt.moves):
        if if_needed and _topic(kind, prompt) in known:
            if next(forms[kind].moves(live.scope(prompt.seat), None), None) is not None:
                return ""
        elif found := examples(live, prompt.seat, [kind]):
            return found[0][1]
    return ""
