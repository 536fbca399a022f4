"""Opening a match, seating its players, and starting it."""

import hashlib
import re
import secrets
from itertools import chain, zip_longest
from typing import Any

import msgspec

from referee.core.desk import Desk
from referee.core.durations import read_clock, spell_duration
from referee.core.match import Level, Match, Player, safe_name
from referee.core.messages import Address, Person
from referee.core.narrator import settle
from referee.core.records import Refusal
from referee.core.rulebook import Rulebook
from referee.core.schema import conform
from referee.core.settings import over
from referee.core.sitting import Sitting
from referee.core.words import did_you_mean, key, listing, plural, quoted

IDLE_LOBBY = 3600

_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_OPTION_NAME = re.compile(r"(?:^|[\s,]+)([\w-]+)\s*=\s*")


def read_options(rulebook: Rulebook, text: str) -> tuple[dict[str, Any], str | None]:
    """The game's options, whole, from `name=value ...`, and the text given for `clock`."""
    before, *pairs = _OPTION_NAME.split(text)
    if before.strip():
        raise Refusal(f"Options are written name=value, not {quoted(before)}.")
    names = [field.encode_name for field in msgspec.structs.fields(rulebook.info.options)]
    known = {key(name): name for name in [*names, "clock"]}
    given: dict[str, str] = {}
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        if key(name) not in known:
            hint = did_you_mean(name, known.values()) or f" It has {listing(known.values())}."
            raise Refusal(f"{rulebook.info.title} has no option {quoted(name)}.{hint}")
        if known[key(name)] in given:
            raise Refusal(f"The option {known[key(name)]} is given twice.")
        given[known[key(name)]] = value.strip().strip(_QUOTES)
    clock = given.pop("clock", None)
    options, faults = conform(given, rulebook.info.options, rulebook.cards.keys)
    if faults:
        raise Refusal(" ".join(f"Option {fault.place()}: {fault.message}" for fault in faults))
    return msgspec.to_builtins(options), clock


def spell_option(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "..." if value in (None, "") else str(value)


def open_match(desk: Desk, room: Address, rulebook: Rulebook, options_text: str) -> Sitting:
    options, clock_text = read_options(rulebook, options_text)
    clock = desk.settings.clock if clock_text is None else read_clock(clock_text)
    if room.private:
        if clock_text and clock:
            raise Refusal("A match in private has no clock.")
        clock = None
    limit = desk.settings.limits.matches_per_room
    if limit and over(len(desk.open_ids(room)) + 1, limit):
        raise Refusal(f"This room has its limit of {plural(limit, 'open match')}. See !matches.")
    desk.store.pin_cards(rulebook.cards.digest, rulebook.cards.encoded)
    id = desk.store.new_match_id(room)
    match = Match(id, rulebook.info.name, room, [], options, rulebook.cards.digest, clock)
    match.rated = not rulebook.custom and desk.settings.seed is None
    return desk.seat(match)


def check_free_to_sit(desk: Desk, sitting: Sitting, person: Person) -> None:
    if here := desk.seatings(person.key, sitting.match.room):
        raise Refusal(f"You are already in match {here[0].match} here. !leave it first.")
    limit = desk.settings.limits.matches_per_person
    if over(len(desk.seatings(person.key, None)) + 1, limit):
        raise Refusal(f"You are in your limit of {plural(limit, 'open match')}. Finish one first.")
    if sitting.rulebook.has_secrets and not person.reachable:
        title = sitting.rulebook.info.title
        raise Refusal(f"{title} has secrets, and I cannot send you yours through a bridge.")


def seat_person(desk: Desk, sitting: Sitting, person: Person, team: str = "") -> Player:
    check_free_to_sit(desk, sitting, person)
    return _seat(sitting, Player(person, sitting.match.name_for(person.name)), team)


def seat_computer(sitting: Sitting, level: Level, team: str = "") -> Player:
    sitting.match.rated = False
    return _seat(sitting, computer_player(sitting.match, level), team)


def computer_player(match: Match, level: Level) -> Player:
    names = [name for name in ("Robo", "Chip", "Gizmo") if match.name_for(name) == name]
    name = match.name_for(names[0] if names else "Robo")
    return Player(Person("computer", name, name), name, level=level)


def _seat(sitting: Sitting, player: Player, team: str) -> Player:
    match, most = sitting.match, sitting.rulebook.info.seats[1]
    if match.stage != "lobby":
        raise Refusal(f"{sitting.title} has already {'started' if match.is_open else 'ended'}.")
    if len(match.players) >= most:
        raise Refusal(f"{sitting.title} is full, with {plural(most, 'player')}.")
    match.players.append(player)
    if team:
        join_team(sitting, player, team)
    return player


def join_team(sitting: Sitting, player: Player, team: str) -> None:
    if not sitting.rulebook.info.teams:
        raise Refusal(f"{sitting.rulebook.info.title} has no teams.")
    if not safe_name(team):
        raise Refusal("A team's name needs a letter or a digit.")
    teams = {key(other.team): other.team for other in sitting.match.players if other.team}
    player.team = teams.get(key(safe_name(team)), safe_name(team))


def keep_open(desk: Desk, sitting: Sitting) -> None:
    """Save a lobby that has just been used."""
    match = sitting.match
    match.expires = desk.now(match) + max(IDLE_LOBBY, match.clock or 0)
    desk.save(sitting)


def start(desk: Desk, sitting: Sitting) -> None:
    match, least = sitting.match, sitting.rulebook.info.seats[0]
    if len(match.players) < least:
        raise Refusal(
            f"{sitting.title} needs {plural(least, 'player')} and has {len(match.players)}. "
            "Others can !join, or !bot seats a computer."
        )
    if least > 1 and len({player.team or id(player) for player in match.players}) == 1:
        raise Refusal("Everyone is on one team. Change sides with: !join team NAME")
    if not match.ordered:
        creator = match.players[match.creator]
        match.players = alternated(match.players)
        match.creator = match.players.index(creator)
    match.invited = []
    sitting.start(_seed(desk, match))
    clock = f", with {spell_duration(match.clock)} a move" if match.clock else ""
    settle(desk, sitting, f"{sitting.title} begins{clock}.")
    if sitting.rulebook.has_secrets:
        desk.announce(match, [f"The SHA-256 of its secret seed is {match.commitment}"])


def alternated(players: list[Player]) -> list[Player]:
    """The order of joining, but with one player from each side in turn."""
    sides: dict[str | int, list[Player]] = {}
    for player in players:
        sides.setdefault(player.team or id(player), []).append(player)
    return [player for player in chain(*zip_longest(*sides.values())) if player]


def _seed(desk: Desk, match: Match) -> bytes:
    if desk.settings.seed is None:
        return secrets.token_bytes(32)
    match.rated = False
    return hashlib.sha256(f"{desk.settings.seed}/{match.id}".encode()).digest()
