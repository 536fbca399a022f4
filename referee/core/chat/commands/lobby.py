"""Commands for getting a match together."""

import re
from dataclasses import replace
from typing import get_args

import msgspec

from referee.core.chat.call import ChatCall, Commands
from referee.core.chat.commands.paging import reply_at_length
from referee.core.engine import lobby
from referee.core.match.live import LiveMatch
from referee.core.match.options import read_terms, spell_options
from referee.core.match.record import Level
from referee.core.match.wording import line_up, situation
from referee.core.storage.standings import Standings
from referee.core.values.documents import Bullets
from referee.core.values.durations import spell_clock
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address
from referee.core.values.records import Seat
from referee.core.values.text import did_you_mean, key, listing, quoted

commands = Commands()

_TEAM = re.compile(r"(?:^|\s)team(?:\s*=\s*|\s+|$)(.*)", re.IGNORECASE)


@commands.add("new GAME [option=value...]", "create")
def new(call: ChatCall) -> None:
    """Opens a match, with you in it. !help GAME lists its options."""
    name, _, options = call.text.partition(" ")
    games, (named, rest) = call.games(), call.game_first()
    if named:
        name, options = named.info.name, rest
    elif (not name or "=" in name) and len(games) == 1:
        name, options = games[0].info.name, call.text
    if not name:
        raise Refusal(f"Which game? {listing((f'!new {g.info.name}' for g in games), 'or')}")
    engine, rulebook = call.engine, call.game(name)
    terms = read_terms(rulebook, options, None if call.here.private else engine.settings.clock)
    live = lobby.open_match(engine, call.here, rulebook, terms, call.incoming.thread)
    player = lobby.seat_person(engine, live, call.person)
    lobby.wait_for_players(engine, live, f"{player.name} opens {live.title}{_terms(call, live)}.")


def _terms(call: ChatCall, live: LiveMatch) -> str:
    """Whatever is not as usual, so that nobody joins a five-second clock unawares."""
    match, usual = live.match, msgspec.to_builtins(live.rulebook.info.options())
    terms = {name: value for name, value in match.options.items() if value != usual[name]}
    if match.time_allowed != call.engine.settings.clock and not match.room.private:
        terms["clock"] = spell_clock(match.time_allowed)
    return f" ({spell_options(terms)})" if terms else ""


@commands.add("join [MATCH] [team NAME]")
def join(call: ChatCall) -> None:
    """Takes a seat in a match, or changes your team before its start. Few games let you join
    after that."""
    rest, team = _split_team(call.text)
    call = replace(call, text=rest).with_match_number()
    own = call.own()
    if own and team and own[0].match.stage == "lobby":
        live, player = own[0], own[0].match.players[own[1]]
        lobby.join_team(live, player, team)
        lobby.wait_for_players(call.engine, live, f"{player.name} is on team {player.team}.")
    elif own:
        raise Refusal(f"You are already in {own[0].title}: {situation(own[0])}.")
    else:
        enter(call, _lobby_meant(call), team)


def enter(call: ChatCall, live: LiveMatch, team: str = "") -> None:
    player = lobby.seat_person(call.engine, live, call.person, team)
    as_team = f" for team {player.team}" if player.team else ""
    lobby.joined(call.engine, live, f"{player.name} joins {live.title}{as_team}.")


def _lobby_meant(call: ChatCall) -> LiveMatch:
    if call.match_id is not None:
        return call.watched()
    lobbies = [s for s in call.engine.matches.open_in(call.here) if lobby.takes_players(s)]
    if call.text:
        typed = key(call.text)
        lobbies = [
            s
            for s in lobbies
            if typed in map(key, [s.match.game, s.rulebook.info.title, *s.game.table.names])
        ]
        if not lobbies:
            raise Refusal(
                f"{quoted(call.text)} names no waiting match. For a team: !join team NAME"
            )
    with_room = [s for s in lobbies if len(s.match.players) < s.rulebook.info.seats[1]]
    unstarted = [s for s in with_room if s.match.stage == "lobby"]
    lobbies = call.in_this_thread(unstarted or with_room) or lobbies[:1]
    if not lobbies:
        raise Refusal("No match here is waiting for players. !new opens one.")
    if len(lobbies) > 1:
        choices = (
            f"!join {s.match.id} ({s.match.game}, {s.match.players[0].name})" for s in lobbies
        )
        raise Refusal(f"Which match? {listing(choices, 'or', 6)}")
    return lobbies[0]


@commands.add("bot [easy|normal|hard] [team NAME]", "computer")
def bot(call: ChatCall) -> None:
    """Seats a computer player in your match."""
    live, _ = call.seated()
    level, team = _split_team(call.text)
    player = lobby.seat_computer(live, read_level(level), team)
    as_team = f" for team {player.team}" if player.team else ""
    lobby.joined(call.engine, live, f"{player.name} ({player.level} computer) joins{as_team}.")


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
    lobby.set_order(live, seat, filter(key, call.text.split("," if "," in call.text else None)))
    lobby.wait_for_players(call.engine, live, f"The order of play is {line_up(live)}.")


@commands.add("start", "begin")
def start(call: ChatCall) -> None:
    """Starts your match with those who have joined."""
    lobby.start(call.engine, _in_lobby(call)[0])


@commands.add("rematch", "again")
def rematch(call: ChatCall) -> None:
    """Plays your last match again, with its options and teams, once everyone has asked to."""
    engine, last = call.engine, Standings(call.engine.store).last_match(call.person.key)
    old = engine.store.match(last) if last else None
    room, thread = call.here, call.incoming.thread
    if old and room.private and engine.presence.can_watch(old, call.person):
        room, thread = old.room, old.thread
    live = rematch_waiting(call, room)
    if live is None:
        if old is None or room not in engine.settings.linked(old.room):
            raise Refusal("Your last match was not here. !new opens one.")
        live = lobby.open_rematch(engine, room, call.game(old.game), old, thread)
    enter(call, live)


def rematch_waiting(call: ChatCall, room: Address) -> LiveMatch | None:
    """A rematch there that the caller has yet to join."""
    for live in call.engine.matches.open_in(room):
        if call.person.key in (player.person.key for player in live.match.awaited()):
            return live
    return None


@commands.add("matches", "list")
def matches(call: ChatCall) -> None:
    """Lists the open matches here; in private, yours."""
    if call.here.private:
        seatings = reversed(call.seatings())
        live_matches = [call.engine.matches.load(seating.match) for seating in seatings]
    else:
        live_matches = call.engine.matches.open_in(call.here)
    lines = [
        f"{s.title}{_terms(call, s)}: {situation(s)}"
        + ("" if s.match.stage == "lobby" else f" ({line_up(s)})")
        for s in live_matches
    ]
    listed = [Bullets([line]) for line in lines]
    reply_at_length(call, listed or ["There is no open match. !new opens one."])


def _in_lobby(call: ChatCall) -> tuple[LiveMatch, Seat]:
    live, seat = call.seated()
    if live.match.stage != "lobby":
        raise Refusal(f"{live.title} has already started: {situation(live)}.")
    return live, seat


def _split_team(text: str) -> tuple[str, str]:
    """What comes before `team NAME`, and the name."""
    found = _TEAM.search(text)
    if found and not found[1].strip():
        raise Refusal("Name the team, such as: team red")
    return (text[: found.start()].strip(), found[1].strip()) if found else (text, "")
