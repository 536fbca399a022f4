"""What one seat is asked, of all the prompts. Public ones go first, and then required ones."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.core.contract.game import Move, Prompt
from referee.core.values.records import Seat


def of_seat(prompts: Sequence[Prompt], seat: Seat) -> list[Prompt]:
    own = [prompt for prompt in prompts if prompt.seat == seat]
    return sorted(own, key=lambda prompt: (prompt.hidden, prompt.optional)) if own[1:] else own


def merged(prompts: Sequence[Prompt], seat: Seat) -> Prompt | None:
    """Return the seat's first prompt, preferring a required one, with all its prompts' moves."""
    own = of_seat(prompts, seat)
    if len(own) < 2:
        return own[0] if own else None
    own.sort(key=lambda prompt: prompt.optional)
    return replace(own[0], moves=list(dict.fromkeys(kind for p in own for kind in p.moves)))


def required(prompts: Sequence[Prompt], seat: Seat) -> Prompt | None:
    """Return the prompt that the seat must answer, which its clock is for."""
    return next((prompt for prompt in of_seat(prompts, seat) if not prompt.optional), None)


def opening(prompts: Sequence[Prompt], seat: Seat, move: Move) -> Prompt | None:
    """Return the seat's prompt that a move answers."""
    own = of_seat(prompts, seat)
    return next((p for p in own if type(move) in p.moves or move == p.default), None)


def is_same(prompt: Prompt | None, other: Prompt | None) -> bool:
    """Return whether two prompts agree in turn, text, secrecy and moves, or are both `None`."""
    if prompt is None or other is None:
        return prompt is other
    is_alike = (prompt.turn, prompt.text, prompt.hidden) == (other.turn, other.text, other.hidden)
    return is_alike and tuple(prompt.moves) == tuple(other.moves)
