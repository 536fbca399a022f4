"""Opens a match, waits for its players, and starts it. `seating` says who may sit."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from random import Random

from msgspec.structs import replace

from referee.core.contract.validation import conform
from referee.core.engine.matches import Matches
from referee.core.engine.play.playing import Playing
from referee.core.engine.speech.announcements import Announcer
from referee.core.engine.speech.presence import Presence
from referee.core.engine.time.room_time import SLACK
from referee.core.engine.time.timekeeper import Timekeeper
from referee.core.match import series
from referee.core.match.live import SHOWN_OF_HASH, LiveMatch
from referee.core.match.record import Match, Player, Series
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings, over
from referee.core.match.terms import Terms, with_todays_cards
from referee.core.values.durations import spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address
from referee.core.values.records import Seat
from referee.core.values.text import listing, plural


@dataclass
class Lobbies:
    settings: Settings
    matches: Matches
    presence: Presence
    announcer: Announcer
    timekeeper: Timekeeper
    play: Playing

    def open(
        self, room: Address, rulebook: Rulebook, terms: Terms, thread: str | None
    ) -> LiveMatch:
        """Return an empty lobby. Seat its players, and then `wait_for_players` or `start`."""
        if room.private and terms.time.seconds:
            raise Refusal("A match in private has no clock.")
        limit = self.settings.limits.matches_per_room
        if over(len(self.matches.open_ids(room)) + 1, limit):
            others = [live for live in self.still_open(room) if not live.match.series.tournament]
            if over(len(others) + 1, limit):
                limit_text = plural(limit, "open match")
                raise Refusal(f"This room has its limit of {limit_text}. See !matches.")
        return self.matches.create(room, rulebook, terms, thread, Series())

    def open_rematch(
        self, room: Address, rulebook: Rulebook, old: Match, thread: str | None
    ) -> LiveMatch:
        """Return a lobby for the same players, in which whoever went first goes last."""
        conditions = replace(old.terms.conditions, is_first_random=False, tie_breaks=0)
        terms = replace(old.terms, conditions=conditions)
        terms = with_todays_cards(rulebook, terms, self.matches.sets.pool_for)
        live = self.open(room, rulebook, terms, thread)
        invite(live.match, [*old.players[1:], old.players[0]])
        if any(player.vacant for player in old.players):  # Then anyone can join.
            live.match.lobby.invited, live.match.lobby.creator = [], len(live.match.players)
        return live

    def open_next_game(self, last: LiveMatch) -> LiveMatch:
        """Return the next game of a series, with its players seated and the cards that it had."""
        old, (line_up, score) = last.match, series.following(last.match)
        live = self.matches.create(old.room, last.rulebook, old.terms, old.thread, score)
        live.match.players, live.match.lobby.is_ordered = line_up, True
        return live

    def still_open(self, room: Address) -> list[LiveMatch]:
        """Close the room's lobbies that all have left, and return its other open matches."""
        return [live for live in self.matches.open_in(room) if not self.close_if_deserted(live)]

    def close_if_deserted(self, live: LiveMatch) -> bool:
        """Cancel a lobby whose people have all left the room. Return whether it was cancelled."""
        match, now = live.match, self.timekeeper.time.now(live.match.room)
        if match.stage != "lobby" or match.series.tournament:
            return False
        people = [match.players[seat] for seat in match.humans()] or match.awaited()
        if all(self.presence.is_gone(match, player) for player in people):
            self.play.cancel(live, "Its players have gone.")
        elif (live.clocks.check_at or 0) <= now + SLACK:
            self.timekeeper.time_lobby(live, has_changed=False)
            self.matches.save_clocks(live)
        return not match.is_open

    def unseat(self, live: LiveMatch, seat: Seat, news: str) -> None:
        """Take a player out of a lobby, together with the computer players that they brought."""
        match, lobby = live.match, live.match.lobby
        creator, leaver = match.players[lobby.creator], match.players[seat]
        brought = [p for p in match.players if p.brought_by == leaver.person.key]
        match.players = [p for p in match.players if p is not leaver and p not in brought]
        if match.series.tournament:
            self.wait_for_players(live, news)
        elif (humans := match.humans()) and not lobby.is_challenge:
            lobby.invited = []
            lobby.creator = next((s for s in humans if match.players[s] is creator), humans[0])
            if names := listing((player.name for player in brought), most=4):
                news += f" {names} {'go' if brought[1:] else 'goes'} too."
            self.wait_for_players(live, news)
        else:
            self.play.cancel(live, news)

    def wait_for_players(self, live: LiveMatch, news: str) -> None:
        """Announce and save a change to a lobby. If all who were invited are seated, start it."""
        match, lobby = live.match, live.match.lobby
        if lobby.invited and not match.awaited():
            places = {player.person.key: place for place, player in enumerate(lobby.invited)}
            match.players.sort(key=lambda player: places.get(player.person.key, len(places)))
            lobby.creator, lobby.is_ordered = 0, True
            self.start(live)
            return
        self.announcer.lobby(live, news)
        if not match.series.tournament:  # A pairing's timer is running instead.
            self.timekeeper.time_lobby(live, has_changed=True)
        self.matches.save(live)

    def start(self, live: LiveMatch) -> None:
        match = live.match
        _check_can_start(live)
        seed = self.settings.chosen_seed(match.id) or secrets.token_bytes(32)
        _put_in_order(live, Random(seed + b"/seats"))
        match.lobby.invited = []
        self.timekeeper.clear(live)
        for player in match.players:
            self.matches.bring_score(live, player)
        live.start(seed)
        news = f"{live.title} begins{_place_in_series(match)}{_clock(match)}."
        if live.rulebook.has_secrets:
            news += f" Seed hash: {match.play.commitment[:SHOWN_OF_HASH]}."
        self.play.advance(live, news)


