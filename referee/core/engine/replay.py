"""Plays a stored match again from its seed and its log, to prove that the log is the match."""

from collections.abc import Iterator, Mapping

import msgspec

from referee.core.match.live import LiveMatch, commitment
from referee.core.match.record import Entry, Match
from referee.core.match.rulebook import Rulebook
from referee.core.storage.store import Store
from referee.core.values.errors import Refusal


class ReplayError(Exception):
    """The stored match is not what its seed and its log give."""


def replay(store: Store, games: Mapping[str, Rulebook], match: Match) -> Iterator[str]:
    """What the room is told at each step. Raises `ReplayError` at the first disagreement."""
    rulebook = games.get(match.game)
    if rulebook is None:
        raise ReplayError(f"the game {match.game} is not installed")
    if commitment(match.seed) != match.commitment:
        raise ReplayError("the seed does not have the hash that was published")
    players = [msgspec.structs.replace(player, left=False) for player in match.players]
    log = store.log(match.id)
    first = players[: len(players) - sum(entry.kind == "join" for entry in log)]
    again = Match(match.id, match.game, match.room, first, match.options, match.cards)
    again.creator = match.creator
    live = LiveMatch(again, rulebook, rulebook.pinned(match.cards, store.cards))
    for number, entry in enumerate(log):
        again.players += [players[len(again.players)]] if entry.kind == "join" else []
        try:
            _repeat(live, entry, match.seed)
        except (Refusal, msgspec.MsgspecError) as error:
            raise ReplayError(f"entry {number} of the log is not legal: {error}") from error
        yield entry.said
    if live.state != rulebook.decode_state(match.snapshot, match.version):
        raise ReplayError("the log does not lead to the saved state")


def _repeat(live: LiveMatch, entry: Entry, seed: bytes) -> None:
    if entry.kind == "start":
        live.start(seed)
    elif entry.kind == "leave":
        live.leave(entry.seat, entry.said)
    elif entry.kind == "join":
        live.join(entry.said)
    elif entry.kind == "timer":
        if live.timer is None:
            raise Refusal("no timer was running")
        live.time_up()
    elif entry.kind == "undo":
        live.undo(entry.said)
    else:
        move, prompt = live.rulebook.decode_move(entry.move), live.prompt_for(entry.seat)
        if prompt is None or not (type(move) in prompt.moves or move == prompt.default):
            raise Refusal("its player was not asked for such a move")
        if move != prompt.default:
            live.grammar.write(move, live.scope(entry.seat))
        live.play(entry.seat, move, timeout=entry.kind == "timeout")
