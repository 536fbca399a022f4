"""Commands for getting a match together."""

import re
from typing import get_args

import msgspec

from referee.core import lobby
from referee.core.commands.paging import reply_at_length
from referee.core.documents import Code, Line, Span
from referee.core.durations import spell_duration
from referee.core.match import Level, Player
from referee.core.narrator import cancel
from referee.core.prompting import line_up, situation
from referee.core.records import Refusal, Seat
from referee.core.sitting import Sitting
from referee.core.standings import Standings
from referee.core.tablecall import Commands, TableCall
from referee.core.words import did_you_mean, key, listing, quoted

commands = Commands()

_TEAM = re.compile(r"(?:^|\s)team(?:\s*=\s*|\s+|$)(.*)", re.IGNORECASE)


@commands.add("new GAME [option=value...]", "create")
def new(call: TableCall) -> None:
    """Opens a match, with you in it. !help GAME lists its options."""
    name, _, options = call.text.partition(" ")
    games = call.games()
    if (not name or "=" in name) and len(games) == 1:
        name, options = games[0].info.name, call.text
    if not name:
        raise Refusal(f"Which game? {listing((f'!new {g.info.name}' for g in games), 'or')}")
    sitting = lobby.open_match(call.desk, call.here, call.game(name), options)
    player = lobby.seat_person(call.desk, sitting, call.person)
    _carry_on(call, sitting, f"{player.name} opens {sitting.title}{_terms(call, sitting)}.")


def _terms(call: TableCall, sitting: Sitting) -> str:
    """Whatever is not as usual, so that nobody joins a five-second clock unawares."""
    match, usual = sitting.match, msgspec.to_builtins(sitting.rulebook.info.options())
    terms = {name: value for name, value in match.options.items() if value != usual[name]}
    if match.clock != call.desk.settings.clock and not match.room.private:
        terms["clock"] = spell_duration(match.clock) if match.clock else "off"
    spelt = (f"{name}={lobby.spell_option(value)}" for name, value in terms.items())
    return f" ({' '.join(spelt)})" if terms else ""


@commands.add("join [MATCH] [team NAME]")
def join(call: TableCall) -> None:
    """Takes a seat in a match that has not started, or changes your team in it."""
    team = _take_team(call)
    call.take_match_id()
    own = call.own()
    if own and team and own[0].match.stage == "lobby":
        sitting, player = own[0], own[0].match.players[own[1]]
        lobby.join_team(sitting, player, team)
        _carry_on(call, sitting, f"{player.name} is on team {player.team}.")
    elif own:
        raise Refusal(f"You are already in {own[0].title}: {situation(own[0])}.")
    else:
        enter(call, _lobby_meant(call), team)


def enter(call: TableCall, sitting: Sitting, team: str = "") -> None:
    match = sitting.match
    invited = {player.person.key: player for player in match.invited}
    if invited and call.person.key not in invited:
        raise Refusal(f"{sitting.title} is a rematch for {listing(p.name for p in match.invited)}.")
    team = team or (invited[call.person.key].team if invited else "")
    player = lobby.seat_person(call.desk, sitting, call.person, team)
    as_team = f" for team {player.team}" if player.team else ""
    _carry_on(call, sitting, f"{player.name} joins {sitting.title}{as_team}.")


def _lobby_meant(call: TableCall) -> Sitting:
    if call.match_id is not None:
        return call.watched()
    lobbies = [s for s in call.desk.open_in(call.here) if s.match.stage == "lobby"]
    if call.text:
        lobbies = [
            sitting
            for sitting in lobbies
            if key(call.text) in map(key, [sitting.match.game, *sitting.game.table.names])
        ]
        if not lobbies:
            raise Refusal(
                f"{quoted(call.text)} names no waiting match. For a team: !join team NAME"
            )
    with_room = [s for s in lobbies if len(s.match.players) < s.rulebook.info.seats[1]]
    lobbies = with_room or lobbies[:1]
    if not lobbies:
        raise Refusal("No match here is waiting for players. !new opens one.")
    if len(lobbies) > 1:
        choices = (
            f"!join {s.match.id} ({s.match.game}, {s.match.players[0].name})" for s in lobbies
        )
        raise Refusal(f"Which match? {listing(choices, 'or', 6)}")
    return lobbies[0]


@commands.add("bot [easy|normal|hard] [team NAME]", "computer")
def bot(call: TableCall) -> None:
    """Seats a computer player in your match."""
    sitting, _ = call.seated()
    team = _take_team(call)
    player = lobby.seat_computer(sitting, read_level(call.text), team)
    as_team = f" for team {player.team}" if player.team else ""
    _carry_on(call, sitting, f"{player.name} ({player.level} computer) joins{as_team}.")


def read_level(text: str) -> Level:
    levels: tuple[Level, ...] = get_args(Level)
    for level in levels:
        if level == (key(text) or "normal"):
            return level
    hint = did_you_mean(text, levels)
    raise Refusal(f"A computer plays {listing(levels, 'or')}, not {quoted(text)}.{hint}")


