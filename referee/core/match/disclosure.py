"""What the room may know of who is asked and who has moved. All of that is decided here.

Nothing that others can see may depend on a hidden prompt, and silence can be seen too: if only the
wolf's mistakes were answered in private, everyone else's would clear them. So what is said in the
room is made from the public prompts alone, and where an answer goes is decided by those and by
whether the match has ever had a hidden prompt, which is the same for all. Such a match gives up
whatever cannot be made to look alike. A hidden prompt's timeout is no step towards a forfeit, and
its move clears none.
"""

from collections.abc import Iterable, Iterator, Sequence

from referee.core.contract.game import Move, Prompt
from referee.core.match import prompts
from referee.core.match.live import LiveMatch
from referee.core.match.record import Entry, Match
from referee.core.values.records import Seat


def announced(asked: Sequence[Prompt]) -> list[Prompt]:
    """Return the prompts that are announced in the room: those neither hidden nor optional."""
    return [prompt for prompt in asked if not (prompt.hidden or prompt.optional)]


def known_prompt(live: LiveMatch, seat: Seat, *, private: bool) -> Prompt | None:
    """Return a seat's prompts merged into one, leaving out hidden ones unless `private`."""
    return prompts.merged([p for p in live.prompts if private or not p.hidden], seat)


def is_announced(live: LiveMatch, seat: Seat) -> bool:
    """Return whether the room knows that it is waiting for this seat."""
    prompt = live.required_of(seat)
    return prompt is not None and not prompt.hidden


def has_secrets(live: LiveMatch) -> bool:
    """Return whether the match can have hidden information or hidden prompts."""
    return live.rulebook.has_secrets or live.match.play.has_hidden_prompts


def may_treat_players_apart(match: Match) -> bool:
    """Return whether players may be treated differently in public: no prompts are hidden.

    If not, nobody can undo; help with moves goes to all in private; a question about a secret move
    is answered only there; a player is mentioned whether or not they have just spoken; and the room
    hears nothing of a private message that it did not expect.
    """
    return not match.play.has_hidden_prompts


def may_refuse_in_room(live: LiveMatch, seat: Seat, kind: type[Move] | None) -> bool:
    prompt = known_prompt(live, seat, private=False)
    return may_treat_players_apart(live.match) or (prompt is not None and kind in prompt.moves)


def start_of_latest(match: Match, count: int) -> int:
    """Return the log index of the last `count` entries, or 0 if the match has hidden prompts.

    Counting back would count hidden moves too, and so give them away.
    """
    return 0 if match.play.has_hidden_prompts else max(0, match.play.entries - count)


def log_lines(
    match: Match, entries: Iterable[Entry], start: int, own: Seat | None
) -> Iterator[str]:
    """Yield the log's public lines, numbered from `start`, and the secret moves of seat `own`."""
    number = start
    for entry in entries:
        if entry.hidden and entry.seat == own and entry.written:
            yield f"You, in secret: {entry.written}"
        if entry.said and (entry.hidden or entry.kind in ("start", "timer")):
            yield f"{number}. {entry.said}"
        elif entry.said:
            yield f"{number}. {match.players[entry.seat].name}: {entry.said}"
        if entry.said or not entry.hidden:
            number += 1
