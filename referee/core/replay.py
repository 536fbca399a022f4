"""Plays a stored match again from its seed and its log, to prove that the log is the match.

Nothing that was stored in words is trusted: each step is told as the replay itself tells it.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import msgspec

from referee.core.contract.cards import Cards
from referee.core.contract.game import Outcome
from referee.core.contract.results import places
from referee.core.match.by_hand import read_aside
from referee.core.match.live import LiveMatch, commitment
from referee.core.match.record import Entry, Match
from referee.core.match.rulebook import Rulebook
from referee.core.storage.store import Store
from referee.core.values.errors import Refusal

_WAYS_OUT = ("resigns", "is kicked", "has run out of time")


class ReplayError(Exception):
    """The stored match is not what its seed and its log give."""


class Recording(NamedTuple):
    """All that a replay needs, so that it can run away from the store."""

    match: Match
    rulebook: Rulebook
    cards: Cards
    log: list[Entry]


def recording_of(store: Store, games: Mapping[str, Rulebook], match: Match) -> Recording:
    rulebook = games.get(match.game)
    if rulebook is None:
        raise ReplayError(f"the game {match.game} is not installed; a file needs --plugins")
    return Recording(
        match, rulebook, rulebook.pinned(match.terms.cards, store.cards), store.log(match.id)
    )


def replay(store: Store, games: Mapping[str, Rulebook], match: Match) -> Iterator[str]:
    """Replay a match, yielding each step's public text; raise `ReplayError` on any mismatch."""
    return (live.new_entries[-1].said for live in steps(recording_of(store, games, match)))


def steps(recording: Recording) -> Iterator[LiveMatch]:
    """Replay and verify a recording, yielding the same `LiveMatch` object after each log entry."""
    match, rulebook, cards, log = recording
    if commitment(match.play.seed) != match.play.commitment:
        raise ReplayError("the seed does not have the hash that was published")
    players = [player.afresh() for player in match.players]
    first = players[: len(players) - sum(entry.kind == "join" for entry in log)]
    again = Match(match.id, match.game, match.room, match.terms, players=first, lobby=match.lobby)
    live = LiveMatch(again, rulebook, cards)
    for number, entry in enumerate(log):
        if entry.kind == "join":
            again.players.append(players[len(again.players)])
        try:
            _repeat(live, entry, match.play.seed)
        except (Refusal, msgspec.MsgspecError) as error:
            raise ReplayError(f"entry {number} of the log is not legal: {error}") from error
        yield live
    if not log or live.state != rulebook.decode_state(match.play.snapshot, match.play.version):
        raise ReplayError("the log does not lead to the saved state")
    _check_end(match, live)


def _repeat(live: LiveMatch, entry: Entry, seed: bytes) -> None:
    players = live.match.players
    if (entry.kind == "start") == bool(live.match.play.entries) or isinstance(live.status, Outcome):
        raise Refusal("it is out of place")
    if not 0 <= entry.seat < len(players):
        raise Refusal("it names no seat")
    name = players[entry.seat].name
    if entry.kind == "start":
        live.start(seed)
    elif entry.kind == "leave":
        way = next((way for way in _WAYS_OUT if way in entry.said), "leaves")
        live.leave(entry.seat, f"{name} {way}.")
    elif entry.kind == "join":
        live.join(f"{name} joins.")
    elif entry.kind == "timer":
        if live.timer is None:
            raise Refusal("no timer was running")
        live.time_up()
    elif entry.kind == "undo":
        live.undo(f"{name}'s last move is undone.")
    elif entry.kind == "adjust":
        if not live.is_by_hand:
            raise Refusal("the match allowed no adjustment")
        live.adjust(entry.seat, live.rulebook.decode_adjustment(entry.move))
    elif entry.kind == "object":
        live.object(entry.seat)
    elif entry.kind == "aside":
        live.aside(entry.seat, read_aside(entry.move))
    else:
        move, prompt = live.rulebook.decode_move(entry.move), live.prompt_for(entry.seat)
        if prompt is None or not (type(move) in prompt.moves or move == prompt.default):
            raise Refusal("its player was not asked for such a move")
        if move != prompt.default:
            live.grammar.write(move, live.scope(entry.seat))
        live.play(entry.seat, move, timeout=entry.kind == "timeout")


def _check_end(match: Match, live: LiveMatch) -> None:
    """Raise `ReplayError` unless the saved result and leavers agree with the replayed match."""
    stored, seats = match.outcome, len(match.players)
    if isinstance(live.status, Outcome):
        is_right = stored is not None and _placing(stored) == _placing(live.status)
        if stored and live.new_entries[-1].kind == "leave":  # Those left once shared a draw.
            is_right = places(stored, seats) == places(live.status, seats)
    else:
        draws = [Outcome([live.contenders()]), Outcome([list(range(seats))]), Outcome()]
        is_right = stored is None or _placing(stored) in map(_placing, draws)
    if not is_right or [p.left for p in match.players] != [p.left for p in live.match.players]:
        raise ReplayError("the log does not lead to the saved result")


def _placing(outcome: Outcome) -> object:
    return [sorted(seats) for seats in outcome.ranks], outcome.winners, outcome.scores