@commands.add("order PLAYER...")
def order(call: TableCall) -> None:
    """Sets the order of play, if you opened the match. Otherwise teams alternate."""
    sitting, seat = _in_lobby(call)
    match = sitting.match
    if seat != match.creator:
        raise Refusal(f"Only {match.players[match.creator].name}, who opened it, sets the order.")
    names = call.text.split(",") if "," in call.text else call.text.split()
    seats = [match.seat_named(name) for name in names if key(name)]
    if sorted(seats) != list(range(len(match.players))):
        everyone = ", ".join(player.name for player in match.players)
        raise Refusal(f"Name every player once, such as: !order {everyone}")
    match.players, match.creator = [match.players[s] for s in seats], seats.index(match.creator)
    match.ordered = True
    _carry_on(call, sitting, f"The order of play is {line_up(sitting)}.")


@commands.add("start", "begin")
def start(call: TableCall) -> None:
    """Starts your match with those who have joined."""
    lobby.start(call.desk, _in_lobby(call)[0])


def unseat(call: TableCall, sitting: Sitting, seat: Seat, announcement: str) -> None:
    match = sitting.match
    creator = match.players[match.creator]
    del match.players[seat]
    match.invited = []
    if not match.humans():
        cancel(call.desk, sitting, announcement)
        return
    match.creator = next(
        (s for s in match.humans() if match.players[s] is creator), match.humans()[0]
    )
    _carry_on(call, sitting, announcement)


@commands.add("rematch", "again")
def rematch(call: TableCall) -> None:
    """Plays your last match again, with its options and teams, once everyone has asked to."""
    if waiting := rematch_waiting(call):
        enter(call, waiting)
        return
    last = Standings(call.desk.store).last_match(call.person.key)
    old = call.desk.store.match(last) if last else None
    if old is None or call.here not in call.desk.settings.linked(old.room):
        raise Refusal("Your last match was not here. !new opens one.")
    sitting = lobby.open_match(call.desk, call.here, call.game(old.game), "")
    match = sitting.match
    match.options, match.clock = old.options, old.clock
    # Whoever went first last time now goes last.
    match.invited = [Player(p.person, p.name, p.team, p.level) for p in old.players]
    match.invited.append(match.invited.pop(0))
    for player in match.invited:
        if player.level:
            match.players.append(msgspec.structs.replace(player))
            match.rated = False
    match.creator = len(match.players)
    if any(player.vacant for player in old.players):
        match.invited = []  # There is nobody to wait for, so anyone can join.
    enter(call, sitting)


def rematch_waiting(call: TableCall) -> Sitting | None:
    """A rematch here that the caller has yet to join."""
    for sitting in call.desk.open_in(call.here):
        if call.person.key in (player.person.key for player in _awaited(sitting)):
            return sitting
    return None


@commands.add("matches", "list")
def matches(call: TableCall) -> None:
    """Lists the open matches here; in private, yours."""
    if call.here.private:
        seatings = reversed(call.desk.seatings(call.person.key, None))
        sittings = [call.desk.load(seating.match) for seating in seatings]
    else:
        sittings = call.desk.open_in(call.here)
    lines = [
        f"{s.title}{_terms(call, s)}: {situation(s)}"
        + ("" if s.match.stage == "lobby" else f" ({line_up(s)})")
        for s in sittings
    ]
    reply_at_length(call, lines or ["There is no open match. !new opens one."])


def _in_lobby(call: TableCall) -> tuple[Sitting, Seat]:
    sitting, seat = call.seated()
    if sitting.match.stage != "lobby":
        raise Refusal(f"{sitting.title} has already started: {situation(sitting)}.")
    return sitting, seat


def _take_team(call: TableCall) -> str:
    found = _TEAM.search(call.text)
    if found is None:
        return ""
    if not found[1].strip():
        raise Refusal("Name the team, such as: team red")
    call.text = call.text[: found.start()].strip()
    return found[1].strip()


def _awaited(sitting: Sitting) -> list[Player]:
    seated = {player.person.key for player in sitting.match.players}
    return [player for player in sitting.match.invited if player.person.key not in seated]


def _carry_on(call: TableCall, sitting: Sitting, news: str) -> None:
    """Save a lobby, and say what has happened and what can happen next."""
    match, (least, most) = sitting.match, sitting.rulebook.info.seats
    if match.invited and not _awaited(sitting):
        places = {player.person.key: place for place, player in enumerate(match.invited)}
        match.players.sort(key=lambda player: places.get(player.person.key, len(places)))
        match.creator, match.ordered = 0, True
        lobby.start(call.desk, sitting)
        return
    next_step: list[Span]
    if match.invited:
        next_step = [
            f"{listing(p.name for p in _awaited(sitting))}: ",
            Code("!rematch"),
            " to play.",
        ]
    elif len(match.players) >= most:
        next_step = ["The table is full: ", Code("!start"), " begins."]
    elif len(match.players) >= least:
        next_step = ["More can ", Code("!join"), ", or ", Code("!start"), " begins."]
    else:
        next_step = ["Others can ", Code("!join"), ", or ", Code("!bot"), " seats a computer."]
    call.desk.announce(match, [Line([f"{news} ", *next_step])])
    lobby.keep_open(call.desk, sitting)
