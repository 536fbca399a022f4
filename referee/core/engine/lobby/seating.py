"""Who may take a seat, on which team and in which order; and challenges and tutorials."""

from dataclasses import dataclass

from referee.core.contract.game import Move, supplies
from referee.core.engine.lobby.lobbies import Lobbies
from referee.core.engine.matches import Matches
from referee.core.engine.play.playing import Playing, make_move
from referee.core.engine.speech.private_news import PrivateNews
from referee.core.match.lessons import play_opening
from referee.core.match.live import LiveMatch
from referee.core.match.record import Level, Match, Player
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings, over
from referee.core.match.terms import TEAM_NAMES, read_terms
from referee.core.match.wording import situation
from referee.core.values.errors import Refusal
from referee.core.values.messages import Incoming, Person
from referee.core.values.records import Seat
from referee.core.values.text import key, listing, plural, quoted, safe_name

_MOST_CHALLENGES = 3


@dataclass
class Seats:
    settings: Settings
    matches: Matches
    news: PrivateNews
    lobbies: Lobbies
    play: Playing

    def check_free_to_sit(self, live: LiveMatch, person: Person) -> None:
        match, limit = live.match, self.settings.limits.matches_per_person
        if match.seat_of(person) is not None:
            raise Refusal(f"You are already in {live.title}.")
        if person.key in match.lobby.barred:
            raise Refusal(f"You were removed from {live.title}, so you cannot join it again.")
        if match.stage == "lobby" and not match.is_reserved:
            for other in self._lobbies_beside(match, person):
                if not other.is_reserved:
                    advice = "!start or !leave it first"
                    raise Refusal(f"You are already in match {other.id} here. {advice}.")
        seats_held = len(self.matches.seatings(person, None))
        if not match.series.tournament and over(seats_held + 1, limit):
            most = plural(limit, "open match")
            raise Refusal(f"You are in your limit of {most}. Finish one first.")
        check_reachable(live.rulebook, person)

    def _lobbies_beside(self, match: Match, person: Person) -> list[Match]:
        """Return the lobbies that a person sits in, in a match's room."""
        seatings = self.matches.seatings(person, match.room)
        others = (self.matches.store.match(seating.match) for seating in seatings)
        return [other for other in others if other and other.stage == "lobby"]

    def seat_person(self, live: LiveMatch, person: Person, team: str = "") -> Player:
        """Give a person a seat, without telling the room or saving the match."""
        match = live.match
        invited = {player.person.key: player for player in match.lobby.invited}
        if invited and person.key not in invited:
            what = "reserved" if match.is_reserved else "a rematch"
            raise Refusal(
                f"{live.title} is {what} for {listing(p.name for p in invited.values())}."
            )
        self.check_free_to_sit(live, person)
        reserved = invited.get(person.key, Player(person, person.name))
        name = reserved.name if match.series.tournament else person.name
        player = _seat(live, Player(person, match.name_for(name)), team or reserved.team)
        if not match.has_started and len(match.humans()) == 1:
            match.lobby.creator = len(match.players) - 1
        self.news.welcome(live, len(match.players) - 1)
        return player

    def enter(self, live: LiveMatch, person: Person, team: str = "") -> None:
        """Seat a person, and tell the room."""
        player = self.seat_person(live, person, team)
        how = "is ready for" if live.match.series.tournament else "joins"
        self._announce(live, player, f"{player.name} {how} {live.title}")

    def enter_computer(self, live: LiveMatch, level: Level, host: Person, team: str = "") -> None:
        player = seat_computer(live, level, host, team)
        self._announce(live, player, f"{player.name} ({level} computer) joins")

    def _announce(self, live: LiveMatch, player: Player, news: str) -> None:
        news += f" for team {player.team}." if player.team else "."
        if live.match.stage == "lobby":
            self.lobbies.wait_for_players(live, news)
        else:
            self.play.add_player(live, news)
            self.play.advance(live)

    def enter_by_move(self, live: LiveMatch, person: Person, move: Move) -> None:
        """Seat a person in a match with open seating, and play the move by which they came."""
        self.play.add_player(live, f"{self.seat_person(live, person).name} joins.")
        make_move(live, len(live.match.players) - 1, move)
        self.play.advance(live)

    def rehearse_entry(self, match: int, person: Person) -> LiveMatch | None:
        """Return a copy of a running match with a person in its last seat, if they may sit."""
        live = self.matches.read(match)
        try:
            self.check_free_to_sit(live, person)
            player = _seat(live, Player(person, live.match.name_for(person.name)), "")
            self.matches.bring_score(live, player)
            live.join("")
        except Refusal:
            return None
        return live

    def challenge(self, live: LiveMatch, challenger: Person, opponent: Person) -> None:
        """Seat the challenger in a new lobby, and reserve its other seat for the opponent."""
        match = live.match
        if opponent.key == challenger.key:
            raise Refusal("You cannot challenge yourself. !bot seats a computer in a !new match.")
        if live.rulebook.has_secrets and not opponent.reachable:
            raise Refusal(f"{live.rulebook.info.title} has secrets, which cannot cross a bridge.")
        made = [m for m in self._lobbies_beside(match, challenger) if m.lobby.is_challenge]
        for other in made:
            if (challenged := other.lobby.invited[-1]).person.key == opponent.key:
                raise Refusal(
                    f"You have already challenged {challenged.name}, in match {other.id}."
                )
        if len(made) >= _MOST_CHALLENGES:
            raise Refusal(
                f"You have your limit of {_MOST_CHALLENGES} open challenges. !cancel one."
            )
        match.lobby.is_challenge = True
        first = self.seat_person(live, challenger)
        match.lobby.invited = [first.afresh(), Player(opponent, match.name_for(opponent.name))]

    def begin_tutorial(self, rulebook: Rulebook, asker: Incoming) -> None:
        """Start a guided match, which is an ordinary one against a computer, with a script."""
        assert rulebook.info.tutorial
        terms = read_terms(rulebook, rulebook.info.tutorial.options)
        live = self.lobbies.open(asker.origin, rulebook, terms, asker.thread)
        learner = self.seat_person(live, asker.person).name
        computer = seat_computer(live, "easy", asker.person).name
        play_opening(live)
        self.play.advance(
            live, f"{live.title} begins: a tutorial for {learner}, against {computer}."
        )


