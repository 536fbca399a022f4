"""Opening a match, seating its players, and starting it."""

import secrets
from collections.abc import Iterable
from itertools import chain, zip_longest

from referee.core.contract.game import supplies
from referee.core.engine import announcements, private_news
from referee.core.engine.engine import Engine
from referee.core.engine.play import advance, cancel
from referee.core.match.live import LiveMatch
from referee.core.match.options import Terms
from referee.core.match.record import Level, Match, Player
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import over
from referee.core.values.durations import spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address, Person
from referee.core.values.records import Seat
from referee.core.values.text import key, listing, plural, safe_name

IDLE_LOBBY = 3600


def open_match(
    engine: Engine, room: Address, rulebook: Rulebook, terms: Terms, thread: str | None = None
) -> LiveMatch:
    """An empty lobby. Seat its players, and then `wait_for_players` or `start`."""
    if room.private and terms.clock.seconds:
        raise Refusal("A match in private has no clock.")
    limit = engine.settings.limits.matches_per_room
    if limit and over(len(engine.matches.open_ids(room)) + 1, limit):
        raise Refusal(f"This room has its limit of {plural(limit, 'open match')}. See !matches.")
    cards, id = rulebook.cards, engine.store.new_match_id(room)
    engine.store.pin_cards(cards.digest, cards.encoded)
    match = Match(id, rulebook.info.name, room, [], terms.options, cards.digest)
    match.thread, (match.clock, match.increment) = thread, terms.clock
    return LiveMatch(match, rulebook, cards)


def open_rematch(
    engine: Engine, room: Address, rulebook: Rulebook, old: Match, thread: str | None = None
) -> LiveMatch:
    """A lobby for the same players, in which whoever went first goes last."""
    live = open_match(engine, room, rulebook, Terms(old.options, old.time_allowed), thread)
    match, line_up = live.match, [*old.players[1:], old.players[0]]
    match.players = [Player(p.person, p.name, p.team, p.level) for p in line_up if p.level]
    match.creator = len(match.players)
    if not any(player.vacant for player in old.players):  # Otherwise anyone can join.
        match.invited = [Player(p.person, p.name, p.team, p.level) for p in line_up]
    return live


def check_free_to_sit(engine: Engine, live: LiveMatch, person: Person) -> None:
    if here := engine.matches.seatings(person, live.match.room):
        raise Refusal(f"You are already in match {here[0].match} here. !leave it first.")
    limit = engine.settings.limits.matches_per_person
    if over(len(engine.matches.seatings(person, None)) + 1, limit):
        raise Refusal(f"You are in your limit of {plural(limit, 'open match')}. Finish one first.")
    if live.rulebook.has_secrets and not person.reachable:
        title = live.rulebook.info.title
        raise Refusal(f"{title} has secrets, and I cannot send you yours through a bridge.")


def seat_person(engine: Engine, live: LiveMatch, person: Person, team: str = "") -> Player:
    match = live.match
    teams = {player.person.key: player.team for player in match.invited}
    if teams and person.key not in teams:
        raise Refusal(f"{live.title} is a rematch for {listing(p.name for p in match.invited)}.")
    check_free_to_sit(engine, live, person)
    player = _seat(live, Player(person, match.name_for(person.name)), team or teams.get(person.key))
    private_news.welcome(engine, live, len(match.players) - 1)
    return player


def seat_computer(live: LiveMatch, level: Level, team: str = "") -> Player:
    return _seat(live, computer_player(live.match, level), team)


def takes_players(live: LiveMatch) -> bool:
    """Whether anyone can join, if there is a seat."""
    stage = live.match.stage
    return stage == "lobby" or (stage == "playing" and supplies(live.rulebook.game, "join"))


def joined(engine: Engine, live: LiveMatch, news: str) -> None:
    """Go on from the seating of a player, before the start or after it."""
    if live.match.stage == "lobby":
        wait_for_players(engine, live, news)
    else:
        live.match.vote = None  # Its voters have changed.
        live.join(news)
        advance(engine, live)


