"""Commands for getting a match together."""

import re
from dataclasses import replace
from functools import partial
from typing import get_args

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.engine.lobby import seating
from referee.core.match.disclosure import is_announced
from referee.core.match.live import LiveMatch
from referee.core.match.record import Level
from referee.core.match.rulebook import Rulebook
from referee.core.match.terms import Conditions, read_terms, spell_terms
from referee.core.match.wording import line_up, own_standing, situation
from referee.core.values.documents import Bullets
from referee.core.values.durations import TimeControl
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import did_you_mean, key, listing, quoted, safe_name

commands = Commands()

_TEAM = re.compile(r"(?:^|\s)team(?:\s*=\s*|\s+|$)(.*)", re.IGNORECASE)
_LONGEST_NAME = 6  # Words.


@commands.add("new GAME [option=value...]", "create")
def new(call: ChatCall) -> None:
    """Opens a match, with you in it. !help GAME lists its options."""
    engine, live = call.engine, _open(call, "!new")
    player = engine.seats.seat_person(live, call.person)
    engine.lobbies.wait_for_players(live, f"{player.name} opens {live.title}{_terms(call, live)}.")


def game_and_options(call: ChatCall, command: str) -> tuple[Rulebook, str]:
    name, _, options = call.text.partition(" ")
    games, (named, rest) = call.games.here(), call.games.named_first()
    if named:
        return named, rest
    if (not name or "=" in name) and len(games) == 1:
        return games[0], call.text
    if not name:
        choices = (f"{command} {game.info.name}" for game in games)
        raise Refusal(f"Which game? {listing(choices, 'or')}")
    return call.games.called(name), options


def _open(call: ChatCall, command: str) -> LiveMatch:
    engine, (rulebook, options) = call.engine, game_and_options(call, command)
    usual_clock = None if call.here.private else engine.settings.clock
    terms = read_terms(rulebook, options, usual_clock, engine.matches.sets.pool_for)
    return engine.lobbies.open(call.here, rulebook, terms, call.incoming.thread)


def _terms(call: ChatCall, live: LiveMatch) -> str:
    usual_clock = TimeControl() if live.match.room.private else call.engine.settings.clock
    terms = spell_terms(live.rulebook, live.match.terms, usual_clock)
    return f" ({terms})" if terms else ""


@commands.add("challenge PLAYER GAME [option=value...]")
def challenge(call: ChatCall) -> None:
    """Opens a match for you and one other, which starts when they !accept."""
    engine, (name, rest) = call.engine, _name_and_game(call)
    if call.here.private:
        raise Refusal("Make a challenge in the room that you share.")
    is_computer = key(name) in ("bot", "computer", "referee")
    found = [] if is_computer else engine.presence.called(name, call.here, must_be_exact=True)
    if len(found) != 1 and not is_computer:
        how_many = "More than one person" if found else "Nobody"
        near = [] if found else engine.presence.called(name, call.here, must_be_exact=False)
        hint = (
            f"Did you mean {safe_name(near[0].name)}?" if near else "!new opens a match to anyone."
        )
        raise Refusal(f"{how_many} here is called {quoted(name)}. {hint}")
    live = _open(replace(call, text=rest), f"!challenge {safe_name(name)}")
    check_seats_two(live.rulebook, live.match.terms.conditions, "A challenge")
    if is_computer:
        engine.seats.seat_person(live, call.person)
        seating.seat_computer(live, "normal", call.person)
        engine.lobbies.start(live)
        return
    engine.seats.challenge(live, call.person, found[0])
    one, other = (player.name for player in live.match.lobby.invited)
    engine.lobbies.wait_for_players(
        live, f"{one} challenges {other} to {live.title}{_terms(call, live)}."
    )


def check_seats_two(rulebook: Rulebook, conditions: Conditions, what: str) -> None:
    if not rulebook.info.seats[0] <= 2 <= rulebook.info.seats[1]:
        raise Refusal(f"{what} needs a game for two, which {rulebook.info.title} is not.")
    if conditions.players not in (0, 2):
        raise Refusal(f"{what} has two players to a match, not {conditions.players}.")


