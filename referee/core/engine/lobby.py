"""Opening a match, waiting for its players, and starting it. `seating.py` says who may sit."""

import secrets
from collections.abc import Sequence
from itertools import chain, zip_longest
from random import Random

from msgspec.structs import replace

from referee.core.contract.validation import conform
from referee.core.engine import announcements
from referee.core.engine.engine import Engine
from referee.core.engine.play import advance, cancel
from referee.core.engine.room_time import SLACK
from referee.core.match import series
from referee.core.match.live import LiveMatch
from referee.core.match.options import Terms, terms_of
from referee.core.match.record import Match, Player
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import over
from referee.core.values.durations import spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address
from referee.core.values.records import Seat
from referee.core.values.text import listing, plural

IDLE_LOBBY = 3600
_CHECK_EVERY = 300


def open_match(
    engine: Engine, room: Address, rulebook: Rulebook, terms: Terms, thread: str | None = None
) -> LiveMatch:
    """An empty lobby. Seat its players, and then `wait_for_players` or `start`."""
    if room.private and terms.clock.seconds:
        raise Refusal("A match in private has no clock.")
    limit = engine.settings.limits.matches_per_room
    if limit and over(len(engine.matches.open_ids(room)) + 1, limit):
        others = [live for live in still_open(engine, room) if not live.match.tournament]
        if over(len(others) + 1, limit):
            raise Refusal(
                f"This room has its limit of {plural(limit, 'open match')}. See !matches."
            )
    return open_beyond_limits(engine, room, rulebook, terms, thread)


def open_beyond_limits(
    engine: Engine, room: Address, rulebook: Rulebook, terms: Terms, thread: str | None
) -> LiveMatch:
    """For a series or a tournament, which must go on."""
    cards, id = rulebook.cards, engine.store.new_match_id(room)
    engine.store.pin_cards(cards.digest, cards.encoded)
    match = Match(id, rulebook.info.name, room, [], terms.options, cards.digest)
    match.thread, (match.clock, match.increment) = thread, terms.clock
    match.conditions = terms.conditions
    return LiveMatch(match, rulebook, cards)


def open_rematch(
    engine: Engine, room: Address, rulebook: Rulebook, old: Match, thread: str | None = None
) -> LiveMatch:
    """A lobby for the same players, in which whoever went first goes last."""
    conditions = replace(old.conditions, is_first_random=False, tie_breaks=0)
    live = open_match(engine, room, rulebook, terms_of(old)._replace(conditions=conditions), thread)
    invite(live.match, [*old.players[1:], old.players[0]])
    if any(player.vacant for player in old.players):  # Then anyone can join.
        live.match.invited, live.match.creator = [], len(live.match.players)
    return live


def invite(match: Match, line_up: Sequence[Player]) -> None:
    """Reserve the seats, in this order. Computer players sit down at once."""
    match.invited = [player.afresh() for player in line_up]
    match.players = [player.afresh() for player in line_up if not player.is_human]


def open_next_game(engine: Engine, last: LiveMatch) -> LiveMatch:
    """Of a series, with its players seated."""
    old, line_up = last.match, series.next_line_up(last.match)
    live = open_beyond_limits(engine, old.room, last.rulebook, terms_of(old), old.thread)
    match = live.match
    match.players = [replace(player.afresh(), games_won=player.games_won) for player in line_up]
    match.game_number, match.tournament, match.ordered = old.game_number + 1, old.tournament, True
    return live


def still_open(engine: Engine, room: Address) -> list[LiveMatch]:
    """The room's open matches, once the lobbies that all have left are closed."""
    matches = engine.matches.open_in(room)
    return [live for live in matches if not close_if_deserted(engine, live)]


def close_if_deserted(engine: Engine, live: LiveMatch) -> bool:
    match, now = live.match, engine.time.now(live.match.room)
    if match.stage != "lobby" or match.tournament:
        return False
    if all(engine.presence.is_gone(match, match.players[seat]) for seat in match.humans()):
        cancel(engine, live, "Its players have gone.")
    elif match.check_at is None or match.check_at <= now + SLACK:
        match.check_at = now + _CHECK_EVERY
        match.expires = min(match.expires or now, now + IDLE_LOBBY)  # An old store's may be later.
        engine.matches.save(live)
    return not match.is_open