def _seat(live: LiveMatch, player: Player, team: str | None) -> Player:
    match, most = live.match, live.rulebook.info.seats[1]
    if not takes_players(live):
        raise Refusal(f"{live.title} has already {'started' if match.is_open else 'ended'}.")
    if any(other.person.key == player.person.key for other in match.players if other.left):
        raise Refusal(f"You have left {live.title}, so you cannot join it again.")
    if len(match.players) >= most:
        raise Refusal(f"{live.title} is full, with {plural(most, 'player')}.")
    match.players.append(player)
    if team:
        join_team(live, player, team)
    return player


def computer_player(match: Match, level: Level) -> Player:
    names = [name for name in ("Robo", "Chip", "Gizmo") if match.name_for(name) == name]
    name = match.name_for(names[0] if names else "Robo")
    return Player(Person("computer", name, name), name, level=level)


def join_team(live: LiveMatch, player: Player, team: str) -> None:
    if not live.rulebook.info.teams:
        raise Refusal(f"{live.rulebook.info.title} has no teams.")
    if not safe_name(team):
        raise Refusal("A team's name needs a letter or a digit.")
    teams = {key(other.team): other.team for other in live.match.players if other.team}
    player.team = teams.get(key(safe_name(team)), safe_name(team))


def set_order(live: LiveMatch, asker: Seat, names: Iterable[str]) -> None:
    match = live.match
    if asker != match.creator:
        raise Refusal(f"Only {match.players[match.creator].name}, who opened it, sets the order.")
    seats = [match.seat_named(name) for name in names]
    if sorted(seats) != list(range(len(match.players))):
        everyone = ", ".join(player.name for player in match.players)
        raise Refusal(f"Name every player once, such as: !order {everyone}")
    match.players, match.creator = [match.players[s] for s in seats], seats.index(match.creator)
    match.ordered = True


def unseat(engine: Engine, live: LiveMatch, seat: Seat, news: str) -> None:
    match = live.match
    creator = match.players[match.creator]
    del match.players[seat]
    match.invited = []
    if humans := match.humans():
        match.creator = next((s for s in humans if match.players[s] is creator), humans[0])
        wait_for_players(engine, live, news)
    else:
        cancel(engine, live, news)


def wait_for_players(engine: Engine, live: LiveMatch, news: str) -> None:
    """Announce and save a change to a lobby. If all who were invited are seated, it starts."""
    match = live.match
    if match.invited and not match.awaited():
        places = {player.person.key: place for place, player in enumerate(match.invited)}
        match.players.sort(key=lambda player: places.get(player.person.key, len(places)))
        match.creator, match.ordered = 0, True
        start(engine, live)
    else:
        announcements.lobby(engine.replies, live, news)
        match.expires = engine.time.now(match.room) + max(IDLE_LOBBY, match.clock or 0)
        engine.matches.save(live)


def start(engine: Engine, live: LiveMatch) -> None:
    match, least = live.match, live.rulebook.info.seats[0]
    if len(match.players) < least:
        raise Refusal(
            f"{live.title} needs {plural(least, 'player')} and has {len(match.players)}. "
            "Others can !join, or !bot seats a computer."
        )
    if least > 1 and len({player.team or id(player) for player in match.players}) == 1:
        raise Refusal("Everyone is on one team. Change sides with: !join team NAME")
    if not match.ordered:
        creator = match.players[match.creator]
        match.players = _alternated(match.players)
        match.creator = match.players.index(creator)
    match.invited = []
    live.start(engine.settings.chosen_seed(match.id) or secrets.token_bytes(32))
    advance(engine, live, f"{live.title} begins{_with_clock(match)}.")
    if live.rulebook.has_secrets:
        engine.replies.announce(match, f"The SHA-256 of its secret seed is {match.commitment}")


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
    sides: dict[str | int, list[Player]] = {}
    for player in players:
        sides.setdefault(player.team or id(player), []).append(player)
    return [player for player in chain(*zip_longest(*sides.values())) if player]