def invite(match: Match, line_up: Sequence[Player]) -> None:
    """Reserve a lobby's seats, in this order. Computer players sit down at once."""
    match.lobby.invited = [player.afresh() for player in line_up]
    match.players = [player.afresh() for player in line_up if not player.is_human]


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
    if match.terms.conditions.best_of > 1 and sides != 2:
        raise Refusal(
            f"A series is between two players or two teams, and {live.title} has {sides}."
        )


def _put_in_order(live: LiveMatch, lot: Random) -> None:
    match, lobby, conditions = live.match, live.match.lobby, live.match.terms.conditions
    creator, is_drawn = match.players[lobby.creator], conditions.is_first_random
    is_one_of_many = conditions.best_of > 1 or match.series.tournament is not None
    if is_one_of_many and _let_first_seat_start(live):
        is_drawn = not match.series.tournament
    if not lobby.is_ordered:
        match.players = _alternated(match.players)
    if is_drawn and match.series.number == 1:
        first = lot.randrange(len(match.players))
        match.players = [*match.players[first:], *match.players[:first]]
    # Some games have the creator start, and others the first seat.
    lobby.creator = 0 if is_drawn or is_one_of_many else match.players.index(creator)


def _let_first_seat_start(live: LiveMatch) -> bool:
    """Change the option `first` from `random` to `creator` if allowed; return whether it did."""
    terms, fixed = live.match.terms, {"first": "creator"}
    if terms.options.get("first") != "random" or conform(fixed, live.rulebook.info.options)[1]:
        return False
    live.match.terms = replace(terms, options=terms.options | fixed)
    return True


def _place_in_series(match: Match) -> str:
    number, length = match.series.number, match.terms.conditions.best_of
    if number > length:
        return " (a tie-break)"
    return f" (game {number} of {length})" if length > 1 else ""


def _clock(match: Match) -> str:
    seconds, increment = match.terms.time
    if not seconds:
        return ""
    if increment is None:
        return f", with {spell_duration(seconds)} a move"
    more = f", and {spell_duration(increment)} more with every move" if increment else ""
    return f", with {spell_duration(seconds)} each{more}"


def _alternated(players: list[Player]) -> list[Player]:
    """Return the order of joining, but with one player from each side in turn."""
    sides: dict[str, list[Player]] = {}
    for player in players:
        sides.setdefault(player.side, []).append(player)
    return [player for player in chain(*zip_longest(*sides.values())) if player]