def unseat(engine: Engine, live: LiveMatch, seat: Seat, news: str) -> None:
    """The computer players that they brought go with them."""
    match = live.match
    creator, leaver = match.players[match.creator], match.players[seat]
    brought = [p for p in match.players if p.brought_by == leaver.person.key]
    match.players = [p for p in match.players if p is not leaver and p not in brought]
    if match.tournament:
        wait_for_players(engine, live, news)
    elif humans := match.humans():
        match.invited = []
        match.creator = next((s for s in humans if match.players[s] is creator), humans[0])
        if names := listing((player.name for player in brought), most=4):
            news += f" {names} {'go' if brought[1:] else 'goes'} too."
        wait_for_players(engine, live, news)
    else:
        cancel(engine, live, news)


def wait_for_players(engine: Engine, live: LiveMatch, news: str) -> None:
    """Announce and save a change to a lobby. If all who were invited are seated, it starts."""
    match, now = live.match, engine.time.now(live.match.room)
    if match.invited and not match.awaited():
        places = {player.person.key: place for place, player in enumerate(match.invited)}
        match.players.sort(key=lambda player: places.get(player.person.key, len(places)))
        match.creator, match.ordered = 0, True
        start(engine, live)
        return
    announcements.lobby(engine, live, news)
    if not match.tournament:  # Its timer is running instead.
        match.expires, match.check_at = now + IDLE_LOBBY, now + _CHECK_EVERY
    engine.matches.save(live)


def start(engine: Engine, live: LiveMatch) -> None:
    match = live.match
    _check_can_start(live)
    seed = engine.settings.chosen_seed(match.id) or secrets.token_bytes(32)
    _put_in_order(live, Random(seed + b"/seats"))
    match.invited, match.timer, match.check_at = [], None, None
    live.start(seed)
    advance(engine, live, f"{live.title} begins{_place_in_series(match)}{_with_clock(match)}.")
    if live.rulebook.has_secrets:
        why = "(at the end, that proves the deal fair)"
        engine.replies.announce(
            match, f"The SHA-256 of its secret seed is {match.commitment} {why}"
        )


def _check_can_start(live: LiveMatch) -> None:
    match, least = live.match, live.fewest_players
    sides = len({player.side for player in match.players})
    if len(match.players) < least:
        raise Refusal(
            f"{live.title} needs {plural(least, 'player')} and has {len(match.players)}. "
            "Others can !join, or !bot seats a computer."
        )
    if least > 1 and sides == 1:
        raise Refusal("Everyone is on one team. Change sides with: !join team NAME")
    if match.conditions.best_of > 1 and sides != 2:
        raise Refusal(
            f"A series is between two players or two teams, and {live.title} has {sides}."
        )


def _put_in_order(live: LiveMatch, lot: Random) -> None:
    match, creator = live.match, live.match.players[live.match.creator]
    is_drawn = match.conditions.is_first_random
    is_one_of_many = match.conditions.best_of > 1 or match.tournament is not None
    if is_one_of_many and _let_first_seat_start(live):
        is_drawn = not match.tournament
    if not match.ordered:
        match.players = _alternated(match.players)
    if is_drawn and match.game_number == 1:
        first = lot.randrange(len(match.players))
        match.players = [*match.players[first:], *match.players[:first]]
    # Some games have the creator start, and others the first seat.
    match.creator = 0 if is_drawn or is_one_of_many else match.players.index(creator)


def _let_first_seat_start(live: LiveMatch) -> bool:
    """Whether the game would have drawn lots itself, and now leaves that to us."""
    match, fixed = live.match, {"first": "creator"}
    if match.options.get("first") != "random" or conform(fixed, live.rulebook.info.options)[1]:
        return False
    match.options = match.options | fixed
    return True


def _place_in_series(match: Match) -> str:
    number, length = match.game_number, match.conditions.best_of
    if number > length:
        return " (a tie-break)"
    return f" (game {number} of {length})" * (length > 1)


def _with_clock(match: Match) -> str:
    if not match.clock:
        return ""
    if match.increment is None:
        return f", with {spell_duration(match.clock)} a move"
    more = (
        f", and {spell_duration(match.increment)} more with every move" if match.increment else ""
    )
    return f", with {spell_duration(match.clock)} each{more}"


def _alternated(players: list[Player]) -> list[Player]:
    """The order of joining, but with one player from each side in turn."""
    sides: dict[str, list[Player]] = {}
    for player in players:
        sides.setdefault(player.side, []).append(player)
    return [player for player in chain(*zip_longest(*sides.values())) if player]