def check_reachable(rulebook: Rulebook, person: Person) -> None:
    if rulebook.has_secrets and not person.reachable:
        title = rulebook.info.title
        raise Refusal(f"{title} has secrets, and I cannot send you yours through a bridge.")


def check_not_reserved(live: LiveMatch) -> None:
    if live.match.is_reserved:
        raise Refusal(f"{live.title} has reserved seats, and is {situation(live)}.")


def takes_players(live: LiveMatch) -> bool:
    """Return whether the match is a lobby, or is running and lets players join late."""
    match = live.match
    is_fixed = match.is_reserved or match.terms.conditions.best_of > 1
    takes_late = match.stage == "playing" and supplies(live.rulebook.game, "join") and not is_fixed
    return match.stage == "lobby" or takes_late


def seat_computer(live: LiveMatch, level: Level, host: Person, team: str = "") -> Player:
    live.rulebook.check_computers_can_play()
    names = [player.name for player in live.match.players]
    return _seat(live, Player.computer(level, names, host.key), team)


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
    sizes = zip(TEAM_NAMES, match.terms.conditions.teams, strict=False)
    return [name for name, size in sizes if taken.count(name) < size]


def join_team(live: LiveMatch, player: Player, team: str) -> None:
    match = live.match
    if not live.rulebook.info.teams or match.is_reserved:
        title = live.title if match.is_reserved else live.rulebook.info.title
        raise Refusal(f"{title} has no teams.")
    if not safe_name(team):
        raise Refusal("A team's name needs a letter or a digit.")
    if match.terms.conditions.teams:
        player.team = ""
        if key(team) not in (open_teams := _teams_with_room(match)):
            others = listing(open_teams, "or")
            raise Refusal(f"There is no seat on team {quoted(team)}, only on {others}.")
        team = key(team)
    teams = {key(other.team): other.team for other in match.players if other.team}
    player.team = teams.get(key(safe_name(team)), safe_name(team))


def set_order(live: LiveMatch, asker: Seat, seats: list[Seat]) -> None:
    match, lobby = live.match, live.match.lobby
    if asker != lobby.creator:
        raise Refusal(f"Only {match.players[lobby.creator].name}, who opened it, sets the order.")
    if sorted(seats) != list(range(len(match.players))):
        everyone = ", ".join(player.name for player in match.players)
        raise Refusal(f"Name every player once, such as: !order {everyone}")
    match.players = [match.players[seat] for seat in seats]
    lobby.creator, lobby.is_ordered = seats.index(lobby.creator), True