def _name_and_game(call: ChatCall) -> tuple[str, str]:
    """Split a challenge's arguments into the player's name, which may have spaces, and the rest."""
    words = call.text.split()
    if not words:
        raise Refusal("Name a player and a game: !challenge PLAYER GAME")
    game, rest = call.games.named_first()
    # It may be typed the other way round.
    if game and rest and not replace(call, text=rest).games.named_first()[0]:
        player, _, options = rest.partition(" ")
        return player, f"{game.info.name} {options}".strip()
    ends = range(1, min(len(words), _LONGEST_NAME + 1))
    games = (at for at in ends if replace(call, text=" ".join(words[at:])).games.named_first()[0])
    end = next(games, 1)
    name = words[: end - 1] if end > 1 and key(words[end - 1]) in ("to", "at") else words[:end]
    return " ".join(name), " ".join(words[end:])


@commands.add("join [MATCH] [team NAME]")
def join(call: ChatCall) -> None:
    """Takes a seat in a match, or changes your team before its start. Few games let you join
    after that."""
    rest, team = _split_team(call.text)
    call = replace(call, text=rest).with_match_number()
    own = [each for each in call.seats() if each[0].match.stage == "lobby"]
    if own and team:
        live, player = own[0][0], own[0][0].match.players[own[0][1]]
        seating.join_team(live, player, team)
        call.engine.lobbies.wait_for_players(live, f"{player.name} is on team {player.team}.")
    else:
        call.engine.seats.enter(_lobby_meant(call), call.person, team)


def _lobby_meant(call: ChatCall) -> LiveMatch:
    if call.match_id is not None:
        return call.watched()
    every = call.engine.lobbies.still_open(call.here)
    lobbies = [
        s for s in every if seating.takes_players(s) and s.match.seat_of(call.person) is None
    ]
    if call.text:
        lobbies = call.named_among(lobbies)
        if not lobbies:
            raise Refusal(
                f"{quoted(call.text)} names no waiting match. For a team: !join team NAME"
            )
    with_room = [
        live
        for live in lobbies
        if len(live.match.players) < live.most_players
        and (not live.match.lobby.invited or live.match.awaits(call.person))
    ]
    unstarted = [s for s in with_room if s.match.stage == "lobby"]
    lobbies = call.in_this_thread(unstarted or with_room) or lobbies[:1]
    if len(lobbies) > 1:
        hosts = ((s.match, (s.match.lobby.invited or s.match.players)[0]) for s in lobbies)
        choices = (f"!join {match.id} ({match.game}, {host.name})" for match, host in hosts)
        raise Refusal(f"Which match? {listing(choices, 'or', 6)}")
    if lobbies:
        return lobbies[0]
    for live, _ in call.seats():
        raise Refusal(f"You are already in {live.title}: {situation(live)}.")
    raise Refusal(
        f"No match here is waiting for players. !new opens one.{_to_tournament(call, 'join')}"
    )


def _to_tournament(call: ChatCall, step: str) -> str:
    is_entering = any(each.stage == "entering" for each in call.engine.organiser.open_in(call.here))
    return f" For the tournament: !tournament {step}" if is_entering else ""


@commands.add("bot [easy|normal|hard] [team NAME]", "computer")
def bot(call: ChatCall) -> None:
    """Seats a computer player in your match."""
    live, _ = _own_lobby(call, "bot")
    level, team = _split_team(call.text)
    call.engine.seats.enter_computer(live, read_level(level), call.person, team)


def read_level(text: str) -> Level:
    levels: tuple[Level, ...] = get_args(Level)
    for level in levels:
        if level == (key(text) or "normal"):
            return level
    hint = did_you_mean(text, levels)
    raise Refusal(f"A computer plays {listing(levels, 'or')}, not {quoted(text)}.{hint}")


