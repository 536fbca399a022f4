"""What the room may know of who is asked and who has moved.

Nothing that others can see may depend on a hidden prompt, and silence can be seen too: if only the
wolf's mistakes were answered in private, everyone else's would clear them. So what is said in the
room is made from the public prompts alone, and where an answer goes is decided by those and by
`Match.has_hidden_prompts`, which is the same for all. Such a match gives up what cannot be made to
look alike: it has no undo, and it mentions a player whether or not they have just spoken. A hidden
prompt's timeout is no step towards a forfeit, and its move clears none.
"""

from collections.abc import Iterable, Iterator, Sequence

from referee.core.contract.game import Move, Prompt
from referee.core.match import prompts
from referee.core.match.live import LiveMatch
from referee.core.match.record import Entry, Match
from referee.core.values.records import Seat


def announced(asked: Sequence[Prompt]) -> list[Prompt]:
    """Those that the room is told of."""
    return [prompt for prompt in asked if not (prompt.hidden or prompt.optional)]


def public_prompt_for(live: LiveMatch, seat: Seat) -> Prompt | None:
    return prompts.merged([prompt for prompt in live.prompts if not prompt.hidden], seat)


def is_announced(live: LiveMatch, seat: Seat) -> bool:
    """Whether the room knows that it is waiting for this seat."""
    prompt = live.required_of(seat)
    return prompt is not None and not prompt.hidden


def may_refuse_in_room(live: LiveMatch, seat: Seat, kind: type[Move] | None) -> bool:
    if not live.match.has_hidden_prompts:
        return True
    prompt = public_prompt_for(live, seat)
    return prompt is not None and kind in prompt.moves


def log_lines(
    match: Match, entries: Iterable[Entry], start: int, own: Seat | None
) -> Iterator[str]:
    """Numbered as the room heard them. With `own`, that seat's hidden moves are there too."""
    number = start
    for entry in entries:
        if entry.hidden and entry.seat == own and entry.written:
            yield f"You, in secret: {entry.written}"
        if entry.said:
            is_named = not entry.hidden and entry.kind not in ("start", "timer")
            name = f"{match.players[entry.seat].name}: " * is_named
            yield f"{number}. {name}{entry.said}"
        number += bool(entry.said) or not entry.hidden
