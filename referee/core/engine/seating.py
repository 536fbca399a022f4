"""Who may take a seat, on which team and in which order; and challenges, which reserve one."""

from referee.core.contract.game import supplies
from referee.core.engine import lobby, private_news
from referee.core.engine.engine import Engine
from referee.core.engine.play import advance
from referee.core.match.live import LiveMatch
from referee.core.match.naming import computer_name
from referee.core.match.options import TEAM_NAMES
from referee.core.match.record import Level, Match, Player
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import over
from referee.core.match.wording import situation
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.records import Seat
from referee.core.values.text import key, listing, plural, quoted, safe_name

MOST_CHALLENGES = 3


def check_free_to_sit(engine: Engine, live: LiveMatch, person: Person) -> None:
    match, limit = live.match, engine.settings.limits.matches_per_person
    if match.seat_of(person) is not None:
        raise Refusal(f"You are already in {live.title}.")
    if person.key in match.barred:
        raise Refusal(f"You were removed from {live.title}, so you cannot join it again.")
    if match.stage == "lobby" and not match.is_reserved:
        for other in _lobbies_of(engine, match, person):
            if not other.is_reserved:
                raise Refusal(
                    f"You are already in match {other.id} here. !start or !leave it first."
                )
    if not match.tournament and over(len(engine.matches.seatings(person, None)) + 1, limit):
        raise Refusal(f"You are in your limit of {plural(limit, 'open match')}. Finish one first.")
    check_reachable(live.rulebook, person)


def check_reachable(rulebook: Rulebook, person: Person) -> None:
    if rulebook.has_secrets and not person.reachable:
        title = rulebook.info.title
        raise Refusal(f"{title} has secrets, and I cannot send you yours through a bridge.")


def _lobbies_of(engine: Engine, beside: Match, person: Person) -> list[Match]:
    matches = (engine.store.match(s.match) for s in engine.matches.seatings(person, beside.room))
    return [match for match in matches if match and match.stage == "lobby"]


def seat_person(engine: Engine, live: LiveMatch, person: Person, team: str = "") -> Player:
    match = live.match
    invited = {player.person.key: player for player in match.invited}
    if invited and person.key not in invited:
        what = "reserved" if match.is_reserved else "a rematch"
        raise Refusal(f"{live.title} is {what} for {listing(p.name for p in match.invited)}.")
    check_free_to_sit(engine, live, person)
    reserved = invited.get(person.key, Player(person, person.name))
    name = reserved.name if match.tournament else person.name
    player = _seat(live, Player(person, match.name_for(name)), team or reserved.team)
    if not match.snapshot and len(match.humans()) == 1:
        match.creator = len(match.players) - 1
    private_news.welcome(engine, live, len(match.players) - 1)
    return player


def seat_computer(live: LiveMatch, level: Level, host: Person, team: str = "") -> Player:
    player = computer_player([player.name for player in live.match.players], level)
    player.brought_by = host.key
    return _seat(live, player, team)


def computer_player(others: list[str], level: Level) -> Player:
    name = computer_name(others)
    return Player(Person("computer", name, name), name, level=level)


def challenge(engine: Engine, live: LiveMatch, challenger: Person, opponent: Person) -> None:
    """`live` is a new lobby, in which this seats the challenger."""
    match = live.match
    if opponent.key == challenger.key:
        raise Refusal("You cannot challenge yourself. !bot seats a computer in a !new match.")
    if live.rulebook.has_secrets and not opponent.reachable:
        raise Refusal(f"{live.rulebook.info.title} has secrets, which cannot cross a bridge.")
    made = [other for other in _lobbies_of(engine, match, challenger) if other.is_challenge]
    for other in made:
        if other.invited[-1].person.key == opponent.key:
            raise Refusal(
                f"You have already challenged {other.invited[-1].name}, in match {other.id}."
            )
    if len(made) >= MOST_CHALLENGES:
        raise Refusal(f"You have your limit of {MOST_CHALLENGES} open challenges. !cancel one.")
    match.is_challenge = True
    first = seat_person(engine, live, challenger)
    match.invited = [first.afresh(), Player(opponent, match.name_for(opponent.name))]


def check_not_reserved(live: LiveMatch) -> None:
    if live.match.is_reserved:
        raise Refusal(f"{live.title} has reserved seats, and is {situation(live)}.")


def takes_players(live: LiveMatch) -> bool:
    """Whether anyone can join, if there is a seat."""
    match = live.match
    is_fixed = match.is_reserved or match.conditions.best_of > 1
    takes_late = match.stage == "playing" and supplies(live.rulebook.game, "join") and not is_fixed
    return match.stage == "lobby" or takes_late


def enter(engine: Engine, live: LiveMatch, person: Person, team: str = "") -> None:
    """Seat a person, and tell the room."""
    player = seat_person(engine, live, person, team)
    as_team = f" for team {player.team}" if player.team else ""
    how = "is ready for" if live.match.tournament else "joins"
    joined(engine, live, f"{player.name} {how} {live.title}{as_team}.")


def joined(engine: Engine, live: LiveMatch, news: str) -> None:
    """Go on from the seating of a player, before the start or after it."""
    if live.match.stage == "lobby":
        lobby.wait_for_players(engine, live, news)
    else:
        live.match.vote = None  # Its voters have changed.
        live.join(news)
        advance(engine, live)


def _seat(live: LiveMatch, player: Player, team: str) -> Player:
    match = live.match
    if not takes_players(live):
        raise Refusal(f"{live.title} has already {'started' if match.is_open else 'ended'}.")
    if any(other.person.key == player.person.key for other in match.players if other.left):
        raise Refusal(f"You have left {live.title}, so you cannot join it again.")
    if len(match.players) >= live.most_players:
        raise Refusal(f"{live.title} is full, with {plural(live.most_players, 'player')}.")
    match.players.append(player)
    if team := team or next(iter(_teams_with_room(match)), ""):
        join_team(live, player, team)
    return player


def _teams_with_room(match: Match) -> list[str]:
    taken = [player.team for player in match.players]
    sizes = zip(TEAM_NAMES, match.conditions.teams, strict=False)
    return [name for name, size in sizes if taken.count(name) < size]


def join_team(live: LiveMatch, player: Player, team: str) -> None:
    match = live.match
    if not live.rulebook.info.teams or match.is_reserved:
        raise Refusal(
            f"{live.title if match.is_reserved else live.rulebook.info.title} has no teams."
        )
    if not safe_name(team):
        raise Refusal("A team's name needs a letter or a digit.")
    if match.conditions.teams:
        player.team = ""
        if key(team) not in (open_teams := _teams_with_room(match)):
            raise Refusal(
                f"There is no seat on team {quoted(team)}, only on {listing(open_teams, 'or')}."
            )
        team = key(team)
    teams = {key(other.team): other.team for other in match.players if other.team}
    player.team = teams.get(key(safe_name(team)), safe_name(team))


def set_order(live: LiveMatch, asker: Seat, seats: list[Seat]) -> None:
    match = live.match
    if asker != match.creator:
        raise Refusal(f"Only {match.players[match.creator].name}, who opened it, sets the order.")
    if sorted(seats) != list(range(len(match.players))):
        everyone = ", ".join(player.name for player in match.players)
        raise Refusal(f"Name every player once, such as: !order {everyone}")
    match.players, match.creator = [match.players[s] for s in seats], seats.index(match.creator)
    match.ordered = True
