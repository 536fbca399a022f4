"""What migrations make of older records: a flat match's parts, and a tournament's standings.

This works on plain data, so that it stays right however the records change later.
"""

from typing import Any

Data = dict[str, Any]

_PLAYER = "person name team level brought_by left vacant in_private"
_MATCH = """id game room thread former_holders stage outcome paused votes rated recorded
    is_guided"""
_PLAY = "seed commitment version snapshot entries silent_entries has_hidden_prompts undo"
_IDLE_MATCH = 30 * 86400


def match_of(old: Data) -> Data:
    players, vote = old["players"], old.get("vote")
    return _only(old, _MATCH) | {
        "terms": _only(old, "options cards conditions")
        | {"time": (old.get("clock"), old.get("increment"))},
        "players": [_only(player, _PLAYER) for player in players],
        "lobby": _only(old, "creator is_challenge barred")
        | {"is_ordered": old.get("ordered", False)}
        | {"invited": [_only(player, _PLAYER) for player in old.get("invited", ())]},
        "play": _only(old, _PLAY),
        "series": {
            "number": old.get("game_number", 1),
            "tournament": old.get("tournament"),
            "wins": _by_seat(players, "games_won"),
            "quitters": list(_by_seat(players, "has_quit")),
        },
        "pace": _only(old, "untold unattended")
        | {"chances": _by_seat(players, "offered"), "runs": _by_seat(players, "run")},
        "vote": vote and _only(vote, "motion proposer waiting subject level vouched"),
    }


def clocks_of(old: Data) -> Data:
    players, closes_at = old["players"], old.get("expires")
    clocks: dict[int | str, Data] = {
        owner: _clock(old[owner]["expires"], old[owner])
        for owner in ("vote", "timer")
        if old.get(owner)
    }
    for seat, deadline in _by_seat(players, "deadline").items():
        clocks[seat] = _clock(deadline, players[seat]) | {
            "warns_at": None if players[seat].get("warned") else old["clock"] / 4,
            "is_secret": players[seat].get("is_asked_in_secret", False),
        }
    strikes = _by_seat(players, "timeouts").items()
    return {
        "of": clocks,
        "timer_name": old["timer"]["name"] if old.get("timer") else "",
        "totals": _by_seat(players, "total_left"),
        "strikes": {seat: (count, players[seat].get("timed_out_in")) for seat, count in strikes},
        "closes_at": closes_at,
        "check_at": old.get("check_at"),
        "moved_at": old.get("moved_at", closes_at - _IDLE_MATCH if closes_at else 0),
        "reminded": _by_seat(players, "reminded_at"),
    }


def _clock(due: float, timed: Data) -> Data:
    hold = timed.get("hold") or {}
    return {"due": due, "held": hold.get("seconds"), "is_announced": hold.get("announced", False)}


def _only(old: Data, names: str) -> Data:
    return {name: old[name] for name in names.split() if name in old}


def _by_seat(players: list[Data], name: str) -> dict[int, Any]:
    """Return the field `name` by seat, skipping players for whom it was not stored (a default)."""
    return {seat: player[name] for seat, player in enumerate(players) if name in player}


def standings_of(old: Data) -> list[list[Any]]:
    """Return a finished tournament's rows as format 5 gave them, where byes added nothing."""
    own: list[list[tuple[int | None, float, bool]]] = [[] for _ in old["entrants"]]
    for pairing in (pairing for pairings in old["rounds"] for pairing in pairings):
        seeds, scores = (pairing["first"], pairing["second"]), pairing["points"]
        if old["format"] == "knockout":
            scorers = [s for s, got in zip(seeds, scores, strict=True) if s is not None and got]
            scores = [float(seed == min(scorers, default=-1)) for seed in seeds]
        for seed, other, got in zip(seeds, seeds[::-1], scores, strict=True):
            if seed is not None:
                own[seed].append((other, got, pairing.get("is_played", False)))
    points = [sum(got for _, got, _ in rounds) for rounds in own]

    def tie_breaks(seed: int) -> list[float]:
        met = [(points[other], got) for other, got, _ in own[seed] if other is not None]
        direct = sum(got for theirs, got in met if theirs == points[seed])
        first = sum(theirs for theirs, _ in met) if old["format"] == "swiss" else direct
        wins = sum(is_played and got == 1 for _, got, is_played in own[seed])
        figures = [first, sum(theirs * got for theirs, got in met), wins]
        return [] if old["format"] == "knockout" else figures

    merits = [[points[seed], tie_breaks(seed)] for seed in range(len(own))]
    return sorted(
        [1 + sum(other > merit for other in merits), seed, *merit]
        for seed, merit in enumerate(merits)
    )