@commands.add("order PLAYER...")
def order(call: ChatCall) -> None:
    """Sets the order of play, if you opened the match. Otherwise teams alternate."""
    live, seat = _in_lobby(call)
    names = filter(key, call.text.split("," if "," in call.text else None))
    seat_named = partial(call.engine.presence.seat_named, live.match, must_be_exact=False)
    seating.set_order(live, seat, list(map(seat_named, names)))
    call.engine.lobbies.wait_for_players(live, f"The order of play is {line_up(live)}.")


@commands.add("start", "begin")
def start(call: ChatCall) -> None:
    """Starts your match with those who have joined."""
    call.engine.lobbies.start(_in_lobby(call)[0])


@commands.add("rematch", "again")
def rematch(call: ChatCall) -> None:
    """Plays your last match again, with its options and teams, once everyone has asked to."""
    engine, last = call.engine, call.last_match()
    old = engine.store.match(last) if last else None
    room, thread = call.here, call.incoming.thread
    if old and room.private and engine.presence.is_at(old.room, call.person):
        room, thread = old.room, old.thread
    live = next((s for s in call.invitations(room) if not s.match.is_reserved), None)
    if live is None:
        if old is None or room not in engine.settings.linked(old.room):
            raise Refusal("Your last match was not here. !new opens one.")
        live = engine.lobbies.open_rematch(room, call.games.called(old.game), old, thread)
    engine.seats.enter(live, call.person)


@commands.add("mine")
def mine(call: ChatCall) -> None:
    """Lists your open matches everywhere, those that are waiting for you first."""
    engine, private = call.engine, call.here.private
    waiting = [f"{s.title}: {situation(s)}" for s in call.invitations(call.here)]
    others: list[str] = []
    for place in reversed(engine.matches.seatings(call.person, None)):
        live = engine.matches.load(place.match)
        seat = live.match.seat_held_by(call.person) or 0
        line = own_standing(live, seat, engine.time.now(live.match.room), private=private)
        is_asked = live.required_of(seat) if private else is_announced(live, seat)
        (waiting if is_asked and not live.match.paused else others).append(line)
    listed = [Bullets([line]) for line in (*waiting, *others)]
    is_entered = engine.organiser.is_entered(call.person)
    hint = "!tournament shows how yours stands." if is_entered else "!new opens one."
    reply_at_length(call, listed or [f"You are in no open match. {hint}"])


@commands.add("matches", "list")
def matches(call: ChatCall) -> None:
    """Lists the open matches here; in private, yours."""
    if call.here.private:
        seatings = reversed(call.seatings())
        live_matches = [call.engine.matches.load(seating.match) for seating in seatings]
    else:
        live_matches = call.engine.lobbies.still_open(call.here)
    lines = [
        f"{s.title}{_terms(call, s)}: {situation(s)}"
        + ("" if s.match.stage == "lobby" else f" ({line_up(s)})")
        for s in live_matches
    ]
    listed = [Bullets([line]) for line in lines]
    reply_at_length(call, listed or ["There is no open match. !new opens one."])


def _own_lobby(call: ChatCall, step: str) -> tuple[LiveMatch, Seat]:
    """Return the caller's unstarted match, or else their running one, with their seat in it."""
    if not call.seatings() and (hint := _to_tournament(call, step)):
        raise Refusal(f"You are not in a match here.{hint}")
    live, seat = call.among(lambda m, _: m.stage == "lobby" and not m.is_reserved).seated()
    if live.match.stage == "lobby":
        seating.check_not_reserved(live)
    return live, seat


def _in_lobby(call: ChatCall) -> tuple[LiveMatch, Seat]:
    live, seat = _own_lobby(call, "start")
    if live.match.stage != "lobby":
        raise Refusal(f"{live.title} has already started: {situation(live)}.")
    return live, seat


def _split_team(text: str) -> tuple[str, str]:
    """Return what comes before `team NAME`, and the name."""
    found = _TEAM.search(text)
    if found and not found[1].strip():
        raise Refusal("Name the team, such as: team red")
    return (text[: found.start()].strip(), found[1].strip()) if found else (text, "")
